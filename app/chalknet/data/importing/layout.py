"""Finding the table among a file's rows: past titles and notes, under its header, with rows of one width."""

import re
from collections import Counter
from typing import NamedTuple

from chalknet.data.dataset import check_size
from chalknet.data.importing.cells import is_word, label, typed_number
from chalknet.data.importing.header import (
    continues,
    fills_blanks,
    is_header,
    is_units,
    lacks_corner,
    names_groups,
    names_in_groups,
    numbers_columns,
    numbers_in,
)
from chalknet.data.importing.options import ReadOptions
from chalknet.refusals import Refusal

SPARE_LINES = 1000
# Stands in a cell whose formula has no stored value.
UNCOMPUTED = "=\u2026"
_LOOK = 50
_TITLE_LINES = 5
_FEW_LEVELS = 5
_RULE = re.compile(r"[-=:+_ ]*[-=_]{3}[-=:+_ ]*|```\w*")
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|(итого|всего|сумма|в среднем)( по .*)?)( *:)?", re.I)
_MEAN = re.compile(r"(average|mean|среднее( по .*| значение)?)( *:)?", re.I)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    """`names` is None without a header. `notes` are the lines with text that is not part of the table."""

    first_line: int
    names: list[str] | None
    lines: list[int]
    columns: list[list[str]]
    notes: list[int]


def find_table(rows: list[Row], options: ReadOptions) -> Layout:
    if not rows:
        raise Refusal("file", "no_rows")
    width, spaced = _width(rows), options.separator == "space"
    check_size("file", len(rows) - SPARE_LINES, width)
    head = [_uncommented(row, width) for row in rows[:_LOOK] if not _is_rule(row.cells)]
    start = 0 if options.skip is not None else _start(head, width, spaced)
    if len(kept := head[start:] + rows[_LOOK:]) == 0:
        raise Refusal("file", "no_rows")
    first, body = kept[0], _without_named_totals(_without_remarks(kept[1:], width))

    sample = [row.cells for row in body[:_LOOK]]
    if options.header is not False and len(first.cells) == width - 1 and lacks_corner(first.cells, sample):
        first = Row(first.line, ["", *first.cells])
    for line, cells in (first, *body):
        if len(cells) != width and not _fits(cells, width):
            raise Refusal("file", "ragged_row", row=line, found=len(cells), expected=width)

    header = is_header(first.cells[:width], sample) if options.header is None else options.header
    headings, more_rows = _headings(first.cells[:width], sample) if header else ([""] * width, 0)
    del body[:more_rows]
    if not header:
        body.insert(0, first)
    elif not numbers_in(first.cells):
        # Files joined end to end repeat their header.
        body = [row for row in body if row.cells != first.cells]
    if not body:
        raise Refusal("file", "no_rows")

    flat = [cell for row in body for cell in row.cells[:width]]
    columns = [flat[j::width] for j in range(width)]
    used = [j for j, column in enumerate(columns) if any(column) or headings[j]]
    check_size("file", len(body), len(used))
    lines = [row.line for row in body]
    if UNCOMPUTED in flat:
        row, column = divmod(flat.index(UNCOMPUTED), width)
        raise Refusal("file", "uncomputed_formula", row=lines[row], column=label(headings[column]) or column + 1)
    notes = sorted({row.line for row in rows}.difference(lines, [first.line]))
    names = [label(re.sub("^'(.*)'$", r"\1", headings[j])) for j in used] if header else None
    return Layout(first.line, names, lines, [columns[j] for j in used], notes)


def _headings(top: list[str], below: list[list[str]]) -> tuple[list[str], int]:
    """The columns' names, and how many of the rows below belong to the header."""
    names, rest = top, below
    if rest and (is_units(rest[0], rest[1:]) or fills_blanks(top, rest[0], rest[1:])):
        names = names_in_groups(top, rest[0]) if names_groups(top, rest[0]) else top
        rest = rest[1:]
    if rest and numbers_columns(rest[0], rest[1:]):
        rest = rest[1:]
    # pandas may give the index's name a row of its own.
    if rest and not names[0] and is_word(rest[0][0]) and not any(rest[0][1:]):
        names, rest = [rest[0][0], *names[1:]], rest[1:]
    return names, len(below) - len(rest)


