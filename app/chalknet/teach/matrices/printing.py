"""A matrix equation as it is set: symbols, shapes, and numbers in brackets that come out on a calculator."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.line import Printed, fit, operand
from chalknet.teach.formulas.markup import Markup, at, row
from chalknet.teach.formulas.numbers import show
from chalknet.teach.matrices.algebra import Applied, Array, Equation, Pair, Scaled, Term
from chalknet.teach.matrices.equations import MatrixForm

_WHOLE = 4  # a longer side keeps its first and last entries and one between them


@dataclass(frozen=True)
class Brackets:
    """`axes` number the indices that its rows and columns run over, so that W's columns and y's rows share one."""

    symbol: Markup
    shape: tuple[int, int]
    axes: tuple[int, int]
    cells: list[list[Markup | None]]  # None is an entry that is not found yet, or is left out


@dataclass(frozen=True)
class Sign:
    """What stands between matrices: an operator, a bracket or a factor."""

    symbol: Markup
    number: Markup


@dataclass(frozen=True)
class PrintedEquation:
    pieces: list[Brackets | Sign]  # the result first
    axes: list[list[int | None]]  # for each index, the values that are shown; None is a gap
    focus: tuple[int, int] | None  # the result's row and column that this beat finds

    @property
    def is_whole(self) -> bool:
        return not any(None in axis for axis in self.axes)

    def _numbers(self, piece: Brackets | Sign) -> Markup:
        if isinstance(piece, Sign):
            return piece.number
        down, across = (self.axes[axis] for axis in piece.axes)
        dots = {(True, True): "⋱", (True, False): "⋮", (False, True): "⋯", (False, False): "?"}
        rows = [
            row(*(cell or dots[i is None, j is None] for j, cell in zip(across, cells, strict=True)))
            for i, cells in zip(down, piece.cells, strict=True)
        ]
        return ("matrix", *rows)

    def as_line(self) -> Printed:
        """For text and paper. Its `value` means nothing."""
        symbols = [
            ("under", piece.symbol, "{}×{}".format(*piece.shape)) if isinstance(piece, Brackets) else piece.symbol
            for piece in self.pieces
        ]
        numbers = [self._numbers(piece) for piece in self.pieces]
        if len(self.pieces) == 1:
            return Printed(symbols[0], None, None, numbers[0], 0.0, False)
        worked = row(*numbers[2:]) if len(self.pieces) > 3 else None
        return Printed(symbols[0], row(*symbols[2:]), worked, numbers[0], 0.0, self.pieces[1] != _sign(" = "))


@dataclass(frozen=True)
class PrintedForm:
    sentence: str
    equations: list[PrintedEquation]

    @property
    def lines(self) -> list[Printed]:
        return [equation.as_line() for equation in self.equations]


def _sign(text: Markup) -> Sign:
    return Sign(text, text)


def _shown(size: int, focus: int) -> list[int | None]:
    if size <= _WHOLE:
        return list(range(size))
    middle = focus if 0 < focus < size - 1 else 1
    return [0, *[None] * (middle > 1), middle, *[None] * (middle < size - 2), size - 1]


_Piece = tuple[Array, tuple[int, int]] | Leaf | Sign


def _pieces(term: Term, axes: tuple[int, int], sizes: list[int], within: str = "") -> Iterator[_Piece]:
    """From left to right. Each matrix product adds an index to `sizes`. `within` is the operator outside."""
    sign = term.sign if isinstance(term, Pair) else "·" if isinstance(term, Scaled) else ""
    bracketed = bool(sign) and (within == "⊙" or (within == "·" and sign != "·"))
    if bracketed:
        yield _sign("(")
    if isinstance(term, Array):
        yield term, axes
    elif isinstance(term, Applied):
        yield from (_sign(term.name), _sign("("), (term.argument, axes), _sign(")"))
    elif isinstance(term, Scaled):
        yield from (term.factor, _sign("·"))
        yield from _pieces(term.term, axes, sizes, "·")
    elif isinstance(term, Pair):
        left = right = axes
        if sign == "·":
            left, right = (axes[0], len(sizes)), (len(sizes), axes[1])
            sizes.append(term.left.shape[1])
        yield from _pieces(term.left, left, sizes, sign)
        yield _sign(sign if sign == "·" else f" {sign} ")
        yield from _pieces(term.right, right, sizes, sign)
    if bracketed:
        yield _sign(")")


def print_equation(equation: Equation, digits: int) -> PrintedEquation:
    result, formula, focus = equation
    sizes = list(result.shape)
    right = list(_pieces(formula, (0, 1), sizes)) if formula else []
    axes = [_shown(size, focus[n] if focus and n < 2 else 0) for n, size in enumerate(sizes)]
    entries = []  # that must come out; with a side cut short, none can be worked from what is printed
    if formula and max(sizes) <= _WHOLE:
        places = itertools.product(*map(range, result.shape))
        entries = [(formula.entry(i, j), show(result.entry(i, j).value, digits)) for i, j in places]
    extra, _, is_exact = fit(entries, digits)

    def brackets(array: Array, along: tuple[int, int], is_result: bool = False) -> Brackets:
        def cell(i: int | None, j: int | None) -> Markup | None:
            if i is None or j is None or not array.is_found(i, j):
                return None
            leaf = array.entry(i, j)
            return at(leaf.place, show(leaf.value, digits) if is_result else operand(leaf, digits, extra))

        cells = [[cell(i, j) for j in axes[along[1]]] for i in axes[along[0]]]
        return Brackets(array.symbol, array.shape, along, cells)

    def printed(piece: _Piece) -> Brackets | Sign:
        if isinstance(piece, Leaf):
            number = at(piece.place, operand(piece, digits, extra))
            return Sign(piece.symbol or number, number)
        return piece if isinstance(piece, Sign) else brackets(*piece)

    equals = [_sign(" = " if is_exact else " ≈ ")] if formula else []
    return PrintedEquation([brackets(result, (0, 1), True), *equals, *map(printed, right)], axes, focus)


def print_form(form: MatrixForm | None, digits: int) -> PrintedForm | None:
    return form and PrintedForm(form.sentence, [print_equation(equation, digits) for equation in form.equations])
