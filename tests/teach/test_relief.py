"""Contours, against shapes whose outlines are known."""

import re
from itertools import combinations

import numpy as np
import pytest

from chalknet.core.network import layered
from chalknet.teach.figures.contours import loops_above
from chalknet.teach.figures.relief import SIDE, relief
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.numbers import read

NEURON = layered(1, [(1, "linear", 1.0)])


def is_inside(loops, x, y):
    """By the even-odd rule, as they are filled."""
    crossings = 0
    for loop in loops:
        for (x0, y0), (x1, y1) in zip(loop, np.roll(loop, -1, axis=0), strict=True):
            crossings += (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
    return crossings % 2 == 1


@pytest.mark.parametrize("seed", range(8))
def test_outlines_enclose_just_the_points_above_the_level(seed):
    heights = np.random.default_rng(seed).choice([0.0, 0.3, 0.7, 1.0], (6, 7))
    loops = loops_above(heights, 0.5)
    for (row, column), height in np.ndenumerate(heights):
        x, y = np.clip([column / 6, row / 5], 1e-6, 1 - 1e-6)
        assert is_inside(loops, x, y) == (height > 0.5)


@pytest.mark.parametrize("bias", ["bias", "threshold"])
def test_each_contour_has_the_error_that_it_is_labelled_with(bias):
    def error(w, b):
        return 0.25 + (w - 1) ** 2 + 2 * (b + 0.5) ** 2

    w, b = np.meshgrid(np.linspace(-1, 3, 61), np.linspace(-3, 1, 61))
    drawn = relief(NEURON, Notation(bias=bias), (0, 1), [(-1, 3), (-3, 1)], error(w, b))
    (left, right), (bottom, top) = (axis.ends for axis in drawn.axes)
    assert len(drawn.contours) > 10
    for contour in drawn.contours:
        points = np.array(re.findall(r"\d+", contour.outline), float).reshape(-1, 2) / SIDE
        x, y = points[((points > 0) & (points < 1)).all(axis=1)].T
        found = error(left + x * (right - left), top + y * (bottom - top))
        assert found == pytest.approx(read(contour.error), rel=0.02)
    sign = 1 if bias == "bias" else -1
    for share, text in drawn.axes[1].ticks:
        assert sign * read(text) == pytest.approx(bottom + share * (top - bottom))


@pytest.mark.parametrize("depth", [1, 0.01, 0.0001])
def test_long_labels_fit_a_phone_without_touching(depth):
    side, letter, line = 245, 7.5, 17  # in pixels
    w, b = np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 1, 41))
    drawn = relief(NEURON, Notation(), (0, 1), [(-1, 1)] * 2, 0.05 + depth * (3 * w**2 + 2 * w * b + b**2))
    labels = [(side * np.array(each.label), letter * len(each.error) / 2) for each in drawn.contours if each.label]
    assert len(labels) >= 4
    assert all(half <= x <= side - half for (x, _), half in labels)
    for (first, half), (second, other_half) in combinations(labels, 2):
        assert (abs(first - second) > (half + other_half, line)).any()


@pytest.mark.parametrize("value", [0.0, 0.5, np.inf, np.nan])
def test_a_flat_or_overflowed_surface_has_no_contours(value):
    assert relief(NEURON, Notation(), (0, 1), [(0, 1), (0, 1)], np.full((5, 5), value)).contours == []
