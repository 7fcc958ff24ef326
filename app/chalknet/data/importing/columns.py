"""Reading columns of text as numbers or words, which takes settling what their commas and points mean."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chalknet.data.importing.cells import MISSING, Cell, is_gap, label, number, spelling_key, typed_number
from chalknet.data.importing.declared import Mark, Marks
from chalknet.data.importing.layout import Layout
from chalknet.data.importing.options import Decimal, ReadOptions
from chalknet.data.sources import Kind
from chalknet.model import Model
from chalknet.refusals import Refusal

_SIMPLE = re.compile(r"[-+0-9.,eE\0]*")
_TWO_READINGS = re.compile(r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*")
_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,\s]{0,30}?(\s?[^\W\d_]\D{0,11}[23]?)")
_SIGNS: dict[Decimal, str] = {"point": ".", "comma": ","}


class Column(Model):
    """A missing cell is None. In a column of text, the cells that read as numbers are still numbers."""

    name: str
    kind: Kind
    cells: list[float | str | None]
    marks: tuple[Mark, ...] = ()

    @cached_property
    def counts(self) -> Counter[Cell]:
        return Counter(self.cells)

    @cached_property
    def values(self) -> list[float | str]:
        """Each different value, in order: numbers, then words."""
        found = [cell for cell in self.counts if cell is not None]
        return [*sorted(v for v in found if isinstance(v, float)), *sorted(v for v in found if isinstance(v, str))]

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN stands for a gap or a word."""
        cells = self.cells if self.kind == "number" else [c if isinstance(c, float) else None for c in self.cells]
        return np.array(cells, np.float64)

    @cached_property
    def steps(self) -> NDArray[np.float64]:
        """From each number to the next."""
        with np.errstate(over="ignore"):
            return np.diff(self.numbers)

    @property
    def missing(self) -> int:
        return self.counts[None]

    def only(self, rows: Sequence[int]) -> "Column":
        return _column(self.name, [self.cells[row] for row in rows], self.marks)


def _column(name: str, cells: Sequence[Cell], marks: tuple[Mark, ...]) -> Column:
    kind: Kind = "text" if str in set(map(type, cells)) else "number"
    return Column(name=name, kind=kind, cells=list(cells), marks=marks)


def read_columns(layout: Layout, options: ReadOptions, declared: Marks) -> tuple[tuple[Column, ...], Decimal]:
    """1,234 has two readings. Its column's other cells decide, then the option, then the other columns."""
    bare = [_without_unit(texts) for texts in layout.columns]
    shown = [_marks_shown(texts) for texts in bare]
    everywhere = set().union(*shown)
    usual = options.decimal or (next(iter(everywhere)) if len(everywhere) == 1 else None)
    columns, used = [], set()
    for j, (texts, marks) in enumerate(zip(bare, shown, strict=True)):
        name = layout.names[j] if layout.names else ""
        decimal = next(iter(marks)) if len(marks) == 1 else usual
        if decimal is None:
            decimal = "comma" if options.separator == "semicolon" and any("," in text for text in texts) else "point"
            # The usual mark is believed, unless the file uses both.
            doubted = ".," if everywhere else ".,".replace(_SIGNS[decimal], "")
            _refuse_two_readings(texts, doubted, layout.lines, name or j + 1)
        cells: Sequence[Cell] = _simple_numbers(texts, decimal) or _any_cells(texts, decimal)
        columns.append(_column(name, cells, declared.get(name, ())))
        if columns[-1].kind == "number":
            used.add(decimal)
    return tuple(columns), usual or ("comma" if "comma" in used else "point")


def _without_unit(texts: list[str]) -> list[str]:
    """“54 m2” and “3 200 руб.” are numbers, if the whole column is in that one unit."""
    first = next((text for text in texts if not is_gap(text)), "")
    if not (found := _WITH_UNIT.fullmatch(first)) or typed_number(first) is not None:
        return texts
    unit = found[1].strip()
    bare = {text: text.removesuffix(unit).strip() for text in set(texts) if not is_gap(text)}
    if len(bare) > 1 and all(text != rest and typed_number(rest) is not None for text, rest in bare.items()):
        return [bare.get(text, text) for text in texts]
    return texts


def _refuse_two_readings(texts: list[str], doubted: str, lines: list[int], column: str | int) -> None:
    if not re.search(f"[{doubted}]", "".join(texts)):
        return
    for line, text in zip(lines, texts, strict=True):
        if _TWO_READINGS.fullmatch(text) and set(doubted) & set(text) and typed_number(text) is not None:
            raise Refusal("decimal", "two_readings", row=line, column=column, value=text)


def _marks_shown(texts: Sequence[str]) -> set[Decimal]:
    """The decimal marks under which alone some cell is a number."""
    joined = "".join(texts)
    shown: set[Decimal] = set()
    for sign in (sign for sign in _SIGNS.values() if sign in joined):
        for text in texts:
            if sign not in text or text[0].isalpha() or _TWO_READINGS.fullmatch(text):
                continue
            if readings := {mark for mark in _SIGNS if number(text, mark) is not None}:
                shown |= readings
                break
    return shown


def _simple_numbers(texts: Sequence[str], decimal: Decimal) -> list[float | None] | None:
    """The usual column, of bare numbers and missing cells, is read in one go."""
    joined = "\0".join(texts)
    if not _SIMPLE.fullmatch(joined):
        joined = "\0".join(["" if text in MISSING else text for text in texts])
    if not _SIMPLE.fullmatch(joined) or ("," if decimal == "point" else ".") in joined:
        return None
    try:
        cells = [float(text) if text else None for text in joined.replace(",", ".").split("\0")]
    except ValueError:
        return None
    return cells if len(cells) == len(texts) and math.isfinite(sum(filter(None, cells), 0.0)) else None


def _any_cells(texts: Sequence[str], decimal: Decimal) -> list[Cell]:
    other: Decimal = "comma" if decimal == "point" else "point"
    meanings: dict[str, Cell] = {}
    counts, spellings = Counter(texts), dict[str, str]()
    missing = MISSING - {"NA"} if _na_is_a_code(set(counts)) else MISSING
    # The commonest spelling of a category comes first, and stands for the others.
    for text, _ in counts.most_common():
        if text in missing:
            continue
        value = None if text[0].isalpha() else number(text, decimal)
        if value is None and _SIGNS[other] in text:
            value = number(text, other)
        meanings[text] = spellings.setdefault(spelling_key(text), label(text)) if value is None else value
    known = {text: value for text, value in meanings.items() if not is_gap(text)}
    # Among numbers, “none” and a dash are gaps. Among words they are categories.
    numbers = sum(counts[text] for text, value in known.items() if isinstance(value, float))
    if 2 * numbers > sum(counts[text] for text in known):
        meanings = known
    return list(map(meanings.get, texts))


def _na_is_a_code(texts: set[str]) -> bool:
    """Among EU and APAC, NA is North America."""
    others = texts - MISSING
    codes = {text for text in others - {"NO", "OK"} if text.isalpha() and text.isupper() and len(text) <= 5}
    return 2 * len(codes) >= len(others) and any(len(text) == 2 for text in codes)
