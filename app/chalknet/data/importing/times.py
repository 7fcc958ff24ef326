"""The order of a table's rows in time, which a series is cut in. Rates and prices are often listed newest first."""

import re
from collections.abc import Sequence

import numpy as np

from chalknet.data.importing.cells import Cell
from chalknet.data.importing.columns import Column

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?:[ T](.*))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: (.*))?")
# The places of the year, the month and the day in each way of writing a date.
_FORMS = ((_YEAR_FIRST, (1, 2, 3)), (_YEAR_LAST, (3, 2, 1)), (_YEAR_LAST, (3, 1, 2)))
_YEARS = range(1000, 2200)


def _readings(cells: Sequence[Cell]) -> list[list[tuple[float, ...]]]:
    """Each way in which all the cells read as days, months or years."""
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
    """Whether a column of numbers only counts: it moves by the same step from each row to the next."""
    steps = np.diff(column.numbers)
    return len(steps) > 1 and bool(np.allclose(steps, steps[0]))


def is_newest_first(columns: Sequence[Column]) -> bool:
    """Whether the first of these columns that holds dates or years in any order has them falling."""
    for column in columns:
        for times in _readings(column.cells):
            if times[0] != times[-1] and times == sorted(times, reverse=times[0] > times[-1]):
                return times[0] > times[-1]
    return False
