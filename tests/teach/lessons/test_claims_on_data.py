"""What the steps of the lessons on larger data say."""

import numpy as np
import pytest

from chalknet.core.predict import predict

AROUND = np.linspace(0, 2 * np.pi, 90)


def says_accuracy_over(reached, percent):
    assert reached.status == "converged"
    assert reached.score(test=True).accuracy > percent / 100
    reached.says(percent)


def is_closed(reached):
    """Whether the whole of a circle through the ring gets the other class than the centre."""
    radius = np.linalg.norm(reached.setup.data.inputs, axis=1).max()
    points = np.vstack([[0, 0], radius * np.column_stack([np.cos(AROUND), np.sin(AROUND)])])
    centre, *ring = predict(reached.network, reached.weights, points)[:, 0] > 0.5
    return centre not in ring


def test_the_curve(walk):
    with walk("curve") as (train, one):
        assert max(train.error, train.test_error) < 0.01
        train.says(0.01)
        assert one.error > 3 * train.error


def test_the_circle(walk):
    with walk("circle") as (train, neurons, two):
        says_accuracy_over(train, 95)
        assert neurons.network.columns[0].size == 4
        assert (is_closed(train), is_closed(two)) == (True, False)
        assert two.score().accuracy < 0.95


def test_the_spirals(walk):
    with walk("spiral") as (train, _, plain):
        says_accuracy_over(train, 95)
        assert plain.error > 50 * train.error
        assert plain.score().accuracy < 0.7
        assert (plain.setup.start.weights == train.setup.start.weights).all()
        plain.says(plain.epochs, 50)


def test_the_irises(walk):
    with walk("iris") as (forward, train):
        data, step = forward.setup.data, forward.trace
        share = step.y[0, -3:] @ data.targets[step.samples[0]]
        forward.says(share)
        assert step.errors[0] == pytest.approx(-np.log(share))
        train.says(len(data.inputs), len(data.test_inputs))
        says_accuracy_over(train, 90)
        confusion = train.score(test=True).confusion
        assert "setosa" in data.classes[0]
        assert confusion[0][1:] == [row[0] for row in confusion[1:]] == [0, 0]


def test_the_digits(walk):
    with walk("digits") as (forward, train, _):
        forward.says(forward.network.inputs, forward.network.parameters)
        train.says(len(train.setup.data.inputs), len(train.setup.data.test_inputs))
        says_accuracy_over(train, 95)
