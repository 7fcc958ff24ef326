"""Every optimiser, once: how a parameter's gradient, and two numbers that it remembers, give its step Δw.

The formulas are run on arrays, on formula trees and by the compiler, as those of activations.py are.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

# `let(symbol, value)` gives the value back. On the board, a constant gets that symbol and a formula a line of its own.
Let = Callable[[str, Any], Any]


class Given(NamedTuple):
    g: Any
    m: Any  # the first memory, which has the sign of the parameter
    v: Any  # the second, which has none
    rate: Any
    momentum: Any
    n: Any  # the number of this update, from 1


@dataclass(frozen=True, kw_only=True)
class Optimiser:
    name: str  # as it is written in any language
    step: Callable[[Given, Let], tuple[Any, ...]]  # Δw, then the new value of each memory
    memories: tuple[str, ...]  # their symbols
    takes_momentum: bool


def _with_momentum(given: Given, let: Let) -> tuple[Any, ...]:
    step = given.momentum * given.m - given.rate * given.g
    return step, step


def _adam(given: Given, let: Let) -> tuple[Any, ...]:
    """Running means of g and g², corrected for their start at 0."""
    beta1, beta2, epsilon = let("β1", 0.9), let("β2", 0.999), let("ε", 1e-8)
    m = let("m′", beta1 * given.m + (1 - beta1) * given.g)
    v = let("v′", beta2 * given.v + (1 - beta2) * given.g**2)
    corrected_m = let("m*", m / (1 - beta1**given.n))
    corrected_v = let("v*", v / (1 - beta2**given.n))
    return -(given.rate * (corrected_m / (np.sqrt(corrected_v) + epsilon))), m, v


OPTIMISERS = {
    "sgd": Optimiser(name="SGD", step=_with_momentum, memories=("Δw",), takes_momentum=True),
    "adam": Optimiser(name="Adam", step=_adam, memories=("m", "v"), takes_momentum=False),
}
