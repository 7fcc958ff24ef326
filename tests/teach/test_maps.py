import numpy as np
import pytest

from cases import EXAMPLES, set_up
from chalknet.core.trace import trace
from chalknet.teach.figures.maps import LINE_POINTS, NEURON_SIDE, OUTPUT_SIDE, plane_of


def one_layer(weights, data, activation="linear"):
    layer = {"size": len(weights), "activation": activation, "weights": weights}
    setup = set_up({"network": {"inputs": len(weights[0]), "layers": [layer]}, "data": data})
    return plane_of(setup.data), setup.problem.network, setup.start.weights


def centres(bounds, cells):
    return np.linspace(*bounds, 2 * cells + 1)[1::2]


def kernel_outputs(spec, plane, side, row, column):
    point = [centres(plane.bounds[0], side)[column], centres(plane.bounds[1], side)[-1 - row]]
    setup = set_up({"network": spec["network"], "data": {"inputs": [point], "targets": [[0]]}})
    return trace(setup.problem, setup.start).y[0]


def test_a_map_runs_left_to_right_and_top_down():
    plane, network, w = one_layer([[1, 0], [0, 1]], {"inputs": [[0, 10], [1, 20]], "targets": [[0, 1], [2, 3]]})
    assert np.ravel(plane.bounds) == pytest.approx([-0.2, 1.2, 8, 22])
    grid = plane.answers(network, w).reshape(OUTPUT_SIDE, OUTPUT_SIDE, 2)
    assert grid[5, :, 0] == pytest.approx(centres((-0.2, 1.2), OUTPUT_SIDE))
    assert grid[:, 5, 1] == pytest.approx(centres((22, 8), OUTPUT_SIDE))


@pytest.mark.parametrize("name", ["xor-stall", "recurrent"])
@pytest.mark.parametrize(("row", "column"), [(0, 0), (3, 17), (19, 6)])
def test_maps_hold_what_the_kernel_computes_at_that_point(name, row, column):
    spec = EXAMPLES[name]["spec"]
    setup = set_up(spec)
    plane, network, w = plane_of(setup.data), setup.problem.network, setup.start.weights
    answer = plane.answers(network, w)[row * OUTPUT_SIDE + column]
    assert answer == pytest.approx(kernel_outputs(spec, plane, OUTPUT_SIDE, row, column)[network.output_units])
    y = kernel_outputs(spec, plane, NEURON_SIDE, row, column)[2:]
    shades = plane.neuron_maps(network, w)[2:, row * NEURON_SIDE + column]
    assert shades == pytest.approx(255 * ((y + 1) / 2 if network.recurrent else y), abs=1)


def test_derived_inputs_are_mapped_over_the_raw_plane():
    plane, network, w = one_layer([[1]], {"set": "circle", "features": ["x1*x2"]})
    x1, x2 = (centres(bounds, OUTPUT_SIDE) for bounds in plane.bounds)
    assert plane.answers(network, w)[:, 0] == pytest.approx(np.outer(x2[::-1], x1).ravel())


def test_one_input_gives_a_line_that_covers_the_test_points_too():
    data = {"inputs": [[0], [1]], "targets": [[0], [1]], "test_inputs": [[10]], "test_targets": [[1]]}
    plane, network, w = one_layer([[3]], data)
    assert plane.answers(network, w)[:, 0] == pytest.approx(3 * centres((-2, 12), LINE_POINTS))


def test_the_two_targets_are_the_ends_of_the_colour_scale():
    plane, _, _ = one_layer([[1]], {"inputs": [[0], [1]], "targets": [[-0.8], [0.8]]})
    assert plane.shade(np.array([[-1e308], [-0.8], [0], [0.8], [np.inf]])).tolist() == [0, 0, 127, 255, 255]


def test_several_classes_are_shaded_by_their_number():
    plane, _, _ = one_layer([[1]] * 3, {"inputs": [[0], [1], [2]], "targets": np.eye(3).tolist()})
    assert plane.by_class
    assert plane.shade(np.array([[0.1, 0.2, 0.3], [0.9, 0.8, 0]])).tolist() == [2, 0]


def test_an_unbounded_neuron_is_shrunk_to_the_scale():
    plane, network, w = one_layer([[100, 0]], {"set": "xor", "coding": "-1/1"})
    row = plane.neuron_maps(network, w)[2, :NEURON_SIDE]
    assert row == pytest.approx(np.linspace(0, 255, NEURON_SIDE), abs=1)


def test_a_single_point_still_has_a_region_and_a_scale():
    plane, _, _ = one_layer([[1, 1]], {"inputs": [[2, 3]], "targets": [[1]]})
    assert (plane.bounds, plane.span) == ([(0, 4), (1, 5)], (0, 2))


def test_three_inputs_and_points_near_overflow_have_no_map():
    assert one_layer([[1, 1, 1]], {"set": "parity"})[0] is None
    assert one_layer([[1]], {"inputs": [[-1e308], [1e308]], "targets": [[0], [1]]}, "sigmoid")[0] is None
