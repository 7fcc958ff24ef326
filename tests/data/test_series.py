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


def dated(dates, form="%Y-%m-%d"):
    return [f"{date.item():{form}};{n % 7}" for n, date in enumerate(dates)]


@pytest.mark.parametrize(
    ("unit", "form"),
    [
        *[("D", form) for form in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y%m%d")],
        *[("M", form) for form in ("%Y-%m", "%m/%d/%Y", "%d.%m.%y", "%Y%m")],
        ("Y", "%Y"),
        ("W", "%Y-%m-%d"),
        ("D", "%a, %d %b %Y"),
        *[("h", form) for form in ("%Y-%m-%d %H:%M", "%d.%m.%Y, %H:%M", "%m/%d/%Y %I:%M %p", "%d-%b-%Y %H:%M:%S")],
    ],
)
def test_skipped_dates_are_the_same_gap_as_empty_cells(unit, form):
    lines = dated(np.datetime64("2021-01-01", unit) + np.arange(60), form)
    assert windows(lines, "date;sales").gaps == ()
    emptied = windows([*lines[:20], *(line[:-1] for line in lines[20:37]), *lines[37:]], "date;sales")
    for kept in lines[:20] + lines[37:], (lines[:20] + lines[37:])[::-1]:
        data = windows(kept, "date;sales", targets=["sales"])
        assert (data.gaps, data.inputs.tolist()) == (((17, 20),), emptied.inputs.tolist())


def test_weekends_holidays_and_nights_are_no_gaps_but_a_lost_month_is():
    days = np.busday_offset("2021-01-04", np.delete(np.arange(120), [9, 40, 41]))
    hours = np.datetime64("2021-01-04T09") + np.add.outer(24 * np.arange(6), np.arange(9)).ravel()
    assert windows(dated(days)).gaps == windows(dated(hours, "%Y-%m-%d %H:%M")).gaps == ()
    assert [row for row, _ in windows(dated(np.delete(days, range(60, 82)))).gaps] == [57]


def test_a_mistyped_year_does_not_swell_the_series():
    seconds = dated(np.datetime64("2021-01-04T09:00:00") + np.arange(30), "%Y-%m-%d %H:%M:%S")
    assert windows([*seconds, "2921-01-04 09:00:30;1"]).left_out < 11_000


@pytest.mark.parametrize("form", ["%b %d %Y", "%b-%d-%Y", "%d-%b-%y", "%d %B %Y", "%B %Y"])
def test_months_in_words_are_dates_too(form):
    lines = dated(np.datetime64("2021-01", "M") + np.arange(40), form)
    assert windows(lines[::-1], "date;sales").inputs.tolist() == windows(lines, "date;sales").inputs.tolist()


def test_months_in_russian_words_are_dates_too():
    lines = [
        f"9 {month} {year} г.;{year % 7 + len(month)}" for year in range(2015, 2025) for month in ("мая", "ноября")
    ]
    assert windows(lines[::-1], "дата;цена").inputs.tolist() == windows(lines, "дата;цена").inputs.tolist()


def test_stacked_series_and_rows_in_no_order_are_refused():
    lines = dated(np.datetime64("2021-01-01") + np.arange(40))
    for rows in lines * 2, list(np.random.default_rng(0).permutation(lines)):
        with pytest.raises(Refusal, match="not one series"):
            windows(rows, "date;sales")
    assert windows([lines[1], lines[0], *lines[2:]], "date;sales").gaps == ()


def first_window(lines, header):
    return windows(lines, header, targets=["sales"]).inputs[0].tolist()


MONTHS = np.datetime64("1998-07", "M") + np.arange(36)
QUARTERS = [(year, quarter) for year in range(1997, 2003) for quarter in range(4)]


@pytest.mark.parametrize(
    "periods",
    [
        *[[f"{m.item():{form}}" for m in MONTHS] for form in ("%b-%y", "%y-%b", "%m/%Y", "%YM%m", "%Y %b", "%d.%m.%y")],
        *[[f"{d.item():{form}}" for d in np.datetime64("2022-12-20") + np.arange(30)] for form in ("%b %d", "%d-%b")],
        [f"{week.item():%G-W%V}" for week in np.datetime64("2020-11-02") + 7 * np.arange(30)],
        [f"{month}.{year}" for year in range(15, 25) for month in ("янв", "май", "сен")],
        [f"{year}Q{quarter + 1}" for year, quarter in QUARTERS],
        [f"Q{quarter + 1}-{year % 100:02}" for year, quarter in QUARTERS],
        [f"{('I', 'II', 'III', 'IV')[quarter]} кв. {year} г." for year, quarter in QUARTERS],
        [f"{year}/{(year + 1) % 100:02}" for year in range(1990, 2020)],
    ],
    ids=lambda periods: periods[0],
)
def test_periods_give_a_series_its_order_and_its_gaps(periods):
    lines = [f"{period};{n * n % 11}" for n, period in enumerate(periods)]
    for rows in lines, lines[::-1]:
        data = windows(rows)
        assert (data.inputs[0].tolist(), data.gaps) == ([0, 1, 4], ())
    assert windows(lines[:10] + lines[12:]).gaps == ((7, 5),)
    with pytest.raises(Refusal, match="start over"):
        windows(lines * 2)


@pytest.mark.parametrize("slip", ["", "2012-01-10"])
def test_an_empty_or_mistyped_date_does_not_hide_the_order(slip):
    lines = dated(np.datetime64("2021-01-01") + np.arange(20))
    lines[9] = f"{slip};2"
    assert windows(lines[::-1], test=0).targets.ravel().tolist() == [n % 7 for n in range(3, 20)]


@pytest.mark.parametrize(
    ("header", "form"), [("date", "%Y-%m-%d"), ("when", "%b-%y"), ("date", "%d.%m.%Y %H:%M"), ("year;month", "%Y;%m")]
)
@pytest.mark.parametrize("shops", [("east", "west"), (1, 2, 3)])
def test_several_series_with_their_rows_interleaved_are_refused(header, form, shops):
    cells = [f"{month.item():{form}};{shop}" for month in MONTHS for shop in shops]
    lines = [f"{start};{n * n % 13};{n % 5};{n % 7}" for n, start in enumerate(cells)]
    with pytest.raises(Refusal, match="Several rows share each date"):
        first_window(lines, f"{header};shop;число покупателей;time spent;sales")


@pytest.mark.parametrize(
    ("header", "form", "unit"),
    [
        ("year;month", "%Y;%m", "M"),
        ("year;Month name", "%Y;%B", "M"),
        ("Год;№ месяца", "%Y;%m", "M"),
        ("year;date", "%Y;%Y-%m-%d", "M"),
        ("дата;время", "%d.%m.%Y;%H:%M", "h"),
        ("date;hr", "%Y-%m-%d;%H", "h"),
    ],
)
def test_rows_that_share_a_date_are_ordered_by_its_parts(header, form, unit):
    lines = dated(np.datetime64("2021-01-01", unit) + np.arange(72), form)
    for rows in lines, lines[::-1]:
        assert first_window(rows, f"{header};sales") == [0, 1, 2]


@pytest.mark.parametrize(
    ("header", "form", "unit", "size"), [("year;month", "%Y;%b", "M", 12), ("at", "%F %R", "h", 24)]
)
def test_dates_may_fall_while_the_rows_of_each_rise(header, form, unit, size):
    lines = dated(np.datetime64("2021-01-01", unit) + np.arange(2 * size), form)
    data = windows(lines[size:] + lines[:size], f"{header};sales", targets=["sales"], test=0)
    assert data.targets.ravel().tolist() == [n % 7 for n in range(3, 2 * size)]
