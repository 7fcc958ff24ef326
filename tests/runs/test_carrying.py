"""Old parameters count up from 1, and fresh ones are 0."""

import numpy as np
import pytest

from cases import set_up
from chalknet.runs.carrying import carried_into
from chalknet.spec.weights import nest


def with_zeros(network, inputs, outputs, **data):
    rows = {"inputs": [[0] * inputs], "targets": [[0] * outputs], **data}
    return set_up({"network": network | {"init": {"kind": "zeros"}}, "data": rows})


def shape(inputs, *sizes, bias="trained"):
    return with_zeros({"inputs": inputs, "layers": [{"size": size} for size in sizes], "bias": bias}, inputs, sizes[-1])


def recurrent(neurons, fed):
    return with_zeros({"kind": "recurrent", "inputs": 1, "neurons": neurons, "fed": fed, "ticks": 2}, 1, neurons)


def carried(old, new, **states):
    made = carried_into(new, old, np.arange(1.0, old.problem.network.parameters + 1), True, states)
    return nest(made.problem.network, made.start.weights)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (shape(2, 2, 1), [([[1, 2], [3, 4]], [7, 8]), ([[5, 6]], [9])]),
        (shape(2, 3, 1), [([[1, 2], [3, 4], [0, 0]], [7, 8, 0]), ([[5, 6, 0]], [9])]),
        (shape(2, 1, 1), [([[1, 2]], [7]), ([[5]], [9])]),
        (shape(3, 2, 2), [([[1, 2, 0], [3, 4, 0]], [7, 8]), ([[5, 6], [0, 0]], [9, 0])]),
        (shape(2, 2, 1, 1), [([[1, 2], [3, 4]], [7, 8]), ([[0, 0]], [0]), ([[0]], [9])]),
        (shape(2, 1), [([[0, 0]], [9])]),
    ],
    ids=["same", "neuron added", "neuron removed", "input and output added", "layer added", "layer removed"],
)
def test_a_new_shape_keeps_the_weights_whose_links_remain(new, expected):
    assert [(layer["weights"], layer["biases"]) for layer in carried(shape(2, 2, 1), new)["layers"]] == expected


def test_switching_biases_off_leaves_them_at_zero():
    made = carried_into(shape(1, 1, bias="none"), shape(1, 1), np.array([1.0, 2.0]), True, {})
    assert made.start.weights.tolist() == [1, 0]


def test_a_recurrent_network_keeps_its_weights_as_it_grows_and_takes_none_from_a_layered_one():
    expected = {"weights": [[1], [0]], "lateral": [[2, 3, 0], [4, 5, 0], [0, 0, 0]], "biases": [6, 7, 0]}
    assert carried(recurrent(2, 1), recurrent(3, 2)) == expected
    assert carried(shape(1, 2), recurrent(2, 1)) == {"weights": [[0]], "lateral": [[0, 0], [0, 0]], "biases": [0, 0]}


def test_a_derived_input_keeps_its_weight_wherever_it_moves():
    one = {"inputs": 2, "layers": [{"size": 1}]}
    old, new = (with_zeros(one, 2, 1, features=features) for features in (["x1", "x2"], ["x2", "x1*x2"]))
    assert carried(old, new)["layers"][0]["weights"] == [[2, 0]]


def test_a_whole_matrix_or_row_that_is_frozen_takes_one_path():
    old = shape(3, 2, 1)
    paths = ["layers.0.weights.0.2", "layers.0.weights.1", "layers.1.weights", "layers.0.biases"]
    assert carried_into(old, old, None, True, dict.fromkeys(paths, "frozen")).spec.network.frozen == paths
