"""A beat's lines as a task of their own: short enough to print whole, and with the numbers that they start from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from chalknet.teach.exercises.formulas import kind_of
from chalknet.teach.formulas.expression import Expression, Leaf, Operation, evaluate, leaves, total
from chalknet.teach.formulas.line import SYMBOLIC_TERMS, Line
from chalknet.teach.formulas.markup import plain, row

_KEPT_TERMS = 4


def key_of(leaf: Leaf) -> str:
    """What tells one quantity from another; empty for a constant."""
    return leaf.name or (plain(leaf.symbol) if isinstance(leaf.symbol, tuple) else "")


def value_with(tree: Expression, known: Mapping[str, float]) -> float:
    return evaluate(tree, lambda leaf: known.get(key_of(leaf), leaf.value))


def _term_rank(term: Expression) -> tuple[bool, bool, float]:
    """Ranks the terms of a long sum: the bias, then the largest. One that the board has already added up is last."""
    parts = list(leaves(term))
    is_bias = all(kind_of(leaf.name) in ("weight", "new") for leaf in parts)
    return any(map(key_of, parts)), is_bias, abs(evaluate(term))


def _shortened(tree: Expression, numbers: Iterator[int]) -> Expression:
    """Each sum too long to write out keeps a few terms, and the rest of it becomes one given number."""
    if not isinstance(tree, Operation):
        return tree
    operands, rest = tree.operands, []
    if tree.kind == "sum" and len(operands) > SYMBOLIC_TERMS:
        kept = sorted(operands, key=_term_rank, reverse=True)[:_KEPT_TERMS]
        others = total(term for term in operands if term not in kept)
        rest = [Leaf(evaluate(others), row("Σ" + "′" * next(numbers) + "(…)"))]
        operands = tuple(term for term in operands if term in kept)
    return Operation(tree.kind, (*(_shortened(operand, numbers) for operand in operands), *rest))


@dataclass(frozen=True)
class Working:
    """Lines that lead to the last one's result."""

    lines: list[Line]

    @property
    def asked(self) -> Leaf:
        return self.lines[-1].result

    @cached_property
    def givens(self) -> list[Leaf]:
        """Every operand that no line works out, once."""
        worked = {key_of(line.result) for line in self.lines}
        found: dict[str, Leaf] = {}
        for line in self.lines:
            for leaf in leaves(line.formula or line.result):
                found.setdefault(key_of(leaf), leaf)
        return [leaf for key, leaf in found.items() if key and key not in worked]

    def worked_from(self, givens: Sequence[float]) -> dict[str, float]:
        """Every quantity, as a calculator finds it from these values of the givens."""
        known = {key_of(leaf): value for leaf, value in zip(self.givens, givens, strict=True)}
        for result, formula in self.lines:
            known[key_of(result)] = value_with(formula or result, known)
        return known


def working_for(lines: Sequence[Line]) -> Working:
    """The last line, and those before it that it still needs once its long sums are shortened."""
    numbers, needed = count(), {key_of(lines[-1].result)}
    kept: list[Line] = []
    for result, formula in reversed(lines):
        if formula and key_of(result) in needed:
            short = _shortened(formula, numbers)
            needed |= set(map(key_of, leaves(short)))
            kept.insert(0, Line(result, short))
    return Working(kept)
