"""Judges each answer by the beats' own formulas, read with the student's earlier numbers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from chalknet.core.activations import ACTIVATIONS
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import Formulas, kind_of, subject_of
from chalknet.teach.exercises.rounding import Span, span_of
from chalknet.teach.exercises.slips import slip_trees
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate


class Judgement(NamedTuple):
    """`follows` is a correct step from an earlier wrong number. `slips` are those that would give a wrong value."""

    verdict: Literal["right", "follows", "wrong"]
    slips: tuple[str, ...] = ()


class Reading:
    """Reads formulas with some answers put in. A value that has not been answered is worked out from those before."""

    def __init__(self, exercise: Exercise, formulas: Formulas, answers: Mapping[str, float]) -> None:
        self._exercise, self._formulas, self._answers = exercise, formulas, answers
        self._read_so_far = {leaf.name: self._written(leaf.value) for leaf in exercise.given_outputs(formulas.update)}
        self._slip_trees: dict[str, list[tuple[str, Expression]]] = {}

    def _written(self, value: float) -> tuple[float, Span]:
        """The calculator may still hold any number that rounds to what was written."""
        half = self._exercise.unit / 2
        return value, Span(value - half, value + half)

    def _work_out(self, leaf: Leaf) -> tuple[float, Span]:
        name, kind, value = leaf.name, kind_of(leaf.name), leaf.value
        if name in self._answers:
            return self._written(self._answers[name])
        if kind in ("sum", "output", "delta") and (tree := self._formulas.tree(name)):
            return self.value(tree), self._span(tree)
        if kind == "slope":
            shape, unit = self._exercise.shape, subject_of(name)
            y, _ = self._read(self._formulas.update.sample(0).output(unit))
            activation = ACTIVATIONS[shape.columns[shape.locate(unit)[0]].activation]
            value = float(activation.derivative(y, y))  # on either side of a corner, y has the sign of z
        return value, Span(value, value)

    def _read(self, leaf: Leaf) -> tuple[float, Span]:
        if not leaf.name:
            return leaf.value, Span(leaf.value, leaf.value)
        if leaf.name not in self._read_so_far:
            self._read_so_far[leaf.name] = self._work_out(leaf)
        return self._read_so_far[leaf.name]

    def value(self, tree: Expression) -> float:
        return evaluate(tree, lambda leaf: self._read(leaf)[0])

    def _span(self, tree: Expression) -> Span:
        return span_of(tree, lambda leaf: self._read(leaf)[1], self._exercise.unit)

    def accepted(self, tree: Expression) -> Span:
        """What is within one in the last digit of the tree's value, and all that honest rounding can lead to."""
        value, span, unit = self.value(tree), self._span(tree), self._exercise.unit
        noise = 1e-4 * unit
        # Where rounding may lead to no result, the span is NaN, and `min` and `max` keep their first argument.
        return Span(min(value - unit, span.low) - noise, max(value + unit, span.high) + noise)

    def gives(self, tree: Expression, typed: float) -> bool:
        if abs(typed - self.value(tree)) <= self._exercise.unit:  # spares the span, which is most of the work
            return True
        low, high = self.accepted(tree)
        return low <= typed <= high

    def slip_trees(self, name: str) -> list[tuple[str, Expression]]:
        """The slips that this exercise allows at a value. With no step to make, no weight can have been updated."""
        if name not in self._slip_trees:
            impossible = "" if self._exercise.asks == "step" else "updated_weights"
            self._slip_trees[name] = [pair for pair in slip_trees(self._formulas, name) if pair[0] != impossible]
        return self._slip_trees[name]

    def slips(self, name: str, right: Expression, typed: float) -> tuple[str, ...]:
        if named := dict.fromkeys(slip for slip, tree in self.slip_trees(name) if self.gives(tree, typed)):
            return tuple(named)
        value = self.value(right)
        is_short = typed and any(typed == round(value, digits) for digits in range(1, self._exercise.digits))
        return ("few_digits",) if is_short else ()


def solution(exercise: Exercise, formulas: Formulas) -> list[Leaf]:
    """The values that the printed givens yield, with no rounding on the way."""
    leaves = exercise.leaves(formulas.update)
    if exercise.asks != "deltas":
        return leaves
    reading = Reading(exercise, formulas, {})
    return [replace(leaf, value=reading.value(leaf)) for leaf in leaves]


def judge(exercise: Exercise, variant: Variant, answers: Mapping[str, float]) -> dict[str, Judgement]:
    """A verdict on every answer, by its leaf's name. They may have been given in any order."""
    formulas, judged = Formulas(exercise.update(variant)), {}
    # A formula reads only what is asked before it, so `right` is complete by the time that it is needed.
    right: dict[str, float] = {}
    sound, own = Reading(exercise, formulas, right), Reading(exercise, formulas, answers)
    for name in exercise.asked:
        if name in answers and (tree := formulas.tree(name)):
            if sound.gives(tree, typed := answers[name]):
                right[name], judged[name] = typed, Judgement("right")
            elif own.gives(tree, typed):
                judged[name] = Judgement("follows")
            else:
                judged[name] = Judgement("wrong", own.slips(name, tree, typed))
    return judged
