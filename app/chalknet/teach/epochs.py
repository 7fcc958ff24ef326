"""The table of epochs that books print for the perceptron's rule and Hebb's: a line for each sample as it is taken."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chalknet.core.problem import Problem, State
from chalknet.core.trace import Trace, trace
from chalknet.teach.formulas.markup import Markup, row
from chalknet.teach.formulas.notation import Notation, Symbols
from chalknet.teach.outline import parameter_groups

MOST_LINES = 64
_MOST_PARAMETERS = 24
_MOST_ROWS = MOST_LINES // 2
Kind = Literal["input", "target", "sum", "output", "miss", "step", "weight"]


@dataclass(frozen=True)
class Head:
    kind: Kind
    symbol: Markup
    subject: int  # the unit, the target or the parameter


@dataclass(frozen=True)
class EpochLine:
    update: int  # counted from 0, as `updates` before it
    epoch: int  # counted from 1
    sample: int
    values: list[float | None]  # under the heads; in a batch, steps and weights stand on its last line only
    moved: list[int]  # the heads of the weights that this line changed


@dataclass(frozen=True)
class Epochs:
    heads: list[Head]
    start: list[float | None]  # the weights before the first line
    lines: list[EpochLine]


def has_epochs(problem: Problem) -> bool:
    """Whether it learns by one of those rules, and is small enough for such a table."""
    network = problem.network
    is_small = network.parameters <= _MOST_PARAMETERS and len(problem.x) <= _MOST_ROWS
    return network.learns and not network.backpropagates and is_small


def _heads(symbols: Symbols) -> list[Head]:
    network = symbols.network
    moving = [p for group in parameter_groups(network) for p in group]
    heads = [Head("input", symbols.output(j), j) for j in range(network.inputs)]
    heads += [Head("target", symbols.target(m), m) for m in range(network.outputs)]
    if network.learning == "hebb":
        heads += [Head("step", row("Δ", symbols.parameter(p)), p) for p in moving]
    else:
        heads += [Head("sum", symbols.sum(unit), unit) for unit in network.answer_units]
        heads += [Head("output", symbols.output(unit), unit) for unit in network.answer_units]
        heads += [Head("miss", symbols.miss(m), unit) for m, unit in enumerate(network.answer_units)]
    return heads + [Head("weight", symbols.parameter(p), p) for p in moving]


def _lines(found: Trace, heads: list[Head], notation: Notation) -> list[EpochLine]:
    problem, n, lines = found.problem, found.before.updates, []
    old, new = (notation.parameters(problem.network, state.weights) for state in (found.before, found.after))
    for slot, sample in enumerate(found.samples.tolist()):
        values = {"input": found.y[slot], "target": problem.d[sample], "sum": found.s[slot], "output": found.y[slot]}
        values["miss"] = -found.delta[slot]
        if slot == len(found.samples) - 1:
            values |= {"step": new - old, "weight": new}
        cells = [values[head.kind].item(head.subject) + 0.0 if head.kind in values else None for head in heads]
        weights = [h for h, head in enumerate(heads) if head.kind == "weight" and cells[h] is not None]
        moved = [h for h in weights if cells[h] != old[heads[h].subject]]
        lines.append(EpochLine(n, n // problem.per_epoch + 1, sample, cells, moved))
    return lines


def table_of(traces: Sequence[Trace], notation: Notation) -> Epochs:
    network = traces[0].problem.network
    heads, first = _heads(Symbols(network, notation)), notation.parameters(network, traces[0].before.weights)
    start = [first.item(head.subject) if head.kind == "weight" else None for head in heads]
    return Epochs(heads, start, [line for found in traces for line in _lines(found, heads, notation)])


def traces_from(problem: Problem, state: State) -> list[Trace]:
    """The updates from here on, up to the end of the first epoch that changes nothing, or of the last that fits.

    Hebb's rule does the same in every epoch, so one is all that it gets.
    """
    traces: list[Trace] = []
    for _ in range(1 if problem.network.learning == "hebb" else MOST_LINES // len(problem.x)):
        epoch = []
        for _ in range(problem.per_epoch - state.updates % problem.per_epoch):
            epoch.append(trace(problem, state))
            state = epoch[-1].after
        traces += epoch
        is_still = all(np.array_equal(found.before.weights, found.after.weights) for found in epoch)
        if is_still and len(epoch) == problem.per_epoch:
            break
    return traces
