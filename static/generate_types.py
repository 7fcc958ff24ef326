"""Writes page/generated.ts: a TypeScript type for everything that the socket sends and the routes answer.

`deno task check` runs it first, so the page is always checked against today's Python. The file holds only types,
which the bundler erases, so a build needs neither it nor this script.
"""

import json
from pathlib import Path
from typing import Any, get_type_hints

from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from typing_extensions import TypedDict

from chalknet.frames import explanation, parts, state
from chalknet.frames.view import View
from chalknet.messages import LANGUAGES
from chalknet.publishing.manifest import Manifest
from chalknet.web.app import create_app

_SCALARS = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}
# Python cannot annotate "a tag, and then any number of pieces".
_WRITTEN_OUT = {"Markup": "string | [string, ...Markup[]]"}


class _AsSent(GenerateJsonSchema):
    """A default does not make a field optional, since it is sent. Only a pydantic model's None may be left out."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        if field["type"] == "typed-dict-field":
            return super().field_is_required(field, total)
        defaults_to_none = field["schema"].get("default", ...) is None
        return not (field["type"] == "model-field" and (defaults_to_none or "serialization_exclude_if" in field))


def _object(schema: JsonSchemaValue) -> str:
    if "properties" in schema:
        required = schema.get("required", ())
        lines = [
            f"  {name}{'' if name in required else '?'}: {typescript(field)};\n"
            for name, field in schema["properties"].items()
        ]
        return "{\n" + "".join(lines) + "}"
    values = schema.get("additionalProperties") or next(iter(schema.get("patternProperties", {}).values()), None)
    keys = schema.get("propertyNames", {})
    if "enum" in keys and keys["enum"] != list(LANGUAGES):  # to the page, a language is any tag with a catalogue
        return f"Partial<Record<{typescript(keys)}, {typescript(values)}>>"
    return f"Record<string, {typescript(values)}>"


def typescript(schema: Any) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.removeprefix("#/$defs/")
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(map(typescript, choices))
        case {"format": "binary"}:
            return "Uint8Array"
        case {"prefixItems": items}:
            return f"[{', '.join(map(typescript, items))}]"
        case {"items": item}:
            return f"Array<{typescript(item)}>"
        case {"type": "object"}:
            return _object(schema)
        case {"type": str(scalar)}:
            return _SCALARS[scalar]
    return "unknown"


def sent_types() -> list[Any]:
    contents = {name: get_type_hints(make)["return"] for name, make in parts.MAKERS.items()}
    all_parts = TypedDict("Parts", contents)  # type: ignore[misc]
    on_socket = [all_parts, explanation.BeatPage, state.PageState, state.Receipt, state.Done, state.Failed, View]
    routes = iter_route_contexts(create_app(Path()).routes)
    return [*on_socket, Manifest, *filter(None, (getattr(route, "response_model", None) for route in routes))]


def declarations(types: list[Any]) -> str:
    adapters = [(n, "serialization", TypeAdapter(each)) for n, each in enumerate(types)]
    _, schema = TypeAdapter.json_schemas(adapters, schema_generator=_AsSent)  # type: ignore[arg-type]
    definitions = schema["$defs"]
    if clashing := [name.replace("__", ".") for name in definitions if "__" in name]:
        raise SystemExit(f"Types that are sent need names of their own. Rename some of: {', '.join(clashing)}")
    return "".join(
        f"export type {name} = {_WRITTEN_OUT.get(name) or typescript(definition)};\n"
        for name, definition in definitions.items()
    )


if __name__ == "__main__":
    heading = "// Written by generate_types.py from the server's models. Change those, and run `deno task types`.\n"
    (Path(__file__).parent / "page/generated.ts").write_text(heading + declarations(sent_types()), encoding="utf-8")
