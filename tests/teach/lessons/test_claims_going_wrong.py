"""What the steps of the lessons on failures say."""

import numpy as np
import pytest

from chalknet.core.trace import trace
from chalknet.teach.scores import gradient_sizes


def hidden_rows(reached):
    return reached.network.tensors[0].of(reached.weights)


def test_xor_needs_a_hidden_layer(walk):
    with walk("xor-needs-hidden") as (train, hidden):
        train.says(train.error)
        assert train.answers == pytest.approx(0.5, abs=0.15)
        hidden.says_learnt(0.01)
        one, other = hidden_rows(hidden)
        assert abs(one @ other) > 0.99 * np.linalg.norm(one) * np.linalg.norm(other)  # parallel lines make a band


def test_a_zero_start(walk):
    with walk("zero-start") as (backward, train, random):
        backward.says(*backward.trace.y[0, 2:4])
        assert backward.trace.delta[0, 2] == backward.trace.delta[0, 3]
        assert {"symmetric", "stall"} <= train.diagnoses
        assert abs(hidden_rows(train)).min() > 1
        random.says_learnt(0.01)


def test_an_unlucky_start(walk):
    with walk("xor-stall") as (train, again):
        misses = abs(train.answers - train.setup.data.targets)[:, 0]
        assert sorted(misses) == pytest.approx([0, 0, 0.5, 0.5], abs=0.05)
        train.says(*train.answers[misses > 0.3, 0], train.error)
        assert "stall" in train.diagnoses
        state = train.run.cursor
        for miss in misses:
            step = trace(train.setup.problem, state)
            assert miss < 0.3 or (step.y[0, 2:4] * (1 - step.y[0, 2:4])).max() < 0.03
            state = step.after
        again.says_learnt(0.01)
        assert again.setup.spec.training.rate == train.setup.spec.training.rate


def test_too_large_a_rate(walk):
    with walk("large-rate") as (update, train, smaller):
        assert update.trace.errors_after[0] > update.trace.errors[0]
        target = update.setup.data.targets[0, 0]
        assert (update.trace.y[0, -1] - target) * (update.trace.y_after[0, -1] - target) < 0
        assert (train.status, train.epochs < 15) == ("diverged", True)
        train.says(15)
        rate = smaller.setup.spec.training.rate
        assert (smaller.error < 0.01, smaller.diagnoses) == (True, set())
        smaller.says(rate, update.setup.spec.training.rate / rate, 0.01)


def test_vanishing_gradients(walk):
    with walk("vanishing") as (backward, train, tanh):
        sizes = gradient_sizes(backward.trace)
        assert len(sizes) == 6
        backward.says(0.5 * (1 - 0.5), round(sizes[-1] / sizes[0], -3))
        train.says(train.epochs, train.error)
        assert np.ptp(train.answers) < 0.01
        assert "stall" in train.diagnoses
        assert (tanh.setup.start.weights == train.setup.start.weights).all()
        tanh.says_learnt(0.01)


def test_overfitting(walk):
    with walk("overfitting") as (fit, overfit, curves):
        data = fit.setup.data
        fit.says(fit.network.parameters, len(data.inputs), len(data.test_inputs), fit.epochs, fit.error, fit.test_error)
        overfit.says(overfit.error, overfit.test_error)
        _, errors, test_errors = np.array(curves.run.curve()).T
        assert (np.diff(errors[1:]) < 0).all()
        assert test_errors.min() == pytest.approx(fit.test_error, rel=0.05)
