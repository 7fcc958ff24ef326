"""What the lessons on the error surface and on letters say."""

import numpy as np
import pytest

from chalknet.core.predict import predict
from chalknet.runs.descent import path_of_descent
from chalknet.runs.work import finish


def path(reached):
    return finish(path_of_descent(reached.run, (0, 1)))[:, 1:]


def test_rate_momentum_and_adam_each_take_their_way_down_the_valley(walk):
    with walk("valley") as (zigzag, too_large, small, momentum, adam):
        assert zigzag.network.parameters == 2
        assert [each.status for each in (zigzag, small, momentum, adam)] == ["converged"] * 4
        assert zigzag.error < 0.015
        zigzag.says(zigzag.setup.problem.rule.rate, 0.015, zigzag.updates)
        steps = np.diff(path(zigzag)[:12, 0])
        assert (steps[1:] * steps[:-1] < 0).all()

        errors = list(too_large.run.history.values())
        assert errors == sorted(errors)
        too_large.says(too_large.setup.problem.rule.rate, too_large.updates, errors[0][0], too_large.error)

        assert small.run.history[10][0] < small.run.history[0][0] / 10
        small.says(small.setup.problem.rule.rate, small.updates)
        assert momentum.setup.problem.rule.rate == small.setup.problem.rule.rate
        momentum.says(momentum.setup.problem.rule.momentum, momentum.updates, small.updates)

        assert np.diff(path(adam)[:2], axis=0)[0] == pytest.approx([0.3, 0.3])
        assert adam.updates > momentum.updates
        adam.says(adam.setup.problem.rule.rate, adam.updates)


def test_no_single_pixel_fools_the_letters(walk):
    with walk("letters") as (forward, train, spoil):
        assert (forward.answers == 0.25).all()
        forward.says(forward.network.inputs, 0.25)
        train.says_learnt(0.05)
        letters, w = spoil.setup.data.inputs, spoil.network.tensors[0].of(spoil.weights)
        assert abs(w[:, letters.all(axis=0)]).max() < abs(w).max() / 5
        for n, letter in enumerate(letters):
            assert (predict(spoil.network, spoil.weights, abs(letter - np.eye(20))).argmax(axis=1) == n).all()
