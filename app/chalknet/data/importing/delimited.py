"""Cutting a text file into rows of cells."""

import csv
import io
import re
from collections import Counter

from chalknet import limits
from chalknet.data.importing.cells import typed_number
from chalknet.data.importing.layout import SPARE_LINES, Row
from chalknet.data.importing.options import Separator, usual_name
from chalknet.refusals import Refusal, TooLarge

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866", "koi8-r", "cp1252")
# Of marks that fit equally well the first is taken, as the least likely to stand inside a cell.
MARKS: dict[Separator, str] = {"tab": "\t", "bar": "|", "semicolon": ";", "comma": ","}
# Stands for any quoted cell while the separator is guessed.
_QUOTED = '"_"'
_NAMES_AND_COMMAS = re.compile(r"[^\W\d]\w*(,[^\W\d]\w*)+")


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The file's text, with \\n ending its lines, and its encoding."""
    import chardet

    found = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    refusal = Refusal("encoding", "wrong_encoding", encoding=encoding) if encoding else Refusal("file", "not_a_table")
    try:
        text = content.decode(found or "utf-8")
    except UnicodeError:
        raise refusal from None
    if not found or "\0" in text:
        raise refusal
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if text.count("\n") > 2 * limits.ROWS + SPARE_LINES:
        raise TooLarge("file", "too_many_rows", limit=limits.ROWS)
    return text, usual_name(encoding or ("utf-8" if content.isascii() else found))


def read_text(text: str, separator: Separator | None, skip: int) -> tuple[list[Row], Separator]:
    text = "".join(text.split("\n", skip)[skip:])
    separator = separator or _guess_separator(text)
    if separator == "space":
        return _aligned(text, skip), separator
    rows = _split(text, MARKS[separator], skip)
    return _without_padding_tabs(rows) if separator == "tab" else rows, separator


def unpacked(rows: list[Row]) -> list[Row]:
    """A spreadsheet that expects another separator puts each line of a CSV into one cell, and saves it so."""
    if not rows or any(len(row.cells) > 1 for row in rows):
        return rows
    lines = [row.cells[0].replace("\n", " ") for row in rows]
    if not all("," in line or ";" in line for line in lines) or all(map(_is_number, lines[1:])):
        return rows
    split, _ = read_text("\n".join(lines), None, 0)
    return [Row(rows[line - 1].line, cells) for line, cells in split]


def _guess_separator(text: str) -> Separator:
    """Only a mark that half of the lines have can be the separator. Of several, the tidiest is taken."""
    lines = [line[:1000] for line in text.lstrip().split("\n", 100)[:100] if line.strip()]
    # Under `name,mark`, the comma of `Pupil 1,5` is no decimal mark.
    if lines and _NAMES_AND_COMMAS.fullmatch(lines[0]) and len({line.count(",") for line in lines}) == 1:
        return "comma"
    lines = [
        _without_decimal_commas(re.sub('"[^"]*"', _QUOTED, line)) for line in lines if not line.startswith("#")
    ] or lines
    bare = [re.sub(r"(?<=[,;|])\t+", "", line).strip(" ") for line in lines]
    bare = [line for line in bare if re.search(r"[\t;,| ]", line)]
    counts = {name: sum(mark in line for line in bare) for name, mark in MARKS.items()}
    likely = {MARKS[name]: name for name, count in counts.items() if count and 2 * count >= len(bare)}
    pieces = (piece for mark in likely for line in bare for piece in line.split(mark))
    if _spaces_part_numbers(bare) and not any(piece == _QUOTED or _is_number(piece) for piece in pieces):
        return "space"
    if list(likely) == ["\t"] and _spaces_and_tabs(bare):
        return "space"
    if likely:
        return likely[max(likely, key=lambda mark: _tidiness(bare[-30:], mark))]
    return "space" if 2 * len(bare) > len(lines) else "comma"


def _tidiness(lines: list[str], mark: str) -> tuple[int, int]:
    """How many lines the mark cuts alike, then how many whole values it sets free."""
    rows = [line.split(mark) for line in lines]
    lengths = Counter(len(cells) for cells in rows if len(cells) > 1)
    whole = sum(cell == _QUOTED or _is_number(cell) for cells in rows for cell in cells)
    return max(lengths.values(), default=0), whole


def _spaces_part_numbers(lines: list[str]) -> bool:
    """Whether cutting at spaces gives most lines the same number of cells, with a number among them."""
    rows = [line.split() for line in lines]
    lengths = Counter(len(cells) for cells in rows if len(cells) > 1 and any(map(_is_number, cells)))
    return 2 * max(lengths.values(), default=0) > len(rows)


def _spaces_and_tabs(lines: list[str]) -> bool:
    """Whether most lines have, between their tabs, a run of numbers that spaces set apart."""

    def is_run(piece: str) -> bool:
        return len(piece.split()) > 2 and not _is_number(piece) and all(map(_is_number, piece.split()))

    return 2 * sum(any(map(is_run, line.split("\t"))) for line in lines) > len(lines)


def _is_number(text: str) -> bool:
    return typed_number(text) is not None and not text.strip().endswith(",")


def _without_decimal_commas(line: str) -> str:
    """In `0,5;1;1` every comma lies inside a number that something else sets apart, so it separates nothing."""
    for between in (r"[;\t|]", " +"):
        parts = re.split(between, line.strip(" "))
        if len(parts) > 1 and all(_is_number(part) for part in parts if "," in part):
            return line.replace(",", ".")
    return line


def _split(text: str, mark: str, skip: int) -> list[Row]:
    if max(text.count(mark), text.count('"') // 2) > limits.CELLS + limits.ROWS + SPARE_LINES:
        raise TooLarge("file", "too_many_cells", limit=limits.CELLS)
    if mark != " " and re.search(rf'" +(?:[{mark}\n]|\Z)', text):
        text = re.sub(rf'("[^"]*")(?: +(?=[{mark}\n]|\Z))?', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True)
    rows, line = [], skip + 1
    try:
        for cells in reader:
            cells[:] = map(str.strip, cells)
            if any(cells):
                rows.append(Row(line, cells))
            line = skip + reader.line_num + 1
    except csv.Error:
        raise Refusal("file", "broken_quotes", row=line) from None
    return rows


def _aligned(text: str, skip: int) -> list[Row]:
    """Any run of spaces separates, unless rows agree better when single spaces stay inside their cells."""
    text = "\n".join(map(str.strip, text.replace("\t", "  ").split("\n")))
    rows = _split(re.sub("  +", " ", text), " ", skip)
    if "  " not in text or _agreeing(rows) == len(rows):
        return rows
    try:
        return max(rows, _split(re.sub("  +", "\t", text), "\t", skip), key=_agreeing)
    except Refusal:
        return rows


def _agreeing(rows: list[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _without_padding_tabs(rows: list[Row]) -> list[Row]:
    """Repeated tabs are alignment, not missing cells, if rows differ in length with them and agree without."""
    full = [row.cells for row in rows if len(row.cells) - row.cells.count("") > 1]
    if len(set(map(len, full))) > 1 and len({len(cells) - cells.count("") for cells in full}) == 1:
        return [Row(line, [cell for cell in cells if cell]) for line, cells in rows]
    return rows
