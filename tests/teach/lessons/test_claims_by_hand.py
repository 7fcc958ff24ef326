"""What the steps of the worked examples say."""

import numpy as np
import pytest


def test_or(walk):
    with walk("or") as (forward, backward, update, check, train):
        step = forward.trace
        assert step.y[0, :2].tolist() == [0, 1]
        forward.says(step.y[0, -1], step.errors[0])
        backward.says(step.delta[0, -1], abs(step.delta[0, 2:4]).max())
        moved = abs(step.after.weights - step.before.weights)
        assert set(np.argsort(moved)[-3:]) == {8, 9, 14}
        assert moved[[0, 2]].tolist() == [0, 0]
        assert [each.run.beat for each in (forward, backward, update, check)] == [6, 11, 26, 32]
        check.says(step.y[0, -1], step.y_after[0, -1], step.errors[0], step.errors_after[0])
        train.says_learnt(0.01)
        train.says(train.epochs)
        problem = train.setup.problem
        early, later = (problem.error(problem.advance(train.setup.start, 4 * n)[0].weights) for n in (20, 200))
        assert later > 0.9 * early


def test_mazur(walk):
    with walk("mazur") as (forward, backward, update, train):
        step = forward.trace
        forward.says(*forward.setup.data.targets[0], *step.y[0, -2:], step.errors[0])
        assert backward.trace.delta[0, -2] > 0 > backward.trace.delta[0, -1]
        assert (step.after.weights != step.before.weights).tolist() == [True] * 8 + [False] * 4
        update.says(step.errors[0], step.errors_after[0])
        train.says(train.updates, train.error, *train.answers[0])


def test_han_and_kamber(walk):
    with walk("han-kamber") as (forward, backward, update, train):
        step = forward.trace
        forward.says(step.y[0, -1])
        backward.says(-step.delta[0, -1])
        assert max(*-step.delta[0, 3:5], *step.before.weights[6:8]) < 0
        update.says(step.y[0, -1], step.y_after[0, -1])
        train.says_learnt(0.001)
        train.says(train.updates)
        assert abs(train.trace.gradient).max() < abs(step.gradient).max() / 10


def test_negnevitsky(walk):
    with walk("negnevitsky") as (forward, backward, update, train):
        step = forward.trace
        forward.says(step.y[0, -1])
        backward.says(*-step.delta[0, 2:])
        assert -step.after.weights[-1] > -step.before.weights[-1]
        update.says(-step.after.weights[-1], step.y_after[0, -1])
        train.says_learnt(0.001)
        train.says(train.updates)


def test_hmkcode(walk):
    with walk("hmkcode") as (forward, backward, update, train):
        step = forward.trace
        forward.says(step.y[0, -1])
        backward.says(step.y[0, -1] - 1)
        assert step.delta[0, 2:4] == pytest.approx((step.y[0, -1] - 1) * step.before.weights[4:6])
        assert (step.after.weights > step.before.weights)[:6].all()
        update.says(step.y[0, -1], step.y_after[0, -1])
        train.says_learnt(0.001)
        train.says(train.updates)
