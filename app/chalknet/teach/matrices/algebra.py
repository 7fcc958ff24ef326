"""Matrix expressions as small trees. Any entry of one is an ordinary formula, so it is checked as lines are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from chalknet.teach.formulas.expression import Expression, Leaf, product, total
from chalknet.teach.formulas.markup import Markup

Shape = tuple[int, int]


class Term:
    """Written as NumPy would have it: `(W @ delta) * slopes`, `W - rate * G`."""

    shape: Shape

    def entry(self, i: int, j: int) -> Expression:
        raise NotImplementedError

    def __add__(self, other: "Term") -> "Term":
        return Pair("+", self, other)

    def __sub__(self, other: "Term") -> "Term":
        return Pair("−", self, other)

    def __mul__(self, other: "Term") -> "Term":
        return Pair("⊙", self, other)

    def __matmul__(self, other: "Term") -> "Term":
        """A factor is written before the product, and not inside it."""
        return (self @ other.term).times(other.factor) if isinstance(other, Scaled) else Pair("·", self, other)

    def times(self, factor: Leaf | None) -> "Term":
        return Scaled(factor, self) if factor else self


@dataclass(frozen=True)
class Array(Term):
    """A named matrix; a vector is one column. Entries are made when asked for, since few of a large one are shown."""

    symbol: Markup
    shape: Shape
    leaf: Callable[[int, int], Leaf]
    is_found: Callable[[int, int], bool] = lambda i, j: True  # by the present beat

    def entry(self, i: int, j: int) -> Leaf:
        return self.leaf(i, j)

    def transposed(self, symbol: Markup) -> "Array":
        return Array(symbol, self.shape[::-1], lambda i, j: self.leaf(j, i))


class Pair(Term):
    def __init__(self, sign: Literal["+", "−", "⊙", "·"], left: Term, right: Term) -> None:
        assert left.shape[1] == right.shape[0] if sign == "·" else left.shape == right.shape
        self.sign, self.left, self.right = sign, left, right
        self.shape = left.shape[0], right.shape[1]

    def entry(self, i: int, j: int) -> Expression:
        if self.sign == "·":
            return total(self.left.entry(i, k) * self.right.entry(k, j) for k in range(self.left.shape[1]))
        left, right = self.left.entry(i, j), self.right.entry(i, j)
        return left + right if self.sign == "+" else left - right if self.sign == "−" else left * right


class Scaled(Term):
    def __init__(self, factor: Leaf, term: Term) -> None:
        self.factor, self.term, self.shape = factor, term, term.shape

    def entry(self, i: int, j: int) -> Expression:
        return product(self.factor, self.term.entry(i, j))


class Applied(Term):
    """A function of a vector, such as f(s). `formula` gives each row of the result."""

    def __init__(self, name: Markup, argument: Array, formula: Callable[[int], Expression]) -> None:
        self.name, self.argument, self.formula, self.shape = name, argument, formula, argument.shape

    def entry(self, i: int, j: int) -> Expression:
        return self.formula(i)


class Equation(NamedTuple):
    """`result` holds the kernel's values. A beat finds one entry, its `focus`."""

    result: Array
    formula: Term | None = None
    focus: tuple[int, int] | None = None
