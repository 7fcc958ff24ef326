"""What HTML, SVG and LaTeX share in setting mathematics."""

import re
from collections.abc import Iterator

from chalknet.messages import Language, localise
from chalknet.teach.formulas.line import Printed
from chalknet.teach.formulas.markup import Markup, plain, row, slashed

_EXPONENT = re.compile(r"(−?[\d.]+)e(−?\d+)")
# A stacked fraction cannot break across lines, so a longer one is written with a slash.
_STACKED_CHARACTERS = 70


def pieces(markup: Markup, language: Language) -> Iterator[Markup]:
    """The markup's pieces from left to right, out of their rows, with numbers as a book in this language has them."""
    if isinstance(markup, str):
        if power := _EXPONENT.fullmatch(markup):
            yield from (f"{localise(power[1], language)}·10", ("sup", power[2]))
        else:
            yield localise(markup, language)
    elif markup[0] in ("row", "at"):
        for child in markup[1 + (markup[0] == "at") :]:
            yield from pieces(child, language)
    elif markup[0] == "frac" and max(len(plain(part)) for part in markup[1:]) > _STACKED_CHARACTERS:
        yield from pieces(slashed(*markup[1:]), language)
    else:
        yield markup


def equation(symbol: Markup, value: Markup) -> Markup:
    return row(symbol, " = ", value)


def stages(line: Printed) -> list[tuple[str, Markup]]:
    """A line's symbol, formula, numbers and result, each with the sign that stands before it."""
    middle = [("=", stage) for stage in (line.formula, line.numbers) if stage]
    return [("", line.symbol), *middle, ("≈" if line.approximate else "=", line.result)]
