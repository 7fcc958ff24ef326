import itertools

import numpy as np
import pytest

from cases import (
    EXAMPLES,
    OPTIMISERS,
    OUTPUTS_AND_LOSSES,
    random_layered,
    random_recurrent,
    random_sequence,
    random_wiring,
    set_up,
)
from chalknet.core.differences import TOLERANCE, disagreement, error_along, measured_slope
from chalknet.core.trace import trace
from chalknet.runs.gradient_check import check_gradient
from chalknet.runs.work import finish

COMBINATIONS = [(*pair, optimiser) for pair, optimiser in itertools.product(OUTPUTS_AND_LOSSES, OPTIMISERS)]


def worst_disagreement(found, gradient):
    error = float(found.errors.sum())
    return max(disagreement(value, measured_slope(found, p), error) for p, value in enumerate(gradient))


def off_the_kinks(found):
    """ReLU has no derivative at 0, where a neuron without a bias sits when all its sources are silent."""
    kinked = [column for column in found.problem.network.columns if "relu" in column.activation]
    return all(np.abs(found.s[:, column.units]).min() > 1e-4 for column in kinked)


@pytest.mark.parametrize(("activation", "loss", "optimiser"), COMBINATIONS)
def test_gradients_match_finite_differences(activation, loss, optimiser):
    seeds = itertools.count(100 * COMBINATIONS.index((activation, loss, optimiser)))
    setups = (set_up(random_layered(seed, activation, loss, **OPTIMISERS[optimiser])) for seed in seeds)
    # The third update, so that the optimiser has a past.
    traces = (trace(setup.problem, setup.problem.run(setup.start, 2)[0]) for setup in setups)
    for found in itertools.islice(filter(off_the_kinks, traces), 3):
        assert worst_disagreement(found, found.gradient) < TOLERANCE


@pytest.mark.parametrize("seed", range(12))
def test_the_inputs_gradient_matches_finite_differences(seed):
    setup = set_up([random_recurrent, random_sequence, random_wiring][seed % 3](seed // 3))
    problem, w, found = setup.problem, setup.start.weights, trace(setup.problem, setup.start)
    for gradient, row in zip(found.input_gradient, found.samples, strict=True):
        x, d = problem.x[[row]], problem.d[[row]]
        nudges = 1e-6 * np.eye(len(gradient))
        measured = [(problem.error(w, x + h, d) - problem.error(w, x - h, d)) / 2e-6 for h in nudges]
        assert gradient == pytest.approx(measured, abs=1e-7)


@pytest.mark.parametrize("make", [random_sequence, random_wiring])
def test_gradients_of_sequences_and_wirings_match_finite_differences(make):
    for seed in range(30):
        setup = set_up(make(seed))
        assert finish(check_gradient(trace(setup.problem, setup.problem.run(setup.start, 2)[0]))).agrees, seed


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_cut_and_frozen_links_never_move(optimiser):
    for seed in range(15):
        setup = set_up(random_wiring(seed, **OPTIMISERS[optimiser]))
        network, before, after = (
            setup.problem.network,
            setup.start.weights,
            setup.problem.run(setup.start, 9)[0].weights,
        )
        assert not after[[*network.absent]].any()
        assert np.array_equal(after[[*network.frozen]], before[[*network.frozen]])


def test_a_slightly_wrong_derivative_fails_the_checker():
    setup = set_up(EXAMPLES["or"]["spec"])
    found = trace(setup.problem, setup.start)
    y, network = found.y[0], setup.problem.network

    def backpropagate(f_prime):
        gradient, by_output = np.zeros(network.parameters), y[network.output_units] - setup.problem.d[found.samples[0]]
        for column in reversed(network.columns):
            (block,) = column.blocks
            delta = by_output * f_prime(y[column.units])
            block.matrix(gradient)[:] = np.outer(delta, y[block.source : column.first])
            gradient[column.biases : column.biases + column.size] = delta
            by_output = delta @ block.matrix(setup.start.weights)
        return gradient

    assert worst_disagreement(found, backpropagate(lambda y: y * (1 - y))) < TOLERANCE
    assert worst_disagreement(found, backpropagate(lambda y: y * (1.0001 - y))) > TOLERANCE


def test_the_error_along_a_weight_passes_through_the_traced_error_and_changes_nothing():
    setup = set_up(EXAMPLES["recurrent"]["spec"])
    found, before = trace(setup.problem, setup.start), setup.start.weights.copy()
    errors = error_along(found, 5, [before[5] + 1, before[5]])
    assert errors[0] != errors[1] == pytest.approx(found.errors.sum(), abs=1e-14)
    assert np.array_equal(setup.start.weights, before)


def xor_with_relu():
    """Its biases start at 0, so the input 0, 0 puts every hidden sum on the corner."""
    layers = [{"size": 3, "activation": "relu"}, {"size": 1}]
    setup = set_up({"network": {"inputs": 2, "layers": layers}, "data": {"set": "xor"}, "training": {"batch": "all"}})
    return trace(setup.problem, setup.start)


def test_parameters_on_a_corner_are_marked_and_do_not_fail_the_check():
    check = finish(check_gradient(xor_with_relu()))
    assert check.agrees
    assert [row.path for row in check.parameters if row.on_corner] == [f"layers.0.biases.{i}" for i in range(3)]


def test_a_corner_elsewhere_does_not_excuse_a_wrong_gradient():
    found = xor_with_relu()
    found.gradient[0] += 0.01
    assert not finish(check_gradient(found)).agrees
