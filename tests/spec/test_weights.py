import math

import numpy as np
import pytest

from cases import random_layered, random_recurrent, set_up


def started(sizes=(60, 40), seed=0, first=None, **network):
    """Each tensor's starting values: the matrices, then the biases."""
    layers = [{"size": sizes[0], **(first or {})}, *({"size": size} for size in sizes[1:])]
    data = {"inputs": [[0] * 100], "targets": [[0] * sizes[-1]]}
    setup = set_up({"network": {"inputs": 100, "layers": layers, **network}, "data": data, "training": {"seed": seed}})
    return [tensor.of(setup.start.weights) for tensor in setup.problem.network.tensors]


def test_the_default_start_fills_xaviers_range():
    w1, w2, *biases = started()
    for w, bound in (w1, math.sqrt(6 / 160)), (w2, math.sqrt(6 / 100)):
        assert -bound <= w.min() < -0.99 * bound
        assert 0.99 * bound < w.max() <= bound
    assert not np.concatenate(biases).any()


def test_hes_start_has_variance_two_over_the_fan_in():
    w1, w2, *biases = started(init={"kind": "he"})
    assert (w1.var(), w2.var()) == pytest.approx((2 / 100, 2 / 60), rel=0.1)
    assert not np.concatenate(biases).any()


def test_a_range_alone_means_a_uniform_start_of_weights_and_biases():
    for values in started(init={"low": 2, "high": 3}):
        assert 2 <= values.min() < 2.2
        assert 2.8 < values.max() <= 3


@pytest.mark.parametrize(("init", "value"), [({"kind": "zeros"}, 0), ({"kind": "constant", "value": 0.3}, 0.3)])
def test_an_equal_start_sets_everything(init, value):
    assert all((values == value).all() for values in started(init=init))


def test_a_network_without_biases_draws_none():
    assert not np.concatenate(started(bias="none", init={"kind": "uniform"})[2:]).any()


def test_a_start_depends_on_its_seed_and_not_on_other_layers():
    assert np.array_equal(started()[0], started(sizes=(60, 5, 3))[0])
    assert not np.array_equal(started()[0], started(seed=1)[0])


def test_given_weights_are_kept_exactly_and_the_rest_drawn():
    w1, w2, *_ = started(first={"weights": [[0.1 + 0.2] * 100] * 60})
    assert (w1 == 0.1 + 0.2).all()
    assert np.array_equal(w2, started()[1])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("make", [random_layered, random_recurrent])
def test_weights_survive_the_way_through_a_spec(make, seed):
    spec = make(seed)
    setup = set_up(spec)
    trained, _ = setup.problem.run(setup.start, 3)
    again = set_up({**spec, "network": setup.network_with(trained.weights).model_dump()})
    assert np.array_equal(again.start.weights, trained.weights)
