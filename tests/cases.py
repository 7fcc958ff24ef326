"""Specs that many tests share: the reference examples, and seeded random networks."""

import json
from pathlib import Path

import numpy as np
import pytest

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.losses import LOSSES
from chalknet.data.resolve import resolve
from chalknet.spec.model import Spec
from chalknet.spec.setup import build
from chalknet.spec.weights import paths_to

EXAMPLES = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in sorted((Path(__file__).parent / "examples").glob("*.json"))
}
SMOOTH = [name for name, activation in ACTIVATIONS.items() if not activation.threshold]
ELEMENTWISE = [name for name in SMOOTH if name != "softmax"]
OUTPUTS_AND_LOSSES = [
    (activation, name) for name, loss in LOSSES.items() for activation in ([loss.output] if loss.output else SMOOTH)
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
        assert got == (
            expected if isinstance(expected, str | None) else pytest.approx(expected, abs=tolerance, rel=0)
        ), path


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


def random_sequence(seed, **training):
    """An input on each tick, a target on each, or both; under any loss that a recurrent network can have."""
    spec, random = random_recurrent(seed, **training), np.random.default_rng([seed, 1])
    network, data = spec["network"], spec["data"]
    for key, width in [("inputs", network["inputs"]), ("targets", network["outputs"])][
        seed % 4 == 1 : 2 - (seed % 4 == 2)
    ]:
        data[key] = random.uniform(0, 1, (len(data[key]), network["ticks"], width)).tolist()
    spec["training"]["loss"] = ["half_sse", "mse", "binary_cross_entropy"][seed % 3]
    if seed % 3 == 2:
        network["activation"] = "sigmoid"
    return spec


def random_wiring(seed, **training):
    """A layered network, a recurrent one or a sequence, with up to all of its links cut or frozen."""
    make = [
        lambda: random_layered(seed, "tanh", **training),
        lambda: random_recurrent(seed, **training),
        lambda: random_sequence(seed, **training),
    ]
    spec, random = make[seed % 3](), np.random.default_rng([seed, 2])
    network, share = set_up(spec).problem.network, [0.2, 0.4, 0.6, 0.3, 1][seed % 5]
    for key in ("absent", "frozen"):
        named = network.weights if key == "absent" else network.trained
        spec["network"][key] = paths_to(network, np.flatnonzero(random.uniform(size=named) < share).tolist())
    return spec


def random_rule(seed):
    """One layer under the perceptron's rule or Hebb's, with round numbers, so that sums land on the threshold."""
    random = np.random.default_rng(seed)
    inputs, outputs, samples = random.integers(1, 4), random.integers(1, 3), random.integers(2, 6)
    activation, low = [("step", 0), ("sign", -1)][seed // 2 % 2]
    layer = {
        "size": int(outputs),
        "activation": activation,
        "weights": (random.integers(-3, 4, (outputs, inputs)) / 10).tolist(),
        "biases": (random.integers(-3, 4, outputs) / 10).tolist(),
    }
    data = {
        key: random.choice([low, 1], (samples, n)).tolist() for key, n in (("inputs", inputs), ("targets", outputs))
    }
    training = {"rule": ["perceptron", "hebb"][seed % 2], "rate": 0.1, "batch": 1 + (seed % 3 == 2), "reduce": "sum"}
    return {"network": {"inputs": int(inputs), "layers": [layer]}, "data": data, "training": training}
