"""The numbers on the diagram and the error curve, packed as little-endian floats."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from chalknet.frames.view import Screen
from chalknet.teach import scores
from chalknet.teach.figures.layout import is_drawn
from chalknet.teach.figures.style import link_widths

SINGLE_DIGITS = 4  # the most that four-byte floats can be trusted to print
_RACING_CURVE_POINTS = 100


def packed(values: ArrayLike, wide: bool) -> bytes:
    """Eight bytes a value if `wide`, or else four."""
    with np.errstate(over="ignore"):
        return np.asarray(values, "<f8" if wide else "<f4").tobytes()


@dataclass(frozen=True)
class Weights:
    wide: bool
    old: bytes
    new: bytes | None  # after the update that comes next; None while the run races
    widths: bytes  # of the links, by parameter, in tenths of the figure's pen: for `old`, and then for `new`


def weights(screen: Screen) -> Weights:
    moment, network = screen.shown.moment, screen.network
    wide = is_drawn(network) and (screen.view.digits > SINGLE_DIGITS or not screen.racing)
    old = screen.notation.parameters(network, moment.state.weights)
    new = None if screen.racing else screen.notation.parameters(network, moment.trace.after.weights)
    widths = link_widths(old if new is None else [old, new]) if is_drawn(network) else np.zeros(0)
    tenths = np.rint(10 * widths).astype(np.uint8).tobytes()
    return Weights(wide, packed(old, wide), None if new is None else packed(new, wide), tenths)


@dataclass(frozen=True)
class Signals:
    """The sample that is next, for a run too fast for beats."""

    index: int
    wide: bool
    values: bytes  # every unit's sum, then the outputs, the deltas, the targets and the error
    delta_sizes: list[float]


def signals(screen: Screen) -> Signals:
    trace = screen.shown.moment.trace
    wide = screen.view.digits > SINGLE_DIGITS
    index = trace.samples.item(0)
    deltas = screen.notation.delta_sign * trace.delta[0]
    values = np.concatenate([trace.s[0], trace.y[0], deltas, trace.problem.d[index], trace.errors[:1]])
    delta_sizes = scores.delta_sizes(trace, 0) if screen.network.recurrent else []
    return Signals(index, wide, packed(values, wide), delta_sizes)


def curve(screen: Screen) -> bytes:
    """(updates, error, test error) of each point, with NaN where there is no test error."""
    points = screen.shown.curve(_RACING_CURVE_POINTS if screen.racing else None)
    return np.array(points, "<f8").tobytes()
