import numpy as np
import pytest

from chalknet.data.importing.table import describe, read_table
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.refusals import Refusal


def table(header, row, rows=40):
    return read_table("\n".join([header] * bool(header) + [row(k) for k in range(rows)]).encode())


def dataset(source, **options):
    return resolve(TableData(table="t", **options), lambda _: source)


ISLANDS = ["north", "south", "west"]
BIRDS = table(
    "bird,island,mass,sex,year",
    lambda k: f"{'ABC'[k % 3]},{ISLANDS[k // 14]},{3000 + 7 * k},{'NA' if k < 4 else 'fm'[k % 2]},{1990 + k}",
)


@pytest.mark.parametrize(
    ("source", "inputs", "targets", "kinds"),
    [
        (BIRDS, [1, 2, 3, 4], [0], {}),
        (table("", lambda k: f"{1000025 + 37 * k},{k % 10},{k % 7},{2 + k % 2 * 2}"), [1, 2], [3], {3: "text"}),
        (table(",a,b", lambda k: f"car {k},{k / 2},{k * k}"), [1], [2], {}),
        (table("a,PassengerId,b", lambda k: f"{k / 2},{k * 3},{k / 3}"), [0], [2], {}),
        (table("n,a,b", lambda k: f"{k + 1},{k / 2},{k / 3}"), [1], [2], {}),
        (table("x,y", lambda k: f"{k},{k * k}"), [0], [1], {}),
        (table("x,y,z", lambda k: f"{k},{k / 2},{k / 3}"), [0, 1], [2], {}),
        (table("a,Class,b", lambda k: f"{k / 2},{k % 3},{k / 3}"), [0, 2], [1], {1: "text"}),
        (table("x1,y1,y2", lambda k: f"{k},{k / 2},{k / 3}"), [0], [1, 2], {}),
        (table("a,rare,b", lambda k: f"{k / 2},{'' if k else 5},{k / 3}"), [0], [2], {}),
    ],
)
def test_columns_get_the_roles_that_a_teacher_would_give_them(source, inputs, targets, kinds):
    assert describe(source).guess.model_dump() == {"inputs": inputs, "targets": targets, "kinds": kinds}


def test_text_becomes_classes_and_one_hot_inputs():
    data = dataset(BIRDS)
    assert data.input_names == ("island=north", "island=south", "island=west", "mass", "sex=m", "year")
    assert (data.classes, data.levels, data.left_out) == (("A", "B", "C"), (0, 1), 4)
    assert (len(data.inputs), data.test_targets.sum(axis=0).tolist()) == (27, [3, 3, 3])


def test_rows_are_left_out_only_for_the_chosen_columns():
    assert dataset(BIRDS, inputs=[2]).left_out == 0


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
    (row,) = np.flatnonzero((data.inputs == data.encode([["north", "3 035,0", " m", 1995]])).all(axis=1))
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


def test_a_slip_among_numbers_is_reported_instead_of_making_classes():
    source = table("a,b,c", lambda k: f"{'5..1' if k == 6 else k % 9 / 2},{k / 3},{k / 7}")
    with pytest.raises(Refusal, match=r"Row 8, column a: “5\.\.1”"):
        dataset(source)
    assert dataset(source, kinds={0: "text"}).inputs.shape[1] == 11


def test_constant_and_enormous_columns_stay_finite():
    data = dataset(table("a,b,c", lambda k: f"0.1,{k}e300,{k / 2}"))
    assert (data.inputs[:, 0] == 0).all()
    assert data.inputs[:, 1].std() == pytest.approx(1)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (BIRDS, {"inputs": [5]}, "no_such_column"),
        (BIRDS, {"inputs": [1], "targets": [1]}, "column_twice"),
        (BIRDS, {"inputs": []}, "no_input_column"),
        (BIRDS, {"targets": []}, "no_target_column"),
        (table("a,b", lambda k: f"{k},same"), {}, "one_class"),
        (table("a,b", lambda k: f"{k},{k}", 101), {"kinds": {1: "text"}}, "too_many_classes"),
        (table("a,b,c", lambda k: f"{k},,{k}"), {"inputs": [1]}, "no_complete_rows"),
    ],
)
def test_a_choice_that_cannot_train_is_refused(source, options, cause):
    with pytest.raises(Refusal) as caught:
        dataset(source, **options)
    assert caught.value.cause == cause
    assert caught.value.reason("en") != caught.value.reason("ru")
