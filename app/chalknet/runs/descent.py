"""The way that two of a run's weights have gone, from its start to its head."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from chalknet.core.network import Floats
from chalknet.core.problem import Problem
from chalknet.runs.edits import Edit
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import Work
from chalknet.spec.setup import Setup

Pair = tuple[int, int]
Point = tuple[int, float, float]  # the updates made, and the two weights
_EVERY_UPDATE = 128  # up to twice this; after that, the gaps grow with the run
_REPLAY_SECONDS = 0.15  # past this much training, only the states that the timeline keeps are on the path
# So much is replayed whatever the clock says, since one stall of a busy machine can make training seem slow.
_SURE_UPDATES, _SURE_PRODUCTS = 2_000, 20_000_000
_KEPT_PATHS = 8


class _Replayed(NamedTuple):
    pair: Pair
    edits: Sequence[Edit]
    points: tuple[Point, ...]


_replayed: WeakKeyDictionary[Setup, tuple[_Replayed, ...]] = WeakKeyDictionary()


def _at_cursor(line: Timeline, pair: Pair) -> list[Point]:
    """Where training left the weights, and then where an edit put them. Nothing comes before an edited start."""
    states = (line.cursor, line.current) if line.cursor.updates else (line.current,)
    return list(dict.fromkeys((s.updates, s.weights.item(pair[0]), s.weights.item(pair[1])) for s in states))


def _reach(problem: Problem) -> int:
    sure = min(_SURE_UPDATES, _SURE_PRODUCTS // (problem.rule.batch * problem.network.links))
    return max(sure, problem.updates_in(_REPLAY_SECONDS))


def _replay(line: Timeline, pair: Pair) -> Work[tuple[Point, ...]]:
    """The early part, where the weights move most. It is remembered, so a playing run only adds to it."""
    setup, edits = line.setup, line.edits
    known = _replayed.get(setup, ())
    own = next((each for each in known if each.pair == pair and each.edits == edits), None)
    if own is None:
        yield from line.travel(0)
    points = list(own.points) if own else _at_cursor(line, pair)
    while True:
        done = points[-1][0]
        stop = line.schedule.next_edit(done, done + max(1, done // _EVERY_UPDATE))
        if stop > min(line.head.updates, _reach(setup.problem)):
            break
        yield from line.travel(stop)
        if line.cursor.updates != stop:  # this machine does not retrace the stored past
            break
        points += _at_cursor(line, pair)
    others = [each for each in known if each is not own]
    _replayed[setup] = (_Replayed(pair, edits, tuple(points)), *others[: _KEPT_PATHS - 1])
    return tuple(points)


def path_of_descent(run: Snapshot, pair: Pair) -> Work[Floats]:
    """Rows of (updates, first weight, second weight). Two rows of one update are a jump, made by an edit."""
    line = run.timeline.copy()
    points = [point for point in (yield from _replay(line, pair)) if point[0] <= run.head.updates]
    replayed = {point[0] for point in points}
    for updates, state in run.timeline.states.items():
        if updates not in replayed:
            line.cursor = state
            points += _at_cursor(line, pair)
    return np.array(sorted(points, key=lambda point: point[0]))
