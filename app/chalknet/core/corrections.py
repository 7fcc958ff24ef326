"""The rules that one layer learns by with no derivative, once each: Δw = η·correction·x, with x = 1 for a bias.

A correction is a formula of the neuron's output and its target. It is run on arrays, on formula trees and by the
compiler, as those of activations.py are.
"""

from collections.abc import Callable
from typing import Any

CORRECTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "perceptron": lambda y, d: d - y,
    "hebb": lambda y, d: d,
}
RULES = ["backprop", *CORRECTIONS]
