"""Draws variants: tidy numbers whose answers do not vanish in the rounding, and in which each slip shows."""

from collections.abc import Callable, Generator, Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.buffers import buffers_for
from chalknet.core.network import Floats
from chalknet.core.problem import Problem, at_rest
from chalknet.core.trace import trace
from chalknet.refusals import Refusal
from chalknet.teach.exercises.checker import Trees
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.visible_slips import Places, hidden_slips, slip_places

# No 0 and no 1: with those, a forgotten factor or term changes nothing.
_INPUTS = np.array([sign * n / 10 for sign in (1, -1) for n in (5, 6, 7, 8, 9, 12, 15)])
_PARAMETERS = np.array([sign * n / 10 for sign in (1, -1) for n in (2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15)])
# By the range of the outputs.
_TARGETS = {(0, 1): (0, 1), (-1, 1): (-0.8, 0.8), (0, inf): (0.5, 1.5, 2), (-inf, inf): (-1, -0.5, 0.5, 1, 2)}
_NUDGES, _TRIES, _FIRST_TRIES = 600, 40, 10
_TRY_SECONDS = 0.001


class Drawn(NamedTuple):
    variants: list[Variant]
    blurred: list[str]  # the slips that some variant cannot tell from rounding, or from another slip


class _Sizes:
    """Measures how far a variant's sums, deltas and steps are from being large enough to see, and still plausible."""

    def __init__(self, exercise: Exercise) -> None:
        shape, unit = exercise.shape, exercise.unit
        first, self._work = shape.columns[0].first, buffers_for(shape, 1, 1)
        self._sums, self._deltas = self._work.s[first:, 0], self._work.delta[:, 0]
        # A δ or a step that is 0 for small positive weights is 0 by the network's shape, and does not count.
        slope = max(1, *(column.slope for column in shape.columns))
        small = np.random.default_rng(0).uniform(0.05, 0.15, shape.parameters) / slope
        small[[*shape.absent]] = 0
        problem = exercise.problem([1.0] * shape.inputs, [1.0] + [0.0] * (shape.outputs - 1))
        probe = trace(problem, at_rest(small))
        counted = [
            np.ones(shape.units - first, bool),
            (probe.delta[0] != 0) & (exercise.asks != "forward"),
            (probe.gradient != 0) & [*map(shape.moves, range(shape.parameters))] & (exercise.asks == "step"),
        ]
        self._counted, lengths = np.concatenate(counted), [*map(len, counted)]
        self._low = np.repeat([0.1, 4 * unit, 3 * unit], lengths)[self._counted]
        self._high = np.repeat([2, 3, 1.5], lengths)[self._counted]

    def shortfall(self, problem: Problem, parameters: Floats) -> float:
        """0 when every size is within its bounds, and larger the further off they are."""
        after, _ = problem.run(at_rest(parameters), 1, work=self._work)
        values = np.concatenate([self._sums, self._deltas, after.weights - parameters])
        sizes = np.abs(values[self._counted]) + 1e-30
        return float(np.log(np.maximum(1, np.maximum(self._low / sizes, sizes / self._high))).sum())


def _targets(exercise: Exercise, random: np.random.Generator) -> list[float]:
    outputs, activation = exercise.shape.outputs, exercise.shape.columns[-1].activation
    if activation == "softmax":
        return [float(m == 0) for m in random.permutation(outputs)]
    return [float(d) for d in random.choice(_TARGETS[ACTIVATIONS[activation].range], outputs)]


def _draw(exercise: Exercise, random: np.random.Generator, sizes: _Sizes) -> Variant | None:
    """Starts anywhere, then redraws one parameter at a time, keeping each change that does no harm."""
    shape = exercise.shape
    inputs, targets = random.choice(_INPUTS, shape.inputs, replace=False).tolist(), _targets(exercise, random)
    problem, used = exercise.problem(inputs, targets), shape.weights if shape.bias == "none" else shape.parameters
    weights, least = np.zeros(shape.parameters), inf
    weights[:used] = random.choice(_PARAMETERS, used)
    weights[[*shape.absent]] = 0
    for p, value in zip(random.integers(used, size=_NUDGES), random.choice(_PARAMETERS, _NUDGES), strict=True):
        old, weights[p] = weights[p], 0 if p in shape.absent else value
        if (shortfall := sizes.shortfall(problem, weights)) <= least:
            least = shortfall
        else:
            weights[p] = old
        if least == 0:
            return Variant(inputs=inputs, targets=targets, parameters=weights.tolist())
    return None


class _Search:
    """A slip that no try for one variant could show is not looked for in the later ones."""

    def __init__(self, exercise: Exercise, seed: int, halt: Callable[[], bool]) -> None:
        self.exercise, self.halt = exercise, halt
        self.random, self.sizes = np.random.default_rng(seed), _Sizes(exercise)
        self.found: dict[tuple[float, ...], Variant] = {}
        self.trees: Trees | None = None  # until there is a variant to build them on
        self.wanted: Places = {}
        self.blurred: list[str] = []

    def _hidden(self, variant: Variant) -> Iterator[str]:
        if self.trees is None:
            self.trees = Trees(self.exercise, variant)
            self.wanted = slip_places(self.trees, variant)
        return hidden_slips(self.trees, variant, self.wanted)

    def next_variant(self) -> Generator[float, None, Variant]:
        """The first try that shows every slip; failing that, the one that hides the fewest."""
        tries: list[Variant] = []
        for n in range(_TRIES):
            yield _TRY_SECONDS
            if self.halt():
                raise Refusal("count", "practice_too_slow", found=len(self.found))
            variant = _draw(self.exercise, self.random, self.sizes)
            if variant and _numbers(variant) not in self.found:
                slip = next(self._hidden(variant), None)
                if slip is None:
                    return variant
                self.wanted = {slip: self.wanted[slip], **self.wanted}  # it is the likeliest to spoil the next try too
                tries.append(variant)
            if n >= _FIRST_TRIES and self.trees is None:
                raise Refusal("digits", "practice_vanishes", digits=self.exercise.digits)
        if not tries:
            raise Refusal("count", "practice_too_few", found=len(self.found))
        missed: list[list[str]] = []
        for variant in tries:
            yield _TRY_SECONDS
            missed.append([*self._hidden(variant)])
        fewest = min(missed, key=len)
        self.blurred += fewest
        self.wanted = {slip: names for slip, names in self.wanted.items() if slip not in fewest}
        return tries[missed.index(fewest)]


def _numbers(variant: Variant) -> tuple[float, ...]:
    return (*variant.inputs, *variant.parameters)


def draw_variants(
    exercise: Exercise, count: int, seed: int, halt: Callable[[], bool] = lambda: False
) -> Generator[float, None, Drawn]:
    """`count` different variants; the first ones do not depend on `count`. It yields between pieces of work."""
    search = _Search(exercise, seed, halt)
    while len(search.found) < count:
        variant = yield from search.next_variant()
        search.found[_numbers(variant)] = variant
    return Drawn([*search.found.values()], sorted(search.blurred))
