"""The error surface as a map with contours. The page and the SVG file both draw this."""

import math
from dataclasses import dataclass

import numpy as np

from chalknet.core.network import Floats, Network
from chalknet.teach.figures.contours import loops_above
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.notation import Notation, Symbols
from chalknet.teach.formulas.numbers import in_full

SIDE = 1000  # of the square that outlines are given in
_RINGS = np.array([0, 0.3, *range(1, 13)]) / 12  # the smallest marks the bottom
_LETTER, _LINE = 0.034, 0.1  # the room that a label's letter takes, in shares of the side on a phone


@dataclass(frozen=True)
class Contour:
    error: str
    outline: str  # of where the error is higher, as an SVG path
    label: tuple[float, float] | None  # in shares of the side, from the top left corner


@dataclass(frozen=True)
class WeightAxis:
    parameter: int
    symbol: Markup
    ends: tuple[float, float]  # the weight at the left or the bottom, and at the other end
    ticks: list[tuple[float, str]]  # the share of the way, and the value as the notation prints it


@dataclass(frozen=True)
class Relief:
    axes: tuple[WeightAxis, WeightAxis]
    contours: list[Contour]  # from the lowest; none if the surface is flat


def _axis(network: Network, notation: Notation, parameter: int, bounds: tuple[float, float]) -> WeightAxis:
    """A threshold is the bias with its sign changed, so its axis runs the other way."""
    sign = 1 if parameter < network.weights else notation.bias_sign
    low, high = sorted(sign * end for end in bounds)
    power = math.floor(math.log10((high - low) / 7))
    step = next(step for step in (1, 2, 5, 10) if (high - low) / (step * 10.0**power) <= 7) * 10.0**power
    values = [round(n * step, -power) for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    ticks = [((value - low) / (high - low), in_full(value)) for value in values]
    return WeightAxis(parameter, Symbols(network, notation).parameter(parameter), (sign * low, sign * high), ticks)


def _levels(lowest: float, top: float) -> list[float]:
    """Round numbers that are about evenly spaced in √(E − lowest), as the rings of a bowl then are."""
    exact = lowest + (top - lowest) * _RINGS**2
    places = -np.floor(np.log10(np.diff(exact) / 2)).astype(int)
    return [round(level, place) for level, place in zip(exact[1:].tolist(), places.tolist(), strict=True)]


def _outline(loops: list[Floats]) -> str:
    return "".join("M" + " ".join(map(str, np.rint(SIDE * loop).astype(int).ravel().tolist())) + "z" for loop in loops)


def _half_size(text: str) -> Floats:
    return np.array([(len(text) + 1) * _LETTER / 2, _LINE / 2])


def _label(text: str, loops: list[Floats], others: list[Contour]) -> tuple[float, float] | None:
    """A place on the contour, towards the top right, that is clear of the border and of the other labels."""
    points = np.vstack([np.zeros((0, 2)), *loops])
    points = points[(abs(points - 0.5) < 0.5 - _half_size(text)).all(axis=1)]
    for other in others:
        if other.label:
            points = points[(abs(points - other.label) > _half_size(text) + _half_size(other.error)).any(axis=1)]
    if not len(points):
        return None
    x, y = points[np.hypot(*(points - (0.8, 0.2)).T).argmin()].tolist()
    return x, y


def _contours(errors: Floats) -> list[Contour]:
    finite = errors[errors < 1e300]
    if not len(finite):
        return []
    lowest, top = float(finite.min()), float(np.quantile(finite, 0.97))
    top = top if top > lowest else float(finite.max())
    if top - lowest <= max(1e-11 * abs(top), 1e-300):
        return []
    # The root of a bowl is a cone, along which straight interpolation is nearly exact.
    heights = np.sqrt((np.fmin(errors, finite.max()) - lowest) / (top - lowest))
    contours: list[Contour] = []
    for n, level in enumerate(_levels(lowest, top)):
        loops = loops_above(heights, math.sqrt((level - lowest) / (top - lowest)))
        text = in_full(level)
        label = _label(text, loops, contours) if n and n % 2 == 0 else None
        contours.append(Contour(text, _outline(loops), label))
    return contours


def relief(
    network: Network, notation: Notation, pair: tuple[int, int], bounds: list[tuple[float, float]], errors: Floats
) -> Relief:
    """`errors` is [second weight, first weight], each from its low bound to its high one."""
    across, up = (_axis(network, notation, parameter, ends) for parameter, ends in zip(pair, bounds, strict=True))
    rightward, downward = (1 if start < end else -1 for start, end in (across.ends, up.ends[::-1]))
    return Relief((across, up), _contours(errors[::downward, ::rightward]))
