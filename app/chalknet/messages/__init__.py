"""The message catalogues, which Python and the page both read.

Each language has a folder, named by its code, and each TOML file in it covers one area. A message's key is
`table.name`. In its text, `{name}` is a value, and `{name:# input|# inputs}` is a count with its plural forms.
`static/page/wording.ts` reads the same syntax.
"""

import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from babel import Locale

T = TypeVar("T")
Value = str | int | float

_FOLDER = Path(__file__).parent
_PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")

# The default language, which also fills whatever another one lacks.
ENGLISH = "en"
LANGUAGES = (ENGLISH, *sorted({file.parent.name for file in _FOLDER.glob("*/*.toml")} - {ENGLISH}))
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _flatten(entry, f"{prefix}{name}.")


def entries(language: Language, pattern: str = "*.toml") -> list[tuple[str, str]]:
    """The messages that a language has of its own, as (key, text)."""
    files = sorted((_FOLDER / language).glob(pattern))
    return [entry for file in files for entry in _flatten(tomllib.loads(file.read_text("utf-8")))]


@cache
def own_messages(language: Language) -> dict[str, str]:
    return dict(entries(language))


@cache
def catalogue(language: Language) -> dict[str, str]:
    return own_messages(ENGLISH) | own_messages(language)


def in_language(texts: Mapping[str, str] | None, language: Language) -> str:
    """One of a text's translations. A teacher's own lesson may be in any one language."""
    return (texts.get(language) or texts.get(ENGLISH) or next(iter(texts.values()))) if texts else ""


@cache
def _locale(language: Language) -> "Locale":
    from babel import Locale  # slow to load, and not needed until a number is printed

    return Locale.parse(language, sep="-")


@cache
def decimal_mark(language: Language) -> str:
    return str(_locale(language).number_symbols["latn"]["decimal"])


def csv_separator(language: Language) -> str:
    """Where the comma is the decimal mark, spreadsheets expect semicolons."""
    return ";" if decimal_mark(language) == "," else ","


def localise(number: str, language: Language) -> str:
    """A printed number, or formula, with the language's decimal mark."""
    return number.replace(".", decimal_mark(language))


def plural_categories(language: Language) -> list[str]:
    """The language's kinds of count, in the order in which a message gives its forms."""
    tags = {*_locale(language).plural_form.tags, "other"}
    return [category for category in _PLURAL_ORDER if category in tags]


def _number(value: float, language: Language) -> str:
    if isinstance(value, int) and abs(value) < 1000:
        return str(value)
    exact = Decimal(value if isinstance(value, int) else f"{value:.10g}")
    if not exact.is_finite() or (exact and not -6 <= exact.adjusted() < 21):
        return localise(f"{exact.normalize():e}", language)
    locale = _locale(language)
    return str(locale.decimal_formats[None].apply(exact, locale, decimal_quantization=False))


def _filled(value: Value, forms: list[str], wording: Language, language: Language) -> str:
    """A count with fewer forms than its language has takes the last one for the rest, as does a value that is text."""
    if isinstance(value, str):
        return forms[-1].replace("#", value)
    position = plural_categories(wording).index(_locale(wording).plural_form(value)) if len(forms) > 1 else 0
    return forms[min(position, len(forms) - 1)].replace("#", _number(value, language))


def pieces(language: Language, key: str, values: Mapping[str, Value | T]) -> Iterator[str | T]:
    """A message from left to right. A value that is neither text nor a number comes through as it is."""
    wording = language if key in own_messages(language) else ENGLISH
    value: Value | T = ""
    for words, name, forms, _ in Formatter().parse(own_messages(wording)[key]):
        # The point of “руб.” also ends its sentence.
        yield words.removeprefix(".") if isinstance(value, str) and value.endswith(".") else words
        if not name:
            continue
        value = values[name]
        if isinstance(value, str | int | float):
            yield _filled(value, (forms or "#").split("|"), wording, language)
        else:
            yield value


def say(language: Language, key: str, /, **values: Value) -> str:
    """The message with its placeholders filled in, and its numbers written as the language writes them."""
    return "".join(map(str, pieces(language, key, values)))
