import itertools
from collections import Counter

import numpy as np
import pytest

from cases import set_up
from chalknet.core.rule import Rule, order_samples
from chalknet.core.trace import trace

RANDOM = np.random.default_rng(0)
X, D = RANDOM.uniform(-1, 1, (7, 3)), RANDOM.uniform(0, 1, (7, 2))
W1, W2, B1, B2 = (RANDOM.uniform(-1, 1, shape) for shape in ((4, 3), (2, 4), 4, 2))
W1[0, 0] = 0  # sign(0) is 0


def reference(updates, bias, batch=1, reduce="mean", momentum=0, l1=0, l2=0, optimizer="sgd", first_sample=0):
    """A 3-4-2 network, tanh then sigmoid, trained at rate 0.3 in plain NumPy."""
    values = [W1, W2, B1 * (bias != "none"), B2 * (bias != "none")]
    m, v = [0] * 4, [0] * 4
    order, size = np.roll(np.arange(7), -first_sample), 7 if batch == "all" else batch
    batches = itertools.cycle([order[at : at + size] for at in range(0, 7, size)])
    for t in range(1, updates + 1):
        rows, (w1, w2, b1, b2) = next(batches), values
        h = np.tanh(X[rows] @ w1.T + b1)
        y = 1 / (1 + np.exp(-(h @ w2.T + b2)))
        outer = (y - D[rows]) * y * (1 - y) / (len(rows) if reduce == "mean" else 1)
        inner = outer @ w2 * (1 - h**2)
        gradient = [inner.T @ X[rows] + l2 * w1 + l1 * np.sign(w1), outer.T @ h + l2 * w2 + l1 * np.sign(w2)]
        for n, g in enumerate(gradient + [inner.sum(0), outer.sum(0)] * (bias == "trained")):
            if optimizer == "adam":
                m[n], v[n] = 0.9 * m[n] + 0.1 * g, 0.999 * v[n] + 0.001 * g**2
                values[n] = values[n] - 0.3 * m[n] / (1 - 0.9**t) / (np.sqrt(v[n] / (1 - 0.999**t)) + 1e-8)
            else:
                m[n] = momentum * m[n] - 0.3 * g
                values[n] = values[n] + m[n]
    return np.concatenate([value.ravel() for value in values])


def network(bias, **training):
    layers = [
        {"size": 4, "activation": "tanh", "weights": W1.tolist(), "biases": None if bias == "none" else B1.tolist()},
        {"size": 2, "weights": W2.tolist(), "biases": None if bias == "none" else B2.tolist()},
    ]
    data = {"inputs": X.tolist(), "targets": D.tolist()}
    return set_up({"network": {"inputs": 3, "layers": layers, "bias": bias}, "data": data, "training": training})


@pytest.mark.parametrize("bias", ["trained", "frozen", "none"])
@pytest.mark.parametrize(
    "training",
    [
        {},
        {"momentum": 0.8},
        {"optimizer": "adam"},
        {"l1": 0.02},
        {"l2": 0.1},
        {"batch": 3},
        {"batch": 3, "reduce": "sum"},
        {"batch": "all"},
        {"batch": 50, "reduce": "sum"},
        {"first_sample": 5},
        {"first_sample": 6, "batch": 2, "momentum": 0.5, "l1": 0.01, "l2": 0.02},
        {"batch": 4, "optimizer": "adam", "l1": 0.01, "l2": 0.02},
    ],
    ids=str,
)
def test_training_matches_a_plain_reference(training, bias):
    setup = network(bias, rate=0.3, **training)
    state, _ = setup.problem.run(setup.start, 17)
    np.testing.assert_allclose(state.weights, reference(17, bias, **training), rtol=0, atol=1e-12)


def test_penalties_are_no_part_of_the_error_or_the_gradient():
    plain, penalised = (trace(s.problem, s.start) for s in (network("trained"), network("trained", l1=1, l2=1)))
    assert np.array_equal(plain.errors, penalised.errors)
    assert np.array_equal(plain.gradient, penalised.gradient)


def shuffle(seed, epoch, samples):
    order = np.empty(samples, np.int64)
    order_samples(Rule(shuffled=True, seed=seed), epoch, order)
    return order.tolist()


# Stored runs are replayed from their seed, so these orders may never change.
@pytest.mark.parametrize(
    ("seed", "epoch", "order"),
    [
        (0, 0, [4, 0, 5, 6, 2, 3, 1]),
        (0, 1, [1, 4, 3, 6, 2, 5, 0]),
        (1, 0, [3, 5, 2, 1, 4, 0, 6]),
        (2**32 - 1, 10**11, [1, 3, 6, 0, 4, 2, 5]),
    ],
)
def test_the_shuffle_is_pinned(seed, epoch, order):
    setup = network("trained", order="shuffled", seed=seed, batch="all")
    assert trace(setup.problem, setup.start._replace(updates=epoch)).samples.tolist() == order
    assert shuffle(seed, epoch, 7) == order


@pytest.mark.parametrize("varied", ["seed", "epoch"])
def test_every_order_is_about_equally_likely(varied):
    counts = Counter(tuple(shuffle(**{"seed": 0, "epoch": 0, varied: n}, samples=4)) for n in range(4800))
    assert counts.keys() == set(itertools.permutations(range(4)))
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 49.7  # χ² at 23 degrees of freedom, p = 0.001


def test_a_long_shuffle_takes_every_sample_once_and_forgets_their_places():
    order = shuffle(1, 2, 5000)
    assert sorted(order) == list(range(5000))
    assert abs(np.corrcoef(order, range(5000))[0, 1]) < 0.05
    assert abs(np.corrcoef(order, shuffle(1, 3, 5000))[0, 1]) < 0.05
