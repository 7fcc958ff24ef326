"""Pydantic's errors and our own refusals in one shape: the field, the cause, and the values behind it."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from chalknet.messages import ENGLISH, Value, catalogue
from chalknet.refusals import Invalid, Refusal

T = TypeVar("T")
_MOST_ERRORS = 40
# What pydantic puts in a path for one member of a union: our own <tag>, or the member's type.
_UNION_MEMBER = re.compile(r"<.*>|(|list|tuple|dict|literal|function-\w+)\[.*\]|(constrained-)?(int|float|str|bool)")
# Pydantic's errors that are one mistake to a person.
_SAID_AS = {
    **dict.fromkeys(("int_parsing", "int_from_float", "int_parsing_size"), "int_type"),
    **dict.fromkeys(("tuple_type", "set_type", "frozen_set_type"), "list_type"),
    **dict.fromkeys(("model_type", "model_attributes_type", "dataclass_type"), "dict_type"),
    "float_parsing": "float_type",
    "bool_parsing": "bool_type",
    "string_unicode": "string_type",
    "enum": "literal_error",
}


class Fault(BaseModel):
    """One thing wrong with the input. `type` and `ctx` let a client say it in another language."""

    loc: list[str | int]
    field: str
    msg: str
    type: str
    ctx: dict[str, Value]
    general: bool = Field(False, description="`msg` would fit any field, so show it with the field's name.")
    because: "Fault | None" = Field(None, description="The fault inside the file that this one names.")


def fault(refusal: Refusal) -> Fault:
    loc = [int(part) if part.isdecimal() else part for part in refusal.field.split(".") if part]
    return Fault(
        loc=["body", *loc],
        field=refusal.field,
        msg=refusal.reason(),
        type=refusal.cause,
        ctx=refusal.values,
        general=isinstance(refusal, Invalid),
        because=fault(refusal.because) if refusal.because else None,
    )


def _printable(text: object) -> str:
    """JSON can carry half a surrogate pair, which no answer could repeat."""
    return str(text)[:300].encode(errors="replace").decode()


def not_json(error: object) -> Refusal:
    """Keeps only the place from a parser's complaint, whose words are English."""
    place = re.search(r"line (\d+) column (\d+)", str(error))
    line, column = map(int, place.groups()) if place else (1, 1)
    return Invalid("", "json_invalid", line=line, column=column)


def _path(error: Mapping[str, Any]) -> list[str]:
    path = [_printable(part) for part in error["loc"]]
    own_key = [path.pop()] if error["type"] == "extra_forbidden" else []
    return [part for part in path if not _UNION_MEMBER.fullmatch(part)] + own_key


def refusal_of(error: Mapping[str, Any]) -> Refusal:
    """One of pydantic's errors, in our own words. None of its text is passed on."""
    path, context = _path(error), error.get("ctx", {})
    if isinstance(inner := context.get("error"), Refusal):
        # A validator names its field from its own model, or from the root of the spec.
        own = inner.field.split(".") if inner.field else []
        path = path[: path.index(own[0])] if own and own[0] in path else path
        return type(inner)(".".join([*path, *own]), inner.cause, **inner.values)
    cause = _SAID_AS.get(error["type"], error["type"])
    if cause == "json_invalid":
        return not_json(context.get("error"))
    if f"error.{cause}" not in catalogue(ENGLISH):
        return Invalid(".".join(path), "invalid")
    values = {name: v if isinstance(v, int | float) else _printable(v) for name, v in context.items()}
    if cause == "literal_error":
        values["expected"] = context["expected"].replace(" or ", ", ")
    return Invalid(".".join(path), cause, **values)


def _union_of(error: Mapping[str, Any]) -> tuple[object, ...] | None:
    """Where the value stands, if the error is that of one of several types that it was tried as."""
    for n, part in enumerate(error["loc"]):
        if _UNION_MEMBER.fullmatch(str(part)) and not str(part).startswith("<"):
            return tuple(error["loc"][:n])
    return None


def refusals_of(errors: Iterable[Mapping[str, Any]]) -> list[Refusal]:
    """Pydantic faults a value once for each type that it might have had. Only the type that got furthest is meant."""
    meant: dict[object, Mapping[str, Any]] = {}
    for n, error in enumerate(islice(errors, _MOST_ERRORS)):
        value = _union_of(error) or n
        if value not in meant or len(_path(error)) > len(_path(meant[value])):
            meant[value] = error
    return [refusal_of(error) for error in meant.values()]


def parse(shape: TypeAdapter[T], given: Any) -> T:
    """Validates a value, or JSON given as bytes, and refuses with the first thing wrong."""
    try:
        return shape.validate_json(given) if isinstance(given, bytes) else shape.validate_python(given)
    except ValidationError as invalid:
        raise refusals_of(invalid.errors(include_input=False, include_url=False))[0] from None
