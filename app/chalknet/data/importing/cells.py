"""What a single cell means: a number in one of the ways people write them, a missing value, or text."""

import math
import re
import unicodedata

from chalknet import limits
from chalknet.data.importing.options import Decimal

Cell = float | str | None

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "#Н/Д", "NaN", "nan", "NULL", "null"})
# These stand for a gap among numbers, but among words they may be a category, as in + and −.
GAPS = frozenset({"-", "--", "–", "—", "−", ".", "..", "...", "…", "none", "na", "n.a.", "nan", "н/д", "нет данных"})

_PLAIN = str.maketrans("−–\xa0\u202f\u2009’'０１２３４５６７８９．，－＋", "--     0123456789.,-+")
_ACCOUNTING = re.compile(r"\((.*)\)|(.*\d)-")
_DRESSED = re.compile(r"([-+]?) ?[$€£₽₴]? ?([-+]?[\d.,][\d., ]*?(?:[eE][-+]?\d+)?) ?([%$€£₽₴]?)", re.ASCII)
_DIGITS = {
    name: re.compile(rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[ {group}]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?")
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_SHEET_ERROR = re.compile(r"#[A-ZА-Я/0]+[!?]")


def number(text: str, decimal: Decimal) -> float | None:
    """Reads 1 234,5 and −1e-3, 12% as 0.12, $5 as 5, (5) and 5- as −5. The other mark may group thousands."""
    if len(text) > limits.NAME_LENGTH:
        return None
    text = (text if text.isascii() and "'" not in text else text.translate(_PLAIN)).strip()
    if negative := _ACCOUNTING.fullmatch(text):
        text = "-" + (negative[1] or negative[2] or "")
    dressed = _DRESSED.fullmatch(text)
    if not dressed or not _DIGITS[decimal].fullmatch(digits := dressed[1] + dressed[2]):
        return None
    digits = digits.replace(" ", "").replace("," if decimal == "point" else ".", "").replace(",", ".")
    try:
        value = float(digits + "e-2" if dressed[3] == "%" else digits)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def typed_number(text: str) -> float | None:
    """A number on its own, where a single comma or point is the decimal mark."""
    marks: tuple[Decimal, Decimal] = ("comma", "point") if "," in text else ("point", "comma")
    return next((value for mark in marks if (value := number(text, mark)) is not None), None)


def is_gap(text: str) -> bool:
    return text in MISSING or text.lower() in GAPS or bool(_SHEET_ERROR.fullmatch(text))


def is_word(text: str) -> bool:
    return not is_gap(text) and typed_number(text) is None


def label(cell: Cell) -> str:
    """The cell as a name: of a category, or of a column."""
    if isinstance(cell, str):
        return " ".join(unicodedata.normalize("NFC", cell).split())[: limits.NAME_LENGTH]
    return "" if cell is None else repr(float(cell) + 0.0).removesuffix(".0")


def spelling_key(text: str) -> str:
    """What is left of a category's name without its case, its spaces, its Unicode form and the dots of ё."""
    letters = "".join(unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").split())
    return letters if letters.isprintable() else "".join(filter(str.isprintable, letters))


def stored_text(value: object) -> str:
    """A value from a format that has types, as the text that reads back as it."""
    if isinstance(value, float):
        text = label(value)
        # A fourth decimal keeps 1.234 from ever being read as thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).upper() if isinstance(value, bool) else str(value).strip()
