"""Pydantic's errors and our own refusals in one shape: the field, the cause, and the values behind it."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from chalknet.messages import Value, catalogue
from chalknet.refusals import Refusal

T = TypeVar("T")


class Fault(BaseModel):
    """One thing wrong with the input. `type` and `ctx` let a client say it in another language."""

    loc: list[str | int]
    field: str
    msg: str
    type: str
    ctx: dict[str, Value]


def fault(refusal: Refusal) -> Fault:
    loc = [int(part) if part.isdecimal() else part for part in refusal.field.split(".") if part]
    return Fault(loc=["body", *loc], field=refusal.field, msg=refusal.reason(), type=refusal.cause, ctx=refusal.values)


def _printable(text: object) -> str:
    """JSON can carry half a surrogate pair, which no answer could repeat."""
    return str(text)[:300].encode(errors="replace").decode()


def refusal_of(error: Mapping[str, Any]) -> Refusal:
    """One of pydantic's errors. The tags of unions, written <so>, are no part of a field's path."""
    path = [_printable(part) for part in error["loc"] if not str(part).startswith("<")]
    context = error.get("ctx", {})
    if isinstance(inner := context.get("error"), Refusal):
        # A validator names its field from its own model, or from the root of the spec.
        own = inner.field.split(".") if inner.field else []
        path = path[: path.index(own[0])] if own and own[0] in path else path
        return type(inner)(".".join([*path, *own]), inner.cause, **inner.values)
    if f"error.{error['type']}" in catalogue("en"):
        values = {name: v if isinstance(v, int | float) else _printable(v) for name, v in context.items()}
        return Refusal(".".join(path), error["type"], **values)
    return Refusal(".".join(path), "invalid", problem=_printable(error["msg"]))


def parse(shape: TypeAdapter[T], given: Any) -> T:
    """Validates a value, or JSON given as bytes, and refuses with the first thing wrong."""
    try:
        return shape.validate_json(given) if isinstance(given, bytes) else shape.validate_python(given)
    except ValidationError as invalid:
        raise refusal_of(invalid.errors(include_input=False, include_url=False)[0]) from None
