"""From a workbook of any format to the rows of one sheet."""

from collections.abc import Callable
from typing import Any, NamedTuple

from chalknet import limits
from chalknet.data.importing.cells import stored_text
from chalknet.data.importing.layout import Row
from chalknet.refusals import Refusal

Place = tuple[int, int]  # row and column, from 0
Range = tuple[Place, Place]  # its first and its last cell


class Sheet(NamedTuple):
    """`values` is a rectangle whose first cell is at `start`. An empty cell is ""."""

    values: list[list[Any]]
    start: Place
    merged: list[Range]
    visible: bool


class Workbook(NamedTuple):
    names: tuple[str, ...]
    sheet: Callable[[str], Sheet]


def read_sheet(book: Workbook, wanted: str | None, skip: int) -> tuple[list[Row], str]:
    """The rows and the name of the sheet asked for; or of the first visible one with a table, or else with a column."""
    if wanted is not None and wanted not in book.names:
        raise Refusal("sheet", "no_such_sheet", sheet=wanted, known=", ".join(book.names))
    single_columns = []
    for name in book.names if wanted is None else [wanted]:
        sheet = book.sheet(name)
        _fill_merged(sheet)
        records = enumerate(sheet.values, sheet.start[0] + 1)
        rows = [Row(line, list(map(stored_text, record))) for line, record in records if line > skip]
        rows = [row for row in rows if any(row.cells)]
        if wanted is not None:
            return rows, name
        if sheet.visible and len(rows) > 1:
            if any(len(row.cells) - row.cells.count("") > 1 for row in rows):
                return rows, name
            single_columns.append((rows, name))
    if not single_columns:
        raise Refusal("file", "no_rows")
    return max(single_columns, key=lambda found: len(found[0]))


def _fill_merged(sheet: Sheet) -> None:
    """A merged cell stands in each of its rows. A number does in each of its columns too, unless they only widen it.

    One that lies across columns with nothing else in its row is a heading, and is made a comment.
    """
    values, (first_row, first_column), filled = sheet.values, sheet.start, 0
    is_in_use = [column.count("") < len(column) for column in zip(*values, strict=True)] if sheet.merged else []
    for (top, left), (bottom, right) in sheet.merged:
        top, bottom, left, right = top - first_row, bottom - first_row, left - first_column, right - first_column
        if not (0 <= top < len(values) and 0 <= left < len(values[top])):
            continue
        value = values[top][left]
        across = [j for j in range(left + 1, min(right + 1, len(is_in_use))) if is_in_use[j]]
        rows = values[top : bottom + 1]
        filled += len(rows) * (1 + len(across))
        if filled > 2 * limits.CELLS:  # only ranges that overlap can hold more cells than the sheet
            raise Refusal("file", "broken_workbook")
        if across and value != "" and values[top].count("") == len(is_in_use) - 1:
            values[top][left], values[top][0] = "", "# heading"
            continue
        for row in rows:
            for j in (left, *across) if isinstance(value, int | float) and top else (left,):
                row[j] = value
