"""Formats whose header says what each column is: Weka's ARFF, and Orange's .tab."""

import re
from typing import Literal, NamedTuple

from chalknet.data.dataset import check_size
from chalknet.data.importing.cells import is_word, label
from chalknet.data.importing.layout import Row
from chalknet.refusals import Refusal

# `class` and `meta` are the file's own word. `categories` says only that its numbers are names.
Mark = Literal["class", "meta", "categories", "attribute"]
Marks = dict[str, tuple[Mark, ...]]


class Declared(NamedTuple):
    """`rows` start with one row of names, and `marks` are by name."""

    rows: list[Row]
    marks: Marks


class _Attribute(NamedTuple):
    name: str
    values: dict[str, None]  # its categories in order, if it lists any


_ARFF_START = re.compile(r"\s*(?:%.*\n\s*)*+@relation\s", re.I)
_ARFF_VALUE = re.compile(r"""%.*|'(?:\\.|[^'\\])*+'?|"(?:\\.|[^"\\])*+"?|[{}]|[^\s,{}%]+""")
_KEEL_ROLES = re.compile(r"@(in|out)puts?\s")
_LONGEST_ARFF_LINE = 1_000_000
_ARFF_KIND = re.compile(r"(numeric|real|integer|string|date)\b", re.I)
_ORANGE_KINDS = {"", "c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")
_ORANGE_FLAGS: dict[str, Mark] = {"c": "class", "class": "class"}
_ORANGE_FLAGS |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "meta")


def is_arff(text: str) -> bool:
    return bool(_ARFF_START.match(text))


def read_arff(text: str) -> Declared:
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, line) for n, line in lines if line and line[0] != "%"]
    start = next((k for k, (_, line) in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    check_size("file", len(lines) - start - 1, start - 1)
    attributes = [_attribute(_arff_row(*line)) for line in lines[1:start] if not _KEEL_ROLES.match(line[1])]
    body = (_arff_row(*line) for line in lines[start + 1 :])
    rows = [Row(row.line, _instance(row, attributes)) for row in body if row.cells]
    if not rows:
        raise Refusal("file", "no_rows")
    marks: Marks = {name: ("attribute", "categories") if values else ("attribute",) for name, values in attributes}
    return Declared([Row(lines[start][0], [name for name, _ in attributes]), *rows], marks)


def _arff_row(number: int, line: str) -> Row:
    """Words, braces and quoted texts, up to any comment. As in Weka, spaces separate just as commas do."""
    if len(line) > _LONGEST_ARFF_LINE:
        raise Refusal("file", "broken_arff", row=number)
    return Row(number, [value for value in _ARFF_VALUE.findall(line) if value[0] != "%"])


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]).strip() if value[0] in "'\"" else value


def _attribute(row: Row) -> _Attribute:
    match row.cells:
        case [keyword, name, "{", *values, "}"] if keyword.lower() == "@attribute":
            return _Attribute(label(_unquoted(name)), dict.fromkeys(map(_unquoted, values)))
        case [keyword, name, kind, *_] if keyword.lower() == "@attribute" and _ARFF_KIND.match(kind):
            return _Attribute(label(_unquoted(name)), {})
    raise Refusal("file", "broken_arff", row=row.line)


def _instance(row: Row, attributes: list[_Attribute]) -> list[str]:
    """A sparse row, `{index value, …}`, leaves out zeros and first categories. A row may end in a `{weight}`."""
    cells = row.cells[:-3] if row.cells[-3:-2] == ["{"] else row.cells
    if cells[:1] == ["{"] and len(cells) % 2 == 0:
        given = dict(zip(cells[1:-1:2], map(_unquoted, cells[2::2]), strict=True))
        cells = [given.pop(str(j), next(iter(values), "0")) for j, (_, values) in enumerate(attributes)] + list(given)
    else:
        cells = list(map(_unquoted, cells))
    if len(cells) != len(attributes) or any(
        values and cell != "?" and cell not in values for cell, (_, values) in zip(cells, attributes, strict=True)
    ):
        raise Refusal("file", "broken_arff", row=row.line)
    return cells


def _prefixed_header(rows: list[Row]) -> Declared | None:
    """Orange's short form puts the role and the kind before the name, as in `cD#species`."""
    found = [_ORANGE_PREFIX.fullmatch(cell) for cell in rows[0].cells]
    # C# alone may well begin a name.
    if not any(each and each[1] and each[2] for each in found) and not all(each and each[2] for each in found):
        return None
    names, marks = [], Marks()
    for cell, each in zip(rows[0].cells, found, strict=True):
        role, kind, name = each.groups() if each else ("", "", cell)
        names.append(name)
        marks[label(name)] = _orange_marks(kind.lower(), [role])
    return Declared([Row(rows[0].line, names), *rows[1:]], marks)


def _orange_marks(kind: str, flags: list[str]) -> tuple[Mark, ...]:
    marks = [_ORANGE_FLAGS[flag] for flag in flags if flag in _ORANGE_FLAGS]
    marks += ["meta"] if kind in ("s", "string", "text") else []
    marks += ["categories"] if kind in ("d", "discrete") or " " in kind else []
    return ("attribute", *marks)


def orange_header(rows: list[Row]) -> Declared | None:
    """Under the names, a row gives each column's kind or lists its values. The next gives roles, and may be blank."""
    if len(rows) > 1 and (prefixed := _prefixed_header(rows)):
        return prefixed
    if len(rows) < 3 or not all(map(is_word, filter(None, rows[0].cells))):
        return None
    names, kinds = rows[0].cells, [kind.lower() for kind in rows[1].cells]
    if not all(kind in _ORANGE_KINDS or " " in kind for kind in kinds):
        return None
    has_flags = rows[2].line == rows[1].line + 1
    flags = [cell.lower().split() for cell in rows[2].cells] if has_flags else []
    if not all(flag in _ORANGE_FLAGS or "=" in flag for cell in flags for flag in cell):
        return None
    # Rows of single letters may be data. Those fill their row, which roles hardly do.
    if not set(kinds) & (_ORANGE_KINDS - {""}) or (len(flags) == len(names) and all(flags) and ["class"] not in flags):
        return None
    marks: Marks = {}
    for name, kind, cell in zip(names, kinds + [""] * len(names), flags + [[]] * len(names), strict=False):
        marks[label(name)] = _orange_marks(kind, cell)
    body = [Row(line, cells + [""] * (len(names) - len(cells))) for line, cells in rows[2 + has_flags :]]
    return Declared([rows[0], *body], marks)
