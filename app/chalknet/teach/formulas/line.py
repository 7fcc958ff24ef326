"""A line of arithmetic: symbol = formula = numbers = result, printed so that it comes out on a calculator."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from chalknet.teach.formulas import markup
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, leaves, typeset
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.numbers import in_full, read, rounds_to, show

SYMBOLIC_TERMS = 6


class Line(NamedTuple):
    """`result` holds the kernel's value, wherever the kernel keeps one. A line with no formula just states it."""

    result: Leaf
    formula: Expression | None = None


@dataclass(frozen=True)
class Printed:
    symbol: Markup
    formula: Markup | None
    numbers: Markup | None
    result: Markup
    value: float
    approximate: bool  # the operands cannot give the result at any number of digits, so it is joined by ≈

    def text(self) -> str:
        stages = [markup.plain(stage) for stage in (self.symbol, self.formula, self.numbers) if stage]
        return f"{' = '.join(stages)} {'≈' if self.approximate else '='} {markup.plain(self.result)}"


def operand(leaf: Leaf, digits: int, extra: int | None) -> str:
    whole = extra is None or (leaf.given and round(leaf.value, 8) == leaf.value)
    return in_full(leaf.value) if whole and abs(leaf.value) < 1e308 else show(leaf.value, digits, extra or 0)


Reader = Callable[[str], float]


def _fit(formula: Expression, result: str, digits: int, reader: Reader = read) -> tuple[dict[Leaf, str], bool]:
    """The operands, with as few extra digits as make them give `result`, and whether any number of digits does."""
    operands = list(leaves(formula))
    for extra in (*range(12 - digits), None):
        printed = {leaf: operand(leaf, digits, extra) for leaf in operands}
        got = evaluate(formula, {leaf: reader(text) for leaf, text in printed.items()}.__getitem__)
        if rounds_to(got, result, digits):
            return printed, True
    return {leaf: operand(leaf, digits, 0) for leaf in operands}, False


def print_steps(steps: list[Line], last: Line, digits: int) -> list[Printed]:
    """Lines that lead up to `last`. A result that it uses has the digits that it needs, so a table of them adds up."""
    used = _fit(last.formula, show(last.result.value, digits), digits)[0] if last.formula else {}
    texts = {leaf.name: text for leaf, text in used.items() if leaf.name}
    return [print_line(line, digits, texts.get(line.result.name)) for line in steps]


def print_line(line: Line, digits: int, text: str | None = None, reader: Reader = read) -> Printed:
    """`text` is the result, where it is wanted to more than `digits`. `reader` types an operand in."""
    result, formula = line
    text = text or show(result.value, digits)
    symbol, shown = (typeset(result, write) for write in (lambda leaf: leaf.symbol or "", lambda _: text))
    if formula is None:
        return Printed(symbol, None, None, shown, result.value, False)
    operands, exact = _fit(formula, text, digits, reader)
    in_symbols = typeset(formula, lambda leaf: leaf.symbol or operands[leaf], SYMBOLIC_TERMS)
    in_numbers = None if isinstance(formula, Leaf) else typeset(formula, operands.__getitem__)
    return Printed(symbol, in_symbols, in_numbers, shown, result.value, not exact)
