"""Finding the rows of totals and averages at a table's foot by their arithmetic."""

import re
from collections.abc import Sequence

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column

_FOOT_ROWS = 8
_FEWEST_SAMPLES = 3
# With so many rows above it, a row that is their sum is no accident, even if nothing else sets it apart.
_ENOUGH_FOR_SUMS = 5
_SUMMARY = re.compile(
    r"\b((sub)?totals?|sum|all|overall|mean|average|avg|median|min(imum)?|max(imum)?|count|std|sd|stdev|deviation"
    r"|итог\w*|всего|все|сумм\w*|средн\w*|ср|медиана|мин(имум)?|макс(имум)?|отклонение|целом|Σ)\b",
    re.I,
)


def rows_above_totals(columns: Sequence[Column]) -> int:
    """How many of the rows are samples. Under the first summary, rows such as the minimum need only a label."""
    rows = len(columns[0].cells)
    for first in range(max(_FEWEST_SAMPLES, rows - _FOOT_ROWS), rows):
        summary = next((row for row in range(first, rows) if not _is_order_statistic(columns, row, first)), rows - 1)
        if _is_summary(columns, summary, first) and all(
            _is_labelled(columns, row) or _is_summary(columns, row, first) for row in range(summary + 1, rows)
        ):
            return first
    return rows


def _is_order_statistic(columns: Sequence[Column], row: int, samples: int) -> bool:
    """A labelled row of minimums, maximums or medians. It could be a sample, unless a sum or a mean below omits it."""
    pairs = [(c.numbers[row], c.numbers[:samples]) for c in columns if isinstance(c.cells[row], float)]
    return (
        bool(pairs)
        and _is_labelled(columns, row)
        and any(
            all(not np.isnan(above).all() and np.isclose(value, statistic(above)) for value, above in pairs)
            for statistic in (np.nanmin, np.nanmax, np.nanmedian)
        )
    )


def _is_labelled(columns: Sequence[Column], row: int, any_name: bool = True) -> bool:
    """Whether the row has a word that no other row has, or a gap where hardly any has.

    In a column of names every word is such, so without `any_name` it must speak of a summary.
    """
    for column in columns:
        cell, first = column.cells[row], column.cells[:_FEWEST_SAMPLES]
        has_names = all(isinstance(each, str) and column.counts[each] == 1 for each in first)
        if has_names and not any_name and isinstance(cell, str) and not _SUMMARY.search(cell):
            continue
        if not isinstance(cell, float) and column.counts[cell] <= (1 if cell else _FOOT_ROWS):
            return True
    return False


def _is_summary(columns: Sequence[Column], row: int, samples: int) -> bool:
    """Whether each number in the row is the sum, the mean or the count of the first `samples` in its column."""
    sums = means = 0
    for column in columns:
        value = column.numbers[row]
        if np.isnan(value):
            continue
        above = column.numbers[:samples]
        above = above[~np.isnan(above)]
        if len(above) < _FEWEST_SAMPLES:
            if value != samples:
                return False
            continue
        with np.errstate(all="ignore"):
            if _is_rounded(value, above.sum(), above) and not above.min() <= value <= above.max():
                sums += 1
            elif _is_rounded(value, above.mean(), above):
                # A mean that is also one of the values says nothing: a sample may well have it.
                means += value not in above
            elif value not in (samples, samples + 1) and not _is_rounded(value, above.sum(), above):
                return False
    # One number may well fit by chance, and then a pupil's name would end the table.
    labelled = _is_labelled(columns, row, any_name=sums + means > 1)
    if sums:
        return labelled or (sums > 1 and samples >= _ENOUGH_FOR_SUMS)
    return means > (0 if labelled else 2) or (means > 1 and row > samples)


def _is_rounded(shown: float, exact: float, values: Array) -> bool:
    """Whether `shown` is `exact` to the digits that it has, and those are fine enough to tell."""
    decimals = len(np.format_float_positional(shown, trim="-").partition(".")[2])
    tolerance = min(0.5001 * 10.0**-decimals, 0.05 * float(values.std()))
    return bool(abs(shown - exact) <= max(tolerance, 1e-9 * abs(exact)))
