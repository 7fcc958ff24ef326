from dataclasses import replace

import numpy as np
import pytest

from cases import random_recurrent, set_up
from chalknet.core.differences import TOLERANCE, disagreement, measured_slope
from chalknet.core.network import layered
from chalknet.core.predict import predict
from chalknet.core.problem import at_rest
from chalknet.core.sensitivity import sensitivities
from chalknet.core.trace import trace


@pytest.mark.parametrize("seed", range(40))
def test_backward_deltas_forward_sensitivities_and_finite_differences_agree(seed):
    setup = set_up(random_recurrent(seed, reduce="sum"))
    network, found = setup.problem.network, trace(setup.problem, setup.start)
    outputs = network.output_units
    for p, backward in enumerate(found.gradient):
        carried = [
            sensitivities(network, setup.start.weights, s, y, p)[outputs] for s, y in zip(found.s, found.y, strict=True)
        ]
        assert np.sum(found.delta[:, outputs] * carried) == pytest.approx(backward, abs=1e-13)
        assert disagreement(backward, measured_slope(found, p), found.errors.sum()) < TOLERANCE


@pytest.mark.parametrize("seed", range(20))
def test_ticks_follow_formulas_1_to_3(seed):
    spec = random_recurrent(seed)
    setup, given = set_up(spec), spec["network"]
    network, found, decay = setup.problem.network, trace(setup.problem, setup.start), given["decay"]
    w, v, b = (tensor.of(setup.start.weights) for tensor in network.tensors)
    held, y = np.pad(w @ setup.problem.x[found.samples[0]], (0, len(b) - len(w))), np.zeros(len(b))
    for k, column in enumerate(network.columns, 1):
        faded = decay["constant"] * (k - 1)
        alpha = np.exp(-faded) if decay["law"] == "exponential" else 1 / (1 + faded)
        z = given["slope"] * (alpha * held + v @ y + b if decay["on"] == "input" else held + alpha * v @ y + b)
        y = np.tanh(z) if given["activation"] == "tanh" else z / (1 + abs(z))
        np.testing.assert_allclose(found.y[0, column.units], y, rtol=0, atol=1e-14)


@pytest.mark.parametrize("seed", range(10))
def test_one_tick_trains_as_one_layer(seed):
    spec = random_recurrent(seed)
    given = spec["network"]
    given |= {"ticks": 1, "neurons": given["outputs"], "fed": given["outputs"]}
    setup = set_up(spec)
    w, v, b = setup.problem.network.tensors

    def without_lateral(parameters):
        return np.concatenate([w.of(parameters).ravel(), b.of(parameters)])

    layer = layered(given["inputs"], [(given["outputs"], given["activation"], given["slope"])])
    expected, _ = replace(setup.problem, network=layer).run(at_rest(without_lateral(setup.start.weights)), 20)
    got, _ = setup.problem.run(setup.start, 20)
    np.testing.assert_allclose(without_lateral(got.weights), expected.weights, rtol=0, atol=1e-13)
    assert np.array_equal(v.of(got.weights), v.of(setup.start.weights))


@pytest.mark.parametrize("seed", range(10))
def test_giving_hidden_neurons_their_own_outputs_as_targets_changes_nothing(seed):
    spec = random_recurrent(seed, batch="all")
    spec["network"]["neurons"] += 1
    setup = set_up(spec)
    problem, state = setup.problem, setup.start
    all_outputs = replace(problem.network, outputs=spec["network"]["neurons"])
    for update in range(10):
        padded = predict(all_outputs, state.weights, problem.x)
        padded[:, : problem.network.outputs] = problem.d
        state, _ = replace(problem, network=all_outputs, d=padded).run(state, update + 1)
    np.testing.assert_allclose(state.weights, problem.run(setup.start, 10)[0].weights, rtol=0, atol=1e-12)
