"""The error over two of a run's weights, with every other weight held as it is at the cursor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from chalknet import limits
from chalknet.core import engine
from chalknet.core.buffers import aligned_copy, buffers_for, samples_at_once
from chalknet.core.network import Floats, Network
from chalknet.core.problem import Problem
from chalknet.refusals import Refusal, TooLarge, Unavailable
from chalknet.runs.descent import Pair, path_of_descent
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import Halt, Work, never
from chalknet.spec import weights
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.probes import SurfaceChoice

Bounds = list[tuple[float, float]]
_UNIT_WORK = 20  # an activation takes about as long as so many multiplications
_PICTURED_WORK = 1_000_000  # for one point of a picture; past it, the error is that of some of the rows
_LEAST_ROWS = 4
_BLOWN_UP = 20  # a descent whose error has grown so many times is left to run off the picture
_ROUND_SPANS = (1, 1.5, 2, 3, 4, 6, 8, 10)


def exists(network: Network, parameter: int) -> bool:
    return parameter not in network.absent and (parameter < network.weights or network.bias != "none")


def count_of(network: Network) -> int:
    """How many weights and biases there are."""
    return (network.weights if network.bias == "none" else network.parameters) - len(network.absent)


def has_surface(network: Network) -> bool:
    return network.backpropagates and count_of(network) >= 2


def check_surface(network: Network) -> None:
    if not has_surface(network):
        raise Refusal("network", "surface_needs_two" if network.backpropagates else "surface_needs_gradient")


def _named(network: Network, path: str, field: str) -> int:
    named, shape = weights.parameters_at(network, path, field)
    if shape:
        raise Refusal(field, "surface_no_weight", path=path, example=weights.path_to(network, named[0]))
    if named[0] in network.absent:
        raise Refusal(field, "link_is_absent", path=path)
    return named[0]


def pair_of(network: Network, choice: SurfaceChoice) -> Pair:
    """Left to itself, it takes two that learn, weights before biases, and those of an output neuron first."""
    check_surface(network)
    if choice.weights:
        first, second = (_named(network, path, f"weights.{n}") for n, path in enumerate(choice.weights))
        if first == second:
            raise Refusal("weights", "surface_same_weight")
        return first, second
    spans = range(network.weights), range(network.weights, network.parameters)
    from_output = 1 if network.recurrent else -1
    moving = [p for span in spans for p in islice(filter(network.moves, span[::from_output]), 2)]
    held = islice((p for p in range(network.parameters) if exists(network, p) and p not in moving), 2)
    first, second = sorted([*moving, *held][:2])
    return first, second


def is_comparable(run: Snapshot, other: Snapshot) -> bool:
    """Whether the other run's weights are those of the same links."""
    return run.setup.problem.network.tensors == other.setup.problem.network.tensors


def _before_blowing_up(run: Snapshot, path: Floats) -> Floats:
    limit, curve = _BLOWN_UP * run.history[0][0], run.curve()
    if curve[-1][1] <= limit and not run.timeline.diverged:
        return path
    sound = max(updates for updates, _, _ in takewhile(lambda point: point[1] <= limit, curve))
    return path[path[:, 0] <= sound]


def _around(points: Floats, least: float) -> tuple[Floats, Floats]:
    """The centre and the sides of a square of a round size, which stays still while the points creep."""
    low, high = points.min(axis=0), points.max(axis=0)
    wanted = max(least, 1.3 * float((high - low).max()), 1e-6 * float(abs(points).max()))
    unit = 10.0 ** math.floor(math.log10(wanted))
    span = next(unit * each for each in _ROUND_SPANS if unit * each >= wanted * (1 - 1e-9))
    return np.rint((low + high) / 2 / (span / 10)) * (span / 10), np.full(2, span)


def bounds_of(runs: Sequence[Snapshot], pair: Pair, choice: SurfaceChoice) -> Work[Bounds]:
    """Of the first run's surface. Unless told, both sides are equal, so that descent crosses contours squarely."""
    run = runs[0]
    if choice.bounds and not choice.zoom:
        return list(choice.bounds)
    if choice.bounds:
        centre, spans = np.mean(choice.bounds, axis=1), np.ptp(choice.bounds, axis=1)
    else:
        paths = []
        for each in runs:
            paths.append(_before_blowing_up(each, (yield from path_of_descent(each, pair))))
        points = np.clip(np.vstack(paths)[:, 1:], -1e12, 1e12)
        centre, spans = _around(points, 3.0 if is_drawn(run.setup.problem.network) else 1.0)
    spans = spans / 2.0**choice.zoom
    if choice.zoom > 0:
        here = np.clip(run.moment.state.weights[list(pair)], -1e9 * spans, 1e9 * spans)
        centre = np.rint(here / (spans / 4)) * (spans / 4)
    return list(zip((centre - spans / 2).tolist(), (centre + spans / 2).tolist(), strict=True))


def _work_of_a_row(network: Network) -> int:
    return network.links + _UNIT_WORK * network.units


def pictured_rows(problem: Problem) -> int:
    return min(len(problem.x), max(_LEAST_ROWS, _PICTURED_WORK // _work_of_a_row(problem.network)))


def check_work(problem: Problem, side: int) -> None:
    count = side**2 * len(problem.x) * _work_of_a_row(problem.network)
    if count > limits.SURFACE_WORK:
        raise TooLarge("side", "surface_too_large", count=count, limit=limits.SURFACE_WORK)


class Slice:
    """E as a function of two weights, on all the training rows or on so many of them, evenly spaced."""

    def __init__(self, problem: Problem, w: Floats, pair: Pair, rows: int) -> None:
        chosen = np.arange(rows) * len(problem.x) // rows if rows < len(problem.x) else slice(None)
        self._problem = problem
        self._pair = pair
        self._w = aligned_copy(w)
        self._data = engine.read_only(problem.x[chosen]), engine.read_only(problem.d[chosen])
        self._work = buffers_for(problem.network, samples_at_once(problem.network, rows))
        self._scale = 1.0 if problem.rule.mean else len(problem.x) / rows

    def error(self, first: float, second: float) -> float:
        problem, w = self._problem, self._w
        w[self._pair[0]], w[self._pair[1]] = first, second
        return self._scale * engine.evaluate(problem.network, problem.rule, w, *self._data, self._work)

    def errors(self, bounds: Bounds, side: int, halt: Halt = never) -> Work[Floats]:
        """[second weight, first weight], each from its low bound to its high one."""
        across, up = (np.linspace(low, high, side).tolist() for low, high in bounds)
        errors, seconds = np.empty((side, side)), self._problem.error_seconds(len(self._data[0]))
        for i, second in enumerate(up):
            if halt():
                raise Unavailable("side", "surface_halted")
            for j, first in enumerate(across):
                yield seconds
                errors[i, j] = self.error(first, second)
        return errors


@dataclass(frozen=True)
class Surface:
    pair: Pair
    bounds: Bounds
    errors: Floats
    rows: int  # that the error was taken over
    paths: list[Floats]  # of each run that was given


def surface(runs: Sequence[Snapshot], choice: SurfaceChoice, side: int, rows: int, halt: Halt = never) -> Work[Surface]:
    """The first run's surface, with the paths of them all."""
    moment = runs[0].moment
    pair = pair_of(moment.problem.network, choice)
    bounds = yield from bounds_of(runs, pair, choice)
    errors = yield from Slice(moment.problem, moment.state.weights, pair, rows).errors(bounds, side, halt)
    paths = []
    for run in runs:
        paths.append((yield from path_of_descent(run, pair)))
    return Surface(pair, bounds, errors, rows, paths)
