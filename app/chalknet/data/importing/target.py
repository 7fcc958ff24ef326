"""Which column a table is meant to predict. Where the file leaves that open, nothing is guessed."""

import math
import re
from collections.abc import Sequence

from chalknet.data.importing.columns import Column
from chalknet.data.importing.contents import INPUT_LETTER, filled, has_class_codes, is_saved_by_r, kind_of, words_of
from chalknet.data.importing.dates import is_time
from chalknet.data.importing.relations import explained, names_are_akin, restates, told_by_neighbours
from chalknet.data.sources import SMALL_TABLE

_CANDIDATES = 5
# Names that say "target" and nothing else; names that usually mean it; and things that people like to predict.
_TARGET_WORDS = {"target", "label", "output", "outcome", "цель", "метка", "выход", "ответ"}
_GROUP_WORDS = {"class", "species", "класс", "вид"}
_CLASS_WORDS = {*_GROUP_WORDS, "diagnosis", "survived", "диагноз"}
_OUTCOME_WORDS = {
    *("price", "cost", "rent", "sales", "salary", "charges", "profit", "value", "quality", "result", "score", "grade"),
    *("цена", "стоимость", "аренда", "продажи", "зарплата", "прибыль", "качество", "результат", "итог", "оценка"),
}
_LAST_WORDS = {"final", "total", "overall", "exam", "итоговая", "итоговый", "общая"}
_YES_WORDS = {"yes", "y", "true", "да"}
_SEX_WORDS = {"sex", "gender", "пол"}
_WELL_EXPLAINED = 0.5
_PARTLY_EXPLAINED = 0.25
_CLEAR_MARGIN = 0.1


def guess_target(columns: Sequence[Column], usable: list[int]) -> tuple[list[int], list[int]]:
    """(The targets, or none if they are open; the likely columns, likeliest first.)"""
    varied = [j for j in usable if len(columns[j].values) > 1]
    if not varied:
        return [], []
    declared = [j for j, column in enumerate(columns) if "class" in column.marks]
    named = declared or _named(columns, usable)
    if named:
        plain = set(named) <= set(varied) and (bool(declared) or _name_is_plain(columns, named, varied))
        targets = (named if declared or _are_numbered(columns, named) else named[:1]) if plain else []
    else:
        targets = _by_place(columns, varied)
    outcomes = [j for j in varied if _is_outcome(columns[j])]
    classes = [j for j in varied if _holds_classes(columns[j])]
    last = varied[-1]
    yes_or_no = [last] if columns[last].values == [0, 1] else []
    ends = [varied[0], last] if is_saved_by_r(columns) else [last, varied[0]]
    likely = [*targets, *(j for j in named if j in varied), *yes_or_no, *reversed(outcomes[-2:]), *ends, *classes]
    return targets, list(dict.fromkeys(likely))[: max(_CANDIDATES, len(targets))]


def _is_outcome(column: Column) -> bool:
    return bool(set(words_of(column.name)) & (_OUTCOME_WORDS | _TARGET_WORDS))


def _is_one_of_a_kind(column: Column, outcomes: Sequence[Column]) -> bool:
    """A writing score is no likelier than the reading score before it. A final score is, and so is a plain one."""
    words = set(words_of(column.name))
    if words <= _OUTCOME_WORDS or words & _LAST_WORDS:
        return True
    return sum(bool(words & _OUTCOME_WORDS & set(words_of(other.name))) for other in outcomes) <= 1


def _holds_classes(column: Column) -> bool:
    """Words; or small codes close together, as the pixels at an image's edge are not."""
    if kind_of(column) == "text":
        return True
    most = 0.95 if len(column.values) == 2 else 0.8
    if not has_class_codes(column) or max(column.counts.values()) > most * filled(column):
        return False
    codes = [value for value in column.values if isinstance(value, float)]
    return codes[-1] - codes[0] <= 2 * len(codes)


def _named(columns: Sequence[Column], usable: list[int]) -> list[int]:
    """The columns with the most telling kind of name, usable or not."""
    names = [" ".join(words_of(column.name)) for column in columns]
    if found := [j for j, name in enumerate(names) if name in _TARGET_WORDS]:
        return found
    found = [j for j, name in enumerate(names) if name in _CLASS_WORDS]
    # Beside a plain x, a y is a coordinate, unless nothing follows it. d and t mark a target only among x1, x2…
    lettered_inputs = sum(bool(INPUT_LETTER.fullmatch(column.name)) for column in columns)
    letters = "[yуdt]" if lettered_inputs > 1 else "[yу]"
    lettered = [j for j, name in enumerate(names) if re.fullmatch(letters, name)]
    paired = {columns[j].name[1:] for j in lettered} & {c.name[1:] for c in columns if INPUT_LETTER.fullmatch(c.name)}
    if lettered and (lettered[-1] >= usable[-1] or not paired):
        found += lettered
    return found


def _are_numbered(columns: Sequence[Column], named: list[int]) -> bool:
    """y1 and y2 are the parts of one target."""
    stems = {tuple(words_of(columns[j].name)) for j in named}
    return len(stems) == 1 and all(columns[j].name[-1].isdigit() for j in named)


