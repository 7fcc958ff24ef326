"""Finite differences: the gradient measured by nudging one parameter, with no backpropagation in it."""

from collections.abc import Sequence

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats
from chalknet.core.predict import sums_and_outputs
from chalknet.core.trace import Trace


def error_along(trace: Trace, parameter: int, values: Sequence[float] | Floats) -> Floats:
    """The batch's error when one parameter takes each of `values` and the others stay."""
    problem, w = trace.problem, trace.before.weights.copy()
    x, d = problem.x[trace.samples], problem.d[trace.samples]
    errors = np.empty(len(values))
    for n, w[parameter] in enumerate(values):
        errors[n] = problem.error(w, x, d)
    return errors


def _nudged(trace: Trace, parameter: int) -> tuple[float, float]:
    """w − h and w + h."""
    w = float(trace.before.weights[parameter])
    h = 1e-6 * max(1.0, abs(w))
    return w - h, w + h


def measured_slope(trace: Trace, parameter: int) -> float:
    """(E(w + h) − E(w − h)) / 2h."""
    left, right = _nudged(trace, parameter)
    low, high = error_along(trace, parameter, (left, right)).tolist()
    return float((high - low) / (right - left))


def on_corner(trace: Trace, parameter: int) -> bool:
    """Whether the nudge carries a sum across a corner, such as ReLU's at 0. The error has no one slope there."""
    network, w, x = trace.problem.network, trace.before.weights.copy(), trace.problem.x[trace.samples]
    cornered = [column.units for column in network.columns if ACTIVATIONS[column.activation].corner]
    sides = []
    for value in _nudged(trace, parameter):
        w[parameter] = value
        sums, _ = sums_and_outputs(network, w, x)
        sides.append(sums > 0)
    return any((sides[0][units] != sides[1][units]).any() for units in cornered)


def disagreement(computed: float, measured: float, error: float) -> float:
    """How far two gradients differ, relative to their size, or to the noise that an error of this size leaves."""
    return abs(computed - measured) / max(abs(computed), abs(measured), 1e-3 * max(error, 1e-3))


TOLERANCE = 1e-5
