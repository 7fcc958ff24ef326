"""Variants of the teacher's own numbers: her weights, and one of her samples for each."""

from collections.abc import Generator

import numpy as np

from chalknet import limits
from chalknet.core.network import Floats
from chalknet.core.problem import Problem
from chalknet.refusals import Refusal
from chalknet.teach.exercises.checker import Trees
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import kind_of, subject_of
from chalknet.teach.exercises.rounding import rounded
from chalknet.teach.exercises.variants import Drawn
from chalknet.teach.exercises.visible_slips import hidden_slips, slip_places

_VARIANT_SECONDS = 0.005
_MOST_DIGITS = 6  # that are added unasked
_FREE_SHARE = 0.05  # among many samples, some value is near 0 by chance


def _printed(values: Floats, digits: int) -> list[float]:
    return [rounded(value, digits) for value in values.tolist()]


def _different_rows(exercise: Exercise, problem: Problem, first: int) -> list[int]:
    """From `first` on, and then from the start. Rows that would be printed alike count once."""
    order = np.roll(np.arange(len(problem.x)), -first)
    given = problem.x if exercise.asks == "forward" else np.hstack([problem.x, problem.d])
    _, firsts = np.unique(given[order].round(exercise.digits), axis=0, return_index=True)
    return [int(row) for row in order[np.sort(firsts)]]


def _variant(exercise: Exercise, problem: Problem, weights: Floats, row: int) -> Variant:
    inputs, targets = _printed(problem.x[row], exercise.digits), _printed(problem.d[row], exercise.digits)
    return Variant(inputs=inputs, targets=targets, parameters=_printed(weights, exercise.digits))


def _gaps(exercise: Exercise, variant: Variant, row: int) -> list[float]:
    """How far each answer is from what takes no work to type: 0, or the old weight. An exact 0 is a true answer."""
    update = exercise.update(variant)
    leaves = exercise.leaves(update)
    if not all(abs(leaf.value) <= limits.PRACTICE_ANSWER for leaf in leaves):
        raise Refusal("numbers", "practice_own_too_large", sample=row + 1)
    idle = [update.weight(subject_of(leaf.name)).value if kind_of(leaf.name) == "new" else 0 for leaf in leaves]
    return [abs(leaf.value - value) for leaf, value in zip(leaves, idle, strict=True) if leaf.value != value]


def _with_enough_digits(
    exercise: Exercise, problem: Problem, weights: Floats, first: int, count: int
) -> Generator[float, None, Exercise]:
    """Her numbers cannot be redrawn, so digits are added until the answers stand clear of the rounding."""
    for digits in range(exercise.digits, max(exercise.digits, _MOST_DIGITS) + 1):
        tried, gaps = exercise.model_copy(update={"digits": digits}), []
        for row in _different_rows(tried, problem, first)[:count]:
            yield _VARIANT_SECONDS
            gaps += _gaps(tried, _variant(tried, problem, weights, row), row)
        if sum(gap < 2 * tried.unit for gap in gaps) <= _FREE_SHARE * len(gaps):
            return tried
    raise Refusal("numbers", "practice_own_vanishes", digits=digits)


def own_variants(
    exercise: Exercise, problem: Problem, weights: Floats, first: int, count: int
) -> Generator[float, None, tuple[Exercise, Drawn]]:
    """The numbers are rounded to the exercise's digits, so that what is printed is all there is.

    The exercise that is returned says so, if that changed any. It may have more digits than were asked for.
    """
    exercise = yield from _with_enough_digits(exercise, problem, weights, first, count)
    rows = _different_rows(exercise, problem, first)[:count]
    if len(rows) < count:
        raise Refusal("count", "practice_too_few_samples", found=len(rows))
    variants = [_variant(exercise, problem, weights, row) for row in rows]
    trees = Trees(exercise, variants[0])
    blurred: set[str] = set()
    for variant in variants:
        yield _VARIANT_SECONDS
        blurred.update(hidden_slips(trees, variant, slip_places(trees, variant)))
    exact = np.concatenate([weights, problem.x[rows].ravel(), problem.d[rows].ravel()])
    if not np.allclose(exact, exact.round(exercise.digits), rtol=0, atol=1e-12):
        exercise = exercise.model_copy(update={"simplified": [*exercise.simplified, "rounded"]})
    return exercise, Drawn(variants, sorted(blurred))
