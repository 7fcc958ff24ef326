"""A line of arithmetic: symbol = formula = numbers = result, printed so that it comes out on a calculator."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from chalknet.teach.formulas import markup
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, leaves, typeset
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.numbers import MINUS, in_binary, in_full, last_place, read, rounds_to, show

SYMBOLIC_TERMS = 6
_BINARY = 20  # as extra digits, this asks for those of the binary number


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
    """A number as it stands in a formula. A setting keeps all its digits, and so does any if `extra` is None."""
    value = leaf.value
    if not abs(value) < 1e308:
        return show(value, digits)
    if extra is None or (leaf.given and round(value, 8) == value):
        return in_full(value)
    return in_binary(value) if extra == _BINARY else show(value, digits, extra)


def _comes_out(formula: Expression, typed: Mapping[Leaf, str], result: str, digits: int, is_whole: bool) -> bool:
    """Whether a calculator gives `result` from the operands as they are printed.

    It works in decimals. That tells where the result is near a half, or needs every digit of the operands.
    """
    got = evaluate(formula, lambda leaf: read(typed[leaf]))
    is_near_half = abs(abs(got - read(result)) / last_place(result, digits) - 0.5) < 0.01
    if (is_near_half or is_whole) and all(math.isfinite(number) for number in (got, *map(read, typed.values()))):
        got = float(evaluate(formula, lambda leaf: Fraction(typed[leaf].replace(MINUS, "-"))))  # type: ignore[arg-type,return-value]
    return rounds_to(got, result, digits)


class Fit(NamedTuple):
    extra: int | None  # digits that the operands take on; None is all that they have
    operands: dict[Leaf, str]
    is_exact: bool


def fit(wanted: Sequence[tuple[Expression, str]], digits: int) -> Fit:
    """The operands with as few extra digits as make each formula give its printed result, if any number does."""
    operands = [leaf for formula, _ in wanted for leaf in leaves(formula)]
    for extra in (*range(12 - digits), None, _BINARY):
        typed = {leaf: operand(leaf, digits, extra) for leaf in operands}
        if all(_comes_out(formula, typed, result, digits, extra in (None, _BINARY)) for formula, result in wanted):
            return Fit(extra, typed, True)
    return Fit(0, {leaf: operand(leaf, digits, 0) for leaf in operands}, False)


def print_steps(steps: list[Line], last: Line, digits: int) -> list[Printed]:
    """Lines that lead up to `last`. A result that it uses has the digits that it needs, so a table of them adds up."""
    used = fit([(last.formula, show(last.result.value, digits))], digits).operands if last.formula else {}
    texts = {leaf.name: text for leaf, text in used.items() if leaf.name}
    return [print_line(line, digits, texts.get(line.result.name)) for line in steps]


def print_line(line: Line, digits: int, text: str | None = None) -> Printed:
    """`text` is the result, where it is wanted to more than `digits`."""
    result, formula = line
    text = text or show(result.value, digits)
    symbol, shown = markup.at(result.place, result.symbol or ""), markup.at(result.place, text)
    if formula is None or (isinstance(formula, Leaf) and not formula.symbol):
        return Printed(symbol, None, None, shown, result.value, False)
    _, operands, is_exact = fit([(formula, text)], digits)
    in_symbols = typeset(formula, lambda leaf: leaf.symbol or operands[leaf], SYMBOLIC_TERMS)
    in_numbers = None if isinstance(formula, Leaf) else typeset(formula, operands.__getitem__)
    return Printed(symbol, in_symbols, in_numbers, shown, result.value, not is_exact)
