"""How columns bear on each other: which are explained by the rest, and which only say the same again."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column
from chalknet.data.importing.contents import FEW_CLASSES, INPUT_LETTER, kind_of, words_of

_SAMPLED_ROWS = 2_000
_COMPARED_ROWS = 500
_WIDEST = 300
# In a table as small as a truth table, an input may well equal the target.
_FEW_ROWS = 8
_ROWS_TO_SHOW_BANDS = 20


def _evenly_spaced(column: Column, most: int) -> slice:
    return slice(None, None, math.ceil(len(column.cells) / most))


def _standardised(column: Column, rows: slice) -> Array:
    """[row, value]: the column as a network would get it, with 0 in its gaps."""
    if kind_of(column) == "number":
        values = column.numbers[rows, None]
    else:
        cells = np.array(column.cells[rows], object)
        values = np.column_stack([cells == value for value in column.values]).astype(float)
    known = ~np.isnan(values)
    values = np.where(known, values, 0)
    values /= np.abs(values).max() or 1
    values = known * (values - values.sum(axis=0) / max(1, known[:, 0].sum()))
    return values / (np.sqrt((values**2).sum()) or 1)  # type: ignore[no-any-return]


def explained(columns: Sequence[Column]) -> list[float] | None:
    """For each column, the adjusted R² of a linear fit to the others. None if there are too few rows to say."""
    rows = _evenly_spaced(columns[0], _SAMPLED_ROWS)
    count = len(columns[0].cells[rows])
    widths = [1 if kind_of(column) == "number" else len(column.values) for column in columns]
    freedom = [max(1, width - 1) for width in widths]
    if sum(widths) > _WIDEST or count < sum(freedom) + 2:
        return None
    x = np.hstack([_standardised(column, rows) for column in columns])
    # The inverse of a block of the inverse covariance is what the other columns leave unexplained in that block.
    inverse = np.linalg.inv(x.T @ x + 1e-8 * np.eye(x.shape[1]))
    shares, start = [], 0
    for width, own in zip(widths, freedom, strict=True):
        block = slice(start, start + width)
        left = float(np.trace(np.linalg.inv(inverse[block, block]))) if x[:, block].any() else 1.0
        shares.append(1 - left * (count - 1) / (count - 1 - sum(freedom) + own))
        start += width
    return shares


def told_by_neighbours(column: Column, others: Sequence[Column]) -> float:
    """How far the most alike row has the same class, from 0 for chance to 1. It sees borders that are not straight."""
    rows = _evenly_spaced(column, _COMPARED_ROWS)
    x = np.hstack([_standardised(other, rows) for other in others])
    lengths = (x**2).sum(axis=1)
    distances = lengths[:, None] + lengths - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    classes = np.array(column.cells[rows], object)
    same = classes[:, None] == classes
    agreed, chance = same[np.arange(len(x)), distances.argmin(axis=1)].mean(), same.mean()
    return float((agreed - chance) / (1 - chance)) if chance < 1 else 0.0


def restates(column: Column, target: Column) -> bool:
    """Whether the column is the target in other words, as `alive` is `survived`; or in other units."""
    count, rows = len(target.values), len(target.cells) - target.missing
    if rows <= _FEW_ROWS or count < 2 or INPUT_LETTER.fullmatch(column.name):
        return False
    if 2 * count <= rows and len(column.values) == count:
        pairs = {pair for pair in zip(column.cells, target.cells, strict=True) if None not in pair}
        if len(pairs) == count == len({own for own, _ in pairs}) == len({wanted for _, wanted in pairs}):
            return True
    # A law such as y = 2x is worth learning, so among measurements the names must be akin too: wage and logwage.
    return names_are_akin(column.name, target.name) and _in_same_order(column, target)


def is_banding(column: Column, target: Column) -> bool:
    """Whether the column's few values cut a measured target into ranges, as low, middle and high do a price.

    A cause that parts the target as cleanly, as a species may a weight, leaves a wide gap between its groups.
    """
    count = len(column.values)
    if not 2 <= count <= FEW_CLASSES < len(target.values) or INPUT_LETTER.fullmatch(column.name):
        return False
    cells = np.array(column.cells, object)
    known = ~np.isnan(target.numbers)
    bands = [np.sort(target.numbers[known & (cells == value)] / 2) for value in column.values]  # halves never overflow
    bands = sorted((band for band in bands if len(band)), key=lambda band: (band[0], band[-1]))
    if len(bands) < 2 or sum(map(len, bands)) < max(_ROWS_TO_SHOW_BANDS, 4 * count):
        return False
    borders = np.array([upper[0] - lower[-1] for lower, upper in pairwise(bands)])
    widest_within = max(np.diff(band).max(initial=0) for band in bands)
    return bool(borders.min() >= 0 and np.median(borders) <= widest_within)


def names_are_akin(first: str, second: str) -> bool:
    return any(
        len(word) > 2 and word in other.lower()
        for name, other in ((first, second), (second, first))
        for word in words_of(name)
    )


def _in_same_order(column: Column, target: Column) -> bool:
    """Whether each rises or falls with the other in every row. Rounding, or bands of the target, make ties."""
    known = ~np.isnan(column.numbers) & ~np.isnan(target.numbers)
    own, wanted = column.numbers[known], target.numbers[known]
    if len(own) <= _FEW_ROWS or len(column.values) < 2:
        return False
    for signed in (own, -own):
        ordered = signed[np.lexsort((signed, wanted))]
        if (ordered[1:] >= ordered[:-1]).all():
            return True
    return False
