"""The error surface, and the paths of descent on it. They are two parts, since the paths are sent more often."""

import hashlib
import time
from collections.abc import Hashable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from chalknet.classroom.desks.probes import surface_for
from chalknet.core.network import Floats
from chalknet.frames.numbers import packed
from chalknet.frames.view import Screen
from chalknet.runs import surface as surfaces
from chalknet.runs.descent import Pair, path_of_descent
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import finish
from chalknet.spec import weights
from chalknet.spec.setup import Setup
from chalknet.teach.figures.relief import Relief, relief
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.notation import Symbols
from chalknet.teach.probes import SurfaceChoice

_SIDES = (61, 41, 29, 21, 15, 11, 7)
_SECONDS = 0.12  # for a whole grid
_RACING_SECONDS = 0.03
_RACING_POINTS = 250
_KEPT_RELIEFS = 6
_reliefs: WeakKeyDictionary[Setup, dict[Hashable, Relief]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Offered:
    parameter: int
    path: str
    symbol: Markup


@dataclass(frozen=True)
class ErrorSurface:
    relief: Relief
    zoom: int
    offered: list[Offered]  # for the axes; of a large network, only the two in use and the selected one
    held: int  # how many other weights and biases there are
    others_learn: bool  # so the surface changes on the way, and a path does not lie on it
    rows: int  # that the error is taken over


@dataclass(frozen=True)
class Descent:
    """Paths are four-byte floats, two to a point. A point of NaN stands for a jump, made by an edit."""

    pair: tuple[int, int]
    here: tuple[float, float]
    done: bytes
    ahead: bytes  # from the cursor to the head
    compared: list[bytes | None]  # None for a run with other links


def _chosen(screen: Screen) -> tuple[SurfaceChoice, Pair]:
    choice = surface_for(screen.shown, screen.view.surface, screen.probes.surface_of(screen.shown))
    return choice, surfaces.pair_of(screen.network, choice)


def _runs(screen: Screen) -> list[Snapshot]:
    return [screen.shown, *(run for run in screen.compared if surfaces.is_comparable(screen.shown, run))]


def _side(error: surfaces.Slice, seconds: float) -> int:
    """The finest grid that can be made in this time."""

    def timed() -> float:
        began = time.perf_counter()
        error.error(0.0, 0.0)
        return time.perf_counter() - began

    each = min(timed() for _ in range(4))
    return next((side for side in _SIDES if side**2 * each <= seconds), _SIDES[-1])


def _relief(screen: Screen, pair: Pair, bounds: surfaces.Bounds, rows: int, is_changing: bool) -> Relief:
    """It is made anew only when a held weight has changed."""
    moment = screen.shown.moment
    held = hashlib.sha256(np.delete(moment.state.weights, pair).tobytes()).digest()
    key = held, pair, tuple(bounds), screen.notation, is_changing
    known = _reliefs.get(moment.setup, {})
    if key in known:
        return known[key]
    error = surfaces.Slice(moment.problem, moment.state.weights, pair, rows)
    errors = finish(error.errors(bounds, _side(error, _RACING_SECONDS if is_changing else _SECONDS)))
    made = relief(screen.network, screen.notation, pair, bounds, errors)
    _reliefs[moment.setup] = dict([*known.items(), (key, made)][-_KEPT_RELIEFS:])
    return made


def _offered(screen: Screen, pair: Pair) -> list[Offered]:
    network, place = screen.network, screen.selected
    selected = [int(place[1:])] if place and place[0] == "p" else []
    parameters = range(network.parameters) if screen.is_drawn else sorted({*pair, *selected})
    symbols = Symbols(network, screen.notation)
    return [
        Offered(p, weights.path_to(network, p), symbols.parameter(p)) for p in parameters if surfaces.exists(network, p)
    ]


def error_surface(screen: Screen) -> ErrorSurface:
    choice, pair = _chosen(screen)
    rows = surfaces.pictured_rows(screen.shown.moment.problem)
    bounds = finish(surfaces.bounds_of(_runs(screen), pair, choice))
    others_learn = any(screen.network.moves(p) and p not in pair for p in range(screen.network.parameters))
    return ErrorSurface(
        relief=_relief(screen, pair, bounds, rows, screen.racing and others_learn),
        zoom=choice.zoom,
        offered=_offered(screen, pair),
        held=surfaces.count_of(screen.network) - 2,
        others_learn=others_learn,
        rows=rows,
    )


def _packed(path: Floats, racing: bool) -> bytes:
    """While frames are many, a long path keeps only its ends, its jumps and some points between."""
    jumps = np.diff(path[:, 0], prepend=-1) == 0
    every = 1 + len(path) // _RACING_POINTS if racing else 1
    kept = jumps | np.append(jumps[1:], True) | (np.arange(len(path)) % every == 0)
    points = np.clip(path[kept, 1:], -1e30, 1e30)
    return packed(np.insert(points, np.flatnonzero(jumps[kept]), np.nan, axis=0), wide=False)


def descent(screen: Screen) -> Descent:
    shown, now = screen.shown, screen.shown.cursor.updates
    _, pair = _chosen(screen)
    path = finish(path_of_descent(shown, pair))
    first, second = shown.moment.state.weights[list(pair)].tolist()
    return Descent(
        pair=pair,
        here=(first, second),
        done=_packed(path[path[:, 0] <= now], screen.racing),
        ahead=_packed(np.vstack([(now, first, second), path[path[:, 0] > now]]), screen.racing),
        compared=[
            _packed(finish(path_of_descent(run, pair)), screen.racing) if surfaces.is_comparable(shown, run) else None
            for run in screen.compared
        ],
    )
