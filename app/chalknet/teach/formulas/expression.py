"""Formulas as small trees. The same tree is evaluated, written in symbols and written in numbers."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from chalknet.teach.formulas.markup import Markup, at, plain, row
from chalknet.teach.formulas.numbers import MINUS


class Expression:
    """Python's operators and NumPy's functions build trees: `y * (1 - y)`, `np.exp(-z)`."""

    __slots__ = ()

    def __array_ufunc__(self, function: Any, method: str, *operands: "Operand") -> "Expression":
        name = function.__name__
        if name == "log1p":
            return call("ln", 1 + self)
        if name == "expm1":
            return call("exp", self) - 1
        kind = _FROM_NUMPY.get(name, name)
        if kind not in _FUNCTIONS:
            raise NotImplementedError(f"np.{name} cannot be written on the board yet: add it to a table in {__file__}")
        return call(kind, *operands)

    def __add__(self, other: "Operand") -> "Expression":
        return Operation("sum", (*_parts(self, "sum"), _wrap(other)))

    def __radd__(self, other: float) -> "Expression":
        return _wrap(other) + self

    def __sub__(self, other: "Operand") -> "Expression":
        return self + Operation("minus", (_wrap(other),))

    def __rsub__(self, other: float) -> "Expression":
        return _wrap(other) - self

    def __neg__(self) -> "Expression":
        return Operation("minus", (self,))

    def __mul__(self, other: "Operand") -> "Expression":
        return Operation("product", (*_parts(self, "product"), *_parts(_wrap(other), "product")))

    def __rmul__(self, other: float) -> "Expression":
        return (_HALF if other == 0.5 else _wrap(other)) * self

    def __truediv__(self, other: "Operand") -> "Expression":
        return self if other == 1 else Operation("fraction", (self, _wrap(other)))

    def __rtruediv__(self, other: float) -> "Expression":
        return _wrap(other) / self

    def __pow__(self, other: "Operand") -> "Expression":
        return Operation("power", (self, _wrap(other)))


Operand = Expression | float


@dataclass(slots=True, eq=False)
class Leaf(Expression):
    """A number. A constant has no symbol.

    `name` says which quantity it is, such as "delta:5" or "weight:3", and `place` where the diagram shows it.
    A `given` value is a setting, and is printed whole.
    """

    value: float
    symbol: Markup | None = None
    name: str = ""
    place: str = ""
    given: bool = False


@dataclass(slots=True, eq=False)
class Operation(Expression):
    kind: str
    operands: tuple[Expression, ...]


_HALF = Leaf(0.5, "½", given=True)
_FROM_NUMPY = {"log": "ln", "absolute": "abs", "sqrt": "root", "maximum": "max", "minimum": "min"}


def _wrap(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Leaf(float(operand), given=True)


def _parts(expression: Expression, kind: str) -> tuple[Expression, ...]:
    return expression.operands if isinstance(expression, Operation) and expression.kind == kind else (expression,)


def call(function: str, *operands: Operand) -> Expression:
    return Operation(function, tuple(map(_wrap, operands)))


def total(terms: Iterable[Expression]) -> Expression:
    operands = tuple(terms)
    return operands[0] if len(operands) == 1 else Operation("sum", operands)


def product(*factors: Expression | None) -> Expression:
    """The factors that are present, multiplied."""
    operands = tuple(part for factor in factors if factor is not None for part in _parts(factor, "product"))
    return operands[0] if len(operands) == 1 else Operation("product", operands)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sum": lambda *terms: sum(terms),
    "product": lambda *factors: math.prod(factors),
    "minus": operator.neg,
    "fraction": operator.truediv,
    "power": math.pow,
    "exp": lambda z: math.exp(z) if z < 709 else math.inf,
    "ln": math.log,
    "tanh": math.tanh,
    "sin": math.sin,
    "cos": math.cos,
    "arctan": math.atan,
    "abs": abs,
    "root": math.sqrt,
    "max": max,
    "min": min,
    "sign": lambda z: (z > 0) - (z < 0),
    "step": lambda z: float(z >= 0),
    "sgn": lambda z: 1.0 if z >= 0 else -1.0,  # a neuron's sign, which is never 0
}


def _compute(expression: Any, value: Callable[[Leaf], float]) -> float:
    if type(expression) is Leaf:
        return value(expression)
    return _FUNCTIONS[expression.kind](*[_compute(operand, value) for operand in expression.operands])


def evaluate(expression: Expression, value: Callable[[Leaf], float] = operator.attrgetter("value")) -> float:
    """The tree's value, with each leaf read by `value`; NaN where a calculator would show an error."""
    try:
        return _compute(expression, value)
    except (ArithmeticError, ValueError):
        return math.nan


def leaves(expression: Expression) -> Iterator[Leaf]:
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from leaves(operand)
    elif isinstance(expression, Leaf):
        yield expression


_SUM, _FACTOR, _BASE = range(3)


def _needs_brackets(leaf: Markup, level: int, first: bool) -> bool:
    """As in a + (−1), and in (−1)², (1e−5)² and (∂E/∂w)²."""
    if not isinstance(leaf, str):
        return level == _BASE and "/" in plain(leaf)
    is_negative = leaf.startswith(MINUS)
    return (is_negative or "e" in leaf) if level == _BASE else (is_negative and not first)


def typeset(
    expression: Expression, write: Callable[[Leaf], Markup], terms: int = 0, level: int = _SUM, first: bool = True
) -> Markup:
    """The tree as markup, with each leaf written by `write`. A sum of more than `terms` terms loses its middle.

    `level` is how tightly the surroundings bind, and `first` says that no operator stands just before.
    """
    if isinstance(expression, Leaf):
        text = write(expression)
        shown = at(expression.place, text)
        return row("(", shown, ")") if _needs_brackets(text, level, first) else shown
    assert isinstance(expression, Operation)
    kind, operands = expression.kind, expression.operands

    def inner(operand: Expression, level: int = _SUM, first: bool = True) -> Markup:
        return typeset(operand, write, terms, level, first)

    pieces: list[Markup]
    if kind == "sum":
        bracket, pieces = level > _SUM or not first, [inner(operands[0])]
        for n, term in enumerate(operands[1:], 1):
            if terms and len(operands) > terms and 2 <= n < len(operands) - 2:
                pieces += [" + …"] if n == 2 else []
            elif isinstance(term, Operation) and term.kind == "minus":
                pieces += [f" {MINUS} ", inner(term.operands[0], _FACTOR, False)]
            else:
                pieces += [" + ", inner(term, _FACTOR, False)]
    elif kind == "product":
        bracket, pieces = level == _BASE, [inner(operands[0], _FACTOR, first)]
        for factor in operands[1:]:
            pieces += ["·", inner(factor, _FACTOR, False)]
    elif kind == "minus":
        bracket, pieces = level == _BASE or not first, [MINUS, inner(operands[0], _FACTOR, False)]
    elif kind == "fraction":
        fraction = ("frac", inner(operands[0]), inner(operands[1]))
        return row("(", fraction, ")") if level == _BASE else fraction
    elif kind == "power":
        return row(inner(operands[0], _BASE), ("sup", inner(operands[1])))
    elif kind == "exp":
        return row(("i", "e"), ("sup", inner(operands[0])))
    elif kind == "root":
        return ("root", inner(operands[0]))
    elif kind == "abs":
        return row("|", inner(operands[0]), "|")
    else:  # a semicolon parts the arguments, because a comma may be the decimal mark
        return row(f"{kind}(", *[piece for operand in operands for piece in ("; ", inner(operand))][1:], ")")
    return row("(", *pieces, ")") if bracket else row(*pieces)
