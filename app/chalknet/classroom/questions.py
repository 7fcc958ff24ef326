"""Predict, then reveal: one hidden value, the class's anonymous answers, and what they have in common."""

from collections import Counter
from dataclasses import dataclass, field

from chalknet import limits
from chalknet.refusals import TooLarge
from chalknet.teach.beats import lines_at
from chalknet.teach.exercises.slips import slips_of
from chalknet.teach.formulas.expression import leaves
from chalknet.teach.formulas.line import Line, Printed, print_line
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.numbers import last_place, read, show
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import Spot

_GIVENS = 24
_GROUPS = 8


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


@dataclass
class Question:
    id: str
    digits: int
    symbol: Markup
    formulas: list[Printed]  # in symbols only
    givens: list[Printed]
    value: float
    slips: dict[str, float]
    answers: dict[str, float] = field(default_factory=dict)  # by the browser's own random token

    def tolerance(self, value: float) -> float:
        """One and a half in the last digit; less for a value so small that 0, or its opposite, would pass."""
        rounding = 0.51 * last_place(show(value, self.digits), self.digits)
        return max(rounding, min(1.5 * 10.0**-self.digits, 0.15 * abs(value)))

    def answer(self, token: str, value: float) -> None:
        if token not in self.answers and len(self.answers) >= limits.SOCKETS:
            raise TooLarge("token", "too_many_answers", limit=limits.SOCKETS)
        self.answers[token] = value

    def tally(self) -> Tally:
        known = [(slip, value, self.tolerance(value)) for slip, value in [(None, self.value), *self.slips.items()]]

        def group(answer: float) -> tuple[float, bool, str | None]:
            near = ((value, slip is None, slip) for slip, value, within in known if abs(answer - value) <= within)
            return next(near, None) or (read(show(answer, self.digits)), False, None)

        counts = Counter(map(group, self.answers.values())).most_common()
        kept = sorted(counts, key=lambda item: not (item[0][1] or item[0][2]))[:_GROUPS]
        groups = sorted(
            (Group(value, self.tolerance(value), n, right, slip) for (value, right, slip), n in kept),
            key=lambda g: g.value,
        )
        return Tally(self.value, known[0][2], groups, len(self.answers) - sum(each.count for each in groups))


def question_on(update: Update, spot: Spot, question_id: str, digits: int) -> Question:
    """Asks for the last value that the beat works out. Its operands are given with a digit to spare."""
    lines = lines_at(update, spot)[: 1 if spot.kind == "error" else None]
    asked, worked = lines[-1].result, {line.result.name for line in lines}
    operands = {
        str(leaf.symbol): leaf
        for line in lines
        if line.formula
        for leaf in leaves(line.formula)
        if isinstance(leaf.symbol, tuple) and not (leaf.name and leaf.name in worked)
    }
    formulas = [
        Printed(printed.symbol, printed.formula, None, "?", 0.0, False)
        for printed in (print_line(line, digits) for line in lines)
    ]
    givens = [print_line(Line(leaf), digits + 1) for leaf in list(operands.values())[:_GIVENS]]
    slips = slips_of(update, asked.name, spot.slot)
    return Question(question_id, digits, asked.symbol or "", formulas, givens, asked.value, slips)
