"""Reading an xls workbook. Unlike the reader of newer ones, xlrd takes no memory for the space between cells."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager

import xlrd

from chalknet.data.dataset import check_size
from chalknet.data.importing.layout import SPARE_LINES
from chalknet.data.importing.sheet import Sheet, Workbook
from chalknet.refusals import Refusal

_DAMAGE = (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError, ArithmeticError, AttributeError)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (*_DAMAGE, LookupError, TypeError, ValueError):
        raise Refusal("file", "broken_workbook") from None


def open_xls(content: bytes) -> Workbook:
    with _refusing_damage():
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), on_demand=True, ragged_rows=True, formatting_info=True
        )

    def sheet(name: str) -> Sheet:
        with _refusing_damage():
            page = book.sheet_by_name(name)
            book.unload_sheet(name)
            check_size("file", page.nrows - SPARE_LINES, page.ncols)
            rows = [[_value(cell, book.datemode) for cell in page.row(i)] for i in range(page.nrows)]
        merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in page.merged_cells]
        return Sheet([row + [""] * (page.ncols - len(row)) for row in rows], (0, 0), merged, not page.visibility)

    return Workbook(tuple(book.sheet_names()), sheet)


def _value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return str(xlrd.xldate_as_datetime(cell.value, date_mode)).removesuffix(" 00:00:00")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value
