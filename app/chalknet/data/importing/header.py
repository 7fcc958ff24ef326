"""Telling a header, and a row of units or of column numbers under it, from data."""

from collections import Counter
from collections.abc import Sequence

from chalknet.data.importing.cells import MISSING, is_word, typed_number

Cells = Sequence[str]


def numbers_in(cells: Cells) -> list[float]:
    return [value for cell in cells if (value := typed_number(cell)) is not None]


def _over_numbers(top: Cells, body: Sequence[Cells]) -> list[str]:
    """The cells of `top` that stand over columns of numbers."""
    columns = zip(*body, strict=False)
    return [
        cell for cell, below in zip(top, columns, strict=False) if len(numbers_in(below)) > sum(map(is_word, below))
    ]


def is_header(top: Cells, body: Sequence[Cells]) -> bool:
    """A header has words where its columns have numbers, or numbers that are plainly labels, or words of its own."""
    numbers, over_numbers = numbers_in(top), _over_numbers(top, body)
    words = sum(map(is_word, over_numbers))
    if not all(value.is_integer() for value in numbers):
        return words > len(numbers)
    if words >= max(1, len(numbers)):
        return True
    if numbers:
        return _are_labels(top, numbers, [value for cells in body for value in numbers_in(cells)])
    recurs = any(cell and cell == cells[j] for cells in body for j, cell in enumerate(top))
    return not recurs and not any(over_numbers)


def _are_labels(top: Cells, numbers: list[float], below: list[float]) -> bool:
    """Years over other numbers, or the 0, 1, 2… that pandas writes over columns without names."""
    if len(numbers) > 1 and numbers == sorted(set(numbers)) and all(map(_is_year, numbers)):
        return 2 * sum(map(_is_year, below)) < len(below)
    counted = [str(k) for k in range(len(top))]
    if len(top) > 2 and list(top) == ["", *counted[:-1]]:
        return True
    return len(top) > 3 and list(top) == counted and 2 * sum(map(float.is_integer, below)) < len(below)


def _is_year(value: float) -> bool:
    return value.is_integer() and 1900 <= value <= 2100


def is_units(cells: Cells, body: Sequence[Cells]) -> bool:
    """No number at all, and a word or a dash over most columns of numbers."""
    over_numbers = _over_numbers(cells, body)
    return not numbers_in(cells) and 2 * sum(cell not in MISSING for cell in over_numbers) > max(2, len(over_numbers))


def fills_blanks(upper: Cells, lower: Cells, body: Sequence[Cells]) -> bool:
    """No number at all, and a word over a column of numbers that a merged cell above has left with no name."""
    under_blanks = ["" if up or not j else low for j, (up, low) in enumerate(zip(upper, lower, strict=False))]
    return not numbers_in(lower) and any(map(is_word, _over_numbers(under_blanks, body)))


def _repeats_a_name(cells: Cells) -> bool:
    named = [cell for cell in cells if cell]
    return len(set(named)) < len(named)


def continues(upper: Cells, lower: Cells) -> bool:
    """Whether `lower` is no header alone: it repeats a name, has a mere sign, or shares a merged cell with `upper`."""
    has_sign = any(cell and not any(map(str.isalnum, cell)) for cell in lower[1:])
    return _repeats_a_name(lower) or has_sign or (bool(upper[0]) and lower[0] in ("", upper[0]))


def names_groups(upper: Cells, lower: Cells) -> bool:
    """Whether `upper` names groups of columns: pandas repeats a group's name, and a merged cell leaves blanks."""
    return _repeats_a_name(upper) or any(low and not up for up, low in zip(upper[1:], lower[1:], strict=False))


def names_in_groups(upper: Cells, lower: Cells) -> list[str]:
    """The lower names of a header in two rows. One that repeats gets its group's name before it."""
    groups = [upper[0]]
    for cell in upper[1:]:
        groups.append(cell or groups[-1])
    widths, counts, is_merged = Counter(groups), Counter(lower), not _repeats_a_name(upper)
    names = []
    for group, up, low in zip(groups, upper, lower, strict=False):
        is_unit = is_merged and up and widths[group] == 1
        if is_unit or low in ("", up):
            names.append(up)
        else:
            names.append(f"{group} {low}".strip() if counts[low] > 1 else low)
    return names


def numbers_columns(cells: Cells, body: Sequence[Cells]) -> bool:
    """Official forms put 1, 2, 3… under their headings. It is no sample if one of those stands over words."""
    is_counted = len(cells) > 2 and list(cells) == [str(k + 1) for k in range(len(cells))]
    return is_counted and any(all(map(is_word, below)) for below in zip(*body, strict=False))


def lacks_corner(top: Cells, body: Sequence[Cells]) -> bool:
    """R and pandas print no header cell over their row names, which are distinct words or the row numbers."""
    names = [cells[0] for cells in body]
    counted = any(names == [str(first + k) for k in range(len(names))] for first in (0, 1))
    return all(map(is_word, top)) and len(set(names)) == len(names) > 1 and (counted or all(map(is_word, names)))
