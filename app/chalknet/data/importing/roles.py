"""Guessing what a table's columns are for: which to learn from, which to predict, which only name the rows."""

import re
from collections.abc import Mapping, Sequence

from chalknet import limits
from chalknet.data.importing.columns import Column
from chalknet.data.sources import Kind
from chalknet.model import Model

FEW_CLASSES = 10

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _].*|index|idx|rownames|row|unnamed: 0|no\.?|#|№.*|номер|п/п)|.*[a-z]I[Dd]"
)
_TARGET_NAME = re.compile(
    r"(target|class|label|output|outcome|species|diagnosis|survived|класс|цель|метка|выход|ответ|вид)[ _]?\d*", re.I
)
_TARGET_LETTER = re.compile(r"[ydt]_?\d*", re.I)
_INPUT_LETTER = re.compile(r"[xх]_?\d*", re.I)


class Roles(Model):
    """Column indices, as `TableData` takes them. `kinds` lists the columns not used as the kind they were read as."""

    inputs: list[int]
    targets: list[int]
    kinds: dict[int, Kind]


def guess_roles(
    columns: Sequence[Column],
    inputs: list[int] | None = None,
    targets: list[int] | None = None,
    kinds: Mapping[int, Kind] = {},
) -> Roles:
    """Keeps what the user chose and guesses the rest around it."""
    rows = len(columns[0].cells)
    values = [column.distinct() for column in columns]
    usable = [
        j for j, column in enumerate(columns) if values[j] and not _names_rows(column, values[j], j, len(columns))
    ]
    if targets is None:
        targets = _targets(columns, values, [j for j in usable if j not in (inputs or ())])
    if inputs is None:
        # A column that is mostly empty would take most rows out with it.
        inputs = [j for j in usable if j not in targets and 2 * columns[j].cells.count(None) <= rows]
    guessed: dict[int, Kind] = {
        j: "number" for j, column in enumerate(columns) if column.kind == "text" and _mostly_numbers(column, values[j])
    }
    guessed |= {j: "text" for j in targets if columns[j].kind == "number" and _are_codes(values[j], rows)}
    return Roles(inputs=inputs, targets=targets, kinds=guessed | dict(kinds))


def _whole(values: set[float | str]) -> bool:
    return all(isinstance(value, float) and value.is_integer() for value in values)


def _are_codes(values: set[float | str], rows: int) -> bool:
    """A few whole numbers that repeat, such as 2/4 or 1/2/3."""
    return 2 <= len(values) <= min(FEW_CLASSES, max(2, rows // 2)) and _whole(values)


def _mostly_numbers(column: Column, values: set[float | str]) -> bool:
    """Measurements with a slip among them. Taken as numbers, the slip is reported instead of making classes."""
    words = sum(isinstance(value, str) for value in values)
    numbers = {value for value in values if isinstance(value, float)}
    if len(numbers) <= words:
        return False
    slips = sum(isinstance(cell, str) for cell in column.cells)
    return len(numbers) > FEW_CLASSES or not _whole(set(numbers)) or slips == 1


def _names_rows(column: Column, values: set[float | str], index: int, columns: int) -> bool:
    rows = len(column.cells) - column.cells.count(None)
    unique = len(values) >= 0.9 * rows
    if column.kind == "text":
        if _mostly_numbers(column, values):
            return False
        return len(values) > limits.CLASSES or (unique and rows > 2 and (index < columns - 1 or rows > FEW_CLASSES))
    if not _whole(values) or columns < 3:
        return False
    if _ID_NAME.fullmatch(column.name):
        return 2 * len(values) > rows
    if index > 0 or _INPUT_LETTER.fullmatch(column.name):
        return False
    counts = rows >= 4 and any(column.cells == list(range(start, start + rows)) for start in (0, 1))
    serial = not column.name and unique and rows >= 20 and min(map(float, values)) >= 10_000
    return counts or serial


def _targets(columns: Sequence[Column], values: Sequence[set[float | str]], usable: list[int]) -> list[int]:
    """By name; else text at either end, which is most likely a class; else the last column."""
    rows = len(columns[0].cells)
    named = [j for j in usable if _TARGET_NAME.fullmatch(columns[j].name)]
    lettered = [j for j in usable if _TARGET_LETTER.fullmatch(columns[j].name)]
    for found in (named, lettered):
        numbered = [j for j in found if columns[j].name[-1].isdigit()]
        # Among x, y and a third column, y is a coordinate: a single letter marks a target only at the end.
        if found and len(found) < len(usable) and (found is named or found[-1] == usable[-1]):
            return numbered if len(numbered) > 1 else found[-1:]
    if not usable:
        return []
    first, last = usable[0], usable[-1]
    is_class = [columns[j].kind == "text" and not _mostly_numbers(columns[j], values[j]) for j in (first, last)]
    if is_class[0] and not is_class[1] and len(values[first]) > 1 and not _are_codes(values[last], rows):
        return [first]
    return [last]
