"""Sends one socket its frames. It always sends the run's latest state, so a slow reader skips and delays nobody.

A script's socket gets the text frame `state` alone. A page, which has sent a view, gets the parts that have changed
as one binary MessagePack frame before each `state`, and acknowledges each `state` that it has drawn. While the run
races, the state's text is the binary frame's last part.
"""

import asyncio
import itertools
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pydantic import BaseModel
from pydantic_core import to_json
from starlette.websockets import WebSocket

from chalknet.frames import parts
from chalknet.frames.failures import making
from chalknet.frames.state import Receipt
from chalknet.frames.view import View
from chalknet.web.live import state
from chalknet.web.live.hub import Hub
from chalknet.web.live.shelves import Made
from chalknet.web.live.state import Source

_IN_FLIGHT = 2
# How many of each kind of part stay on a shelf.
_KEPT_VARIANTS = 4
_KEPT_BEAT_PAGES = 32
_KEPT_FOR_A_CLASS = 128
_SMALL_FRAME_BYTES = 20_000
# These depend on nothing but the set-up and the moment, which guests' runs of one lesson share.
_ALIKE_FOR_A_CLASS = ("scene", "figures", "beats", "scores", "insight", "output_map", "neuron_maps")
# Ends a binary frame that no `state` will follow: beats sent ahead of the cursor.
_AHEAD = parts.encode("ahead", True)
_EARLY_SECONDS = 0.02  # a part that is due so soon goes with this frame
# A page that has heard nothing for two seconds says that it is cut off.
_ALIVE = '{"type":"alive"}'
_ALIVE_SECONDS = 0.8


@dataclass
class _Plan:
    """What pages with one view show of the present snapshot."""

    explained: int
    racing: bool
    needed: list[parts.Part]  # the scene first
    ahead: list[parts.Part]
    frames: dict[tuple[str, ...], bytes] = field(default_factory=dict)  # small ones, by the names of their parts
    _serial: int = field(default_factory=itertools.count().__next__)
    _changes: dict[int, list[parts.Part]] = field(default_factory=dict)

    def changed_since(self, earlier: "_Plan") -> list[parts.Part]:
        """A class's pages mostly come from the same plan, so this is worked out once for all of them."""
        if earlier._serial not in self._changes:
            keys = {part.name: part.key for part in earlier.needed}
            changed = [part for part in self.needed if keys.get(part.name) != part.key]
            self._changes[earlier._serial] = changed
        return self._changes[earlier._serial]


class _Sent(NamedTuple):
    key: Hashable
    at: float


_NEVER_SENT = _Sent(None, 0.0)


def _plan(source: Source, view: View) -> _Plan:
    screen = state.screen(source, view)
    shown, racing = screen.shown, screen.racing
    explained = hash((shown.id, shown.moment.serial, shown.about.notation, view.digits, racing)) % 2**31
    if view.away:
        return _Plan(explained, racing, [], [])
    return _Plan(explained, racing, list(parts.needed(screen)), parts.ahead(screen))


@lru_cache(maxsize=64)  # followers all get the same one
def _receipt(seq: int, explained: int, is_owner: bool) -> str:
    return to_json(Receipt(seq, explained, is_owner)).decode()


def _joined(shared: str, own: str) -> str:
    """Two JSON objects as one, so that what all sockets share is written once."""
    return f"{shared[:-1]},{own[1:]}"


