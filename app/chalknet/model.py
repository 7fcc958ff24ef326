"""The base of every JSON shape that users send: immutable, finite numbers only, no unknown keys."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")
# A list that may be long. It is refused at its first bad item, since an error for each of millions would fill memory.
Many = Annotated[list[T], Field(fail_fast=True)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
