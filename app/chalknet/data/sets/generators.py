"""The raw rows of the built-in sets. Points lie within about ±5, where sin(x) makes a wave and a half."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from chalknet.data.encoding import Array

REACH = 5.0
Points = tuple[Array, Array]


def truth_table(name: str, bits: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Rows in counting order (00, 01, 10, 11), and their answers."""
    rows = (np.arange(2**bits)[:, None] >> np.arange(bits)[::-1]) % 2 == 1
    every, some, odd = rows.all(axis=1), rows.any(axis=1), rows.sum(axis=1) % 2 == 1
    answers = {
        "and": [every], "or": [some], "xor": [odd], "nand": [~every], "nor": [~some], "xnor": [~odd],
        "parity": [odd], "half_adder": [odd, every],
    }  # fmt: skip
    return rows, np.column_stack(answers[name])


def measurements(name: str) -> Array:
    """Iris or digits, with the class's number in the last column."""
    return np.loadtxt(Path(__file__).parent / f"{name}.csv.gz", delimiter=",")


def _halves(samples: int) -> Array:
    return (np.arange(samples) % 2).astype(np.float64)


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jitter(rng: Generator, points: Array, noise: float) -> Array:
    """Moves points after their class is settled, so that classes overlap at their borders."""
    return points + rng.normal(0, 2 * noise, points.shape)


def clusters(rng: Generator, samples: int, noise: float) -> Points:
    classes = _halves(samples)
    points = (4 * classes[:, None] - 2) + rng.normal(0, 0.7, (samples, 2))
    return _jitter(rng, points, noise), classes


def xor_plane(rng: Generator, samples: int, noise: float) -> Points:
    """Class 1 where the coordinates differ in sign."""
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])[np.arange(samples) % 4]
    return _jitter(rng, corners * rng.uniform(0.3, REACH, (samples, 2)), noise), _halves(samples)


def circle(rng: Generator, samples: int, noise: float) -> Points:
    """A disc of class 1 inside a ring of class 0."""
    classes, depth = _halves(samples), rng.random(samples)
    radius = REACH * np.where(classes, 0.5 * np.sqrt(depth), 0.7 + 0.3 * depth)
    return _jitter(rng, _polar(radius, rng.uniform(0, 2 * np.pi, samples)), noise), classes


def spiral(rng: Generator, samples: int, noise: float) -> Points:
    """Two arms, half a turn apart, of one and three quarter turns each."""
    classes = _halves(samples)
    along = 0.06 + 0.94 * (np.arange(samples) // 2 + rng.random(samples)) / ((samples + 1) // 2)
    return _jitter(rng, _polar(REACH * along, 3.5 * np.pi * along + np.pi * classes), noise / 2), classes


def plane(rng: Generator, samples: int, noise: float) -> Points:
    points = rng.uniform(-REACH, REACH, (samples, 2))
    return points, points.sum(axis=1) / (2 * REACH) + rng.normal(0, noise, samples)


def bumps(rng: Generator, samples: int, noise: float) -> Points:
    """Three hills and three hollows, set like the squares of a chessboard."""
    points = rng.uniform(-REACH, REACH, (samples, 2))
    heights = np.cos(0.9 * points[:, 0]) * np.sin(0.2 * np.pi * points[:, 1])
    return points, 0.9 * heights + rng.normal(0, noise, samples)


def curve(rng: Generator, samples: int, noise: float) -> Points:
    """One wave of a sine, with a point in each of `samples` equal stretches."""
    x = np.pi * (2 * (np.arange(samples) + rng.random(samples)) / samples - 1)
    return x[:, None], 0.8 * np.sin(x) + rng.normal(0, noise, samples)


def seasons(rng: Generator, samples: int, noise: float) -> Array:
    """A series with a year of 12 steps, on a slower wave of 53."""
    turns = 2 * np.pi * np.arange(samples)
    waves: Array = 3 * np.sin(turns / 12) + np.sin(turns / 6 + 1) + 2 * np.sin(turns / 53)
    return 10 + waves + rng.normal(0, 3 * noise, samples)


POINTS: dict[str, Callable[[Generator, int, float], Points]] = {
    draw.__name__: draw for draw in (clusters, xor_plane, circle, spiral, plane, bumps, curve)
}
