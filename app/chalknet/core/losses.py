"""Every loss, once: the error of one sample, E = whole(Σ term) over its n outputs, and the derivative of that.

The formulas are run on arrays, on formula trees and by the compiler, as those of activations.py are.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Output(NamedTuple):
    """An output neuron beside its target."""

    z: Any  # slope·s; under softmax, lowered so that it is ln y
    y: Any
    d: Any
    miss: Any  # y − d


@dataclass(frozen=True, kw_only=True)
class Loss:
    term: Callable[[Output], Any]
    whole: Callable[[Any, Any], Any]  # from the terms' sum and n; linear in the sum
    derivative: Callable[[Any, Any], Any]  # ∂E/∂y, from the miss and n; or ∂E/∂z, if `output` is set
    output: str | None = None  # the activation that it needs, whose derivative it cancels
    written: Callable[[Output], Any] | None = None  # the term as books write it, which fails on a saturated output
    saturated: Callable[[float], bool] = lambda y: False


LOSSES = {
    "half_sse": Loss(
        term=lambda out: out.miss**2,
        whole=lambda total, n: 0.5 * total,
        derivative=lambda miss, n: miss,
    ),
    "sse": Loss(
        term=lambda out: out.miss**2,
        whole=lambda total, n: total,
        derivative=lambda miss, n: 2 * miss,
    ),
    "mse": Loss(
        term=lambda out: out.miss**2,
        whole=lambda total, n: total / n,
        derivative=lambda miss, n: 2 / n * miss,
    ),
    "binary_cross_entropy": Loss(
        term=lambda out: np.maximum(0, out.z) - out.d * out.z + np.log1p(np.exp(-np.abs(out.z))),
        written=lambda out: -(out.d * np.log(out.y) + (1 - out.d) * np.log(1 - out.y)),
        saturated=lambda y: min(y, 1 - y) <= 1e-6,
        whole=lambda total, n: total,
        derivative=lambda miss, n: miss,
        output="sigmoid",
    ),
    "cross_entropy": Loss(
        term=lambda out: out.d * out.z,
        written=lambda out: out.d * np.log(out.y),
        saturated=lambda y: y <= 1e-90,
        whole=lambda total, n: -total,
        derivative=lambda miss, n: miss,
        output="softmax",
    ),
}
