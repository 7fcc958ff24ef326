"""The base of every JSON shape that users send: immutable, finite numbers only, no unknown keys."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetPydanticSchema, PlainSerializer
from pydantic_core import core_schema

T = TypeVar("T")
# A list that may be long. It is refused at its first bad item, since an error for each of millions would fill memory.
Many = Annotated[list[T], Field(fail_fast=True)]
# Marks one of many rows. A call into Python for each lets other threads run while all of them are read or written.
GivingWay = Annotated[T, AfterValidator(lambda row: row), PlainSerializer(lambda row: row)]
Row = GivingWay[Many[T]]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def one_of(names: Iterable[str]) -> GetPydanticSchema:
    """`Annotated[str, one_of(TABLE)]` is a Literal of the table's names."""
    schema = core_schema.literal_schema(list(names))
    return GetPydanticSchema(lambda _type, _handler: schema.copy())
