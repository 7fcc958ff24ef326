from typing import get_args

import numpy as np
import pytest

from chalknet.data.resolve import resolve
from chalknet.data.sets.builtin import SETS
from chalknet.data.sources import BuiltinData, SetName
from chalknet.messages import catalogue
from chalknet.refusals import Refusal


def dataset(name, **options):
    return resolve(BuiltinData(set=name, **options), None)


@pytest.mark.parametrize("name", get_args(SetName))
def test_every_set_is_titled_and_its_stated_defaults_are_the_real_ones(name):
    assert f"set.{name}" in catalogue("ru")
    assert (f"credit.{name}" in catalogue("ru")) == SETS[name].credited
    assert dataset(name).to_json() == dataset(name, **SETS[name].options).to_json()
    assert (dataset(name).levels is None) == (SETS[name].task == "regression")


@pytest.mark.parametrize(
    ("name", "column"),
    {"and": "0001", "or": "0111", "xor": "0110", "nand": "1110", "nor": "1000", "xnor": "1001"}.items(),
)
def test_gates_have_their_truth_tables(name, column):
    data = dataset(name)
    assert data.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert (data.targets[:, 0].tolist(), len(data.test_inputs)) == (list(map(int, column)), 0)


def test_the_half_adder_adds_and_parity_counts():
    adder, parity = dataset("half_adder"), dataset("parity", bits=5, coding="-1/1")
    assert (adder.targets @ [1, 2] == adder.inputs.sum(axis=1)).all()
    assert len(np.unique(parity.inputs, axis=0)) == 32
    assert (parity.targets[:, 0] == parity.inputs.prod(axis=1)).all()


def test_classes_on_the_plane_lie_where_their_names_say():
    rules = {
        "xor_plane": lambda x, y: x * y < 0,
        "circle": lambda x, y: np.hypot(x, y) < 3,
        "clusters": lambda x, y: x + y > 0,
    }
    for name, rule in rules.items():
        clean, noisy = dataset(name), dataset(name, noise=1)
        assert (rule(*clean.points.T) == clean.targets[:, 0]).all()
        assert (rule(*noisy.points.T) != noisy.targets[:, 0]).any()


def test_the_split_is_seeded_and_keeps_the_classes_in_proportion():
    data = dataset("spiral", samples=100, test=0.2, seed=3)
    assert (len(data.inputs), len(data.test_inputs), data.test_targets.sum()) == (80, 20, 10)
    assert (data.inputs == dataset("spiral", samples=100, test=0.2, seed=3).inputs).all()
    assert (data.inputs != dataset("spiral", samples=100, test=0.2, seed=4).inputs).any()


def test_iris_has_the_published_means_and_is_standardised_from_training_rows():
    means = [variable.mean for variable in dataset("iris", test=0).encoding.inputs]
    assert means == pytest.approx([5.843, 3.057, 3.758, 1.199], abs=1e-3)
    data = dataset("iris", test=0.2)
    assert data.test_targets.sum(axis=0).tolist() == [10, 10, 10]
    assert data.inputs.mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert data.inputs.std(axis=0) == pytest.approx(1)


def test_digits_are_small_images_from_zero_to_one():
    data = dataset("digits", test=0)
    assert (data.inputs.shape, data.image, data.inputs.min(), data.inputs.max()) == ((1797, 64), (8, 8), 0, 1)
    assert data.classes == tuple("0123456789")


def test_an_option_that_a_set_lacks_is_refused():
    with pytest.raises(Refusal, match=r"data\.noise"):
        dataset("iris", noise=0.1)
