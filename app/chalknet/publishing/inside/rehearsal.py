"""Runs the app once while a site is made. That gives the first lesson's frames, and bytecode of all that it imports."""

import asyncio
import io
import json
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from itertools import product
from pathlib import Path
from typing import Any, get_args

import msgpack

from chalknet.messages import LANGUAGES
from chalknet.publishing.inside.bridge import Bridge
from chalknet.publishing.inside.start import start
from chalknet.teach.lessons import lessons
from chalknet.teach.plots import PlotName

# What the page asks for as it opens.
_ASKED = ("/reach", "/api/lessons", "/api/own-lessons", f"/api/lessons/{lessons.FIRST}")
# Until Python lays the figure out for the room that it really has, the page shows the largest of these that fits.
_WIDTHS = (280, 330, 370, 440, 540, 640, 740, 830, 910, 1040, 1200)
_HEIGHTS = (160, 220, 270, 330, 390, 460)
# Each visit puts ids of its own in their place.
_IDS = ["0" * 15 + "a", "0" * 15 + "b"]
_KEY = "for the rehearsal only"
_PACKAGES = Path(__file__).parents[3]


class _Page:
    bridge: Bridge

    def __init__(self) -> None:
        self._heard: asyncio.Queue[tuple[dict[str, Any], bytes]] = asyncio.Queue()
        self._seq = 0

    def hear(self, note: str, body: bytes) -> None:
        self._heard.put_nowait((json.loads(note), body))

    def _say(self, body: bytes = b"", **note: Any) -> None:
        self.bridge.take(json.dumps(note), body)

    async def call(self, path: str, method: str = "GET", ids: list[str] | None = None) -> bytes:
        headers = [("authorization", f"Bearer {_KEY}")]
        self._say(line="call", kind="request", method=method, path=path, headers=headers, ids=ids or [])
        note, body = await self._heard.get()
        if note["status"] != 200:
            raise RuntimeError(path, body)
        return body

    def watch(self, desk_id: str) -> None:
        self._say(line="desk", kind="socket", path=f"/ws/desks/{desk_id}")
        self.tell(type="key", key=_KEY)

    def tell(self, **message: Any) -> None:
        self._say(line="desk", kind="text", text=json.dumps(message))

    async def frame(self, **wanted: Any) -> tuple[dict[str, bytes], dict[str, Any]]:
        """The parts, each packed as it came, up to the next state that has the `wanted` fields."""
        parts = {}
        while True:
            note, body = await self._heard.get()
            unpacker, at = msgpack.Unpacker(io.BytesIO(body), strict_map_key=False), 0
            for name, _ in unpacker:
                parts[name], at = body[at : unpacker.tell()], unpacker.tell()
            state = json.loads(note.get("text", "{}"))
            if note["kind"] == "end" or state.get("type") == "error":
                raise RuntimeError(note)
            if "explained" in state:
                self.tell(type="ack")
                if wanted.items() <= state.items():
                    return parts, state


async def _recorded() -> dict[str, bytes]:
    page = _Page()
    page.bridge = await start(page.hear)
    files = {f"early{path}": await page.call(path) for path in _ASKED}
    files |= {f"fixed/messages/{language}": await page.call(f"/messages/{language}") for language in LANGUAGES}
    desk_id = json.loads(await page.call("/api/desks", "POST", _IDS))["id"]
    plots = get_args(PlotName)
    page.watch(desk_id)
    page.tell(type="view", plots=plots)
    parts, state = await page.frame()
    if {state["id"], desk_id} != set(_IDS):
        raise RuntimeError("A new desk has not taken the promised ids")
    for width, height in product(_WIDTHS, _HEIGHTS):
        await asyncio.sleep(0.01)  # a socket may send only so many messages a second
        page.tell(type="view", plots=plots, size=[width, height])
        files[f"figures/{width} {height}"] = (await page.frame())[0]["figures"]
    for beat in range(1, state["beats"]):
        page.tell(do="seek", updates=0, beat=beat, seq=beat)
        parts |= {name: part for name, part in (await page.frame(seq=beat))[0].items() if name.startswith("beats/")}
    files["parts"] = b"".join(part for name, part in parts.items() if name != "ahead")
    files["first.json"] = json.dumps({"lesson": lessons.FIRST, "ids": _IDS, "desk": desk_id, "state": state}).encode()
    return files


def _bytecode() -> dict[str, bytes]:
    """Of every module that has been imported. It takes its source's place, unless it is in __pycache__."""
    files, unchecked = {}, MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if not spec or not (spec.origin or "").endswith(".py"):
            continue
        if ".zip/" in spec.origin:
            name = f"standard/{spec.origin.partition('.zip/')[2]}c"
        else:
            # An exported script quotes the core's source, and AnyIO reads its own __init__.py.
            is_read = spec.name.startswith("chalknet.core") or spec.origin.endswith("__init__.py")
            path = Path(spec.cached if is_read else f"{spec.origin}c")
            name = f"packages/{path.relative_to(_PACKAGES)}"
        files[name] = unchecked + marshal.dumps(spec.loader.get_code(spec.name))
    return files


async def rehearse() -> bytes:
    """A zip of recorded/, and of bytecode under standard/ and packages/."""
    files = {f"recorded/{name}": content for name, content in (await _recorded()).items()} | _bytecode()
    made = io.BytesIO()
    with zipfile.ZipFile(made, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return made.getvalue()
