"""An imported table: reading it from a file's bytes, and describing it for a preview."""

import re

from chalknet import limits
from chalknet.data.importing import declared
from chalknet.data.importing.columns import Column, read_columns
from chalknet.data.importing.delimited import decode, read_text, unpacked
from chalknet.data.importing.layout import Row, find_table
from chalknet.data.importing.options import ReadOptions
from chalknet.data.importing.roles import Choice, guess_roles
from chalknet.data.importing.sheet import Workbook, read_sheet
from chalknet.data.importing.subtotals import subtotal_rows
from chalknet.data.importing.totals import total_rows
from chalknet.data.sources import Kind
from chalknet.model import Model
from chalknet.refusals import Refusal, TooLarge

__all__ = ["ReadOptions", "Table", "TablePreview", "describe", "read_table"]

_LAST_ROWS = 3
PREVIEW_ROWS = 20
_ALL_GUESSED = ReadOptions()
_FORM = re.compile(rb"--\S{1,70}\r\ncontent-disposition: form-data", re.I)  # as curl -F sends a file
# How HTML, MHTML, XML and JSON begin. Many programs give these the name of a workbook.
_MARKUP = re.compile(
    r'\s*(<(\?xml|!doctype|!--|html|head|meta|style|body|div|table)|mime-version:|(\[\s*)?\{\s*")', re.I
)


class Table(Model):
    """`lines` holds each row's line in the file, and `notes` the lines of titles, remarks and totals that were left.

    `options` are those that the file was read with, given or guessed.
    """

    columns: tuple[Column, ...]
    lines: list[int]
    options: ReadOptions
    notes: tuple[int, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.lines)

    def __repr_args__(self) -> list[tuple[str, object]]:
        """Its cells would flood a notebook."""
        return [("rows", self.rows), ("columns", [column.name for column in self.columns])]

    def to_json(self) -> str:
        return self.model_dump_json()

    @staticmethod
    def from_json(text: str | bytes) -> "Table":
        return Table.model_validate_json(text)


class ColumnSummary(Model):
    """`name` is empty for a column that the file does not name."""

    name: str
    kind: Kind
    missing: int
    distinct: int


class TablePreview(Choice):
    """`preview` and `last_rows` do not overlap. `notes` are the first and last lines left out of the table."""

    rows: int
    columns: list[ColumnSummary]
    preview: list[list[float | str | None]]
    last_rows: list[list[float | str | None]]
    options: ReadOptions
    sheets: tuple[str, ...]
    notes: tuple[int, ...]


def read_table(content: bytes, options: ReadOptions = _ALL_GUESSED) -> Table:
    """Reads a text table, ARFF or a workbook. A refusal counts rows as the file does: by line, from 1."""
    if len(content) > limits.BODY_BYTES:
        raise TooLarge("file", "file_too_large", limit=limits.BODY_BYTES // 1_000_000)
    if _FORM.match(content):
        raise Refusal("file", "table_in_form")
    if book := _workbook(content):
        return _from_workbook(book, options)
    text, encoding = decode(content, options.encoding)
    if _MARKUP.match(text) and options.skip is None:
        raise Refusal("file", "markup_file")
    options = options.model_copy(update={"encoding": encoding, "sheet": None})
    if declared.is_arff(text):
        rows, marks = declared.read_arff(text)
        fixed = {"separator": "comma", "decimal": "point", "header": True, "skip": 0}
        return _from_rows(rows, options.model_copy(update=fixed), marks)
    rows, separator = read_text(text, options.separator, options.skip or 0)
    rows = unpacked(rows) if separator == "comma" else rows
    return _from_rows(rows, options.model_copy(update={"separator": separator}))


def _workbook(content: bytes) -> Workbook | None:
    """The readers are slow to load, and most files need neither."""
    if content.startswith(b"PK\x03\x04"):
        from chalknet.data.importing.workbook import open_zipped

        return open_zipped(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        from chalknet.data.importing.old_workbook import open_xls

        return open_xls(content)
    return None


def _from_workbook(book: Workbook, options: ReadOptions) -> Table:
    try:
        rows, sheet = read_sheet(book, options.sheet, options.skip or 0)
        used = options.model_copy(update={"encoding": None, "separator": None, "sheet": sheet})
        table = _from_rows(unpacked(rows), used)
    except Refusal as refusal:
        refusal.values["sheets"] = "\n".join(book.names)  # so that another can be chosen
        raise
    return table.model_copy(update={"sheets": book.names})


def _from_rows(rows: list[Row], options: ReadOptions, marks: declared.Marks | None = None) -> Table:
    if marks is None and options.header is not False and (orange := declared.orange_header(rows)):
        (rows, marks), options = orange, options.model_copy(update={"header": True})
    layout = find_table(rows, options)
    columns, decimal = read_columns(layout, options, marks or {})
    totals = set() if marks else subtotal_rows(columns) or total_rows(columns)
    samples = [row for row in range(len(layout.lines)) if row not in totals]
    if totals:
        columns = tuple(column.only(samples) for column in columns)
    found = {"decimal": decimal, "header": layout.names is not None, "skip": layout.first_line - 1}
    return Table(
        columns=columns,
        lines=[layout.lines[row] for row in samples],
        options=options.model_copy(update=found),
        notes=tuple(sorted(layout.notes + [layout.lines[row] for row in totals])),
    )


def describe(table: Table) -> TablePreview:
    def rows(start: int, end: int) -> list[list[float | str | None]]:
        return [list(row) for row in zip(*(column.cells[start:end] for column in table.columns), strict=True)]

    return TablePreview(
        **vars(guess_roles(table.columns)),
        rows=table.rows,
        columns=[
            ColumnSummary(name=c.name, kind=c.kind, missing=c.missing, distinct=len(c.values)) for c in table.columns
        ],
        preview=rows(0, PREVIEW_ROWS),
        last_rows=rows(max(PREVIEW_ROWS, table.rows - _LAST_ROWS), table.rows),
        options=table.options,
        sheets=table.sheets,
        notes=tuple(sorted({*table.notes[:PREVIEW_ROWS], *table.notes[-PREVIEW_ROWS:]})),
    )
