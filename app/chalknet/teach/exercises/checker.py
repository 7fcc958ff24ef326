"""Judges each answer by the beats' own formulas, read with the student's earlier numbers."""

from collections.abc import Mapping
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
        self._worked: dict[str, tuple[float, Span]] = {}

    def _read(self, leaf: Leaf) -> tuple[float, Span]:
        name, kind, value = leaf.name, kind_of(leaf.name), leaf.value
        if name in self._answers:
            # The calculator may still hold any number that rounds to what was typed.
            value, half = self._answers[name], self._exercise.unit / 2
            return value, Span(value - half, value + half)
        if name not in self._worked and kind in ("sum", "output", "delta") and (tree := self._formulas.tree(name)):
            self._worked[name] = self._work(tree)
        if kind == "slope":
            shape, unit = self._exercise.shape, subject_of(name)
            y, _ = self._read(self._formulas.update.sample(0).output(unit))
            activation = ACTIVATIONS[shape.columns[shape.locate(unit)[0]].activation]
            value = float(activation.derivative(y, y))  # on either side of a corner, y has the sign of z
        return self._worked.get(name) or (value, Span(value, value))

    def _work(self, tree: Expression) -> tuple[float, Span]:
        value = evaluate(tree, lambda leaf: self._read(leaf)[0])
        return value, span_of(tree, lambda leaf: self._read(leaf)[1], self._exercise.unit)

    def gives(self, tree: Expression, typed: float) -> bool:
        """Whether `typed` is within one in the last digit of the tree's value, or honest rounding can lead to it."""
        (value, span), unit = self._work(tree), self._exercise.unit
        noise = 1e-4 * unit
        return abs(typed - value) <= unit + noise or span.low - noise <= typed <= span.high + noise

    def slips(self, name: str, right: Expression, typed: float) -> tuple[str, ...]:
        named = dict.fromkeys(slip for slip, tree in slip_trees(self._formulas, name) if self.gives(tree, typed))
        value, _ = self._work(right)
        short = typed and any(typed == round(value, digits) for digits in range(1, self._exercise.digits))
        return (*named,) or ("few_digits",) * bool(short)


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
