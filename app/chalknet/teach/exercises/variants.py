"""Draws variants: tidy numbers whose answers do not vanish in the rounding, and in which each slip shows."""

from collections import defaultdict
from collections.abc import Callable, Generator
from math import inf
from typing import NamedTuple

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats
from chalknet.core.problem import at_rest
from chalknet.core.trace import Trace, trace
from chalknet.refusals import Refusal
from chalknet.teach.exercises.checker import Reading
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import Formulas
from chalknet.teach.exercises.slips import slip_trees
from chalknet.teach.formulas.expression import evaluate

# No 0 and no 1: with those, a forgotten factor or term changes nothing.
_INPUTS = [sign * n / 10 for sign in (1, -1) for n in (5, 6, 7, 8, 9, 12, 15)]
_PARAMETERS = [sign * n / 10 for sign in (1, -1) for n in (2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15)]
# By the range of the outputs.
_TARGETS = {(0, 1): (0, 1), (-1, 1): (-0.8, 0.8), (0, inf): (0.5, 1.5, 2), (-inf, inf): (-1, -0.5, 0.5, 1, 2)}
_NUDGES, _TRIES = 600, 40
_TRY_SECONDS = 0.005


class Drawn(NamedTuple):
    variants: list[Variant]
    blurred: list[str]  # the slips that some variant cannot tell from rounding, or from another slip


def _moving(exercise: Exercise) -> tuple[Floats, Floats]:
    """1 for each δ and each parameter that the shape lets differ from 0, or move; 0 for the rest."""
    shape = exercise.shape
    slope = max(1, *(column.slope for column in shape.columns))
    small = np.random.default_rng(0).uniform(0.05, 0.15, shape.parameters) / slope
    probe = exercise.update(
        Variant(inputs=[1.0] * shape.inputs, targets=[1.0] + [0.0] * (shape.outputs - 1), parameters=small.tolist())
    ).trace
    return (probe.delta[0] != 0) * 1.0, (probe.gradient != 0) * (np.arange(shape.parameters) < shape.trained) * 1.0


def _shortfall(exercise: Exercise, traced: Trace, moving: tuple[Floats, Floats]) -> float:
    """0 when no sum, δ or step is too small to see or too large to be plausible; larger the further off they are."""
    first, unit = exercise.shape.columns[0].first, exercise.unit
    sizes = np.abs([*traced.s[0, first:], *traced.delta[0], *(exercise.rate * traced.gradient)]) + 1e-30
    counts = len(traced.s[0]) - first, *map(len, moving)
    low, high = np.repeat([0.1, 4 * unit, 3 * unit], counts), np.repeat([2, 3, 1.5], counts)
    off = np.log(np.maximum(1, np.maximum(low / sizes, sizes / high)))
    return float(off @ np.concatenate([np.ones(counts[0]), *moving]))


def _targets(exercise: Exercise, random: np.random.Generator) -> list[float]:
    outputs, activation = exercise.shape.outputs, exercise.shape.columns[-1].activation
    if activation == "softmax":
        return [float(m == 0) for m in random.permutation(outputs)]
    return [float(d) for d in random.choice(_TARGETS[ACTIVATIONS[activation].range], outputs)]


def _draw(exercise: Exercise, random: np.random.Generator, moving: tuple[Floats, Floats]) -> Variant | None:
    """Starts anywhere, then redraws one parameter at a time, keeping each change that does no harm."""
    shape = exercise.shape
    inputs, targets = random.choice(_INPUTS, shape.inputs, replace=False).tolist(), _targets(exercise, random)
    problem, used = exercise.problem(inputs, targets), shape.weights if shape.bias == "none" else shape.parameters
    best, least = np.zeros(shape.parameters), np.inf
    best[:used] = random.choice(_PARAMETERS, used)
    for p, value in zip(random.integers(used, size=_NUDGES), random.choice(_PARAMETERS, _NUDGES), strict=True):
        tried = best.copy()
        tried[p] = value
        if (shortfall := _shortfall(exercise, trace(problem, at_rest(tried)), moving)) <= least:
            best, least = tried, shortfall
        if least == 0:
            return Variant(inputs=inputs, targets=targets, parameters=best.tolist())
    return None


def _places(exercise: Exercise, variant: Variant) -> dict[str, list[str]]:
    """For each slip that is possible here, the values at which it is."""
    formulas, places = Formulas(exercise.update(variant)), defaultdict(list)
    for name in exercise.asked:
        for slip in dict(slip_trees(formulas, name)):
            places[slip].append(name)
    return places


def _blurred(exercise: Exercise, variant: Variant, places: dict[str, list[str]]) -> set[str]:
    """The slips that the checker would name, alone, at none of their places in this variant."""
    formulas = Formulas(exercise.update(variant))
    exact = {name: line.result.value for name in exercise.asked if (line := formulas.line(name))}
    reading = Reading(exercise, formulas, {name: round(value, exercise.digits) for name, value in exact.items()})

    def shows(slip: str, name: str, value: float) -> bool:
        if abs(value - exact[name]) < 2 * exercise.unit:
            return False
        typed, right = round(value, exercise.digits), formulas.tree(name)
        return right is not None and not reading.gives(right, typed) and reading.slips(name, right, typed) == (slip,)

    def is_blurred(slip: str) -> bool:
        possible = False  # a leaky ReLU's derivative, for one, matters in some variants only
        for name in places[slip]:
            for _, tree in slip_trees(formulas, name, only=slip):
                possible = True
                if shows(slip, name, evaluate(tree)):
                    return False
        return possible

    return set(filter(is_blurred, places))


def draw_variants(
    exercise: Exercise, count: int, seed: int, halt: Callable[[], bool] = lambda: False
) -> Generator[float, None, Drawn]:
    """`count` different variants; the first ones do not depend on `count`. It yields between pieces of work.

    A slip that no try for one variant could show is not looked for in the later ones.
    """
    random, moving = np.random.default_rng(seed), _moving(exercise)
    variants: list[Variant] = []
    places: dict[str, list[str]] | None = None
    blurred: set[str] = set()
    while len(variants) < count:
        tries: list[tuple[set[str], Variant]] = []
        for n in range(_TRIES):
            yield _TRY_SECONDS
            if halt():
                raise Refusal("count", "practice_too_slow", found=len(variants))
            if (variant := _draw(exercise, random, moving)) and variant not in variants:
                places = places or _places(exercise, variant)
                wanted = {slip: names for slip, names in places.items() if slip not in blurred}
                tries.append((_blurred(exercise, variant, wanted), variant))
            if (tries and not tries[-1][0]) or (n >= 10 and not tries and not variants):
                break
        if not tries and variants:
            raise Refusal("count", "practice_too_few", found=len(variants))
        if not tries:
            raise Refusal("digits", "practice_vanishes", digits=exercise.digits)
        missed, variant = min(tries, key=lambda tried: len(tried[0]))
        variants.append(variant)
        blurred |= missed
    return Drawn(variants, sorted(blurred))
