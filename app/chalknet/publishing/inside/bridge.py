"""Carries a page's requests and sockets to the app as ASGI calls. static/published/notes.ts has the notes' shapes."""

import asyncio
import json
import traceback
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from starlette.types import ASGIApp, Message

from chalknet.runs import keys

Note = dict[str, Any]
Post = Callable[[str, bytes], object]  # a note as JSON, and its body


def _scope(note: Note) -> dict[str, Any]:
    """As from the host, on the computer that the server runs on."""
    path, _, query = note["path"].partition("?")
    headers = [("host", "localhost"), *note.get("headers", ())]
    return {
        "type": "http" if note["kind"] == "request" else "websocket",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "method": note.get("method", "GET"),
        "path": unquote(path),
        "query_string": query.encode(),
        "headers": [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers],
        "client": ("127.0.0.1", 0),
        "subprotocols": [],
    }


class Bridge:
    def __init__(self, app: ASGIApp, post: Post) -> None:
        self._app, self._post = app, post
        self._lines: dict[str, tuple[asyncio.Queue[Message], asyncio.Task[None]]] = {}

    def take(self, text: str, body: bytes = b"") -> None:
        note = json.loads(text)
        line, kind = note["line"], note["kind"]
        if kind in ("request", "socket"):
            inbox: asyncio.Queue[Message] = asyncio.Queue()
            self._lines[line] = inbox, asyncio.create_task(self._serve(note, inbox))
        if line not in self._lines:  # the app has ended it
            return
        messages: dict[str, Message] = {
            "request": {"type": "http.request", "body": bytes(body)},
            "abort": {"type": "http.disconnect"},
            "socket": {"type": "websocket.connect"},
            "text": {"type": "websocket.receive", "text": note.get("text")},
            "close": {"type": "websocket.disconnect", "code": 1000},
        }
        self._lines[line][0].put_nowait(messages[kind])

    async def _serve(self, note: Note, inbox: asyncio.Queue[Message]) -> None:
        """Every line ends with the note `end`, which for a request is the answer."""
        ending: Note = {"kind": "end", "status": 500, "headers": []}
        body = bytearray()

        def post(said: Note, content: bytes = b"") -> None:
            self._post(json.dumps({"line": note["line"], **said}), content)

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                ending["status"] = message["status"]
                ending["headers"] = [[part.decode("latin-1") for part in header] for header in message["headers"]]
            elif message["type"] == "http.response.body":
                body.extend(message.get("body", b""))
            elif message["type"] == "websocket.send" and message.get("text") is not None:
                post({"kind": "text", "text": message["text"]})
            elif message["type"] == "websocket.send":
                post({"kind": "bytes"}, message["bytes"])

        keys.promised_ids.set(note.get("ids", []))
        try:
            await self._app(_scope(note), inbox.get, send)
        except Exception:
            traceback.print_exc()
        finally:
            del self._lines[note["line"]]
            post(ending, bytes(body))
