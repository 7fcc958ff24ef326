"""Each beat's equations for its whole layer: s = W·y + b, δ = (Wᵀ·δ) ⊙ f′(s), ∂E/∂W = δ·yᵀ, and the update."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from chalknet.core.losses import LOSSES
from chalknet.core.network import Tensor
from chalknet.teach.formulas import forward
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate
from chalknet.teach.formulas.markup import Markup, derivative, letter, row
from chalknet.teach.formulas.quantities import Sample, Update, setting
from chalknet.teach.matrices import arrays
from chalknet.teach.matrices.algebra import Applied, Array, Equation, Term
from chalknet.teach.outline import Spot


class MatrixForm(NamedTuple):
    sentence: str  # a key in the catalogues, filled as the beat's own sentence is
    equations: list[Equation]


def _sum(sample: Sample, c: int) -> Term:
    update, column = sample.update, sample.update.network.columns[c]
    products = [
        (arrays.padded(arrays.towards(sample, block), column.size) @ arrays.sources(sample, c, block)).times(
            update.gain(block, c)
        )
        for block in column.blocks
    ]
    weighted: Term = reduce(operator.add, products)
    if update.network.bias == "none":
        return weighted
    biases = arrays.parameters(update, update.network.tensor_at(column.biases)[0], sample.after)
    return weighted - biases if update.notation.bias == "threshold" else weighted + biases


def _output(sample: Sample, c: int, sums: Array) -> Term:
    column = sample.update.network.columns[c]

    def formula(i: int) -> Expression:
        return forward.output_line(sample, column.first + i).formula or forward.NOTHING

    return Applied("softmax" if column.softmax else letter("f"), sums, formula)


def _miss(sample: Sample, c: int) -> Term:
    """The loss's derivative, with δ's sign. Where only some neurons are outputs, it is one vector with zeros."""
    update, network = sample.update, sample.update.network
    y, d = arrays.outputs(sample, c), arrays.targets(sample, c)
    factor = float(LOSSES[update.rule.loss].derivative(1, network.outputs))
    answers = Array(y.symbol, d.shape, y.leaf)
    miss = (answers - d if update.notation.delta == "plus" else d - answers).times(
        None if factor == 1 else Leaf(factor, given=True)
    )
    if y.shape == d.shape:
        return miss
    worked = arrays.vector(arrays.of_column(update, "e", c), d.shape[0], lambda m: Leaf(evaluate(miss.entry(m, 0))))
    return arrays.padded(worked, y.shape[0])


def _jacobian(sample: Sample, c: int) -> Array:
    """Of softmax, where each output depends on every sum. It is symmetric."""
    y, slope = arrays.outputs(sample, c), sample.update.network.columns[c].slope

    def entry(i: int, j: int) -> Leaf:
        return Leaf(slope * y.entry(i, 0).value * ((i == j) - y.entry(j, 0).value))

    return Array(derivative(y.symbol, arrays.sums(sample, c).symbol), (y.shape[0], y.shape[0]), entry)


def _delta(sample: Sample, c: int) -> tuple[str, Term]:
    update, columns = sample.update, sample.update.network.columns
    slopes, sent = arrays.slopes(sample, c), None
    if c + 1 < len(columns):
        block = columns[c + 1].blocks[-1]
        sent = (arrays.towards(sample, block, backward=True) @ arrays.deltas(sample, c + 1)).times(
            update.gain(block, c + 1)
        )
        if not columns[c].has_targets:
            return "delta", sent * slopes
    miss = _miss(sample, c)
    padded = "_padded" if isinstance(miss, Array) else ""
    if update.rule.cancels_derivative:
        own = miss.times(update.slope(c))
        return (f"delta_both{padded}", own + sent * slopes) if sent else (f"delta_plain{padded}", own)
    if columns[c].softmax:
        return "delta_softmax", _jacobian(sample, c) @ miss
    return (f"delta_both{padded}", (miss + sent) * slopes) if sent else (f"delta_output{padded}", miss * slopes)


def _side_by_side(symbols: list[Markup]) -> Markup:
    if len(symbols) == 1:
        return symbols[0]
    return row("[", symbols[0], ", " if len(symbols) == 2 else ", …, ", symbols[-1], "]")


def _gradient(update: Update, tensor: Tensor, slots: range) -> tuple[int, Term]:
    """Σ δ·yᵀ over these samples and every tick, as one product; and the sign that ∂E/∂W has before it.

    The perceptron's rule has the miss e in place of δ, and Hebb's the target. Either is −δ of the trace.
    """
    network = update.network
    name = {"perceptron": "e", "hebb": update.symbols.letters["target"]}.get(network.learning, "δ")
    columns = range(len(network.columns)) if tensor.layer is None else [tensor.layer]
    uses = [(update.sample(slot), c) for slot in slots for c in columns]
    is_bias, which = tensor.name == "biases", int(tensor.name == "lateral")

    def number(sample: Sample) -> object:
        return update.trace.samples.item(sample.slot) + 1 if len(slots) > 1 else ""

    def delta(i: int, use: int) -> Leaf:
        sample, c = uses[use]
        unit = network.columns[c].first + i
        if network.backpropagates:
            return sample.delta(unit)
        return Leaf(-update.trace.delta.item(sample.slot, unit), place=f"y{unit}")

    def signal(j: int, use: int) -> Leaf:
        sample, c = uses[use]
        block = network.columns[c].blocks[which]
        output, gain = sample.output(block.source + j), update.gain(block, c)
        return Leaf(gain.value * output.value, place=output.place) if gain else output

    def signal_symbol(sample: Sample, c: int) -> Markup:
        block = network.columns[c].blocks[which]
        symbol, gain = arrays.source_symbol(sample, c, block, number(sample)), update.gain(block, c)
        return row(gain.symbol or "", "·", symbol) if gain else symbol

    named = uses if len(uses) < 3 else [uses[0], uses[1], uses[-1]]
    symbol = _side_by_side([arrays.of_column(update, name, c, sub=number(sample)) for sample, c in named])
    deltas = Array(symbol, (tensor.shape[0], len(uses)), delta)
    sign = (update.notation.delta_sign if network.backpropagates else -1) * update.sign(tensor.first)
    if is_bias:
        ones = arrays.vector("1", len(uses), lambda _: Leaf(1.0, given=True))
        return sign, deltas @ ones if len(uses) > 1 else deltas
    signals = Array(_side_by_side([signal_symbol(*use) for use in named]), (tensor.shape[1], len(uses)), signal)
    left, right = (signals, deltas) if arrays.is_turned(update, tensor) else (deltas, signals)
    return sign, left @ right.transposed(arrays.transpose(right.symbol))


def _span(tensor: Tensor) -> range:
    return range(tensor.first, tensor.first + math.prod(tensor.shape))


def _has_any(tensor: Tensor, parameters: frozenset[int]) -> bool:
    return bool(parameters) and not parameters.isdisjoint(_span(tensor))


def _masked(update: Update, tensor: Tensor, term: Term, left_out: frozenset[int]) -> Term:
    """Times a matrix of ones and zeros, if the tensor has any of these parameters."""
    if not _has_any(tensor, left_out):
        return term
    return term * arrays.by_parameter(update, tensor, letter("M"), lambda p: Leaf(float(p not in left_out), given=True))


def _share(update: Update, samples: int, sign: int = 1) -> Leaf | None:
    """The factor before a sum over so many samples."""
    if update.rule.mean and samples > 1:
        return Leaf(sign / samples, ("frac", "1" if sign > 0 else "−1", str(samples)))
    return None if sign > 0 else Leaf(-1.0, given=True)


def _gradients(update: Update, tensor: Tensor, error: Markup, leaf: Callable[[int], Leaf]) -> Array:
    return arrays.by_parameter(update, tensor, derivative(error, arrays.tensor_symbol(update, tensor)), leaf)


def _gathered(update: Update, spot: Spot, tensor: Tensor) -> tuple[Array, Term]:
    """One sample's gradient, or the batch's."""
    if spot.kind == "total":
        result, slots = _gradients(update, tensor, letter("E"), update.gradient), range(update.batch)
    else:
        error = update.error_symbol(spot.slot) if update.batch > 1 else letter("E")
        result = _gradients(update, tensor, error, update.sample(spot.slot).gradient)
        slots = range(spot.slot, spot.slot + 1)
    sign, formula = _gradient(update, tensor, slots)
    return result, _masked(update, tensor, formula, update.network.absent).times(_share(update, len(slots), sign))


def _step(update: Update, tensor: Tensor) -> tuple[str, Term]:
    network, rule = update.network, update.rule
    old, rate = arrays.parameters(update, tensor), setting(rule.rate, "η")
    if not rule.plain or rule.penalised:

        def change(p: int) -> Leaf:
            return Leaf(update.weight(p, True).value - update.weight(p).value, place=f"g{p}")

        return "update_steps", old + arrays.by_parameter(update, tensor, row("Δ", old.symbol), change)
    if network.backpropagates and (update.batch > 1 or network.recurrent):  # earlier beats have found the gradient
        gradients = _gradients(update, tensor, letter("E"), update.gradient)
        return "update", old - _masked(update, tensor, gradients, network.held).times(rate)
    sign, gradient = _gradient(update, tensor, range(update.batch))
    step = _masked(update, tensor, gradient, network.held).times(_share(update, update.batch)).times(rate)
    sentence = "update_outer" if network.backpropagates else f"update_{network.learning}"
    return sentence, old - step if sign > 0 else old + step


def _of_parameters(update: Update, spot: Spot) -> MatrixForm:
    """A layer's weights and biases stand together, since a step by layer takes them together."""
    network, (own, to, source) = update.network, update.network.tensor_at(spot.subject)
    together = [t for t in network.tensors if t.layer == own.layer and any(map(network.moves, _span(t)))]

    def rank(p: int) -> tuple[int, int]:
        return network.tensor_at(p)[1], p

    def equation(tensor: Tensor, result: Array, formula: Term) -> Equation:
        def is_found(i: int, j: int) -> bool:
            p = arrays.parameter_at(update, tensor, i, j)
            return p in network.held or rank(p) <= rank(spot.subject)

        focus = (source, to) if arrays.is_turned(update, tensor) else (to, source)
        return Equation(replace(result, is_found=is_found), formula, focus if tensor == own else None)

    sentence: str = "gradient_ticks" if network.recurrent and spot.kind == "gradient" else spot.kind
    tensors, equations = [own] if network.recurrent else together, []
    for tensor in tensors:
        if spot.kind == "update":
            sentence, formula = _step(update, tensor)
            equations.append(equation(tensor, arrays.parameters(update, tensor, after=True), formula))
        else:
            equations.append(equation(tensor, *_gathered(update, spot, tensor)))
    masked, left_out = ("update_masked", network.held) if spot.kind == "update" else ("gradient_masked", network.absent)
    if sentence != "update_steps" and any(_has_any(tensor, left_out) for tensor in tensors):
        sentence = masked
    return MatrixForm(f"matrix.{sentence}", equations)


