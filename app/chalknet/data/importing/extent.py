"""Measuring a zipped workbook before it is read.

The reader lays out every cell up to the furthest value, and copies a shared or repeated text into each cell that has
it. A few bytes can ask for gigabytes that way, and the size that a sheet declares need not be true.
"""

import re
from xml.parsers import expat

from chalknet import limits
from chalknet.data.importing.layout import SPARE_LINES
from chalknet.data.importing.sheet import Range
from chalknet.refusals import Refusal, TooLarge

_PLACE = re.compile(r"([A-Za-z]{1,7})(\d{1,10})")


def _parser() -> expat.XMLParserType:
    def doctype(*_: object) -> None:
        raise Refusal("file", "broken_workbook")

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = doctype
    return parser


def _check_cells(rows: int, columns: int, in_other_sheets: int) -> None:
    if rows > limits.ROWS + SPARE_LINES:
        raise TooLarge("file", "too_many_rows", limit=limits.ROWS)
    if columns > limits.COLUMNS:
        raise TooLarge("file", "too_many_columns", limit=limits.COLUMNS)
    if in_other_sheets + rows * columns > limits.CELLS + limits.ROWS:
        raise TooLarge("file", "too_many_cells", limit=limits.CELLS)


def _check_text(letters: int) -> None:
    if letters > 5 * limits.UNPACKED_BYTES:
        raise TooLarge("file", "unpacks_too_large", limit=limits.UNPACKED_BYTES // 1_000_000)


class XlsxExtent:
    def __init__(self) -> None:
        self.cells = self.text_cells = self.longest_text = 0
        self.has_merged_cells = False

    def measure(self, xml: bytes) -> None:
        row = column = rows = columns = text_start = 0
        parser = _parser()

        def element(name: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, rows, columns, text_start
            name = name.rpartition(":")[2]
            if name == "c":
                row, column = _place(attributes["r"]) if "r" in attributes else (row, column + 1)
                self.text_cells += attributes.get("t") == "s"
            elif name in ("v", "is"):
                if row > rows or column > columns:
                    rows, columns = max(rows, row), max(columns, column)
                    _check_cells(rows, columns, self.cells)
            elif name == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif name == "si":
                self.longest_text = max(self.longest_text, parser.CurrentByteIndex - (text_start or len(xml)))
                text_start = parser.CurrentByteIndex
            elif name == "mergeCell":
                self.has_merged_cells = True
            elif name == "sst" and int(attributes.get("uniqueCount", 0)) > limits.CELLS:
                raise TooLarge("file", "too_many_cells", limit=limits.CELLS)

        parser.StartElementHandler = element
        parser.Parse(xml, True)
        self.cells += rows * columns
        self.longest_text = max(self.longest_text, len(xml) - (text_start or len(xml)))
        _check_text(self.longest_text * self.text_cells)


class OdsExtent:
    """It also notes the merged cells of each sheet, which the reader does not give for this format."""

    def __init__(self) -> None:
        self.merged: dict[str, list[Range]] = {}
        self._sheet = ""
        self._cells = self._letters = 0
        self._rows = self._columns = 0  # up to the sheet's furthest value
        self._row = self._next_row = self._next_column = 0
        self._copies = 1  # of the cell that is open

    def measure(self, xml: bytes) -> None:
        parser = _parser()
        parser.StartElementHandler = self._element
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        parser.Parse(xml, True)

    def _add_text(self, letters: int) -> None:
        self._letters += letters * self._copies
        _check_text(self._letters)

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        def count(key: str) -> int:
            return max(1, int(attributes.get(key, 1)))

        if name == "table:table":
            self._cells += self._rows * self._columns
            self._sheet = attributes.get("table:name", "")
            self._rows = self._columns = self._next_row = 0
        elif name == "table:table-row":
            self._row, self._next_column = self._next_row, 0
            self._next_row += count("table:number-rows-repeated")
        elif name == "text:s":
            self._add_text(count("text:c"))
        elif name in ("table:table-cell", "table:covered-table-cell"):
            row, column = self._row, self._next_column
            self._next_column += count("table:number-columns-repeated")
            self._copies = (self._next_row - row) * (self._next_column - column)
            content = [value for key, value in attributes.items() if key.startswith("office:") or "formula" in key]
            if content:
                self._rows, self._columns = self._next_row, max(self._columns, self._next_column)
                _check_cells(self._rows, self._columns, self._cells)
                self._add_text(sum(map(len, content)))
            if "table:formula" in attributes and not any(key.startswith("office:") for key in attributes):
                raise Refusal("file", "uncomputed_formula", row=row + 1, column=column + 1)
            height, width = count("table:number-rows-spanned"), count("table:number-columns-spanned")
            if height * width > 1:
                self.merged.setdefault(self._sheet, []).append(((row, column), (row + height - 1, column + width - 1)))


def _place(reference: str) -> tuple[int, int]:
    """B7 → (7, 2)."""
    if not (place := _PLACE.fullmatch(reference)):
        raise Refusal("file", "broken_workbook")
    column = 0
    for letter in place[1].upper():
        column = 26 * column + ord(letter) - ord("@")
    return int(place[2]), column
