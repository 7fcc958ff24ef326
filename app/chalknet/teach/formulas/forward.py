"""The formulas of the forward pass: sums, outputs and the error."""

from collections.abc import Sequence
from itertools import groupby

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.losses import LOSSES, Output
from chalknet.core.network import Column
from chalknet.teach.formulas.expression import Expression, Leaf, call, evaluate, product, total
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import letter
from chalknet.teach.formulas.quantities import Sample, Update, derived, setting

MOST_TERMS = 45
_KEPT_TERMS = 20
_REST = "Σ(…)"
NOTHING = Leaf(0.0, given=True)  # a sum over links, where all are absent
LONG_SUM = 24  # past this many terms, those whose input is 0 are left out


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
            terms.append({"bias": bias, "threshold": -bias, "weight": bias * 1}[update.notation.bias])
            continue
        sources = [(p, j) for p, j, *_ in links if j is not None]
        if len(sources) > LONG_SUM:
            sources = [(p, j) for p, j in sources if sample.values[1][j]] or sources[:1]
        products = folded([sample.weight(p) * sample.output(j) for p, j in sources])
        gain = update.gain(block, column)
        terms += [gain * total(products)] if gain else products
    return Line(sample.sum(unit), total(terms or [NOTHING]))


def argument(sample: Sample, unit: int) -> Expression:
    """z = slope·s."""
    return product(sample.update.slope(sample.update.network.locate(unit)[0]), sample.sum(unit))


def _softmax_arguments(sample: Sample, shift: bool) -> list[Expression]:
    """slope·s of each output; less the largest, when e to that power could be out of a calculator's range."""
    units = range(sample.update.network.units)[sample.update.network.output_units]
    arguments = [argument(sample, unit) for unit in units]
    if shift or max(abs(evaluate(z)) for z in arguments) > 100:
        top = max(arguments, key=evaluate)
        return [z - top for z in arguments]
    return arguments


def output_line(sample: Sample, unit: int) -> Line:
    """y = f(slope·s)."""
    c, i = sample.update.network.locate(unit)
    column = sample.update.network.columns[c]
    activation = ACTIVATIONS[column.activation]
    f = activation.written or activation.f
    if activation.threshold:
        return Line(sample.output(unit), call("sgn" if activation.range[0] < 0 else "step", sample.sum(unit)))
    if column.softmax:
        powers = [f(z) for z in _softmax_arguments(sample, False)]
        return Line(sample.output(unit), powers[i] / total(folded(powers)))
    return Line(sample.output(unit), f(argument(sample, unit)))


def _error_term(sample: Sample, m: int) -> Expression:
    """One target's term of the error: as books write it, unless a saturated y would lose its digits."""
    update, last, unit = sample.update, sample.update.network.columns[-1], sample.update.network.answer_units[m]
    loss, y, d = LOSSES[update.rule.loss], sample.output(unit), sample.target(m)
    out = Output(argument(sample, unit), y, d, y - d if update.notation.delta == "plus" else d - y)
    if loss.written and not loss.saturated(y.value):
        return loss.written(out)  # type: ignore[no-any-return]
    if loss.written and last.softmax:
        lowered = _softmax_arguments(sample, True)
        out = out._replace(z=lowered[m] - call("ln", total(folded([call("exp", z) for z in lowered]))))
    return loss.term(out)  # type: ignore[no-any-return]


def _error_of(sample: Sample, column: Column) -> Expression:
    """Of cross-entropy's terms, those whose target is 0 are left out."""
    outputs, loss = sample.update.network.outputs, LOSSES[sample.update.rule.loss]
    targets = range(column.first_target, column.first_target + outputs)
    counted = [m for m in targets if loss.output != "softmax" or sample.target(m).value]
    return loss.whole(total(folded([_error_term(sample, m) for m in counted])), outputs)  # type: ignore[no-any-return]


def tick_error_lines(sample: Sample) -> list[Line]:
    """E(k) of each tick, where each has targets."""
    update, kind = sample.update, "tick_error_after" if sample.after else "tick_error"
    return [
        derived(update.tick_error_symbol(k, sample.after), _error_of(sample, column), f"{kind}:{k}")
        for k, column in enumerate(update.network.columns if update.network.targets_by_tick else ())
    ]


def error_line(sample: Sample) -> Line:
    if ticks := tick_error_lines(sample):
        return Line(sample.error(), total(folded([line.result for line in ticks])))
    return Line(sample.error(), _error_of(sample, sample.update.network.columns[-1]))


def joined(update: Update, parts: Sequence[Expression], values: Sequence[float]) -> Expression:
    """The sum or mean of one value per sample. `parts` are the first of them."""
    rest = [Leaf(sum(values[len(parts) :]), _REST)] if len(values) > len(parts) else []
    together = total([*parts, *rest])
    return together / len(values) if update.rule.mean and len(values) > 1 else together


def batch_error_line(update: Update, after: bool) -> Line:
    values = (update.trace.errors_after if after else update.trace.errors).tolist()
    parts = [Leaf(value, update.error_symbol(slot, after)) for slot, value in enumerate(values[:MOST_TERMS])]
    formula = joined(update, parts, values)
    return Line(Leaf(evaluate(formula), letter("E", prime=after)), formula)
