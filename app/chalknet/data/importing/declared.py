"""Formats whose header says what each column is: Weka's ARFF, and Orange's .tab."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from chalknet.data.dataset import check_size
from chalknet.data.importing.cells import is_word, label, stored_text
from chalknet.data.importing.layout import Row
from chalknet.refusals import Refusal

# `class` and `meta` are the file's own word. `categories` says only that its numbers are names.
Mark = Literal["class", "meta", "categories", "attribute"]
Marks = dict[str, tuple[Mark, ...]]


class Declared(NamedTuple):
    """`rows` start with one row of names, and `marks` are by name."""

    rows: list[Row]
    marks: Marks


_ARFF_START = re.compile(r"\s*(?:%.*\n\s*)*+@relation\s", re.I)
_ARFF_DATE = re.compile(r"(@attribute .*?) date(?: +(?:\"[^\"]*\"|'[^']*'|[^ {}]+))?$", re.I)
_ORANGE_KINDS = {"", "c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS: dict[str, Mark] = {"c": "class", "class": "class"}
_ORANGE_FLAGS |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "meta")


def is_arff(text: str) -> bool:
    return bool(_ARFF_START.match(text))


def read_arff(text: str) -> Declared:
    import arff

    lines = [line.strip() for line in text.split("\n")]
    start = next((n for n, line in enumerate(lines, 1) if line.lower().startswith("@data")), len(lines))
    # The library knows neither tabs nor dates in a declaration.
    lines[:start] = [_ARFF_DATE.sub(r"\1 string", " ".join(line.split())) for line in lines[:start]]
    numbered = [n for n, line in enumerate(lines[start:], start + 1) if line and not line.startswith("%")]
    rows = []
    try:
        found = arff.load(lines, return_type=arff.DENSE_GEN)
        names = [label(name) for name, _ in found["attributes"]]
        check_size("file", len(numbered), len(names))
        for line, values in zip(numbered, found["data"], strict=True):
            rows.append(Row(line, ["" if value is None else stored_text(value) for value in values]))
    except Refusal:
        raise
    except (arff.ArffException, ValueError, OverflowError, IndexError) as error:
        line = max(0, getattr(error, "line", 0)) or [*numbered, start][len(rows)]
        raise Refusal("file", "broken_arff", row=line) from None
    rows = [row for row in rows if any(row.cells)]
    return Declared([Row(start, names), *rows], dict(_arff_marks(found["attributes"])))


def _arff_marks(attributes: list[tuple[str, Any]]) -> Iterator[tuple[str, tuple[Mark, ...]]]:
    for name, kind in attributes:
        yield label(name), ("attribute", "categories") if isinstance(kind, list) else ("attribute",)


def orange_header(rows: list[Row]) -> Declared | None:
    """Under the names, a row gives each column's kind or lists its values. The next gives roles, and may be blank."""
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
        roles = [_ORANGE_FLAGS[flag] for flag in cell if flag in _ORANGE_FLAGS]
        roles += ["meta"] if kind in ("s", "string", "text") else []
        roles += ["categories"] if kind in ("d", "discrete") or " " in kind else []
        marks[label(name)] = ("attribute", *roles)
    body = [Row(line, cells + [""] * (len(names) - len(cells))) for line, cells in rows[2 + has_flags :]]
    return Declared([rows[0], *body], marks)
