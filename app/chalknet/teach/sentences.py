"""Which sentence goes with a beat: a key under `beat` in the message catalogues, and the values that fill it."""

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.teach.formulas.carried import FORMULA_NUMBERS
from chalknet.teach.formulas.forward import LONG_SUM
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import ABOUT_A_UNIT, Spot


def _of_neuron(update: Update, unit: int, output: float) -> str:
    network = update.network
    c, place = network.locate(unit)
    fed = network.columns[c].blocks[0]
    if ACTIVATIONS[network.columns[c].activation].threshold:
        return "fires" if output > 0 else "stays_off"
    if network.recurrent:
        return "neuron_tick" if place < fed.rows else "neuron_unfed"
    return "neuron_long" if fed.width > LONG_SUM else "neuron"


def _of_delta(update: Update, spot: Spot) -> str:
    network, unit = update.network, spot.subject
    c, place = network.locate(unit)
    activation, is_last = network.columns[c].activation, c == len(network.columns) - 1
    if is_last and place >= network.outputs:
        return "unused_delta"
    if ACTIVATIONS[activation].switches_off and not update.trace.y[spot.slot, unit]:
        return "off_delta"
    if is_last and update.rule.cancels_derivative:
        return "plain_delta"
    if is_last:
        return f"{activation}_delta" if activation in ("linear", "softmax") else "output_delta"
    if network.target_of(unit) is not None:
        return "delta_with_target"
    if not any(network.outgoing(unit)):
        return "delta_cut_off"
    return "delta_tick" if network.recurrent else "delta"


def _of_update(update: Update, p: int, step: float) -> str:
    network, rule = update.network, update.rule
    if not network.backpropagates:
        return f"update_{network.learning}" if step else "update_zero"
    if not rule.plain:
        return "update_momentum" if rule.momentum else f"update_{rule.optimiser}"
    if p >= network.weights:
        return "update_threshold" if update.notation.bias == "threshold" else "update_bias"
    if rule.penalised:
        return "update_penalty"
    return "update" if step else "update_zero"


def _trend(change: float) -> str:
    return "fell" if change < 0 else "rose" if change else "same"


def _of_change(update: Update, change: float) -> str:
    """A step that raises the error was too long, or else never led downhill."""
    trace = update.trace
    if not (change > 0 and update.network.backpropagates):
        return f"batch_{_trend(change)}"
    with np.errstate(all="ignore"):
        slope = trace.gradient @ (trace.after.weights - trace.before.weights)
    return "batch_uphill" if slope >= 0 else "batch_overshot"


def _name(update: Update, spot: Spot, results: list[float]) -> str:
    network = update.network
    match spot.kind:
        case "sample" if not network.has_targets:
            return "sample_alone"
        case "sample" if network.inputs_by_tick:
            return "sample_ticks"
        case "neuron" | "sum" | "softmax" if spot.phase == "check":
            return "again_tick" if network.recurrent else "again"
        case "neuron":
            return _of_neuron(update, spot.subject, results[-1])
        case "miss" if not network.learns:
            return "walked_wrong" if results[0] else "walked_right"
        case "miss":
            return "miss_low" if results[0] > 0 else "miss_high" if results[0] else "miss_none"
        case "error" if spot.phase == "check":
            return _trend(results[-1])
        case "error":
            return "error_ticks" if network.targets_by_tick else f"error_{update.rule.loss}"
        case "delta":
            return _of_delta(update, spot)
        case "carry":
            column, place = network.locate(spot.subject)
            is_own = place == network.tensor_at(spot.parameter or 0)[1]
            return "carry_first" if column == 0 else "carry_own" if is_own else "carry"
        case "arrival" if network.targets_by_tick:
            return "arrival_ticks"
        case "gradient" if network.recurrent:
            return "gradient_ticks"
        case "total":
            return "total_mean" if update.rule.mean else "total_sum"
        case "update":
            return _of_update(update, spot.subject, results[-2])
        case "change":
            return _of_change(update, results[-1])
    return spot.kind


def sentence_of(update: Update, spot: Spot, lines: list[Line]) -> tuple[str, dict[str, int]]:
    network = update.network
    values = {"sample": update.trace.samples.item(spot.slot) + 1, "batch": update.batch}
    if spot.kind in ABOUT_A_UNIT:
        column, place = network.locate(spot.subject)
        values |= {"column": column + 1, "neuron": network.number(column, place)}
    if spot.parameter is not None:
        values["formula"] = FORMULA_NUMBERS[network.tensor_at(spot.parameter)[0].name][0]
    return f"beat.{_name(update, spot, [line.result.value for line in lines])}", values
