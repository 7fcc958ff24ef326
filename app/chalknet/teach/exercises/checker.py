"""Judges each answer by the beats' own formulas, read with the student's earlier numbers."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Literal, NamedTuple

from chalknet.core.activations import ACTIVATIONS
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import Formulas, kind_of, subject_of
from chalknet.teach.exercises.rounding import Span, rounded, span_of
from chalknet.teach.exercises.slips import changes_result, slipped_trees
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate

_WORKED_OUT = ("sum", "output", "delta")


class Judgement(NamedTuple):
    """`follows` is a correct step from an earlier wrong number. `slips` are those that would give a wrong value.

    `unsure` is off by more than is usual, but rounding in earlier values that are missing or wrong could explain it.
    """

    verdict: Literal["right", "follows", "unsure", "wrong"]
    slips: tuple[str, ...] = ()


def _possible_slips(exercise: Exercise, formulas: Formulas, name: str) -> list[tuple[str, Expression]]:
    """With no step to make, no weight can have been updated."""
    impossible = "" if exercise.asks == "step" else "updated_weights"
    return [(slip, tree) for slip, tree in slipped_trees(formulas, name) if slip != impossible]


class Trees:
    """An exercise's formulas, right and slipped, by the name of their result. Built on one variant, they serve all."""

    def __init__(self, exercise: Exercise, variant: Variant) -> None:
        self.exercise, formulas = exercise, Formulas(exercise.update(variant))
        self.right, self.slipped = cache(formulas.tree), cache(partial(_possible_slips, exercise, formulas))


class Reading:
    """The trees with a variant's numbers and some answers put in. What is not answered is worked out from those.

    `drift` is how far, in the last digit, rounding is taken to have moved a number that is not answered.
    """

    def __init__(self, trees: Trees, variant: Variant, answers: Mapping[str, float], drift: float = 1) -> None:
        self.trees, self.exercise, self._answers = trees, trees.exercise, answers
        self._drift = drift * trees.exercise.unit
        self._known = trees.exercise.numbers(variant)
        self._values: dict[Expression, float] = {}
        self._spans: dict[str, Span] = {}
        given = self.exercise.given_outputs(self.exercise.update(variant)) if self.exercise.asks == "deltas" else []
        self._printed = {leaf.name: leaf.value for leaf in given}

    def _written(self, name: str) -> float | None:
        return self._answers.get(name, self._printed.get(name))

    def _work_out(self, leaf: Leaf) -> float:
        name, kind = leaf.name, kind_of(leaf.name)
        if (written := self._written(name)) is not None:
            return written
        if kind == "slope":
            shape, unit = self.exercise.shape, subject_of(name)
            y = self._leaf_value(Leaf(0.0, name=f"output:{unit}"))
            activation = ACTIVATIONS[shape.columns[shape.locate(unit)[0]].activation]
            return float(activation.derivative(y, y))  # on either side of a corner, y has the sign of z
        tree = self.trees.right(name) if kind in _WORKED_OUT else None
        return self.value(tree) if tree else leaf.value

    def _leaf_value(self, leaf: Leaf) -> float:
        if not leaf.name:
            return leaf.value
        if leaf.name not in self._known:
            self._known[leaf.name] = self._work_out(leaf)
        return self._known[leaf.name]

    def value(self, tree: Expression) -> float:
        if tree not in self._values:
            self._values[tree] = evaluate(tree, self._leaf_value)
        return self._values[tree]

    def result(self, name: str) -> float:
        """The right value of a quantity that is asked for, from those before it."""
        tree = self.trees.right(name)
        assert tree is not None
        return self.value(tree)

    def _leaf_span(self, leaf: Leaf) -> Span:
        """What a student's calculator may hold for this number."""
        name, value, unit = leaf.name, self._leaf_value(leaf), self.exercise.unit
        if self._written(name) is not None:
            return Span(value - unit / 2, value + unit / 2)
        tree = self.trees.right(name) if kind_of(name) in _WORKED_OUT else None
        if tree is None:
            return Span(value, value)
        if name not in self._spans:
            low, high = span_of(tree, self._leaf_span, unit)
            self._spans[name] = Span(max(value - self._drift, low), min(value + self._drift, high))
        return self._spans[name]

    def gives(self, tree: Expression, typed: float) -> bool:
        """Whether `typed` is within 1 in the last digit of the tree's value, or honest rounding can lead to it."""
        unit = self.exercise.unit
        noise = 1e-4 * unit
        if abs(typed - self.value(tree)) <= unit + noise:
            return True
        low, high = span_of(tree, self._leaf_span, unit)
        return low - noise <= typed <= high + noise

    def slipped(self, name: str) -> list[tuple[str, Expression]]:
        """The slips that change this value, each with its formula."""
        right = self.result(name)
        return [(slip, tree) for slip, tree in self.trees.slipped(name) if changes_result(self.value(tree), right)]

    def slips_giving(self, name: str, typed: float) -> tuple[str, ...]:
        if named := dict.fromkeys(slip for slip, tree in self.slipped(name) if self.gives(tree, typed)):
            return tuple(named)
        value = self.result(name)
        is_short = typed and any(typed == rounded(value, digits) for digits in range(1, self.exercise.digits))
        return ("few_digits",) if is_short else ()


def solution(trees: Trees, variant: Variant) -> list[Leaf]:
    """The values that the printed givens yield, with no rounding on the way."""
    leaves = trees.exercise.leaves(trees.exercise.update(variant))
    if trees.exercise.asks != "deltas":
        return leaves
    reading = Reading(trees, variant, {})
    return [replace(leaf, value=reading.result(leaf.name)) for leaf in leaves]


def judge(exercise: Exercise, variant: Variant, answers: Mapping[str, float]) -> dict[str, Judgement]:
    """A verdict on every answer, by its leaf's name. They may have been given in any order."""
    trees = Trees(exercise, variant)
    judged: dict[str, Judgement] = {}
    # A formula reads only what is asked before it, so `right` is complete by the time that it is needed.
    right: dict[str, float] = {}
    exact, sound, own = (Reading(trees, variant, written) for written in ({}, right, answers))
    # Worst cases multiply from tick to tick. They are too wide to earn a mark, but no rounding leads outside them.
    sound_at_worst, own_at_worst = (Reading(trees, variant, written, math.inf) for written in (right, answers))
    for name in exercise.asked:
        if name in answers and (tree := trees.right(name)):
            typed = answers[name]
            if abs(typed - exact.value(tree)) <= exercise.unit or sound.gives(tree, typed):
                right[name], judged[name] = typed, Judgement("right")
            elif own.gives(tree, typed):
                has_erred = any(earlier.verdict == "wrong" for earlier in judged.values())
                judged[name] = Judgement("follows" if has_erred else "unsure")
            elif own_at_worst.gives(tree, typed):
                judged[name] = Judgement("unsure")
            elif slips := own.slips_giving(name, typed):
                judged[name] = Judgement("wrong", slips)
            else:
                judged[name] = Judgement("unsure" if sound_at_worst.gives(tree, typed) else "wrong")
    return judged