def _of_neurons(sample: Sample, spot: Spot) -> MatrixForm:
    network = sample.update.network
    c, place = network.locate(spot.subject)

    def in_turn(result: Array, formula: Term) -> Equation:
        return Equation(replace(result, is_found=lambda i, _: i <= place), formula, (place, 0))

    if spot.kind == "delta":
        sentence, formula = _delta(sample, c)
        return MatrixForm(f"matrix.{sentence}", [in_turn(arrays.deltas(sample, c), formula)])
    equations = [in_turn(arrays.sums(sample, c), _sum(sample, c))] if spot.kind != "softmax" else []
    if spot.kind != "sum":
        sums = equations[0].result if equations else arrays.sums(sample, c)
        equations.append(in_turn(arrays.outputs(sample, c), _output(sample, c, sums)))
    sentence = "softmax" if spot.kind == "softmax" else "tick" if network.recurrent else "layer"
    return MatrixForm(f"matrix.{sentence}", equations)


def matrix_form(update: Update, spot: Spot) -> MatrixForm | None:
    """None where a beat is about single numbers in any form: the error, a miss, or the forward route's terms."""
    network, sample = update.network, update.sample(spot.slot, after=spot.phase == "check")
    if spot.kind in ("neuron", "sum", "softmax", "delta"):
        return _of_neurons(sample, spot)
    if spot.kind in ("gradient", "total", "update"):
        return _of_parameters(update, spot)
    if spot.kind == "sample" and not network.inputs_by_tick and not network.targets_by_tick:
        given = [arrays.sources(sample, 0, network.columns[0].blocks[0])]
        given += [arrays.targets(sample, len(network.columns) - 1)] if network.has_targets else []
        return MatrixForm("matrix.sample", [Equation(array) for array in given])
    return None
