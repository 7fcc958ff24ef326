"""The formulas of the forward pass: sums, outputs and the error."""

from collections.abc import Sequence
from itertools import groupby

from chalknet.core import losses
from chalknet.core.activations import LEAK
from chalknet.teach.formulas.expression import Expression, Leaf, call, evaluate, product, total
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.quantities import Sample, Update, setting

MOST_TERMS = 45
_KEPT_TERMS = 20
_REST = "Σ(…)"
LONG_SUM = 24  # past this many terms, those whose input is 0 are left out
# Nearer to 0 or 1 than this, an output's logarithm is taken from its sum, as the kernel takes it.
_SATURATED = 1e-6


def folded(terms: Sequence[Expression]) -> list[Expression]:
    """The terms of a sum; of one too long for the board, the first twenty and then the rest added up into one."""
    if len(terms) <= MOST_TERMS:
        return list(terms)
    return [*terms[:_KEPT_TERMS], Leaf(evaluate(total(terms[_KEPT_TERMS:])), _REST)]


def decay_line(update: Update, column: int) -> Line | None:
    """α(k), when the network has decay."""
    gains = [update.gain(block, column) for block in update.network.columns[column].blocks]
    alpha = next((gain for gain in gains if gain), None)
    if alpha is None or update.decay is None:
        return None
    elapsed = setting(update.decay.constant, "β") * (setting(column + 1.0, "k") - 1)
    return Line(alpha, call("exp", -elapsed) if update.decay.law == "exponential" else 1 / (1 + elapsed))


def sum_line(sample: Sample, unit: int) -> Line:
    """s = Σ w·y + b; in a tick, α(k) multiplies one of the two sums."""
    update = sample.update
    terms: list[Expression] = []
    for (block, column), links in groupby(update.network.incoming(unit), lambda link: (link.block, link.column)):
        if block is None:
            bias = sample.weight(next(links).parameter)
            terms.append(bias if update.notation.bias == "bias" else -bias)
            continue
        sources = [(p, j) for p, j, *_ in links if j is not None]
        if len(sources) > LONG_SUM:
            sources = [(p, j) for p, j in sources if sample.values[1][j]] or sources[:1]
        products = folded([sample.weight(p) * sample.output(j) for p, j in sources])
        gain = update.gain(block, column)
        terms += [gain * total(products)] if gain else products
    return Line(sample.sum(unit), total(terms))


def _argument(sample: Sample, unit: int) -> Expression:
    return product(sample.update.slope(sample.update.network.locate(unit)[0]), sample.sum(unit))


def _softmax_arguments(sample: Sample, shift: bool) -> list[Expression]:
    """slope·s of each output; less the largest, when e to that power could be out of a calculator's range."""
    units = range(sample.update.network.units)[sample.update.network.output_units]
    arguments = [_argument(sample, unit) for unit in units]
    if shift or max(abs(evaluate(z)) for z in arguments) > 100:
        top = max(arguments, key=evaluate)
        return [z - top for z in arguments]
    return arguments


def output_line(sample: Sample, unit: int) -> Line:
    """y = f(slope·s)."""
    c, i = sample.update.network.locate(unit)
    z = formula = _argument(sample, unit)
    match sample.update.network.columns[c].activation:
        case "sigmoid":
            formula = 1 / (1 + call("exp", -z))
        case "tanh":
            formula = call("tanh", z)
        case "bipolar":
            formula = 2 / (1 + call("exp", -z)) - 1
        case "rational":
            formula = z / (1 + call("abs", z))
        case "relu":
            formula = call("max", 0, z)
        case "leaky_relu":
            formula = call("max", LEAK * z, z)
        case "softmax":
            powers = [call("exp", z) for z in _softmax_arguments(sample, False)]
            formula = powers[i] / total(folded(powers))
    return Line(sample.output(unit), formula)


def _binary_cross_entropy(sample: Sample, unit: int, d: Leaf) -> Expression:
    y, z = sample.output(unit), _argument(sample, unit)
    if min(y.value, 1 - y.value) > _SATURATED:
        return -(d * call("ln", y) + (1 - d) * call("ln", 1 - y))
    return call("max", 0, z) - d * z + call("ln", 1 + call("exp", -call("abs", z)))


def _cross_entropy(sample: Sample, pairs: list[tuple[Leaf, Leaf]]) -> Expression:
    """−Σ d·ln y, without the terms whose target is 0."""
    wanted = [(m, y, d) for m, (y, d) in enumerate(pairs) if d.value]
    if min(y.value for _, y, _ in wanted) > 1e-90:
        return -total(d * call("ln", y) for _, y, d in wanted)
    z = _softmax_arguments(sample, True)
    return -total(d * (z[m] - call("ln", total(folded([call("exp", each) for each in z])))) for m, _, d in wanted)


def error_line(sample: Sample) -> Line:
    network, loss = sample.update.network, sample.update.rule.loss
    first = network.output_units.start
    pairs = [(sample.output(first + m), sample.target(m)) for m in range(network.outputs)]
    if loss == losses.BINARY_CROSS_ENTROPY:
        formula = total(folded([_binary_cross_entropy(sample, first + m, d) for m, (_, d) in enumerate(pairs)]))
    elif loss == losses.CROSS_ENTROPY:
        formula = _cross_entropy(sample, pairs)
    else:
        flipped = sample.update.notation.delta == "minus"
        formula = total(folded([(d - y if flipped else y - d) ** 2 for y, d in pairs]))
        if loss == losses.HALF_SSE:
            formula = Leaf(0.5, "½", given=True) * formula
        elif loss == losses.MSE and len(pairs) > 1:
            formula = formula / len(pairs)
    return Line(sample.error(), formula)


def joined(update: Update, parts: Sequence[Leaf], values: Sequence[float]) -> Expression:
    """The sum or mean of one value per sample. `parts` are the first of them, as leaves."""
    rest = [Leaf(sum(values[len(parts) :]), _REST)] if len(values) > len(parts) else []
    together = total([*parts, *rest])
    return together / len(values) if update.rule.mean and len(values) > 1 else together


def batch_error_line(update: Update, after: bool) -> Line:
    values = (update.trace.errors_after if after else update.trace.errors).tolist()
    parts = [Leaf(value, update.error_symbol(slot, after)) for slot, value in enumerate(values[:MOST_TERMS])]
    formula = joined(update, parts, values)
    return Line(Leaf(evaluate(formula), letter("E", prime=after)), formula)
