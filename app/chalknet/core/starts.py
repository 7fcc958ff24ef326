"""Starting weights, drawn from a seed."""

import math

import numpy as np

from chalknet.core.network import Floats, Network


def draw(network: Network, kind: str, seed: int, low: float = -0.5, high: float = 0.5, value: float = 0.0) -> Floats:
    """uniform: everything in [low, high]. constant: everything `value`. zeros: everything 0.
    xavier: weights within ±√(6 / (fan-in + fan-out)). he: normal with variance 2 / fan-in. Both leave biases at 0.

    Each tensor has a stream of its own, so that changing one layer does not redraw the others.
    """
    parameters = np.zeros(network.parameters)
    for tensor in network.tensors:
        if tensor.name == "biases" and kind in ("xavier", "he"):
            continue
        into = tensor.of(parameters)
        stream = seed, tensor.layer or 0, ("weights", "lateral", "biases").index(tensor.name)
        random = np.random.default_rng(np.array(stream, np.uint32))
        if kind == "uniform":
            into[:] = random.uniform(low, high, tensor.shape)
        elif kind == "constant":
            into[:] = value
        elif kind == "xavier":
            into[:] = random.uniform(-1, 1, tensor.shape) * math.sqrt(6 / sum(tensor.shape))
        elif kind == "he":
            into[:] = random.normal(0, math.sqrt(2 / tensor.shape[1]), tensor.shape)
    if network.bias == "none":
        parameters[network.weights :] = 0
    return parameters
