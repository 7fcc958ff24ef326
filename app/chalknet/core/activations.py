"""Every activation, once. The spec, the kernel, the board, the page's menus and the exports all read this table.

y = f(z) at z = slope·s. A formula is plain NumPy, and is run on three kinds of operand: on arrays it computes, on
the board's numbers it builds a formula tree, and under Numba it writes the machine code.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

# A sum this close to 0 is 0 on paper. In binary, 0.3 − 0.1 − 0.2 is −3e−17, which would be below a threshold.
TIE = 1e-10


@dataclass(frozen=True, kw_only=True)
class Activation:
    f: Callable[[Any], Any]
    derivative: Callable[[Any, Any], Any]  # dy/dz, from z and y
    range: tuple[float, float]
    written: Callable[[Any], Any] | None = None  # f as books write it, where computing it so would lose digits
    corner: bool = False  # two straight lines that meet at z = 0, so f′ is stated and not worked out
    threshold: bool = False  # it jumps at z = 0 and is flat elsewhere, so no delta can pass it

    @property
    def bounded(self) -> bool:
        return -inf < self.range[0] and self.range[1] < inf

    @property
    def switches_off(self) -> bool:
        """Whether a neuron with a negative sum gives 0 and passes no delta."""
        return self.corner and self.range[0] == 0


ACTIVATIONS = {
    "sigmoid": Activation(
        f=lambda z: 1 / (1 + np.exp(-z)),
        derivative=lambda z, y: y * (1 - y),
        range=(0, 1),
    ),
    "tanh": Activation(
        f=lambda z: np.tanh(z),
        derivative=lambda z, y: 1 - y**2,
        range=(-1, 1),
    ),
    "bipolar": Activation(
        f=lambda z: np.tanh(0.5 * z),
        written=lambda z: 2 / (1 + np.exp(-z)) - 1,
        derivative=lambda z, y: 0.5 * (1 - y**2),
        range=(-1, 1),
    ),
    "rational": Activation(
        f=lambda z: z / (1 + np.abs(z)),
        derivative=lambda z, y: (1 - np.abs(y)) ** 2,
        range=(-1, 1),
    ),
    "relu": Activation(
        f=lambda z: np.maximum(0, z),
        derivative=lambda z, y: np.heaviside(y, 0),
        range=(0, inf),
        corner=True,
    ),
    "leaky_relu": Activation(
        f=lambda z: np.maximum(0.01 * z, z),
        derivative=lambda z, y: np.maximum(0.01, np.heaviside(y, 0)),
        range=(-inf, inf),
        corner=True,
    ),
    "softplus": Activation(
        f=lambda z: np.maximum(0, z) + np.log1p(np.exp(-np.abs(z))),
        written=lambda z: np.log(1 + np.exp(z)),
        derivative=lambda z, y: 1 / (1 + np.exp(-z)),
        range=(0, inf),
    ),
    "linear": Activation(
        f=lambda z: z,
        derivative=lambda z, y: 1,
        range=(-inf, inf),
    ),
    "step": Activation(
        f=lambda z: np.heaviside(z + TIE, 1),
        derivative=lambda z, y: 0,
        range=(0, 1),
        threshold=True,
    ),
    "sign": Activation(
        f=lambda z: 2 * np.heaviside(z + TIE, 1) - 1,
        derivative=lambda z, y: 0,
        range=(-1, 1),
        threshold=True,
    ),
    # The one activation of a whole layer: each f(z) is then divided by their sum. The derivative is by its own z.
    "softmax": Activation(
        f=lambda z: np.exp(z),
        derivative=lambda z, y: y * (1 - y),
        range=(0, 1),
    ),
}
ELEMENTWISE = [name for name in ACTIVATIONS if name != "softmax"]
