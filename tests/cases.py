"""Specs that many tests share: the reference examples, and seeded random networks."""

import json
from pathlib import Path

import numpy as np
import pytest

from chalknet.core.activations import ACTIVATIONS, ELEMENTWISE
from chalknet.core.losses import LOSSES
from chalknet.data.resolve import resolve
from chalknet.spec.model import Spec
from chalknet.spec.setup import build

EXAMPLES = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in sorted((Path(__file__).parent / "examples").glob("*.json"))
}
OUTPUTS_AND_LOSSES = [
    (activation, name)
    for name, loss in LOSSES.items()
    for activation in ([loss.output] if loss.output else ACTIVATIONS)
]
OPTIMISERS = {
    "sgd": {},
    "momentum": {"momentum": 0.7},
    "adam": {"optimizer": "adam"},
    "penalties": {"l1": 0.01, "l2": 0.05},
    "adam_penalties": {"optimizer": "adam", "l2": 0.05},
}


def set_up(spec):
    parsed = Spec.model_validate(spec)
    return build(parsed, resolve(parsed.data, {}.__getitem__))


def assert_matches(got, expected, path="", tolerance=1e-9):
    """Every key that `expected` lists is in `got`, with its numbers within the tolerance."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_matches(got[key], value, f"{path}.{key}", tolerance)
    elif isinstance(expected, list):
        assert len(got) == len(expected), path
        for n, value in enumerate(expected):
            assert_matches(got[n], value, f"{path}.{n}", tolerance)
    else:
        assert got == (expected if isinstance(expected, str) else pytest.approx(expected, abs=tolerance, rel=0)), path


def _around(random, network, outputs, training, probabilities=False):
    samples = int(random.integers(1, 5))
    targets = random.dirichlet(np.ones(outputs), samples) if probabilities else random.uniform(0, 1, (samples, outputs))
    return {
        "network": {**network, "init": {"kind": "uniform", "low": -1, "high": 1}},
        "data": {"inputs": random.uniform(-1, 1, (samples, network["inputs"])).tolist(), "targets": targets.tolist()},
        "training": {
            "rate": 0.2,
            "batch": int(random.integers(1, 4)),
            "reduce": str(random.choice(["mean", "sum"])),
            "order": str(random.choice(["fixed", "shuffled"])),
            "seed": int(random.integers(1000)),
            **training,
        },
    }


def random_layered(seed, activation="sigmoid", loss="half_sse", **training):
    """0 to 2 hidden layers of any activation, then an output layer with this one."""
    random = np.random.default_rng(seed)
    kinds = [*random.choice(ELEMENTWISE, random.integers(0, 3)).tolist(), activation]
    layers = [
        {
            "size": int(random.integers(1 + (kind == "softmax"), 4)),
            "activation": kind,
            "slope": float(random.choice([1, 1, 0.7, 1.5])),
        }
        for kind in kinds
    ]
    bias = str(random.choice(["trained", "trained", "frozen", "none"]))
    network = {"kind": "layered", "inputs": int(random.integers(1, 4)), "layers": layers, "bias": bias}
    return _around(random, network, layers[-1]["size"], {"loss": loss, **training}, activation == "softmax")


def random_recurrent(seed, **training):
    random = np.random.default_rng(seed)
    neurons = int(random.integers(1, 5))
    network = {
        "kind": "recurrent",
        "inputs": int(random.integers(1, 4)),
        "neurons": neurons,
        "fed": int(random.integers(1, neurons + 1)),
        "outputs": int(random.integers(1, neurons + 1)),
        "ticks": int(random.integers(1, 6)),
        "activation": str(random.choice(["tanh", "rational"])),
        "slope": float(random.choice([1, 1, 1.3])),
        "decay": {
            "law": str(random.choice(["exponential", "hyperbolic"])),
            "constant": float(random.choice([0, 0.1, 0.6])),
            "on": str(random.choice(["input", "lateral"])),
        },
    }
    return _around(random, network, network["outputs"], training)
