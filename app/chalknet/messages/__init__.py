"""The message catalogues, which Python and the page both read.

Each language has a folder, and each TOML file in it covers one area. A message's key is `table.name`.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "ru"]
LANGUAGES: tuple[Language, ...] = ("en", "ru")
Value = str | int | float


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _flatten(entry, f"{prefix}{name}.")


def entries(language: Language) -> list[tuple[str, str]]:
    """Every message of a language, as (key, text)."""
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return [entry for file in files for entry in _flatten(tomllib.loads(file.read_text("utf-8")))]


@cache
def catalogue(language: Language) -> dict[str, str]:
    return dict(entries(language))


def localise(number: str, language: Language) -> str:
    """A printed number with the language's decimal mark."""
    return number.replace(".", ",") if language == "ru" else number


def say(language: Language, key: str, /, **values: Value) -> str:
    """The message with its `{placeholders}` filled in. Floats get the language's decimal mark."""
    shown = {name: localise(f"{v:.10g}", language) if isinstance(v, float) else v for name, v in values.items()}
    return catalogue(language)[key].format(**shown)
