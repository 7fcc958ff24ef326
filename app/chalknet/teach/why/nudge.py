"""The gradient check by hand: one parameter is nudged, and E moves by about what its gradient predicts."""

import math
from dataclasses import dataclass

from chalknet.core import differences
from chalknet.core.predict import sums_and_outputs
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Line, print_line
from chalknet.teach.formulas.markup import Markup, derivative, letter, row
from chalknet.teach.formulas.numbers import in_full, show
from chalknet.teach.formulas.quantities import Sample, Update, derived, setting
from chalknet.teach.why.derivation import DerivationStep, decimals_for
from chalknet.teach.why.factors import use_of

_SIZES = (1.0, 0.1, 0.01, 0.001)
_BOTH_WAYS = 1e-4
_CLOSE = 0.02


@dataclass(frozen=True)
class Nudge:
    size: str
    predicted: str
    measured: str
    ratio: str
    point: tuple[float, float]  # the parameter and the batch's error
    moved: dict[str, float]  # what the diagram then reads, by place


def _errors(update: Update, p: int, sizes: list[float]) -> list[float]:
    """The batch's error with each of these added to the parameter as it is written."""
    old = update.trace.before.weights.item(p)
    return differences.error_along(update.trace, p, [old + update.sign(p) * h for h in sizes]).tolist()  # type: ignore[no-any-return]


def _error_at(update: Update, p: int, value: float, *shift: Markup) -> Leaf:
    return Leaf(value, row(letter("E"), "(", update.symbols.parameter(p), *shift, ")"), place="E")


def nudge_lines(update: Update, p: int) -> list[list[Line]]:
    """For each size, the change that is predicted and the one that is measured. Last, the slope measured both ways."""
    here, low, high, *nudged = _errors(update, p, [0, -_BOTH_WAYS, _BOTH_WAYS, *_SIZES])
    gradient, h, change = update.gradient(p), letter("h"), row("Δ", letter("E"))
    pairs = [
        [
            derived(row("d", letter("E")), gradient * setting(size, "h")),
            derived(change, _error_at(update, p, there, " + ", h) - _error_at(update, p, here)),
        ]
        for size, there in zip(_SIZES, nudged, strict=True)
    ]
    rise = _error_at(update, p, high, " + ", h) - _error_at(update, p, low, " − ", h)
    slope = derived(("frac", change, row("Δ", update.symbols.parameter(p))), rise / (2 * setting(_BOTH_WAYS, "h")))
    stacked = Leaf(gradient.value, derivative(letter("E"), update.symbols.parameter(p), True), place=gradient.place)
    return [*pairs, [slope, Line(stacked)]]


def _moved(sample: Sample, p: int, size: float) -> dict[str, float]:
    update, problem = sample.update, sample.update.trace.problem
    if not is_drawn(update.network):
        return {}
    w, rows = update.trace.before.weights.copy(), update.trace.samples[sample.slot : sample.slot + 1]
    w[p] += update.sign(p) * size
    s, y = sums_and_outputs(update.network, w, problem.x[rows])
    moved = {f"p{p}": update.sign(p) * w.item(p), "E": problem.error(w, problem.x[rows], problem.d[rows])}
    for unit in range(update.network.columns[0].first, update.network.units):
        if not math.isclose(s.item(unit), sample.sum(unit).value, abs_tol=1e-13) or update.network.columns[-1].softmax:
            moved |= {f"s{unit}": s.item(unit), f"y{unit}": y.item(unit)}
    return moved


def _closeness(predicted: float, measured: float) -> str:
    if not predicted:
        return "flat" if measured else "still"
    return "close" if abs(measured / predicted - 1) < _CLOSE else "off"


def _verdict(update: Update, p: int, measured: float) -> str:
    if differences.on_corner(update.trace, p):
        return "corner"
    gap = differences.disagreement(update.gradient(p).value, measured, float(update.trace.errors.sum()))
    return "agrees" if gap < 1e-3 else "differs"


def nudge(sample: Sample, p: int, digits: int) -> tuple[list[Nudge], list[DerivationStep]]:
    update, gradient = sample.update, sample.update.gradient(p)
    *pairs, both_ways = nudge_lines(update, p)
    trail, places = [use_of(link) for link in update.network.copies(p)], decimals_for(gradient.value, digits)
    opening = "why.nudging.predict_batch" if update.batch > 1 else "why.nudging.predict"
    steps = [DerivationStep(opening, [print_line(Line(gradient), places)], trail)]
    nudges = []
    for size, there, lines in zip(_SIZES, _errors(update, p, list(_SIZES)), pairs, strict=True):
        predicted, measured = (line.result.value for line in lines)
        decimals, ratio = decimals_for(predicted or measured, digits), measured / predicted if predicted else math.nan
        texts = in_full(size), show(predicted, decimals), show(measured, decimals), show(ratio, 3)
        nudges.append(Nudge(*texts, (update.weight(p).value + size, there), _moved(sample, p, size)))
        sentence = f"why.nudging.{_closeness(predicted, measured)}"
        steps.append(DerivationStep(sentence, [print_line(line, decimals) for line in lines], trail))
    sentence = f"why.nudging.{_verdict(update, p, both_ways[0].result.value)}"
    steps.append(DerivationStep(sentence, [print_line(line, min(9, places + 2)) for line in both_ways], trail))
    return nudges, steps
