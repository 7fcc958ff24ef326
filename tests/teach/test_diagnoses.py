import json
import math

import numpy as np
import pytest

from cases import ELEMENTWISE, EXAMPLES, set_up
from chalknet.core.trace import trace
from chalknet.messages import LANGUAGES, say
from chalknet.teach.diagnoses import Diagnosis, diagnose
from chalknet.teach.figures.maps import plane_of
from chalknet.teach.scores import delta_sizes, gradient_sizes, score

XOR = {"set": "xor"}


def layered(layers, data=XOR, inputs=2, init=None, **training):
    return {"network": {"inputs": inputs, "layers": layers, "init": init or {}}, "data": data, "training": training}


def recurrent(**network):
    network = {"kind": "recurrent", "inputs": 2, "outputs": 1, "ticks": 2, **network}
    return {"network": network, "data": {"set": "xor", "coding": "-1/1"}}


def after(spec, epochs=0, goal=None):
    setup = set_up(spec)
    problem, levels = setup.problem, setup.data.levels
    half, _ = problem.advance(setup.start, epochs * problem.per_epoch // 2)
    state, _ = problem.advance(half, epochs * problem.per_epoch)
    gap = levels and levels[1] - levels[0]
    return diagnose(problem, state, problem.error(state.weights), problem.error(half.weights), gap, goal)


@pytest.mark.parametrize("epochs", [3000, 5000, 30_000])
def test_a_stall_is_named_on_the_neurons_that_are_flat_on_the_wrong_samples(epochs):
    (found,) = after(EXAMPLES["xor-stall"]["spec"], epochs)
    assert found == Diagnosis("stall", [2, 3], {"wrong": 2, "rows": 4})
    assert all("2" in say(language, "diagnosis.stall", **found.values) for language in LANGUAGES)


def test_xor_with_no_hidden_layer_stalls_with_no_neuron_to_blame():
    assert after(layered([{"size": 1}], rate=0.5), 1000) == [Diagnosis("stall", [], {"wrong": 4, "rows": 4})]


def test_a_good_fit_has_never_stalled_though_its_goal_may_be_out_of_reach():
    noisy_plane = layered([{"size": 1, "activation": "linear"}], {"set": "plane", "noise": 0.05}, rate=0.001)
    assert after(noisy_plane, 100) == after(noisy_plane, 100, goal=0.01) == []
    settled = Diagnosis("settled", [], {"close": 300, "rows": 300, "goal": 1e-6}, mild=True)
    assert after(noisy_plane, 100, goal=1e-6) == [settled]


def test_a_line_through_a_wave_stalls():
    line = layered([{"size": 1, "activation": "linear"}], {"set": "curve"}, 1, rate=0.01)
    assert [found.kind for found in after(line, 1000)] == ["stall"]


def test_an_error_that_still_falls_has_not_stalled_however_far_the_goal():
    assert after(EXAMPLES["or"]["spec"], 20_000, goal=1e-12) == []


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "bipolar", "rational"])
def test_saturation_is_named_on_the_flat_neurons_only(activation):
    hidden = {"size": 3, "activation": activation, "biases": [20, 0, -20]}
    assert after(layered([hidden, {"size": 1}])) == [Diagnosis("saturated", [2, 4])]


def test_a_flat_output_is_saturated_unless_cross_entropy_cancels_its_slope():
    output = [{"size": 1, "biases": [20]}]
    assert after(layered(output)) == [Diagnosis("saturated", [2])]
    assert after(layered(output, loss="binary_cross_entropy")) == []


def test_a_confident_and_right_neuron_is_not_saturated():
    assert after(layered([{"size": 1, "weights": [[40, 40]], "biases": [-20]}], {"set": "or"}), 2000) == []


def test_a_relu_is_dead_only_if_no_sample_wakes_it():
    hidden = {"size": 3, "activation": "relu", "weights": [[1, 1], [-1, -1], [1, 1]], "biases": [-1.5, 0, -2.5]}
    assert after(layered([hidden, {"size": 1}])) == [Diagnosis("dead", [3, 4])]
    assert after(layered([hidden | {"activation": "leaky_relu"}, {"size": 1}])) == []


def test_one_row_among_thousands_keeps_a_relu_alive():
    data = {"inputs": [[x] for x in range(20_000)], "targets": [[0.5]] * 20_000}
    hidden = {"size": 3, "activation": "relu", "weights": [[1], [-1], [-1]], "biases": [-19_998.5, 0.5, 0]}
    assert after(layered([hidden, {"size": 1, "weights": [[0, 0, 0]]}], data, 1)) == [Diagnosis("dead", [3], mild=True)]


def test_a_recurrent_relu_is_dead_only_if_silent_on_every_tick():
    lateral = [[0, 0, 0], [1, 0, 0], [-1, 0, 0]]
    spec = recurrent(neurons=3, fed=1, activation="relu", weights=[[1, 1]], lateral=lateral)
    assert after(spec) == [Diagnosis("dead", [7, 10])]


def test_twins_have_the_same_weights_both_in_and_out():
    hidden = {"size": 3, "weights": [[0.3, -0.2]] * 3}
    spec = layered([hidden, {"size": 1, "weights": [[0.5, 0.4, 0.5]]}])
    assert after(spec) == after(spec, 50) == [Diagnosis("symmetric", [2, 4])]


def test_wide_layers_that_start_equal_stay_twins():
    spec = layered([{"size": 11}, {"size": 9}, {"size": 1}], init={"kind": "constant", "value": 0.1})
    assert after(spec, 100) == [Diagnosis("symmetric", list(range(2, 22)))]


def test_recurrent_twins_are_hidden_and_fed_alike():
    spec = recurrent(neurons=4, fed=3, init={"kind": "constant", "value": 0.1})
    assert after(spec) == after(spec, 20) == [Diagnosis("symmetric", [7, 8, 11, 12])]


@pytest.mark.parametrize("activation", ELEMENTWISE)
@pytest.mark.parametrize("data", ["curve", "circle"])
@pytest.mark.parametrize("training", [{"rate": 3}, {"rate": 0.3, "l2": 10}], ids=["rate", "l2"])
def test_the_last_state_before_divergence_is_described_in_finite_numbers(activation, data, training):
    layers = [
        {"size": 8, "activation": activation},
        {"size": 1, "activation": "linear" if "l2" not in training else "tanh"},
    ]
    setup = set_up(layered(layers, {"set": data}, 1 if data == "curve" else 2, **training))
    problem, network, plane = setup.problem, setup.problem.network, plane_of(setup.data)
    state, outcome = problem.advance(setup.start, 20_000)
    w, step = state.weights, trace(problem, state)
    assert outcome == "diverged"
    found = diagnose(problem, state, problem.error(w), problem.error(setup.start.weights), None, 0.01)
    assert "stall" not in [each.kind for each in found]
    json.dumps([vars(each) for each in found], allow_nan=False)
    assert all(map(math.isfinite, gradient_sizes(step) + delta_sizes(step, 0)))
    assert data == "curve" or 0 <= score(network, w, setup.data, True).accuracy <= 1
    assert np.isfinite(answers := plane.answers(network, w)).all()
    assert plane.shade(answers).dtype == plane.neuron_maps(network, w).dtype == np.uint8
