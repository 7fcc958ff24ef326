"""Formats whose header says what each column is: Weka's ARFF, and Orange's .tab."""

import re
from typing import Literal, NamedTuple

from chalknet.data.dataset import check_size
from chalknet.data.importing.cells import label
from chalknet.data.importing.layout import Row
from chalknet.refusals import Refusal

# `class` is the target, `attribute` an input, and `meta` neither. `categories` says only that its numbers are names.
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
_ORANGE_KINDS: dict[str, tuple[Mark, ...]] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric", "t", "time"), ()),
    **dict.fromkeys(("d", "discrete", "categorical"), ("categories",)),
    **dict.fromkeys(("s", "string", "text"), ("meta",)),
}
_ORANGE_ROLES: dict[str, Mark] = {
    **dict.fromkeys(("c", "class"), "class"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "meta"),
}
_ORANGE_PREFIX = re.compile(r"([cmiw][CNDST]?|[CNDST][cmiw]?)#(.+)")
_ORANGE_WORD = re.compile(r"(?:\\ |\S)+")  # a space within one has a backslash before it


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


class _OrangeColumn(NamedTuple):
    name: str
    kind: list[str]  # one word, or the column's values, or nothing
    flags: list[str]  # its role, and notes written as key=value

    @property
    def marks(self) -> tuple[Mark, ...]:
        roles = [_ORANGE_ROLES[flag] for flag in self.flags if flag in _ORANGE_ROLES]
        return (*roles, *(("categories",) if len(self.kind) > 1 else _ORANGE_KINDS.get("".join(self.kind), ())))


def orange_header(rows: list[Row]) -> Declared | None:
    """Orange gives each column's kind and role in two rows under its name, or else in letters before it."""
    if len(rows) < 2:
        return None
    first = rows[0]
    body = [row for row in rows if row.line > first.line + 2]
    columns = _under_names(rows[:3], body[0].cells if body else []) if len(rows) > 2 else []
    if not columns:
        columns, body = _before_names(first.cells), rows[1:]
    if not columns:
        return None
    # Once a file names its class, its other columns are inputs by its author's word.
    chosen: tuple[Mark, ...] = ("attribute",) if any("class" in column.marks for column in columns) else ()
    padded = [Row(line, cells + [""] * (len(columns) - len(cells))) for line, cells in body]
    return Declared(
        [Row(first.line, [column.name for column in columns]), *padded],
        {label(column.name): (*chosen, *column.marks) for column in columns},
    )


def _before_names(cells: list[str]) -> list[_OrangeColumn]:
    """As in `cD#species`: the role is a small letter, and the kind a capital."""
    columns = []
    for cell in cells:
        letters, name = found.groups() if (found := _ORANGE_PREFIX.fullmatch(cell)) else ("", cell)
        kind, role = [each.lower() for each in letters if each.isupper()], [each for each in letters if each.islower()]
        columns.append(_OrangeColumn(name, kind, role))
    # C# may well begin one name.
    return columns if any(column.flags for column in columns) or all(column.kind for column in columns) else []


def _under_names(head: list[Row], sample: list[str]) -> list[_OrangeColumn]:
    """Either row may be blank, and so be missing from `head`."""
    words = {line - head[0].line: [_ORANGE_WORD.findall(cell.lower()) for cell in cells] for line, cells in head[1:]}
    names = head[0].cells
    kinds, flags = (words.get(below, []) + [[]] * len(names) for below in (1, 2))
    columns = list(map(_OrangeColumn, names, kinds, flags))
    named_kinds = [column.kind[0] for column in columns if len(column.kind) == 1]
    roles = [flag for column in columns for flag in column.flags if "=" not in flag]
    if not set(named_kinds) <= _ORANGE_KINDS.keys() or not set(roles) <= _ORANGE_ROLES.keys():
        return []
    if any(len(role) > 1 for role in roles):
        return columns
    if len(roles) == len(columns):
        return []  # single letters that fill their row are data
    values = [cell.lower().replace(" ", "\\ ") for cell in sample]
    lists_values = len(values) == len(columns) and all(value in kinds[j] for j, value in enumerate(values))
    return columns if named_kinds or lists_values else []