class Sender:
    def __init__(self, hub: Hub, source: Source, socket: WebSocket) -> None:
        self._hub = hub
        self._source = source
        self._socket = socket
        self.is_owner = False
        self.view: View | None = None
        self._view_key = ""
        self._is_page = asyncio.Event()
        self._seq = 0
        self._is_stale = True
        self._is_urgent = True  # the next frame answers this socket's own message, and does not wait its turn
        self._in_flight = 0
        self._can_send = asyncio.Event()
        self._can_send.set()
        # What the page has.
        self._run_id = ""
        self._explained = -1
        self._sent: dict[str, _Sent] = {}  # by the part's name
        self._whole: _Plan | None = None  # of which it has every needed part
        self._spoke_at = time.monotonic()

    def wake(self) -> None:
        self._is_stale = True
        if self._in_flight < _IN_FLIGHT:
            self._can_send.set()

    def look(self, view: View) -> None:
        self.view = view
        self._view_key = view.model_dump_json()
        self._is_page.set()
        self._is_urgent = True
        self.wake()

    def show_result(self, seq: int) -> None:
        """From now on, frames say that they include this command."""
        self._seq = seq
        self._is_urgent = True
        self.wake()

    def acknowledge(self) -> bool:
        """Whether a frame was waiting for this."""
        if not self._in_flight:
            return False
        self._in_flight -= 1
        if self._is_stale:
            self._can_send.set()
        return True

    async def send_frames(self) -> None:
        while True:
            await self._can_send.wait()
            if not self._is_urgent:
                await self._hub.pool.take_turn("shared frame" if len(self._source.watchers) > 2 else "frame")
            self._can_send.clear()
            self._is_stale = self._is_urgent = False
            if self.view is None:
                seq = self._seq  # read with the snapshot, since a command may end while the state is being made
                await self._socket.send_text(_joined(await self._state(state.script_state), f'{{"seq":{seq}}}'))
            else:
                self._in_flight += 1
                await self._send_to_page(self.view)

    async def show_life(self) -> None:
        """Sends a page a word whenever it has had no frame for a while."""
        await self._is_page.wait()
        while True:
            if (wait := self._spoke_at + _ALIVE_SECONDS - time.monotonic()) > 0.01:
                await asyncio.sleep(wait)
            else:
                self._spoke_at = time.monotonic()
                await self._socket.send_text(_ALIVE)

    async def _state(self, read: Callable[[Source], Callable[[], BaseModel]]) -> str:
        source = self._source
        made = source.frames.find("state", read)
        if made is None:
            make = read(source)
            made = Made(lambda: make().model_dump_json(), in_lane=not source.live.is_light)
            source.frames.put("state", read, made, _KEPT_VARIANTS)
        text: str = await made.content()
        return text

    async def _encoded(self, part: parts.Part, in_lane: bool) -> bytes:
        live, about = self._source.live, self._source.live.shown.about
        kind, _, page = part.name.partition("/")
        is_like_others = about.lesson and not (about.altered or live.racing or live.payer.is_host)
        if is_like_others and kind in _ALIKE_FOR_A_CLASS:
            shelves, room = self._hub.class_frames, _KEPT_FOR_A_CLASS
        else:
            shelves, room = live.frames, _KEPT_BEAT_PAGES if page else _KEPT_VARIANTS
        made = shelves.find(kind, part.key)
        if made is None:
            deflate = not live.racing  # play has no time for it, and its parts are small
            in_lane = in_lane or part.slow or not live.is_light
            made = Made(lambda: parts.made(part, deflate), in_lane)
            shelves.put(kind, part.key, made, room)
        encoded: bytes = await made.content()
        return encoded

    async def _frame(self, plan: _Plan, due: list[parts.Part], in_lane: bool = False) -> bytes:
        """The parts, one after another. From now on the page counts as having them."""
        now = time.monotonic()
        for part in due:
            self._sent[part.name] = _Sent(part.key, now)
        names = tuple([part.name for part in due])
        frame = plan.frames.get(names)
        if frame is None:
            frame = b"".join([await self._encoded(part, in_lane) for part in due])
            if len(frame) < _SMALL_FRAME_BYTES:
                plan.frames[names] = frame
        return frame

    def _lacks(self, part: parts.Part) -> bool:
        return self._sent.get(part.name, _NEVER_SENT).key != part.key

    def _due(self, plan: _Plan) -> list[parts.Part]:
        if not plan.racing:
            return list(filter(self._lacks, plan.changed_since(self._whole) if self._whole else plan.needed))
        soon = time.monotonic() + _EARLY_SECONDS
        crowding = self._hub.player.crowding(self._source.live)
        return [
            part
            for part in plan.needed
            if self._sent.get(part.name, _NEVER_SENT).at + part.interval * crowding <= soon and self._lacks(part)
        ]

    def _shared_plan(self, view: View) -> _Plan:
        plans = self._source.plans
        if self._view_key not in plans:
            if len(plans) > len(self._source.watchers):  # views that nobody has any more
                plans.clear()
            plans[self._view_key] = _plan(self._source, view)
        plan: _Plan = plans[self._view_key]
        return plan

    async def _send_to_page(self, view: View) -> None:
        with making("frame"):
            plan, run_id = self._shared_plan(view), self._source.live.shown.id
            receipt = _receipt(self._seq, plan.explained, self.is_owner)
            text = _joined(await self._state(state.page_state), receipt)
        if run_id != self._run_id or (plan.needed and self._lacks(plan.needed[0])):
            self._sent, self._whole = {}, None  # with a new scene, the page drops every other part
        elif plan.explained != self._explained:  # and with another `explained`, it drops its beats
            self._sent = {name: sent for name, sent in self._sent.items() if not name.startswith("beats/")}
            self._whole = None
        self._run_id, self._explained = run_id, plan.explained
        frame = await self._frame(plan, self._due(plan))
        self._whole = None if plan.racing else plan
        self._spoke_at = time.monotonic()
        if plan.racing:  # one write in place of two, where frames are many
            await self._socket.send_bytes(frame + parts.encode("state", text))
            return
        if frame:
            await self._socket.send_bytes(frame)
        await self._socket.send_text(text)
        for part in filter(self._lacks, plan.ahead):
            await self._hub.pool.take_turn()
            if self._is_stale:
                break
            await self._socket.send_bytes(await self._frame(plan, [part], in_lane=True) + _AHEAD)
