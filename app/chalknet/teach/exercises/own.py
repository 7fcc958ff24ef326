"""Variants of the teacher's own numbers: her weights, and one of her samples for each."""

from collections.abc import Generator

import numpy as np

from chalknet import limits
from chalknet.core.network import Floats
from chalknet.core.problem import Problem
from chalknet.refusals import Refusal
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.rounding import rounded
from chalknet.teach.exercises.variants import Drawn
from chalknet.teach.exercises.visible_slips import hidden_slips, slip_places

_VARIANT_SECONDS = 0.005


def _printed(values: Floats, digits: int) -> list[float]:
    return [rounded(value, digits) for value in values.tolist()]


def _different_rows(exercise: Exercise, problem: Problem, first: int) -> list[int]:
    """From `first` on, and then from the start. Rows that would be printed alike count once."""
    order = np.roll(np.arange(len(problem.x)), -first)
    given = problem.x if exercise.asks == "forward" else np.hstack([problem.x, problem.d])
    _, firsts = np.unique(given[order].round(exercise.digits), axis=0, return_index=True)
    return [int(row) for row in order[np.sort(firsts)]]


def own_variants(
    exercise: Exercise, problem: Problem, weights: Floats, first: int, count: int
) -> Generator[float, None, tuple[Exercise, Drawn]]:
    """The numbers are rounded to the exercise's digits, so that what is printed is all there is.

    The exercise that is returned says so, if that changed any.
    """
    yield _VARIANT_SECONDS
    rows, digits = _different_rows(exercise, problem, first)[:count], exercise.digits
    if len(rows) < count:
        raise Refusal("count", "practice_too_few_samples", found=len(rows))
    variants: list[Variant] = []
    blurred: set[str] = set()
    for row in rows:
        yield _VARIANT_SECONDS
        inputs, targets = _printed(problem.x[row], digits), _printed(problem.d[row], digits)
        variant = Variant(inputs=inputs, targets=targets, parameters=_printed(weights, digits))
        if not all(abs(leaf.value) <= limits.PRACTICE_ANSWER for leaf in exercise.leaves(exercise.update(variant))):
            raise Refusal("numbers", "practice_own_too_large", sample=row + 1)
        variants.append(variant)
        blurred.update(hidden_slips(exercise, variant, slip_places(exercise, variant)))
    exact = np.concatenate([weights, problem.x[rows].ravel(), problem.d[rows].ravel()])
    if not np.allclose(exact, exact.round(digits), rtol=0, atol=1e-12):
        exercise = exercise.model_copy(update={"simplified": [*exercise.simplified, "rounded"]})
    return exercise, Drawn(variants, sorted(blurred))
