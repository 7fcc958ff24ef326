"""The page's script, style and words are the same for everyone, so each is compressed once, and as hard as can be."""

import gzip
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_PAGE_FILES = ("app.js", "app.css", "practice.js", "practice.css")


@lru_cache(maxsize=16)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def compressed_once(answer: Response, content: Callable[[], bytes], scope: Scope) -> Response:
    """The answer with `content` as its body, if the browser takes gzip."""
    if "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
        return answer
    kept = {name: value for name, value in answer.headers.items() if name not in ("content-length", "accept-ranges")}
    return Response(_compressed(content()), headers=kept | {"content-encoding": "gzip", "vary": "Accept-Encoding"})


class PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        answer = await super().get_response(path, scope)
        if path in _PAGE_FILES and isinstance(answer, FileResponse):
            return compressed_once(answer, Path(answer.path).read_bytes, scope)
        return answer
