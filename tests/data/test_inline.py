import math

import numpy as np
import pytest
from pydantic import TypeAdapter, ValidationError

from chalknet.data.resolve import resolve
from chalknet.data.sources import DataSpec
from chalknet.refusals import Refusal

SPEC = TypeAdapter(DataSpec)


def dataset(**spec):
    return resolve(SPEC.validate_python({"inputs": [[0.1, 2], [3, -4]], "targets": [[0], [1]]} | spec), None)


def test_rows_are_used_as_given():
    data = dataset(test_inputs=[[5, 6]], test_targets=[[1]])
    assert data.inputs.tolist() == data.points.tolist() == [[0.1, 2], [3, -4]]
    assert (data.targets.tolist(), data.test_inputs.tolist()) == ([[0], [1]], [[5, 6]])
    assert data.input_names == data.output_names == data.classes == ()
    for array in (data.inputs, data.targets, data.test_inputs, dataset().test_targets):
        assert (array.dtype, array.ndim, array.flags.c_contiguous, array.flags.writeable) == (np.float64, 2, True, True)


def test_features_replace_the_inputs_and_keep_the_points():
    data = dataset(features=["x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)", "x1"])
    assert data.inputs[1] == pytest.approx([-4, 9, 16, -12, math.sin(3), math.sin(-4), 3])
    assert data.points[1].tolist() == [3, -4]
    assert (data.encode(data.points) == data.inputs).all()


@pytest.mark.parametrize(
    ("targets", "classes", "levels"),
    [
        ([0.8, -0.8, 0.8], None, (-0.8, 0.8)),
        ([0, 0.5, 1], None, None),
        ([1, 1, 1], None, None),
        ([1, 1, 1], ["a", "b"], (0, 1)),
    ],
)
def test_targets_with_two_values_have_levels(targets, classes, levels):
    assert dataset(inputs=[[1], [2], [3]], targets=[[d] for d in targets], classes=classes).levels == levels


def test_named_classes_are_read_from_one_output_or_from_one_each():
    assert dataset(classes=["no", "yes"]).decode(np.array([[0.4], [0.6]])) == [["no"], ["yes"]]
    assert dataset(targets=[[1, 0], [0, 1]], classes=["no", "yes"]).decode(np.array([[0.2, 0.3]])) == [["yes"]]


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"inputs": []}, "data.inputs"),
        ({"inputs": [[], []]}, "data.inputs.0"),
        ({"inputs": [[1, 2], [3]]}, "data.inputs.1"),
        ({"targets": [[1]]}, "data.targets"),
        ({"test_inputs": [[1]], "test_targets": [[1]]}, "data.test_inputs.0"),
        ({"inputs": [[1], [2]], "features": ["x1", "x1*x2"]}, "data.features.1"),
        ({"inputs": [[1, 1], [1e200, 1]], "features": ["x1^2"]}, "data.inputs.1"),
        ({"input_names": ["a"]}, "data.input_names"),
        ({"classes": ["a", "b", "c"]}, "data.classes"),
    ],
)
def test_rows_that_do_not_fit_are_refused_by_their_path(spec, field):
    with pytest.raises(Refusal) as caught:
        dataset(**spec)
    assert caught.value.field == field
    assert caught.value.reason("en") != caught.value.reason("ru")


@pytest.mark.parametrize("data", [{}, {"rows": []}, "xor", None])
def test_data_of_no_known_form_is_told_the_forms(data):
    with pytest.raises(ValidationError, match="built-in `set`"):
        SPEC.validate_python(data)
