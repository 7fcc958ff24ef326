import numpy as np
import pytest

from chalknet.data.dataset import Dataset
from chalknet.data.importing.table import read_table
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.refusals import Refusal

SALES = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]


def windows(lines, header="when;sales", **options):
    table = read_table("\n".join([header, *lines]).encode())
    return resolve(TableData(table="t", **{"window": 3, "standardize": False} | options), lambda _: table)


def test_the_latest_windows_are_the_test_and_no_scale_is_learnt_from_them():
    data = windows([f"{n};{value}" for n, value in enumerate(SALES, 1)], standardize=True)
    (sales,) = data.encoding.targets
    assert (sales.mean, sales.scale) == pytest.approx((np.mean(SALES[:9]), np.std(SALES[:9])))
    assert data.test_inputs * sales.scale + sales.mean == pytest.approx(np.array([[2, 6, 5], [6, 5, 3]]))
    assert data.decode(data.test_targets) == [[pytest.approx(3)], [pytest.approx(5)]]
    assert Dataset.from_json(data.to_json()).encoding == data.encoding


@pytest.mark.parametrize(
    "date",
    ["2024-{:02}", "2024-03-{:02}", "{:02}.03.2024", "{}/28/2024", "20{:02}", "{:02}.03.24", "450{:02}", "202403{:02}"],
)
def test_a_file_that_lists_the_newest_first_gives_the_same_series(date):
    lines = [f"{date.format(n)};{value}" for n, value in enumerate(SALES, 1)]
    for data in windows(lines, "date;sales"), windows(lines[::-1], "date;sales"):
        assert (data.inputs[0].tolist(), data.test_targets.tolist()) == ([3, 1, 4], [[3], [5]])


def test_no_window_reaches_across_a_gap():
    data = windows([f"{n};{'' if n == 5 else value}" for n, value in enumerate(SALES, 1)], test=0)
    assert (data.targets.ravel().tolist(), data.left_out) == ([1, 5, 3, 5], 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "series_is_one_column"),
        ({"targets": ["sales"], "inputs": ["price"]}, "series_is_one_column"),
        ({"targets": ["sales"], "window": 11}, "series_too_short"),
        ({"targets": ["shop"]}, "text_among_numbers"),
    ],
)
def test_what_is_no_series_is_refused(options, cause):
    with pytest.raises(Refusal) as refused:
        windows([f"east;{value};{value % 4}" for value in SALES], "shop;sales;price", **options)
    assert refused.value.cause == cause