def _name_is_plain(columns: Sequence[Column], named: list[int], varied: list[int]) -> bool:
    first, last = named[0], varied[-1]
    if len(named) > 1:
        return _are_numbered(columns, named) or all(restates(columns[j], columns[first]) for j in named[1:])
    words = set(words_of(columns[first].name))
    if first == last or not words & _CLASS_WORDS:
        return True
    if _is_outcome(columns[last]):
        return False
    if not words & _GROUP_WORDS:
        return True
    shares = _shares(columns, varied)
    if shares and shares[first] < _PARTLY_EXPLAINED and shares[last] > _WELL_EXPLAINED and not is_time(columns[last]):
        return False  # a group that was chosen for an experiment, and then what was measured
    if not words & {"class", "класс"} or not _holds_classes(columns[last]):
        return True
    # A pupil's or a ticket's class is an input, and then the target is likely to come last.
    return first == varied[0] and (not shares or shares[first] >= shares[last])


def _shares(columns: Sequence[Column], varied: list[int]) -> dict[int, float]:
    """How much of each column the others explain; empty if that cannot be told."""
    return dict(zip(varied, explained([columns[j] for j in varied]) or (), strict=False))


def _is_yes_or_no(column: Column) -> bool:
    values = column.values
    return values == [0, 1] or (len(values) == 2 and any(str(value).lower() in _YES_WORDS for value in values))


def _last_classes_are_plain(columns: Sequence[Column], varied: list[int], classes: list[int]) -> bool:
    """Classes at the end may be the answer, or only the group that each row was measured in."""
    first, last = varied[0], varied[-1]
    column = columns[last]
    if is_saved_by_r(columns) and not _is_yes_or_no(column):
        return False  # its tables tend to begin with the response, and end with the factors of the experiment
    if len(column.cells) <= SMALL_TABLE and last == len(columns) - 1:
        return True  # typed by hand
    if _is_outcome(columns[first]) or set(words_of(column.name)) & _SEX_WORDS:
        return False
    words = [j for j in varied if kind_of(columns[j]) == "text"]
    two_valued = [j for j in varied if len(columns[j].values) == 2]
    shares = _shares(columns, varied)
    margin = 0 if last in words else _CLEAR_MARGIN  # small whole numbers may be counts
    if shares and shares[last] > max(shares[first] + margin, _CLEAR_MARGIN):
        return True
    is_only_one_of_its_kind = [last] in (classes, words, two_valued)
    if not is_only_one_of_its_kind:
        return False
    if not column.name or len(varied) == 2:
        return True
    if last in two_valued and (not shares or _two_classes_are_plain(column, shares[last], shares[first], len(varied))):
        return True
    return told_by_neighbours(column, [columns[j] for j in varied[:-1]]) > _WELL_EXPLAINED


def _two_classes_are_plain(column: Column, share: float, first_share: float, columns: int) -> bool:
    """A yes or no is an answer unless the evidence is against it. Any other pair needs evidence for it."""
    # By chance, an adjusted R² of k columns and n rows has a deviation of about √(2k) / n.
    is_related = share > 2 * math.sqrt(2 * (columns - 1)) / filled(column)
    has_rival = first_share > _WELL_EXPLAINED
    if _is_yes_or_no(column):
        return is_related or not has_rival
    return is_related and (share > _PARTLY_EXPLAINED or not has_rival)


def _by_place(columns: Sequence[Column], varied: list[int]) -> list[int]:
    """Tables put the target at one end. It is taken if it stands out from the other columns, and nothing disagrees."""
    first, last = varied[0], varied[-1]
    outcomes = [j for j in varied if _is_outcome(columns[j])]
    if len(varied) == 1 or "attribute" in columns[last].marks:
        return [last]
    if last in outcomes:
        return [last] if _is_one_of_a_kind(columns[last], [columns[j] for j in outcomes]) else []
    if any(_is_outcome(column) for column in columns[last + 1 :]):
        return []  # what was to be predicted is blank or unreadable
    lettered = [j for j in varied if INPUT_LETTER.fullmatch(columns[j].name)]
    if len(lettered) == len(varied) - 1 > 1:
        return [j for j in varied if j not in lettered]
    # A yes or no at the end is an outcome itself, even after a salary.
    if outcomes and len(columns[last].values) > 2:
        return []
    classes = [j for j in varied if _holds_classes(columns[j])]
    if last in classes:
        return [last] if _last_classes_are_plain(columns, varied, classes) else []
    shares = _shares(columns, varied)
    if classes == [first]:
        return [first] if not outcomes and _first_classes_are_plain(columns, varied, shares) else []
    return [last] if len(varied) == 2 or _last_numbers_are_plain(columns, varied, shares) else []


def _is_best_explained(index: int, shares: dict[int, float]) -> bool:
    return bool(shares) and shares[index] >= max(_WELL_EXPLAINED, max(shares.values()) - 1e-6)


def _first_classes_are_plain(columns: Sequence[Column], varied: list[int], shares: dict[int, float]) -> bool:
    """The only classes come first: as a bare code, like a picture's label, or explained by what follows."""
    first, last = varied[0], varied[-1]
    if not columns[first].name and kind_of(columns[first]) == "number" and not _is_best_explained(last, shares):
        return True
    return len(varied) > 2 and bool(shares) and shares[first] > max(shares[last], _PARTLY_EXPLAINED)


def _last_numbers_are_plain(columns: Sequence[Column], varied: list[int], shares: dict[int, float]) -> bool:
    """They follow from the rest. So do years from any growing series, and either of a pair from the other."""
    last = columns[varied[-1]]
    counts_up = (last.steps == 1).all()
    is_one_of_a_pair = any(names_are_akin(columns[j].name, last.name) for j in varied[:-1])
    return _is_best_explained(varied[-1], shares) and not counts_up and not is_one_of_a_pair
