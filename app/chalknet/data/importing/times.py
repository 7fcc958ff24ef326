"""Columns of dates, and the order of a table's rows in time. Rates and prices are often listed newest first."""

import re
from collections.abc import Sequence

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?:[ T](.*))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?: (.*))?")
# The places of the year, the month and the day in each way of writing a date.
_FORMS = ((_YEAR_FIRST, (1, 2, 3)), (_YEAR_LAST, (3, 2, 1)), (_YEAR_LAST, (3, 1, 2)))
_YEARS = range(1000, 2200)
_DATE_NAME = re.compile(r"\b(dates?|datetime|timestamp|дат[аы])\b|^(day|month|period|день|месяц|период)$")
_TIME_NAME = re.compile(r"time|время|_at$")
_EXCEL_DAYS = 18_264, 54_789  # 1950 to 2050
_RECENT_EXCEL_DAYS = 36_526, 49_310  # 2000 to 2035
_ENOUGH_DAYS = 20
_UNIX_SECONDS = 6e8, 2.6e9  # 1989 to 2052


def _are_within(numbers: Array, low: float, high: float) -> bool:
    return bool(((low <= numbers) & (numbers <= high)).all())


def _are_months(years: Array, months: Array) -> bool:
    return _are_within(years, 1900, 2100) and _are_within(months, 1, 12)


def _follow_the_calendar(numbers: Array) -> bool:
    """Whether Excel's days show as such with no name: they come in order, at most a month apart, or skip weekends."""
    if not _are_within(numbers, *_RECENT_EXCEL_DAYS) or (numbers % 1).any() or not (numbers % 5).any():
        return False  # amounts have fractions, or are round
    days, steps = np.unique(numbers), np.diff(numbers)
    if len(days) < _ENOUGH_DAYS:
        return False
    is_in_order = (steps >= 0).all() or (steps <= 0).all()
    skips_weekends = len(days) >= 2 * _ENOUGH_DAYS and (days % 7 > 1).all()  # day 0 is a Saturday
    return bool(skips_weekends or (is_in_order and np.median(np.diff(days)) <= 31))


def dates_in_numbers(column: Column) -> Array | None:
    """Numbers that rise with time, if the column's own are dates: 45123 as Excel counts, 20230716, 07.2023 and so on.

    The digits of a whole date speak for themselves. The others could be amounts, and need a date's name or pattern.
    """
    if column.kind != "number" or not column.values:
        return None
    numbers = column.numbers[~np.isnan(column.numbers)]
    name = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])|_(?!at$)", " ", column.name).lower()
    is_named = bool(_DATE_NAME.search(name))
    if not is_named and numbers[0] < 1e7:
        return numbers if _follow_the_calendar(numbers) else None
    is_day = _are_months(numbers // 10_000, numbers // 100 % 100) and _are_within(numbers % 100, 1, 31)
    is_second = _are_within(numbers, *_UNIX_SECONDS) or _are_within(numbers / 1000, *_UNIX_SECONDS)
    if is_day or (is_second and (is_named or _TIME_NAME.search(name))):
        return numbers
    if not is_named:
        return None
    if _are_within(numbers, *_EXCEL_DAYS) or _are_months(numbers // 100, numbers % 100):
        return numbers
    years, months = (numbers % 1 * 10_000).round(), numbers // 1
    return 12 * years + months if _are_months(years, months) else None


def are_written_dates(column: Column) -> bool:
    return all(_YEAR_FIRST.fullmatch(str(value)) or _YEAR_LAST.fullmatch(str(value)) for value in column.values)


def _readings(column: Column) -> list[list[tuple[float, ...]]]:
    """Each way in which all the cells read as days, months or years."""
    if (times := dates_in_numbers(column)) is not None:
        return [[(time,) for time in times.tolist()]]
    cells = column.cells
    if all(isinstance(cell, float) and cell.is_integer() and int(cell) in _YEARS for cell in cells):
        return [[(float(cell or 0),) for cell in cells]]
    readings = []
    for pattern, places in _FORMS:
        if pattern.fullmatch(str(cells[0])):
            dates = [found for cell in cells if (found := pattern.fullmatch(str(cell)))]
            read = [tuple(float(found[n] or 0) for n in places) for found in dates]
            if len(dates) == len(cells) and all(month <= 12 for _, month, _ in read):
                readings.append(read)
    return readings


def is_time(column: Column) -> bool:
    """Whether a column of numbers holds dates, or only counts: it moves by one step from each row to the next."""
    steps = column.steps
    return dates_in_numbers(column) is not None or (len(steps) > 1 and bool(np.allclose(steps, steps[0])))


def is_newest_first(columns: Sequence[Column]) -> bool:
    """Whether the first of these columns that holds dates or years in any order has them falling."""
    for column in columns:
        for times in _readings(column):
            if times[0] != times[-1] and times == sorted(times, reverse=times[0] > times[-1]):
                return times[0] > times[-1]
    return False
