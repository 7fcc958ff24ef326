import numpy as np
import pytest

from chalknet.data.importing.table import read_table
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.refusals import Refusal


def table(header, row, rows=40):
    return read_table("\n".join([header] * bool(header) + [row(k) for k in range(rows)]).encode())


def dataset(source, **options):
    return resolve(TableData(table="t", **options), lambda _: source)


ISLANDS = ["north", "south", "west"]
BIRDS = table(
    "species,island,mass,sex,year",
    lambda k: f"{'ABC'[k % 3]},{ISLANDS[k // 14]},{3000 + 7 * k},{'NA' if k < 4 else 'fm'[k % 2]},{1990 + k}",
)


def test_text_becomes_classes_and_one_hot_inputs_and_a_gap_becomes_a_category():
    data = dataset(BIRDS)
    assert data.input_names[:4] == ("island=north", "island=south", "island=west", "mass")
    assert data.input_names[4:] == ("sex=f", "sex=m", "sex=?", "year")
    assert (data.classes, data.levels, data.left_out) == (("A", "B", "C"), (0, 1), 0)
    assert (len(data.inputs), data.test_targets.sum(axis=0).tolist()) == (30, [3, 3, 4])
    assert data.encode([["west", 3000, None, 1990]])[0, 4:7].tolist() == [0, 0, 1]


def test_only_a_missing_target_costs_a_row():
    data = dataset(BIRDS, targets=["sex"])
    assert (data.left_out, len(data.inputs) + len(data.test_inputs), data.classes) == (4, 36, ("f", "m"))


@pytest.mark.parametrize("standardize", [True, False])
def test_a_missing_number_is_the_mean_of_the_training_rows(standardize):
    source = table("area,rent", lambda k: f"{'' if k % 5 == 0 else k * k},{k + 0.5}")
    data = dataset(source, standardize=standardize)
    rows = np.array(data.decode(data.targets))[:, 0].round(1) - 0.5
    mean = np.mean(rows[rows % 5 > 0] ** 2)
    assert data.points[rows % 5 == 0, 0] == pytest.approx(mean)
    assert (data.left_out, data.omissions.filled) == (0, {"area": 8})
    for gap in ([[None]], [["NA"]], np.array([[np.nan]])):
        assert data.encode(gap) == pytest.approx(data.encode([[mean]]))


def test_columns_are_chosen_by_name_by_number_or_by_index():
    for given in ("mass", " MASS", "3", 2):
        assert dataset(BIRDS, targets=[given]).output_names == ("mass",)


def test_scales_come_from_the_training_rows_only():
    data = dataset(BIRDS, inputs=[2], targets=[4])
    mean, deviation = data.points.mean(), data.points.std()
    assert mean != pytest.approx(np.vstack([data.points, data.test_points]).mean())
    assert data.test_inputs == pytest.approx((data.test_points - mean) / deviation)
    assert (data.targets.std(), data.levels) == (pytest.approx(1), None)
    assert np.array(data.decode(data.test_targets)) == pytest.approx(1990 + (data.test_points - 3000) / 7)
    assert dataset(BIRDS, inputs=[2], standardize=False).inputs.min() >= 3000


def test_a_new_row_is_encoded_as_it_was_in_training():
    data = dataset(BIRDS, test=0, coding="-1/1")
    (row,) = np.flatnonzero((data.inputs == data.encode([["north", "3 035,0", " M", 1995]])).all(axis=1))
    assert (data.targets[row].tolist(), data.decode(data.targets[[row]])) == ([-1, -1, 1], [["C"]])


@pytest.mark.parametrize(
    ("row", "field", "says"),
    [
        (["east", 1, "m", 1], "inputs.0.0", "north, south, west"),
        (["west", "heavy", "m", 1], "inputs.0.1", "heavy"),
        ([1], "inputs.0", "1 value instead of 4"),
    ],
)
def test_a_new_row_that_does_not_fit_is_refused(row, field, says):
    with pytest.raises(Refusal, match=says) as caught:
        dataset(BIRDS).encode([row])
    assert caught.value.field == field


def test_a_truth_table_keeps_all_its_rows_in_order():
    data = dataset(read_table(b"0,0,0\n0,1,1\n1,0,1\n1,1,0"))
    assert (data.points.tolist(), data.targets.tolist()) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])


def test_a_class_of_one_row_is_never_held_out():
    source = table("a,b", lambda k: f"{k / 2},{'rare' if k == 0 else 'common'}")
    assert all(dataset(source, test=0.9, seed=seed).targets.sum() == 1 for seed in range(5))


def test_a_slip_among_numbers_is_a_gap_and_makes_no_classes():
    source = table("a,b,y", lambda k: f"{'5..1' if k == 6 else k % 9 / 2},{k / 3},{k / 7}")
    data = dataset(source)
    assert (data.input_names, data.omissions.filled) == (("a", "b"), {"a": 1})
    assert dataset(source, kinds={0: "text"}).inputs.shape[1] == 11


def test_constant_and_enormous_columns_stay_finite():
    data = dataset(table("a,b,y", lambda k: f"0.1,{k}e300,{k / 2}"))
    assert (data.inputs[:, 0] == 0).all()
    assert data.inputs[:, 1].std() == pytest.approx(1)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (BIRDS, {"inputs": [5]}, "no_such_column"),
        (BIRDS, {"inputs": [1], "targets": [1]}, "column_twice"),
        (BIRDS, {"inputs": []}, "no_input_column"),
        (table("name,y", lambda k: f"pupil {k},{k % 3}"), {}, "no_usable_input"),
        (BIRDS, {"targets": []}, "target_open"),
        (BIRDS, {"targets": ["weight"]}, "no_column_named"),
        (BIRDS, {"kinds": {1: "number"}}, "text_among_numbers"),
        (table("a,b", lambda k: f"{k},same"), {"targets": [1]}, "one_class"),
        (table("a,b", lambda k: f"{k},{k}", 101), {"targets": [1], "kinds": {1: "text"}}, "too_many_classes"),
        (table("a,b,c", lambda k: f"{k},,{k}"), {"targets": [1]}, "no_target_values"),
    ],
)
def test_a_choice_that_cannot_train_is_refused(source, options, cause):
    with pytest.raises(Refusal) as caught:
        dataset(source, **options)
    assert caught.value.cause == cause
    assert caught.value.reason("en") != caught.value.reason("ru")
