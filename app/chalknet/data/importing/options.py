"""The guesses about a file that a user may overrule."""

from typing import Annotated, Literal

from pydantic import Field

from chalknet import limits
from chalknet.model import Model

Separator = Literal["comma", "semicolon", "tab", "bar", "space"]
Decimal = Literal["point", "comma"]


class ReadOptions(Model):
    """Each option left out is guessed. `skip` counts the file's lines above the table, blank ones too."""

    separator: Separator | None = None
    decimal: Decimal | None = None
    header: bool | None = None
    skip: Annotated[int, Field(ge=0, le=limits.ROWS)] | None = None
    sheet: Annotated[str, Field(max_length=limits.NAME_LENGTH)] | None = None
