"""Columns of dates, and where a table's rows lie in time. They are often listed newest first, and may skip dates."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column
from chalknet.refusals import Refusal

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?:[ T].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?: .*)?")
# The places of the year, the month and the day in each way of writing a date.
_FORMS = ((_YEAR_FIRST, (1, 2, 3)), (_YEAR_LAST, (3, 2, 1)), (_YEAR_LAST, (3, 1, 2)))
_MONTH_IN_WORDS = re.compile(r"(\d\d?)?\W*([^\W\d]{3})[^\W\d]*\W*(?:(\d\d?)\W+)?(\d{4}|\d\d)(?: ?г\.?)?")
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec янв фев мар апр май июн июл авг сен окт ноя дек"
_MONTHS = {name: n % 12 + 1 for n, name in enumerate(_MONTH_NAMES.split())} | {"мая": 5}
_CLOCK = re.compile(r"[ T](\d\d?):(\d\d)(?::(\d\d))?")
_YEARS = range(1000, 2200)
_DATE_NAME = re.compile(r"\b(dates?|datetime|timestamp|дат[аы])\b|^(day|month|period|день|месяц|период)$")
_DATE_OR_YEAR = re.compile(rf"{_DATE_NAME.pattern}|^(year|год)$")
_TIME_NAME = re.compile(r"time|время|_at$")
_EXCEL_DAYS = 18_264, 54_789  # 1950 to 2050
_RECENT_EXCEL_DAYS = 36_526, 49_310  # 2000 to 2035
_ENOUGH_DAYS = 20
_UNIX_SECONDS = 6e8, 2.6e9  # 1989 to 2052
_DAY_SECONDS = 86_400
_LONGEST_HOLIDAY = 14  # days
_SKIPPED_VALUES = 10_000  # in all, so that a mistyped year cannot swell a series


def _are_within(numbers: Array, low: float, high: float) -> bool:
    return bool(((low <= numbers) & (numbers <= high)).all())


def _are_months(years: Array, months: Array) -> bool:
    return _are_within(years, 1900, 2100) and _are_within(months, 1, 12)


def _days(years: Array, months: Array | float = 1, days: Array | float = 1) -> Array:
    first_of_month = (12 * (years - 1970) + months - 1).astype(int).astype("datetime64[M]")
    found: Array = first_of_month.astype("datetime64[D]").astype(float) + days
    return found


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
    """Days from some origin, if the column's numbers are dates: 45123 as Excel counts, 20230716, 07.2023 and so on.

    The digits of a whole date speak for themselves. The others could be amounts, and need a date's name or pattern.
    """
    if column.kind != "number" or not column.values:
        return None
    numbers = column.numbers[~np.isnan(column.numbers)]
    name = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])|_(?!at$)", " ", column.name).lower()
    is_named = bool(_DATE_NAME.search(name))
    if not is_named and numbers[0] < 1e7:
        return numbers if _follow_the_calendar(numbers) else None
    if _are_months(numbers // 10_000, numbers // 100 % 100) and _are_within(numbers % 100, 1, 31):
        return _days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    for seconds in (numbers, numbers / 1000) if is_named or _TIME_NAME.search(name) else ():
        if _are_within(seconds, *_UNIX_SECONDS):
            return seconds / _DAY_SECONDS
    if not is_named:
        return None
    if _are_within(numbers, *_EXCEL_DAYS):
        return numbers
    for years, months in (numbers // 100, numbers % 100), ((numbers % 1 * 10_000).round(), numbers // 1):
        if _are_months(years, months):
            return _days(years, months)
    return None


def _in_digits(cell: object) -> str:
    """“Jan 4, 2027”, “04-Jan-27” or “январь 2027” with the year first. “Jan 27” may have no year, and stays."""
    text = str(cell)
    if not (found := _MONTH_IN_WORDS.fullmatch(text[:30].lower())) or found[2] not in _MONTHS:
        return text
    day, year = found[1] or found[3], found[4]
    return f"{year.zfill(4)}-{_MONTHS[found[2]]}-{day or 1}" if day or len(year) == 4 else text


def are_written_dates(column: Column) -> bool:
    return all(_YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text) for text in map(_in_digits, column.values))


def _time_of_day(cell: str) -> float:
    """As a share of the day."""
    clock = _CLOCK.search(cell)
    return (3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3] or 0)) / _DAY_SECONDS if clock else 0.0


def _readings(column: Column) -> Iterator[Array]:
    """In days, each way in which all the cells read as dates or years."""
    cells = column.cells
    if (days := dates_in_numbers(column)) is not None:
        yield days
    elif all(isinstance(cell, float) and cell.is_integer() and int(cell) in _YEARS for cell in cells):
        yield _days(column.numbers)
    elif not column.missing and are_written_dates(column):
        for pattern, places in _FORMS:
            dates = [found for cell in cells if (found := pattern.fullmatch(_in_digits(cell)))]
            if len(dates) == len(cells):
                years, months, days = np.array([[float(found[n] or 1) for n in places] for found in dates]).T
                if (months <= 12).all():
                    yield _days(years, months, days) + [_time_of_day(found[0]) for found in dates]


def is_time(column: Column) -> bool:
    """Whether a column of numbers holds dates, or only counts: it moves by one step from each row to the next."""
    steps = column.steps
    return dates_in_numbers(column) is not None or (len(steps) > 1 and bool(np.allclose(steps, steps[0])))


def _is_ordered(days: Array) -> bool:
    """By whole days, since the time of day may be on a clock of twelve hours."""
    steps = np.diff(days // 1 if np.ptp(days) >= 1 else days)
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def _is_jumbled(days: Array) -> bool:
    """Whether the dates start over, as where several series are stacked, or keep no order. One slip is neither."""
    days = days // 1
    days = days[np.diff(days, prepend=np.nan) != 0]
    steps = np.diff(days)
    turns = min((steps > 0).sum(), (steps < 0).sum())
    return bool(len(np.unique(days)) < 0.75 * len(days) or turns > max(1, len(steps) / 4))


def _skipped(days: Array) -> NDArray[np.intp]:
    """How many values are missing after each row but the last. Rows that keep no rhythm miss none."""
    steps = np.diff(days)
    usual, skipped = np.median(steps), np.zeros(len(steps), np.intp)
    if (abs(steps - usual) < 0.15 * usual).mean() < 2 / 3:
        return skipped
    is_gap = steps > 1.5 * usual
    between_gaps = np.diff(days[:-1][is_gap])
    # A pause in every night or week is time off work, and so are holidays.
    if usual <= 1 and len(between_gaps) > 1 and round(np.median(between_gaps), 3) in (1, 7):
        is_gap = steps > _LONGEST_HOLIDAY
    if is_gap.any():
        skipped[is_gap] = (
            (steps[is_gap] / steps[~is_gap].mean() - 1).round().clip(1, 1 + _SKIPPED_VALUES // is_gap.sum())
        )
    return skipped


def in_time(values: Array, columns: Sequence[Column]) -> Array:
    """The values from the oldest on, with NaN for each skipped date, by the first column of dates that are in order."""
    jumbled = []
    for column in columns:
        readings = list(_readings(column))
        ordered = [days for days in readings if _is_ordered(days)]
        if not ordered:
            # Amounts may lie between 1000 and 2200 too.
            is_dated = column.kind == "text" or _DATE_OR_YEAR.search(column.name.lower())
            if is_dated and readings and all(map(_is_jumbled, readings)):
                jumbled.append(column.name or str(column.cells[0]))
            continue
        way = 1 if ordered[0][0] < ordered[0][-1] else -1
        if column.missing:
            return values[::way]
        # 02/01, 03/01 and so on are days that skip most of the year, or else months that skip nothing.
        skipped = min((_skipped(days[::way]) for days in ordered), key=np.sum)
        return np.insert(values[::way], np.repeat(np.arange(1, len(values)), skipped), np.nan)
    if jumbled:
        raise Refusal("data.window", "series_out_of_order", column=jumbled[0])
    return values
