"""Finding the rows that sum a group of samples: under it, as Excel's subtotals, or over it, as in 1C's reports."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column
from chalknet.data.importing.totals import NO_ACCIDENT, chance

_NAMED = re.compile(r"\b(итог|итого|всего|(sub)?totals?)\b", re.I)
_TOLERANCE = 1e-6
_LEVELS = 4
# Equal neighbours, and series such as Fibonacci's, make groups of one or two rows.
_TELLING_ROWS = 3
_MOST_SMALL_GROUPS = 50


@np.errstate(all="ignore")
def subtotal_rows(columns: Sequence[Column]) -> set[int]:
    """With the totals of groups of groups, and the grand total."""
    numbers = [column.numbers for column in columns if column.kind == "number"]
    labels = [column for column in columns if column.kind == "text"]
    if not numbers or not labels:
        return set()
    values = np.column_stack(numbers)
    named: set[int] = set()
    for column in labels:
        if words := {cell for cell in column.counts if isinstance(cell, str) and _NAMED.search(cell)}:
            named |= {row for row, cell in enumerate(column.cells) if cell in words}
    found = {row for row, _ in _sums(values, named)} if 0 < len(named) < len(values) else set()
    # Where “total” is a category, a few of its rows fit by chance.
    if len(found) > max(1, 0.75 * len(named)):
        return found
    return set(_covering(values) or [len(values) - 1 - row for row in _covering(values[::-1])])


def _covering(values: Array) -> list[int]:
    """Rows that are not called totals must account for every sample, and not by accident."""
    found, accident = list[int](), 1.0
    for row, group in _sums(values):
        found.append(row)
        if len(group) >= _TELLING_ROWS and accident >= NO_ACCIDENT:
            pairs = zip(values[row], np.nan_to_num(group).T, strict=True)
            accident *= math.prod(chance(value, others) for value, others in pairs if not math.isnan(value))
        if accident == 1 and len(found) > _MOST_SMALL_GROUPS:
            return []
    return found if len(found) > 1 and found[-1] == len(values) - 1 and accident < NO_ACCIDENT else []


def _sums(values: Array, among: set[int] | None = None) -> Iterator[tuple[int, Array]]:
    """From the top down, each row that has the sums of a group of samples above it, and that group."""
    # One column is followed in plain floats, and all are summed only where that one fits.
    fullest = np.nan_to_num(values[:, np.count_nonzero(np.nan_to_num(values), axis=0).argmax()]).tolist()
    is_sample = np.ones(len(values), bool)
    # For each level, from the innermost: the first row of its open group, and the running sum before that row.
    starts, running = [(0, 0.0)] * _LEVELS, 0.0
    for row, value in enumerate(fullest):
        # A group of groups ends straight after the last of them.
        levels = range(1, _LEVELS) if starts[0][0] == row else [0]
        for level in levels if row and (row in among if among else value) else []:
            start, before = starts[level]
            if not math.isclose(value, running - before, rel_tol=_TOLERANCE):
                continue
            group = values[start:row][is_sample[start:row]]
            if _is_sum(values[row], group):
                yield row, group
                is_sample[row] = False
                starts[: level + 1] = [(row + 1, running)] * (level + 1)
                break
        else:
            running += value


def _is_sum(row: Array, group: Array) -> bool:
    fits = np.isnan(row) | np.isclose(row, np.nansum(group, axis=0), rtol=_TOLERANCE, atol=0)
    return bool(len(group) and fits.all())
