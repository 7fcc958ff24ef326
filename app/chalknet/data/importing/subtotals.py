"""Finding the rows that sum a group of samples: under it, as Excel's subtotals, or over it, as in 1C's reports."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column

_NAMED = re.compile(r"\b(итог|итого|всего|(sub)?totals?)\b", re.I)
_TOLERANCE = 1e-6
# So many sums that come out right, in groups that cover the whole table, are no accident.
_ENOUGH_SUMS = 4
# Small whole numbers often equal the sum of those before them, with no addition to speak of.
_MOST_IDLE_GROUPS = 50


def subtotal_rows(columns: Sequence[Column]) -> set[int]:
    """With the grand total, if there is one."""
    numbers = [column.numbers for column in columns if column.kind == "number"]
    labels = [column for column in columns if column.kind == "text"]
    if not numbers or not labels:
        return set()
    values = np.column_stack(numbers)
    named: set[int] = set()
    for column in labels:
        if words := {cell for cell in column.counts if isinstance(cell, str) and _NAMED.search(cell)}:
            named |= {row for row, cell in enumerate(column.cells) if cell in words}
    with np.errstate(all="ignore"):
        if named and (found := [row for _, row in _groups(values, named)]):
            return set(found)
        return set(_covering(values) or [len(values) - 1 - row for row in _covering(values[::-1])])


def _covering(values: Array) -> list[int]:
    """Rows that are not called totals must account for every sample."""
    found, sums = [], 0
    for start, row in _groups(values):
        found.append(row)
        sums += int((values[row] > np.nan_to_num(values[start:row]).max(axis=0)).sum())
        if len(found) > sums + _MOST_IDLE_GROUPS:
            return []
    return found if len(found) > 1 and found[-1] == len(values) - 1 and sums >= _ENOUGH_SUMS else []


def _groups(values: Array, among: set[int] | None = None) -> Iterator[tuple[int, int]]:
    """From the top down, each group's first row and the row under it that has its sums. Last, any grand total."""
    # One column is followed in plain floats, and all are summed only where that one fits.
    fullest = values[:, np.count_nonzero(np.nan_to_num(values), axis=0).argmax()].tolist()
    found: list[int] = []
    start, running = 0, 0.0
    for row, value in enumerate(fullest):
        fits = value != 0 and math.isclose(value, running, rel_tol=_TOLERANCE) and (among is None or row in among)
        if fits and _is_sum(values[row], values[start:row]):
            yield start, row
            found.append(row)
            start, running = row + 1, 0.0
        elif not math.isnan(value):
            running += value
    if found and start == len(values) - 1 and running and _is_sum(values[start], values[found]):
        yield 0, start


def _is_sum(row: Array, group: Array) -> bool:
    return bool((np.isnan(row) | np.isclose(row, np.nansum(group, axis=0), rtol=_TOLERANCE, atol=0)).all())
