"""JSON in and out. Large bodies are read and written in a lane and in pieces, so that they hold nobody else up.

One call into compiled code keeps the GIL until it returns, in whichever thread it is made.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pydantic_core
from fastapi import Response

from chalknet import budgets, limits
from chalknet.refusals import TooLarge
from chalknet.spec.faults import not_json

LARGE_BYTES = 100_000
WRITTEN_NUMBER_BYTES = 60  # about 20 characters: in a piece, in the whole, and compressed
_VALUES_A_PIECE = 10_000
_BYTES_A_PIECE = 1_000_000
_MARK = b"\xef\xbb\xbf"


def _count(body: bytes, sign: bytes) -> int:
    return sum(body.count(sign, start, start + _BYTES_A_PIECE) for start in range(0, len(body), _BYTES_A_PIECE))


def read_json(body: bytes) -> Any:
    # Parsed, each list, key and number takes many times its bytes, so they are counted first.
    lists = max(_count(body, b"[") + _count(body, b"{"), _count(body, b":"))
    values = _count(body, b",")
    if lists > limits.JSON_LISTS or values > limits.JSON_VALUES:
        raise TooLarge("", "json_too_large", lists=limits.JSON_LISTS, values=limits.JSON_VALUES)
    budgets.need("JSON", 2 * len(body) + 200 * lists + 48 * values)
    try:
        if len(body) < LARGE_BYTES:
            return pydantic_core.from_json(body.removeprefix(_MARK))
        # Each call back into Python is a chance for another thread to run.
        return json.loads(body, parse_float=lambda text: float(text), parse_int=lambda text: int(text))
    except (ValueError, RecursionError) as error:
        raise not_json(error) from None


def pieces(count: int, values_each: int, make: Callable[[range], Sequence[object]]) -> Iterator[Sequence[object]]:
    """A list of `count` items, of which `make` gives a few at a time."""
    step = max(1, _VALUES_A_PIECE // values_each)
    return (make(range(start, min(count, start + step))) for start in range(0, count, step))


def write_json(rest: object = None, **long_lists: Iterable[Sequence[object]]) -> bytes:
    """An object with these lists, followed by the fields of `rest`."""
    parts = []
    for name, long_list in long_lists.items():
        items = [text for piece in long_list for text in (b",", pydantic_core.to_json(piece)[1:-1])]
        parts += [b",", f'"{name}":['.encode(), *items[1:], b"]"]
    end = [b",", pydantic_core.to_json(rest)[1:]] if rest else [b"}"]
    return b"".join([b"{", *parts[1:], *end])


def json_answer(content: bytes | str) -> Response:
    return Response(content, media_type="application/json")
