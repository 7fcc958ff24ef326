"""What one column holds, judged by itself: measurements, classes, or something that only labels the rows."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from chalknet import limits
from chalknet.data.encoding import Array
from chalknet.data.importing.columns import Column
from chalknet.data.importing.dates import are_written_dates, dates_in_numbers, is_time
from chalknet.data.sources import Kind

FEW_CLASSES = 10
Reason = Literal[
    "empty", "row_number", "id", "date", "split", "many_values", "meta", "remarks", "restates_target", "too_wide"
]

INPUT_LETTER = re.compile(r"[xх][._ ]?\d*", re.I)
_ID_WORDS = {"id", "index", "idx", "rownames", "unnamed", "obs", "no", "№", "#", "номер", "п"}
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "phone", "код", "индекс", "телефон"}
_SPLIT_WORDS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev", "holdout", "split", "fold"}
_SPLIT_WORDS |= {"обучение", "обучающая", "тест", "тестовая", "контроль", "выборка", "subset", "partition"}
_REMARK_WORDS = {"note", "notes", "comment", "comments", "remark", "remarks", "примечание", "примечания", "комментарий"}
_FLAG_WORDS = {"is", "in", "for", "set", "flag", "data"}
# With fewer rows than this, numbers that follow a pattern may do so because someone made them up.
_MANY_ROWS = 20
_MORE_THAN_AGES = 120


def words_of(name: str) -> list[str]:
    """PassengerId, passenger_id and “Passenger ID” all give passenger and id."""
    return re.findall(r"[^\W\d_]+|[№#]", re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", name).lower())


def filled(column: Column) -> int:
    return len(column.cells) - column.missing


def kind_of(column: Column) -> Kind:
    """As an input. Measurements stay numbers though a few cells hold a slip or a remark, which count as gaps."""
    if "categories" in column.marks:
        return "text"
    if column.kind == "number":
        return "number"
    words = [value for value in column.values if isinstance(value, str)]
    numbers = column.values[: len(column.values) - len(words)]
    strays = sum(column.counts[word] for word in words)
    if len(numbers) <= len(words) or 2 * strays > filled(column) or len(words) > max(2, filled(column) // 20):
        return "text"
    return "number" if len(numbers) > FEW_CLASSES or not _are_whole(column) or strays == 1 else "text"


def _are_whole(column: Column) -> bool:
    return not (column.numbers % 1 > 0).any()


def has_class_codes(column: Column) -> bool:
    """A few whole numbers that repeat, such as 2/4 or 1/2/3."""
    count = sum(isinstance(value, float) for value in column.values[: FEW_CLASSES + 1])
    return 2 <= count <= min(FEW_CLASSES, max(2, filled(column) // 2)) and _are_whole(column)


def why_unusable(columns: Sequence[Column], index: int) -> Reason | None:
    """Why the column is no input and no target, whatever the others are used for."""
    column = columns[index]
    if 2 * column.missing > len(column.cells):
        return "empty"
    if "meta" in column.marks:
        return "meta"
    if _marks_split(column):
        return "split"
    if _is_saved_index(columns, index):
        return "row_number"
    if kind_of(column) == "text":
        if column.name.lower() in _REMARK_WORDS and "class" not in column.marks:
            return "remarks"
        reason = _why_not_categories(column, is_last=index == len(columns) - 1)
        return "date" if reason and are_written_dates(column) else reason
    if dates_in_numbers(column) is not None:
        return "date"
    if not _are_whole(column) or INPUT_LETTER.fullmatch(column.name):
        return None
    if len(columns) > 2 and (_counts_rows(column, is_first=index == 0) or _counts_in_strides(columns, index)):
        return "row_number"
    if words_of(column.name)[-1:] == ["no"] and any("yes" in words_of(other.name) for other in columns):
        return None  # votes_no, beside votes_yes, is no serial number
    return "id" if _is_id(column, is_first=index == 0) else None


def _is_saved_index(columns: Sequence[Column], index: int) -> bool:
    """R and pandas write their row names first, under no name, in whatever order filters and joins have left them.

    When R reads such a file and writes it again, the old row names follow as X.
    """
    column, is_indexed = columns[index], not columns[0].name and all(other.name for other in columns[1:2])
    if not is_indexed or len(columns) < 2 or column.kind == "text" or not _are_whole(column):
        return False
    if index == 0:
        return len(column.values) > FEW_CLASSES or len(column.values) == len(column.cells)
    return bool(re.fullmatch(r"X(\.\d)?", column.name)) and column.cells == columns[0].cells


def is_saved_by_r(columns: Sequence[Column]) -> bool:
    """R's row names are words or count from 1, where pandas counts from 0."""
    first = columns[0]
    is_index = first.name == "rownames" or (not first.name and any(column.name for column in columns))
    return is_index and 0 not in first.counts and len(first.values) == len(first.cells)


