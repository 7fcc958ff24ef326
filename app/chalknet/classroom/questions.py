"""Predict, then reveal: the question on a beat, the verdict on an answer, and what a class's answers have in common.

Nothing here keeps answers. The same beat and digits always give the same question.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from chalknet.teach.beats import lines_at
from chalknet.teach.exercises.formulas import Formulas
from chalknet.teach.exercises.slips import slip_trees
from chalknet.teach.exercises.working import Working, key_of, value_with, working_for
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate
from chalknet.teach.formulas.line import Line, Printed, operand, print_line
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.numbers import read
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import Spot

_GROUPS = 8
_CALCULATOR_DIGITS = 10  # significant ones
_WEIGHT_DIGITS = 9  # a step that does not show in these is asked for by itself
_MOST_DIGITS = 300  # floats end soon after
# In units of the last digit asked for. A slip may be rounded as freely as the right answer, and must still miss it.
_APART = 2.1


class Verdict(NamedTuple):
    """`value` stands for every answer within `tolerance` of it."""

    value: float
    tolerance: float
    right: bool
    slip: str | None


@dataclass(frozen=True)
class Group:
    value: float
    tolerance: float
    count: int
    right: bool
    slip: str | None


@dataclass(frozen=True)
class Tally:
    """The right answers, those of each usual slip, and the commonest others, in the order of their values."""

    value: float
    tolerance: float
    groups: list[Group]
    others: int


@dataclass(frozen=True)
class Question:
    id: str
    digits: int  # after the point; more than were requested, if it takes more to tell the answer from a slip
    symbol: Markup
    formulas: list[Printed]  # in symbols only
    givens: list[Printed]
    right: Verdict
    slips: list[Verdict]


def _slips(update: Update, spot: Spot, working: Working) -> list[tuple[str, Expression]]:
    """The usual slips that can be made with these lines and givens."""
    formulas = Formulas(update, spot.slot, [*map(Line, working.givens), *working.lines])
    unchanged = [("unchanged", update.weight(spot.subject))] if working.asked.name.startswith("new") else []
    return [*unchanged, *slip_trees(formulas, working.asked.name)]


def _finest_digits(working: Working) -> int:
    """The most digits after the point that a calculator gets right, which are few where its operands cancel."""
    value = working.asked.value
    keyed_in = [float(f"{leaf.value:.{_CALCULATOR_DIGITS + 2}g}") for leaf in working.givens]
    lost = abs(working.worked_from(keyed_in)[key_of(working.asked)] - value)
    unit = max(abs(value) * 10.0**-_CALCULATOR_DIGITS, 4 * lost, 10.0**-_MOST_DIGITS)
    return math.floor(-math.log10(unit)) if math.isfinite(unit) else 0


def _digits_to_tell(value: float, slipped: float) -> float:
    gap = abs(slipped - value)
    return math.ceil(math.log10(_APART) - math.log10(gap)) if gap else math.inf


def _verdict(value: float, digits: int, slip: str | None = None, right: float = 0.0) -> Verdict:
    """Within one in the last digit. A far slip has 1% of its distance, since it may magnify the givens' rounding."""
    tolerance = max(1.000001 * 10.0**-digits, 0.01 * abs(value - right) if slip else 0.0)
    return Verdict(value, tolerance, slip is None, slip)


def _given(leaf: Leaf, text: str) -> Printed:
    place: Markup = ("at", leaf.place, text) if leaf.place else text
    return replace(print_line(Line(leaf), 1), result=place, value=read(text))


def _givens(working: Working, start: int, digits: int, outcomes: list[tuple[Expression, Verdict]]) -> list[Printed]:
    """The givens with as few digits past `start` as make the right answer come out, and each slip too."""
    rounded = round(working.asked.value, digits)
    for extra in (*range(13 - start), None):
        texts = [operand(leaf, start, extra) for leaf in working.givens]
        known = working.worked_from([read(text) for text in texts])
        close = all(abs(value_with(tree, known) - each.value) <= each.tolerance / 2 for tree, each in outcomes)
        # A value that lies on a half may be rounded either way, and no number of digits settles that.
        if close and (round(known[key_of(working.asked)], digits) == rounded or start + (extra or 0) > digits + 1):
            break
    return [_given(leaf, text) for leaf, text in zip(working.givens, texts, strict=True)]


def _lines(update: Update, spot: Spot) -> list[Line]:
    lines = lines_at(update, spot)
    if spot.kind == "error":
        return lines[:-1] if spot.phase == "check" else lines
    if spot.kind == "update" and 0 < abs(lines[-2].result.value) < _APART * 10.0**-_WEIGHT_DIGITS:
        return lines[:-1]
    return lines


def question_on(update: Update, spot: Spot, question_id: str, digits: int) -> Question:
    """Asks for the last value that the beat works out, to `digits` or as many more as set it apart from every slip."""
    working = working_for(_lines(update, spot))
    value, finest = working.asked.value, _finest_digits(working)
    # What no calculator can tell from the right answer is not held against anyone.
    slips = [
        (slip, tree) for slip, tree in _slips(update, spot, working) if _digits_to_tell(value, evaluate(tree)) <= finest
    ]
    needed = max([digits, *(int(_digits_to_tell(value, evaluate(tree))) for _, tree in slips)])
    needed = min(needed, finest)
    right = _verdict(value, needed)
    wrong = [(tree, _verdict(evaluate(tree), needed, slip, value)) for slip, tree in slips]
    formulas = [
        replace(print_line(line, digits), numbers=None, result="?", value=0.0, approximate=False)
        for line in working.lines
    ]
    givens = _givens(working, digits, needed, [(working.asked, right), *wrong])
    symbol = working.asked.symbol or ""
    return Question(question_id, max(needed, 0), symbol, formulas, givens, right, [each for _, each in wrong])


def judge(question: Question, answer: float) -> Verdict:
    fitting = [each for each in (question.right, *question.slips) if abs(answer - each.value) <= each.tolerance]
    if fitting:
        return min(fitting, key=lambda each: abs(answer - each.value))
    if any(answer == round(question.right.value, fewer) for fewer in range(1, question.digits)):
        return Verdict(answer, 0.0, False, "few_digits")
    return Verdict(round(answer, question.digits), question.right.tolerance / 2, False, None)


def tally(question: Question, answers: Iterable[float]) -> Tally:
    counts: Counter[Verdict] = Counter()
    for answer, count in Counter(answers).items():
        counts[judge(question, answer)] += count
    named_first = sorted(counts, key=lambda each: (not each.right, not each.slip, -counts[each]))
    shown = [each for n, each in enumerate(named_first) if n < _GROUPS or each.slip]
    groups = [
        Group(each.value, each.tolerance, counts[each], each.right, each.slip)
        for each in sorted(shown, key=lambda each: each.value)
    ]
    others = counts.total() - sum(group.count for group in groups)
    return Tally(question.right.value, question.right.tolerance, groups, others)