def _width(rows: list[Row]) -> int:
    """The commonest length of a row, less the empty cells that end all such rows."""
    lengths = Counter(len(row.cells) for row in rows if not row.cells[0].startswith("#"))
    if lengths[1] <= lengths.total() - lengths[1] + _TITLE_LINES:
        del lengths[1]
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(rows[-1].cells))
    usual = [row.cells for row in rows if len(row.cells) == width]
    check_size("file", 1, width)
    while width > 1 and not any(cells[width - 1] for cells in usual):
        width -= 1
    return width


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(cells[width:])


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _is_rule(cells: list[str]) -> bool:
    return all(_RULE.fullmatch(cell[:200]) for cell in _filled(cells))


def _is_heading(cells: list[str], width: int) -> bool:
    """A word over every column, except perhaps the first."""
    return width > 1 and _fits(cells, width) and all(map(is_word, cells[not cells[0] and width > 2 : width]))


def _uncommented(row: Row, width: int) -> Row:
    """NumPy writes its header as a comment: `# x,y` or `# x y`."""
    first, *others = row.cells
    cells = others if first == "#" else [first.removeprefix("# "), *others]
    return Row(row.line, cells) if _is_heading(cells, width) else row


def _start(rows: list[Row], width: int, spaced: bool) -> int:
    """The index of the table's first row, be it a header or data."""
    if width == 1:
        return 0
    for i, (_, cells) in enumerate(rows):
        whole = _fits(cells, width) and all(cells[:width])
        if _is_heading(cells, width) and any(numbers_in(row.cells) for row in rows[i + 1 : i + 4]):
            # Where spaces separate, a title may have as many words as the table has columns.
            if not (spaced and _is_heading(rows[i + 1].cells, width)):
                above = rows[i - 1].cells if i else []
                needs_groups = _fits(above, width) and len(_filled(above)) > 1 and continues(above, cells)
                return i - 1 if needs_groups and is_units(cells, [row.cells for row in rows[i + 1 :]]) else i
        elif not is_word(_filled(cells)[0]) or (whole and not spaced):
            break
    return next((i for i, row in enumerate(rows) if not _is_title(row.cells, width, spaced)), 0)


def _is_title(cells: list[str], width: int, spaced: bool) -> bool:
    """Anything that might be a damaged row or header is no title: it is better reported than dropped."""
    first, *others = _filled(cells)
    if not is_word(first):
        return False
    if not others:
        return bool(cells[0]) or width > 2
    is_prose = spaced and len(cells) != width - 1 and not numbers_in(cells)
    return not _fits(cells, width) and (is_prose or first.startswith("#"))


def _without_remarks(rows: list[Row], width: int) -> list[Row]:
    rows = [row for row in rows if not row.cells[0].startswith("#") or (_fits(row.cells, width) and any(row.cells[1:]))]
    while len(rows) > 1 and width > 1 and _is_footer(rows[-1].cells, rows[0].cells, width):
        rows.pop()
    return rows


def _without_named_totals(rows: list[Row]) -> list[Row]:
    while len(rows) > 1 and _ends_in_total(rows):
        rows.pop()
    return rows


def _ends_in_total(rows: list[Row]) -> bool:
    """Among categories, “average” may be a grade, and “среднее” a level of schooling: only arithmetic can tell."""
    j, name = next((j, cell) for j, cell in enumerate(rows[-1].cells) if cell)
    if not (_TOTAL.fullmatch(name) or _MEAN.fullmatch(name)):
        return False
    words = [cell for row in rows[:-1] for cell in row.cells[j : j + 1] if is_word(cell)]
    are_categories = bool(words) and (len(words) < _FEW_LEVELS or len(set(words)) < len(words))
    return name not in words and not (are_categories and _MEAN.fullmatch(name))


def _is_footer(cells: list[str], first: list[str], width: int) -> bool:
    """A rule, a short line of totals, or a remark under the table."""
    if _is_rule(cells):
        return True
    if not is_word(cells[0]):
        return False
    if (_TOTAL.fullmatch(cells[0]) or _MEAN.fullmatch(cells[0])) and not _fits(cells, width):
        return True
    if len(_filled(cells)) == 1:
        return typed_number(first[0]) is not None or (len(cells) == 1 and " " in cells[0]) or ": " in cells[0]
    return not _fits(cells, width) and (": " in cells[0] or cells[0].endswith(":"))
