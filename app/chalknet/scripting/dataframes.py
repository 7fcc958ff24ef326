"""A pandas DataFrame as a table. pandas is never imported here: whoever has a frame has done that."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from chalknet.data.dataset import check_size
from chalknet.data.importing.cells import Cell, label, stored_text
from chalknet.data.importing.columns import Column, read_columns
from chalknet.data.importing.layout import Layout
from chalknet.data.importing.options import ReadOptions
from chalknet.data.importing.table import Table
from chalknet.refusals import Refusal

_OPTIONS = ReadOptions(header=True, decimal="point")


def is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def _name(heading: object) -> str:
    """The levels of a heading that has several are joined."""
    return label(" ".join(map(str, heading)) if isinstance(heading, tuple) else str(heading))


def _columns(frame: Any) -> list[tuple[str, Any]]:
    """An index is a column only if it has a name, or holds dates: they give a series its order."""
    index, pandas = frame.index, sys.modules["pandas"]
    if index.names == [None] and isinstance(index, pandas.DatetimeIndex | pandas.PeriodIndex):
        index = index.rename("date")
    levels = [(name, index.get_level_values(n)) for n, name in enumerate(index.names) if name is not None]
    named = [(name, values) for name, values in levels if name not in frame.columns]
    return [(_name(name), values) for name, values in (*named, *frame.items())]


def _cells(values: Any) -> Sequence[Cell]:
    """Numbers as they are, and all else as a file would have it. A gap, or an infinity, is None."""
    if values.dtype.kind in "iuf":
        return [n if math.isfinite(n) else None for n in values.to_numpy(float, na_value=math.nan).tolist()]
    return [None if gap else stored_text(value) for value, gap in zip(values.tolist(), values.isna(), strict=True)]


def _column(name: str, values: Any, lines: list[int]) -> Column:
    cells = _cells(values)
    if values.dtype.kind in "iuf":
        return Column(name=name, kind="number", cells=list(cells))
    layout = Layout(1, [name], lines, [[str(cell or "") for cell in cells]], [])
    (column,), _ = read_columns(layout, _OPTIONS, {name: ("categories",)} if values.dtype.name == "category" else {})
    return column


def table_of(frame: Any) -> Table:
    """Every row is data: no title, header or total is looked for."""
    check_size("table", *frame.shape)
    if frame.empty:
        raise Refusal("table", "no_rows")
    lines = list(range(1, len(frame) + 1))
    columns = tuple(_column(name, values, lines) for name, values in _columns(frame))
    return Table(columns=columns, lines=lines, options=_OPTIONS)


def rows_of(frame: Any, names: Sequence[str]) -> list[Sequence[Cell]]:
    """The cells of the named columns, whatever their order in the frame. With no names, those of all its columns."""
    columns = dict(_columns(frame))
    for name in names:
        if name not in columns:
            raise Refusal("inputs", "frame_lacks_column", name=name, names=", ".join(names))
    chosen = [columns[name] for name in names] or [values for _, values in frame.items()]
    return list(zip(*map(_cells, chosen), strict=True))
