"""The guesses about a file that a user may overrule."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from chalknet import limits
from chalknet.model import Model

Separator = Literal["comma", "semicolon", "tab", "bar", "space"]
Decimal = Literal["point", "comma"]
TextEncoding = Literal["utf-8", "utf-16", "cp1251", "cp866", "koi8-r", "cp1252"]


def usual_name(encoding: Any) -> Any:
    """Windows-1251 → cp1251. A byte order mark makes no other encoding."""
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, TypeError, ValueError):
        return encoding


class ReadOptions(Model):
    """Each option left out is guessed. `skip` counts the file's lines above the table, blank ones too."""

    encoding: Annotated[TextEncoding, BeforeValidator(usual_name)] | None = None
    separator: Separator | None = None
    decimal: Decimal | None = None
    header: bool | None = None
    skip: Annotated[int, Field(ge=0, le=limits.ROWS)] | None = None
    sheet: Annotated[str, Field(max_length=limits.NAME_LENGTH)] | None = None
