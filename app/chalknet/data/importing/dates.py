"""Columns of dates, in the many ways that they are written."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?:[ T].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?: .*)?")
# The places of the year, the month and the day in each way of writing a date.
_FORMS = ((_YEAR_FIRST, (1, 2, 3)), (_YEAR_LAST, (3, 2, 1)), (_YEAR_LAST, (3, 1, 2)))
_MONTH_IN_WORDS = re.compile(r"(\d\d?)?\W*([^\W\d]{3})[^\W\d]*\W*(?:(\d\d?)\W+)?(\d{4}|\d\d)(?: ?г\.?)?")
_MONTH_AND_NUMBER = re.compile(r"(?P<before>\d\d?)?\W*(?P<month>[^\W\d]{3})[^\W\d]*\W*(?(before)|(?P<after>\d\d?))")
_YEAR_SPAN = re.compile(r"(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)")
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec янв фев мар апр май июн июл авг сен окт ноя дек"
_MONTHS = {name: n % 12 + 1 for n, name in enumerate(_MONTH_NAMES.split())} | {"мая": 5}
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_FILLER_WORDS = {"г", "год", "года", "й", "е", "я", "fy"}
_MONTHS_IN = dict.fromkeys(("q", "qtr", "quarter", "кв", "квартал"), 3) | {"h": 6, "полугодие": 6, "m": 1, "": 1}
_WEEK_WORDS = ("w", "week", "нед", "неделя")
_CLOCK = re.compile(r",?[ T](\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?", re.I)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun|пн|вт|ср|чт|пт|сб|вс)[a-z]*\W+", re.I)
_YEARS = range(1000, 2200)
_DATE_NAME = re.compile(r"\b(dates?|datetime|timestamp|дат[аы])\b|^(day|month|period|день|месяц|период)$")
_DATE_OR_YEAR = re.compile(rf"{_DATE_NAME.pattern}|^(years?|yr|годы?)$")
_TIME_NAME = re.compile(r"time|время|_at$")
_EXCEL_DAYS = 18_264, 54_789  # 1950 to 2050
_RECENT_EXCEL_DAYS = 36_526, 49_310  # 2000 to 2035
_ENOUGH_DAYS = 20
_UNIX_SECONDS = 6e8, 2.6e9  # 1989 to 2052
_DAY_SECONDS = 86_400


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


def _numbers_and_words(text: str) -> tuple[list[int], list[str]]:
    """A month's name and a Roman numeral count as numbers."""
    numbers, words = [], []
    for token in re.findall(r"\d+|[^\W\d_]+", text[:30].lower()):
        if token.isdecimal():
            numbers.append(int(token))
        elif number := _ROMAN.get(token) or _MONTHS.get(token[:3]):
            numbers.append(number)
        elif token not in _FILLER_WORDS:
            words.append(token)
    return numbers, words


def first_number(cell: object) -> float:
    """3 for 3, “March”, “Q3”, “III кв.” and “03:00”, and NaN where there is none."""
    if isinstance(cell, float):
        return cell
    numbers, _ = _numbers_and_words(str(cell))
    return numbers[0] if numbers else np.nan


def _start_of_period(text: str) -> str | None:
    """The first day of “1974Q1”, “II кв. 2020”, “2020M07”, “07/2020”, “2020 Jul” or “2020-W05”."""
    numbers, words = _numbers_and_words(text)
    if len(numbers) != 2 or len(words) > 1:
        return None
    (place, year), unit = sorted(numbers) if max(numbers) > 99 else numbers, "".join(words)
    if year in _YEARS and unit in _WEEK_WORDS and place <= 53:
        return str(date.fromisocalendar(year, 1, 1) + timedelta(weeks=place - 1))
    months = _MONTHS_IN.get(unit)
    if months and 1 <= place * months <= 12 and (year in _YEARS or (year <= 99 and months == 3)):
        return f"{year:04}-{(place - 1) * months + 1}"
    return None


def _in_digits(text: str) -> str | None:
    """A date or a period in one of the `_FORMS`, such as “Jan 4, 2027” or “январь 2027” with the year first."""
    text = _WEEKDAY.sub("", _CLOCK.split(text)[0])
    if _YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text):
        return text
    if (found := _MONTH_IN_WORDS.fullmatch(text[:30].lower())) and found[2] in _MONTHS:
        day, year = found[1] or found[3], found[4]
        if day or len(year) == 4:
            return f"{year.zfill(4)}-{_MONTHS[found[2]]}-{day or 1}"
    return _start_of_period(text)


def _month_and_number(text: str) -> tuple[int, int] | None:
    found = _MONTH_AND_NUMBER.fullmatch(text[:30].lower())
    if not found or found["month"] not in _MONTHS:
        return None
    return _MONTHS[found["month"]], int(found["before"] or found["after"])


def _is_year_span(text: str) -> bool:
    """A school or financial year, such as 2019/20."""
    found = _YEAR_SPAN.fullmatch(text)
    return bool(found and (int(found[1]) + 1) % 100 == int(found[2]))


def are_written_dates(column: Column) -> bool:
    return any(all(map(reads, map(str, column.values))) for reads in (_in_digits, _month_and_number, _is_year_span))


def _time_of_day(cell: str) -> float:
    """As a share of the day."""
    if not (clock := _CLOCK.search(cell)):
        return 0.0
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    return (3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)) / _DAY_SECONDS


def _across_centuries(years: Array) -> Array:
    """In two digits, 00 follows 99."""
    return np.unwrap(years, period=100) if years.max() < 100 else years


def _short_dates(months: Array, numbers: Array) -> Array:
    """In “Jan-23” the number is a day if it changes more often than the month does, and otherwise a year."""
    if numbers.max() <= 31 and np.count_nonzero(np.diff(numbers)) > np.count_nonzero(np.diff(months)):
        return np.unwrap(_days(np.full(len(months), 1970), months, numbers), period=365)
    return _days(_across_centuries(numbers), months)


def readings(column: Column) -> Iterator[Array]:
    """In days, each way in which all the cells of a column with no gaps read as dates or years."""
    if (days := dates_in_numbers(column)) is not None:
        yield days
    elif all(isinstance(cell, float) and cell.is_integer() and int(cell) in _YEARS for cell in column.cells):
        yield _days(column.numbers)
    elif are_written_dates(column):
        yield from _written_readings([str(cell) for cell in column.cells])


def _written_readings(texts: list[str]) -> Iterator[Array]:
    if all(map(_is_year_span, texts)):
        yield _days(np.array([float(text[:4]) for text in texts]))
    elif all(map(_month_and_number, texts)):
        yield _short_dates(*np.array(list(map(_month_and_number, texts)), float).T)
    else:
        in_digits = [_in_digits(text) or "" for text in texts]
        for pattern, places in _FORMS:
            dates = [found for text in in_digits if (found := pattern.fullmatch(text))]
            if len(dates) == len(texts):
                years, months, days = np.array([[float(found[n] or 1) for n in places] for found in dates]).T
                if (months <= 12).all():
                    yield _days(_across_centuries(years), months, days) + list(map(_time_of_day, texts))


def is_dated(column: Column) -> bool:
    """Whether a column that reads as dates surely holds them. Amounts may lie between 1000 and 2200 too."""
    return column.kind == "text" or bool(_DATE_OR_YEAR.search(column.name.lower()))


def is_time(column: Column) -> bool:
    """Whether a column of numbers holds dates, or only counts: it moves by one step from each row to the next."""
    steps = column.steps
    return dates_in_numbers(column) is not None or (len(steps) > 1 and bool(np.allclose(steps, steps[0])))
