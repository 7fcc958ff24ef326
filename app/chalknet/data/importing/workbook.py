"""Reading a sheet of an xlsx workbook into rows of cells."""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from chalknet import limits
from chalknet.data.importing.cells import label
from chalknet.data.importing.layout import SPARE_LINES, Row
from chalknet.refusals import Refusal, TooLarge

_PLACE = re.compile(r"([A-Za-z]{1,7})(\d{1,10})")


def read_workbook(content: bytes, sheet: str | None, skip: int) -> tuple[list[Row], str, tuple[str, ...]]:
    """The rows of the sheet asked for, or of the first visible one that holds a table; its name; all sheets' names."""
    import python_calamine as calamine

    checked = _checked_copy(content)
    try:
        book = calamine.CalamineWorkbook.from_filelike(checked)
        sheets = [about for about in book.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(about.name for about in sheets)
        if sheet is not None and sheet not in names:
            raise Refusal("sheet", "no_such_sheet", sheet=sheet, known=", ".join(names))
        shown = [about.name for about in sheets if about.visible == calamine.SheetVisibleEnum.Visible]
        pages = (
            book.get_sheet_by_name(name, load_merged_cells=False) for name in ([sheet] if sheet is not None else shown)
        )
        page = next((page for page in pages if sheet is not None or min(page.width, page.height) > 1), None)
        if page is None or page.start is None:
            raise Refusal("file", "no_rows")
        records = enumerate(page.to_python(), page.start[0] + 1)
    except BaseException as error:
        # A panic in the reader's Rust, such as on an absurd duration, is no Exception and has no importable class.
        if isinstance(error, calamine.CalamineError | OverflowError) or type(error).__name__ == "PanicException":
            raise Refusal("file", "broken_workbook") from None
        raise
    rows = [Row(line, list(map(_text, record))) for line, record in records if line > skip]
    return [row for row in rows if any(row.cells)], page.name, names


def _text(value: object) -> str:
    if isinstance(value, float):
        text = label(value)
        # A fourth decimal keeps 1.234 from ever being read as thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).upper() if isinstance(value, bool) else str(value).strip()


def _checked_copy(content: bytes) -> io.BytesIO:
    """The workbook's XML, packed anew once it is measured, so that the reader meets nothing that was not."""
    copy, extent = io.BytesIO(), _Extent()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
            parts = {part.filename: part for part in source.infolist() if part.filename.endswith((".xml", ".rels"))}
            if "xl/workbook.xml" not in parts:
                raise Refusal("file", "not_a_table")
            if sum(part.file_size for part in parts.values()) > limits.UNPACKED_BYTES:
                raise TooLarge("file", "unpacks_too_large", limit=limits.UNPACKED_BYTES // 1_000_000)
            for name, part in parts.items():
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Refusal("file", "broken_workbook")
                with source.open(part) as stream:
                    xml = stream.read(part.file_size)
                extent.measure(xml)
                target.writestr(name, xml)
    except Refusal:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError):
        raise Refusal("file", "broken_workbook") from None
    copy.seek(0)
    return copy


class _Extent:
    """The reader lays out every cell up to the furthest value, and copies a shared text into each cell that has it.

    A few bytes can ask for gigabytes that way, and the size that a sheet declares need not be true.
    """

    def __init__(self) -> None:
        self.cells = self.text_cells = self.longest_text = 0

    def measure(self, xml: bytes) -> None:
        row = column = rows = columns = text_start = 0
        parser = expat.ParserCreate()

        def element(name: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, rows, columns, text_start
            name = name.rpartition(":")[2]
            if name == "c":
                row, column = _place(attributes["r"]) if "r" in attributes else (row, column + 1)
                self.text_cells += attributes.get("t") == "s"
            elif name in ("v", "is"):
                if row > rows or column > columns:
                    rows, columns = max(rows, row), max(columns, column)
                    self._check(rows, columns)
            elif name == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif name == "si":
                self.longest_text = max(self.longest_text, parser.CurrentByteIndex - (text_start or len(xml)))
                text_start = parser.CurrentByteIndex
            elif name == "sst" and int(attributes.get("uniqueCount", 0)) > limits.CELLS:
                raise TooLarge("file", "too_many_cells", limit=limits.CELLS)

        def doctype(*_: object) -> None:
            raise Refusal("file", "broken_workbook")

        parser.StartElementHandler, parser.StartDoctypeDeclHandler = element, doctype
        parser.Parse(xml, True)
        self.cells += rows * columns
        self.longest_text = max(self.longest_text, len(xml) - (text_start or len(xml)))
        if self.longest_text * self.text_cells > 5 * limits.UNPACKED_BYTES:
            raise TooLarge("file", "unpacks_too_large", limit=limits.UNPACKED_BYTES // 1_000_000)

    def _check(self, rows: int, columns: int) -> None:
        if rows > limits.ROWS + SPARE_LINES:
            raise TooLarge("file", "too_many_rows", limit=limits.ROWS)
        if columns > limits.COLUMNS:
            raise TooLarge("file", "too_many_columns", limit=limits.COLUMNS)
        if self.cells + rows * columns > limits.CELLS + limits.ROWS:
            raise TooLarge("file", "too_many_cells", limit=limits.CELLS)


def _place(reference: str) -> tuple[int, int]:
    """B7 → (7, 2)."""
    if not (place := _PLACE.fullmatch(reference)):
        raise Refusal("file", "broken_workbook")
    column = 0
    for letter in place[1].upper():
        column = 26 * column + ord(letter) - ord("@")
    return int(place[2]), column
