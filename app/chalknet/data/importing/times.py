"""Where a table's rows lie in time. They are often listed newest first, may skip dates, or may be no one series."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column
from chalknet.data.importing.contents import words_of
from chalknet.data.importing.dates import first_number, is_dated, readings
from chalknet.refusals import Refusal

_TIME_PARTS = "half season quarter qtr q month mon mo mnth week wk day weekday shift hour hr minute second time period"
_TIME_PARTS += " полугодие сезон квартал кв месяц мес декада неделя день число смена час минута секунда время период"
_TIME_PARTS += " квартала месяца недели дня"
_BESIDE_A_PART = "name number num no id of year utc local № номер года суток"
_LONGEST_HOLIDAY = 14  # days
_SKIPPED_VALUES = 10_000  # in all, so that a mistyped year cannot swell a series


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


def _filled_down(column: Column) -> Column:
    """An empty cell takes the date above it, or at the top the first date."""
    known = np.array([cell is not None for cell in column.cells])
    rows = np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))
    return column.only(rows.tolist()) if column.missing else column


def _is_part_of_time(column: Column) -> bool:
    """Whether it is named as a month beside a year is, or an hour beside a date. “Delivery time” is a measurement."""
    words, parts = set(words_of(column.name)), set(_TIME_PARTS.split())
    return bool(words & parts) and words <= parts | set(_BESIDE_A_PART.split())


def _oldest_first(days: Array, parts: Sequence[Column]) -> NDArray[np.intp]:
    """The rows' order. Those of one date may run the other way, as where the years fall and their months rise."""
    whole_days = days // 1
    is_same_date = np.diff(whole_days) == 0
    way = np.sign(days[-1] - days[0])
    if is_same_date.any():
        places = [days, *(np.array(list(map(first_number, part.cells))) for part in parts)]
        rises = [np.nansum(np.sign(np.diff(place))[is_same_date]) for place in places]
        way = np.sign(max(rises, key=abs)) or way
    return np.lexsort((way * np.arange(len(days)), whole_days))


def _shown(column: Column) -> str:
    return column.name or str(column.cells[0])


def _dates(columns: Sequence[Column]) -> tuple[Column, list[Array]] | None:
    """The finest column of dates that are in order but for a slip, with its best readings."""
    usable, jumbled = [], []
    for column in columns:
        found = list(readings(_filled_down(column))) if 2 * column.missing <= len(column.cells) else []
        best = [days for days in found if _is_ordered(days)]
        if not best and is_dated(column) and len(column.values) > 1:
            best = [days for days in found if not _is_jumbled(days)]
            if found and not best:
                jumbled.append(column)
        if best:
            usable.append((column, best))
    if jumbled and not usable:
        raise Refusal("data.window", "series_out_of_order", column=_shown(jumbled[0]))
    return max(usable, key=lambda pair: len(pair[0].values) if is_dated(pair[0]) else 0, default=None)


def in_time(values: Array, columns: Sequence[Column]) -> Array:
    """The values from the oldest on, with NaN for each skipped date."""
    if not (dates := _dates(columns)):
        return values
    column, best = dates
    parts = list(filter(_is_part_of_time, columns))
    moments = set(zip(column.cells, *(part.cells for part in parts), strict=True))
    if is_dated(column) and len(moments) < 0.75 * (len(values) - column.missing):
        raise Refusal("data.window", "series_shares_dates", column=_shown(column))
    if not _is_ordered(best[0]):  # a mistyped date must not move its row
        return values if np.sign(np.diff(best[0])).sum() >= 0 else values[::-1]
    order = _oldest_first(best[0], parts)
    if column.missing:
        return values[order]
    # 02/01, 03/01 and so on are days that skip most of the year, or else months that skip nothing.
    skipped = min((_skipped(days[order]) for days in best), key=np.sum)
    return np.insert(values[order], np.repeat(np.arange(1, len(values)), skipped), np.nan)
