"""What the steps say of the perceptron, of wiring and of sequences."""

import numpy as np
import pytest

from chalknet.runs.epochs import epochs_of
from chalknet.teach.forecast import forecast


def lines_of(reached):
    return epochs_of(reached.run, with_next=False).lines


def epochs_that_moved(reached):
    return sorted({line.epoch for line in lines_of(reached) if line.moved})


def test_the_perceptron(walk):
    with walk("perceptron") as (forward, mistake, train):
        forward.says(-forward.weights[-1])
        assert not forward.trace.delta.any()
        assert [(line.values[5], line.moved) for line in lines_of(mistake)] == [
            (0, []),
            (0, []),
            (-1, [6]),
            (1, [6, 7]),
        ]
        assert (epochs_that_moved(train), train.epochs, train.error) == ([1, 2, 3, 4], 5, 0)
        train.says(*train.weights[:2])
        assert train.weights.sum() == pytest.approx(0, abs=1e-8)


def test_hebbs_rule(walk):
    with walk("hebb") as (epoch, more, perceptron):
        assert (epoch.weights.tolist(), epoch.error) == ([2, 2, -2], 0)
        assert more.weights.tolist() == [10, 10, -10]
        more.says(more.weights[0])
        assert perceptron.error == 0
        assert max(epochs_that_moved(perceptron)) < perceptron.epochs


def test_where_the_perceptron_fails(walk):
    with walk("perceptron-xor") as (train, by_hand, smooth):
        assert epochs_that_moved(train) == [*range(1, 11)]
        assert train.setup.problem.run(train.run.cursor, train.updates + 4)[0].weights == pytest.approx(train.weights)
        assert train.diagnoses == {"cycle"}
        assert (by_hand.error, by_hand.network.learns) == (0, False)
        smooth.says_learnt(0.005)


def test_cut_and_frozen_links(walk):
    with walk("sparse") as (backward, train, zeros):
        (frozen,), absent = backward.network.frozen, [*backward.network.absent]
        assert backward.trace.delta[0, 2] != 0
        backward.says(backward.weights[frozen])
        train.says(train.epochs, train.weights[frozen])
        assert not train.weights[absent].any()
        zeros.says(zeros.setup.start.weights[frozen])
        assert not zeros.setup.start.weights[absent].any()
        assert (abs(zeros.weights - zeros.setup.start.weights)[[*absent, frozen]] > 0.002).all()


def test_running_parity(walk):
    with walk("running-parity") as (forward, backward, train, alone):
        data = forward.setup.data
        assert data.inputs[forward.trace.samples[0]].tolist() == [1, 0, 1, 1, 0]
        assert np.array_equal(data.targets, (data.inputs.cumsum(axis=1) - data.inputs) % 2)
        assert (backward.trace.delta[0, -6:] != 0).tolist() == [True] * 4 + [False] * 2
        train.says(len(data.inputs))
        train.says_learnt(0.05)
        assert alone.score().accuracy < 0.5


def test_binary_addition(walk):
    with walk("binary-addition") as (forward, train, two):
        data, places = forward.setup.data, 2 ** np.arange(5)
        x, d = np.vstack([data.inputs, data.test_inputs]), np.vstack([data.targets, data.test_targets])
        a, b = x[:, ::2] @ places, x[:, 1::2] @ places
        assert np.array_equal(2 * (a + b), d @ places)
        assert (a[forward.trace.samples[0]], b[forward.trace.samples[0]]) == (3, 6)
        train.says(len(set(zip(a, b, strict=True))), len(data.inputs), len(data.test_inputs))
        train.says_learnt(0.05)
        assert train.score(test=True).accuracy == 1
        assert two.score().accuracy < 0.5


def test_the_forecast(walk):
    with walk("forecast") as (window, train, free):
        window.says(window.network.inputs)
        found = forecast(train.network, train.weights, train.setup.data)
        train.says(found.miss, found.naive_miss)
        truth = dict(*found.series)
        free.says(np.sqrt(np.mean([(value - truth[time]) ** 2 for time, value in found.free_running[1:]])))
