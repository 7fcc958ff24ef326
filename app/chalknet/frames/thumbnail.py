"""A lesson's picture in the gallery: the network if it is worked by hand or deep, or else what its training ends on."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from chalknet.classroom.desks.lesson_plan import Plan, Station
from chalknet.core.network import Floats
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About, Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import PIECE, Work
from chalknet.spec.setup import Setup
from chalknet.teach.figures.maps import OUTPUT_SIDE, Plane, plane_of
from chalknet.teach.scores import score

_TRAINING_SECONDS = 1.0  # a longer training is pictured as far as it got
_MOST_NEURONS = 6
_FAINTEST = 0.01
_MOST_DOTS = 120
_MOST_CLASSES = 16
_WALKS_OF_A_WORKED_EXAMPLE = 3
_LOW, _HIGH = 0, 255

Dot = tuple[float, float, int]


@dataclass(frozen=True)
class Stroke:
    points: list[tuple[float, float]]
    shade: int
    width: float = 2.0


@dataclass(frozen=True)
class Thumbnail:
    """Points run from 0 to 1, rightwards and downwards. A shade is a byte on the maps' colour scale."""

    pixels: list[int] = field(default_factory=list)  # of a square
    is_smooth: bool = False
    by_class: bool = False
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    neurons: list[tuple[float, float]] = field(default_factory=list)


def _points(x: Floats, y: Floats) -> list[tuple[float, float]]:
    x, y = (np.clip(values, -1, 2).round(3).tolist() for values in (x, 1 - y))
    return list(zip(x, y, strict=True))


def _within(values: Floats, low: float, high: float) -> Floats:
    return (values - low) / (high - low or 1)


def _network(setup: Setup) -> Thumbnail:
    network, weights = setup.problem.network, setup.start.weights
    columns = [range(network.inputs), *(range(network.units)[column.units] for column in network.columns)]
    places = {
        unit: (0.12 + 0.76 * c / (len(columns) - 1), (n + 0.5) / min(len(units), _MOST_NEURONS))
        for c, units in enumerate(columns)
        for n, unit in enumerate(units[:_MOST_NEURONS])
    }
    strokes = []
    for column in network.columns:
        for block in column.blocks:
            for (to, source), weight in np.ndenumerate(
                block.gain * block.matrix(weights)[:_MOST_NEURONS, :_MOST_NEURONS]
            ):
                if abs(weight) > _FAINTEST and block.source + source in places:
                    ends = [places[block.source + source], places[column.first + to]]
                    strokes.append(Stroke(ends, _HIGH if weight > 0 else _LOW, 0.7 + 2.5 * min(abs(float(weight)), 1)))
    return Thumbnail(strokes=strokes, neurons=list(places.values()))


def _map(plane: Plane, run: Snapshot) -> Thumbnail:
    answers = plane.answers(run.setup.problem.network, run.moment.state.weights)
    points, targets = plane.points[:_MOST_DOTS], plane.data.targets[:_MOST_DOTS]
    across = _within(points[:, 0], *plane.bounds[0])
    if len(plane.bounds) == 2:
        places = _points(across, _within(points[:, 1], *plane.bounds[1]))
        dots = [(x, y, int(shade)) for (x, y), shade in zip(places, plane.shade(targets), strict=True)]
        pixels = plane.shade(answers).reshape(OUTPUT_SIDE**2).tolist()
        return Thumbnail(pixels, is_smooth=True, by_class=plane.by_class, dots=dots)
    low, high = plane.span
    span = low - (high - low) / 3, high + (high - low) / 3
    fitted = Stroke(_points(np.linspace(0, 1, len(answers)), _within(answers[:, 0], *span)), _HIGH)
    return Thumbnail(strokes=[fitted], dots=[(x, y, _LOW) for x, y in _points(across, _within(targets[:, 0], *span))])


def _heights(errors: Floats) -> Floats:
    """On a log scale. A rise is squeezed into three decades, so that divergence leaves room for the other curves."""
    logs = np.log10(np.maximum(errors, 1e-6))
    rise = np.maximum(logs - logs[0], 0)
    heights: Floats = logs - rise + rise * 3 / max(3, rise.max())
    return heights


def _curves(runs: Sequence[Snapshot]) -> Thumbnail:
    """Each error, over its own number of updates. The one that ends lowest is blue."""
    curves = [np.array([(updates, error) for updates, error, _ in run.curve(most=60)]) for run in runs]
    heights = [_heights(curve[:, 1]) for curve in curves]
    low = min(each.min() for each in heights)
    high = max(each.max() for each in heights)
    best = min(each[-1] for each in heights)
    strokes = []
    for curve, height in zip(curves, heights, strict=True):
        across, up = _within(curve[:, 0], 0, curve[-1, 0]), _within(height, low, high)
        strokes.append(Stroke(_points(0.08 + 0.84 * across, 0.12 + 0.76 * up), _HIGH if height[-1] == best else _LOW))
    return Thumbnail(strokes=strokes)


def _confusion(run: Snapshot) -> Thumbnail | None:
    data = run.setup.data
    scored = score(run.setup.problem.network, run.moment.state.weights, data, test=len(data.test_inputs) > 0)
    if scored is None or scored.confusion is None or len(scored.confusion) > _MOST_CLASSES:
        return None
    counts = np.array(scored.confusion)
    signs = 2 * np.eye(len(counts)) - 1
    return Thumbnail((127.5 + 127.5 * signs * np.sqrt(counts / counts.max())).astype(int).ravel().tolist())


def _trained(station: Station) -> Work[Snapshot]:
    run, end = Run(Timeline(station.setup), About()), time.monotonic() + _TRAINING_SECONDS
    if station.stop:
        last = station.stop.last_update(station.setup.problem.per_epoch)
        yield from run.go(last, station.stop.error or 0.0, lambda: time.monotonic() > end)
    return run.snapshot()


def thumbnail(plan: Plan) -> Work[Thumbnail]:
    yield PIECE
    own = plan.start.setup
    trainings = [(step, station) for step, station in zip(plan.steps, plan.stations, strict=True) if step.train]
    unchanged = [(step, station) for step, station in trainings if station.setup is own]
    walks = [step for step in plan.steps if step.walk is not None]
    is_about_depth = any(step.watch in ("gradients", "deltas") for step in walks)
    if not unchanged or is_about_depth or len(walks) >= _WALKS_OF_A_WORKED_EXAMPLE:
        return _network(own)
    step, station = unchanged[-1]
    run = yield from _trained(station)
    if step.watch in ("map", "neurons", "fit") and (plane := plane_of(own.data)):
        return _map(plane, run)
    if step.watch == "confusion" and (matrix := _confusion(run)):
        return matrix
    runs = [run]
    for _, other in trainings:
        if other.setup is not own and len(runs) < 3:
            runs.append((yield from _trained(other)))
    return _curves(runs)
