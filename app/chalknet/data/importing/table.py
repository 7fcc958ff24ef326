"""An imported table: reading it from a file's bytes, and describing it for a preview."""

from chalknet import limits
from chalknet.data.importing.columns import Column, read_columns
from chalknet.data.importing.delimited import read_text
from chalknet.data.importing.layout import find_table
from chalknet.data.importing.options import ReadOptions
from chalknet.data.importing.roles import Roles, guess_roles
from chalknet.data.importing.workbook import read_workbook
from chalknet.data.sources import Kind
from chalknet.model import Model
from chalknet.refusals import TooLarge

__all__ = ["ReadOptions", "Table", "TablePreview", "describe", "read_table"]

PREVIEW_ROWS = 20
_ALL_GUESSED = ReadOptions()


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


class TablePreview(Model):
    """`guess` is what `TableData` takes when it is told nothing; `notes` are the first lines left out of the table."""

    rows: int
    columns: list[ColumnSummary]
    preview: list[list[float | str | None]]
    options: ReadOptions
    sheets: tuple[str, ...]
    notes: tuple[int, ...]
    guess: Roles


def read_table(content: bytes, options: ReadOptions = _ALL_GUESSED) -> Table:
    """Reads CSV, TSV, aligned text or xlsx. A refusal counts rows as the file does: by line, from 1."""
    if len(content) > limits.BODY_BYTES:
        raise TooLarge("file", "file_too_large", limit=limits.BODY_BYTES // 1_000_000)
    separator, sheet = None, None
    sheets: tuple[str, ...] = ()
    if content.startswith(b"PK\x03\x04"):
        rows, sheet, sheets = read_workbook(content, options.sheet, options.skip or 0)
    else:
        rows, separator = read_text(content, options.separator, options.skip or 0)
    options = options.model_copy(update={"separator": separator, "sheet": sheet})
    layout = find_table(rows, options)
    columns, decimal = read_columns(layout, options)
    found = {"decimal": decimal, "header": layout.names is not None, "skip": layout.first_line - 1}
    return Table(
        columns=columns,
        lines=layout.lines,
        options=options.model_copy(update=found),
        notes=tuple(layout.notes),
        sheets=sheets,
    )


def describe(table: Table) -> TablePreview:
    return TablePreview(
        rows=table.rows,
        columns=[
            ColumnSummary(name=c.name, kind=c.kind, missing=c.cells.count(None), distinct=len(c.distinct()))
            for c in table.columns
        ],
        preview=[list(row) for row in zip(*(c.cells[:PREVIEW_ROWS] for c in table.columns), strict=True)],
        options=table.options,
        sheets=table.sheets,
        notes=table.notes[:PREVIEW_ROWS],
        guess=guess_roles(table.columns),
    )