def _marks_split(column: Column) -> bool:
    if not 2 <= len(column.values) <= FEW_CLASSES:
        return False
    if all(isinstance(value, str) and set(words_of(value)) & _SPLIT_WORDS for value in column.values):
        return any(word.startswith(("train", "обуч")) for value in column.values for word in words_of(str(value)))
    words = set(words_of(column.name)) - _FLAG_WORDS
    # A bare “test” is as likely a medical one.
    named = bool(words) and words <= _SPLIT_WORDS and column.name.lower() not in ("test", "тест", "контроль", "valid")
    return named and (len(column.values) == 2 or "split" in words or ("fold" in words and column.kind == "number"))


def _why_not_categories(column: Column, is_last: bool) -> Reason | None:
    count, rows = len(column.values), filled(column)
    if count >= 0.9 * rows and rows > (4 if is_last else 2):
        return "id"
    if count >= limits.CLASSES + (not column.missing) or (2 * count > rows and count > FEW_CLASSES):
        return "many_values"
    return None


def _counts_rows(column: Column, is_first: bool) -> bool:
    """1, 2, 3…; or, in a longer table, the same shuffled, thinned out, or started far from 1."""
    numbers = column.numbers
    if len(column.values) < len(numbers) or len(numbers) < 4 or column.kind == "text":
        return False
    low, steps = numbers.min(), column.steps
    if low in (0, 1) and (steps == 1).all():
        return is_first or len(numbers) >= _MANY_ROWS
    if len(numbers) < _MANY_ROWS or 1700 <= low <= 2100:
        return False
    if len(numbers) >= _MORE_THAN_AGES and (np.abs(steps) == 1).all():
        return True
    if low in (0, 1) and numbers.max() - low == len(numbers) - 1:
        return is_first or not column.name
    mostly_by_one = (steps > 0).all() and 2 * (steps == 1).sum() > len(steps)
    return bool(is_first and mostly_by_one and (low <= 5 or low > 500 or not column.name))


def _counts_in_strides(columns: Sequence[Column], index: int) -> bool:
    """10, 20, 30… in any order. It is an axis instead, such as a time or a dose, if some measurement moves along it."""
    numbers = columns[index].numbers
    enough = _MANY_ROWS if index == 0 else _MORE_THAN_AGES
    if columns[index].kind == "text" or not len(columns[index].values) == len(numbers) >= enough:
        return False
    order = numbers.argsort()
    strides = np.diff(numbers[order] / 2)  # halved, so that none overflows
    if strides.min() < 1 or (strides == strides.min()).mean() < 0.75 or 1700 <= numbers.min() <= 2100:
        return False
    measures = [other for j, other in enumerate(columns) if j != index and len(other.values) > FEW_CLASSES]
    return not any(_moves_smoothly(other.numbers[order]) for other in measures if not is_time(other))


def _moves_smoothly(values: Array) -> bool:
    """Whether neighbours are much more alike than any two values, whose difference has twice their variance."""
    values = values[~np.isnan(values)]
    if len(values) <= FEW_CLASSES:
        return False
    values = values / (np.abs(values).max() or 1)
    return bool((np.diff(values) ** 2).mean() < values.var())


def _is_id(column: Column, is_first: bool) -> bool:
    count, rows, words = len(column.values), filled(column), words_of(column.name)
    if words and (words[-1] in _ID_WORDS or words[0] in _ID_WORDS - {"no", "#"} | {"row"}):
        # An index may also be a measure, such as body mass index, and those repeat.
        return count == rows if "index" in words and len(words) > 1 else 2 * count > rows or count > limits.CLASSES
    if set(words) & _CODE_WORDS:
        return count > FEW_CLASSES or 2 * count > rows
    if count < 0.9 * rows:
        return False
    if column.kind == "text":  # 264999 beside KX 695
        return any(isinstance(value, str) and re.search(r"[^\W\d].*\d\d\d", value) for value in column.values)
    if words and words[-1] in ("number", "num", "nr"):
        return True
    if rows < _MANY_ROWS:
        return False
    low, high = int(np.nanmin(column.numbers)), int(np.nanmax(column.numbers))
    # Accounts and telephones are long and of one length, as amounts are not.
    is_long_code = low >= 10**9 and len(str(low)) == len(str(high))
    if count == rows and (is_long_code or column.name.lower().endswith("id")):
        return True
    return is_first and not column.name and low >= 10_000
