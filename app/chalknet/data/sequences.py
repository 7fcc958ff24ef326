"""Rows that have values on each tick. A data set holds such a row flat, one tick after another."""

from collections.abc import Sequence
from typing import Any

from chalknet import limits
from chalknet.refusals import Refusal, TooLarge

Rows = Sequence[Sequence[Any]]


def ticks_in(rows: Rows) -> int:
    """How many ticks the first row has; 0 if it is a plain row."""
    first = rows[0] if len(rows) else ()
    return len(first) if any(isinstance(values, list | tuple) for values in first) else 0


def flat(rows: Rows, ticks: int, width: int, field: str) -> Rows:
    """[row][tick][value] → [row][value], if each row has these ticks of this width."""
    if ticks > limits.TICKS:
        raise TooLarge(field, "too_many_ticks", limit=limits.TICKS)
    if not ticks:
        raise Refusal(field, "ticks_unexpected")
    for i, row in enumerate(rows):
        if ticks_in([row]) != ticks:
            raise Refusal(f"{field}.{i}", "row_ticks", row=i + 1, found=ticks_in([row]), expected=ticks)
        for k, values in enumerate(row):
            if not isinstance(values, list | tuple):
                raise Refusal(f"{field}.{i}.{k}", "list_type")
            if len(values) != width:
                raise Refusal(
                    f"{field}.{i}.{k}", "tick_width", row=i + 1, tick=k + 1, found=len(values), expected=width
                )
    return [[value for values in row for value in values] for row in rows]


def by_tick(row: list[Any], ticks: int) -> list[Any]:
    """A flat row as [tick][value]. With no ticks, the row itself."""
    width = len(row) // max(ticks, 1)
    return [row[k * width : (k + 1) * width] for k in range(ticks)] if ticks else row
