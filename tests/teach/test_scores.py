import numpy as np
import pytest

from cases import EXAMPLES, set_up
from chalknet.core.trace import trace
from chalknet.teach.scores import Score, delta_sizes, gradient_sizes, lowest_test_error, score


def echo(inputs, targets, **test):
    """A network whose outputs are its inputs, so that the answers can be written out."""
    size = len(inputs[0])
    layer = {"size": size, "activation": "linear", "weights": np.eye(size).tolist()}
    return set_up(
        {"network": {"inputs": size, "layers": [layer]}, "data": {"inputs": inputs, "targets": targets, **test}}
    )


def scored(setup, test=False):
    return score(setup.problem.network, setup.start.weights, setup.data, test)


def test_one_output_is_cut_midway_between_the_two_targets():
    answers = [[-0.9], [0.1], [0.2], [-0.1], [0.3]]
    assert scored(echo(answers, [[-1], [-1], [-1], [1], [1]])) == Score(2 / 5, [[1, 2], [1, 1]])
    assert scored(echo(answers, [[0], [0], [0], [1], [1]])) == Score(3 / 5, [[3, 0], [2, 0]])


def test_the_largest_output_names_the_class_and_test_rows_are_counted_apart():
    a, b, c = np.eye(3).tolist()
    answers = [[0.3, 0.2, 0.1], [0.6, 0.9, 0.7], [0, 1, 0], [2, 0, 1]]
    setup = echo(answers, [a, a, b, c], test_inputs=[c], test_targets=[b])
    assert scored(setup) == Score(0.5, [[1, 1, 0], [0, 1, 0], [1, 0, 0]])
    assert scored(setup, test=True) == Score(0, [[0, 0, 0], [0, 0, 1], [0, 0, 0]])


def test_independent_outputs_must_all_be_right():
    answers = [[0.1, 0.2], [0.9, 0.6], [0.9, 0.1], [0.4, 0.8]]
    assert scored(echo(answers, [[0, 0], [1, 0], [1, 0], [0, 1]])) == Score(0.75, None)
    assert scored(echo([[1] * 69 + [0], [0] * 70], [[1] * 70, [0] * 70])) == Score(0.5, None)


def test_a_test_row_with_two_high_targets_is_no_class():
    rows = [[1, 0], [0, 1]]
    assert scored(echo(rows, rows, test_inputs=[[1, 0]], test_targets=[[1, 1]]), test=True) == Score(0, None)


def test_regression_and_absent_test_rows_have_no_score():
    assert scored(echo([[0], [1], [2]], [[0], [1], [2]])) is None
    assert scored(echo([[0], [1]], [[0], [1]]), test=True) is None


def test_sizes_are_the_root_mean_squares_of_the_reference_gradients_and_deltas():
    setup, expected = set_up(EXAMPLES["or"]["spec"]), EXAMPLES["or"]["trace"]
    step = trace(setup.problem, setup.start)
    gradients = [layer["weights"] for layer in expected["gradient"]["layers"]]
    for got, arrays in ((gradient_sizes(step), gradients), (delta_sizes(step, 0), expected["samples"][0]["deltas"])):
        assert got == pytest.approx([np.sqrt(np.mean(np.square(values))) for values in arrays])


@pytest.mark.parametrize("x", [0, 1e-100, 1e100])
def test_tiny_and_huge_gradients_keep_their_size(x):
    setup = echo([[x]], [[0]])
    assert gradient_sizes(trace(setup.problem, setup.start)) == pytest.approx([x * x], abs=0)


@pytest.mark.parametrize(("absent", "size"), [(["layers.0.weights.0.1"], 6), (["layers.0.weights"], 0)])
def test_a_cut_link_does_not_count_in_a_gradients_size(absent, size):
    layer = {"size": 1, "activation": "linear"}
    network = {"inputs": 2, "layers": [layer], "absent": absent, "init": {"kind": "zeros"}}
    setup = set_up({"network": network, "data": {"inputs": [[2, 5]], "targets": [[3]]}})
    assert gradient_sizes(trace(setup.problem, setup.start)) == [size]


@pytest.mark.parametrize(
    ("errors", "lowest"), [([3, 1, 2], (10, 1)), ([3, 1, 1.05], None), ([1, 2, 3], None), ([None] * 3, None)]
)
def test_overfitting_begins_where_the_test_error_has_clearly_risen_from(errors, lowest):
    assert lowest_test_error([(10 * n, 0, error) for n, error in enumerate(errors)]) == lowest


def test_a_network_that_only_ever_memorises_overfits_from_the_start():
    assert lowest_test_error([(0, 0.6, 0.7), (10, 0.1, 2), (20, 0.01, 3)]) == (0, 0.7)
