"""Sends one socket its frames. It always sends the run's latest state, so a slow reader skips and delays nobody.

A script's socket gets the text frame `state` alone. A page, which has sent a view, gets the parts that have changed
as one binary MessagePack frame before each `state`, and acknowledges each `state` that it has drawn. While the run
races, the state's text is the binary frame's last part.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import msgpack
import orjson
from starlette.websockets import WebSocket

from chalknet.runs.calls import sample_trace
from chalknet.runs.snapshot import Snapshot
from chalknet.web import parts
from chalknet.web.live import state
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_run import Live

_IN_FLIGHT = 2
_KEPT_VARIANTS = 4
# Ends a binary frame that no `state` will follow: beats sent ahead of the cursor.
_AHEAD: bytes = msgpack.packb(("ahead", True))


async def _cached(live: Live, part: parts.Part, encode: Callable[[Any], Any]) -> Any:
    """The part, encoded. Watchers who need the same one share it, even while it is still being made."""
    shelf = live.frames.setdefault(part.name.partition("/")[0], {})
    if part.key not in shelf:
        while len(shelf) >= _KEPT_VARIANTS * (8 if "/" in part.name else 1):
            del shelf[next(iter(shelf))]
        if part.slow or not live.is_light:
            shelf[part.key] = asyncio.ensure_future(asyncio.to_thread(lambda: encode(part.make())))
        else:
            shelf[part.key] = encode(part.make())
    made = shelf[part.key]
    return await asyncio.shield(made) if isinstance(made, asyncio.Future) else made


def _full_state(live: Live, shown: Snapshot) -> dict[str, Any]:
    trace = shown.moment.trace
    sample = sample_trace(trace, shown.moment.outline.spot(shown.beat).slot).model_dump() if trace.finite else None
    return {**state.run_state(live, shown).model_dump(), "sample": sample}


class _Plan(NamedTuple):
    explained: int
    racing: bool
    needed: list[parts.Part]
    ahead: list[parts.Part]


class Sender:
    def __init__(self, hub: Hub, live: Live, socket: WebSocket) -> None:
        self._hub, self._live, self._socket = hub, live, socket
        self.view: parts.View | None = None
        self.seq = 0  # of the last command done, so that the page knows which of its moves a frame includes
        self.urgent = True  # the next frame answers this socket's own message, and does not wait its turn
        self._stale, self._room = asyncio.Event(), asyncio.Event()
        self._in_flight, self._explained, self._view_key = 0, -1, ""
        self._sent: dict[str, tuple[Hashable, float]] = {}
        self._stale.set()

    def look(self, view: parts.View) -> None:
        self.view, self._view_key, self.urgent = view, view.model_dump_json(), True
        self.wake()

    def wake(self) -> None:
        self._stale.set()

    def acknowledge(self) -> bool:
        """Whether a frame was waiting for this."""
        due, self._in_flight = self._in_flight > 0, max(0, self._in_flight - 1)
        self._room.set()
        return due

    async def run(self) -> None:
        while True:
            await self._stale.wait()
            while self._in_flight >= _IN_FLIGHT:
                self._room.clear()
                await self._room.wait()
            if not self.urgent:
                await self._hub.pool.take_turn(light=len(self._live.watchers) > 2)
            self._stale.clear()
            self.urgent = False
            await self._send()

    async def _packed(self, part: parts.Part, now: float) -> bytes:
        self._sent[part.name] = part.key, now
        return await _cached(self._live, part, lambda made: msgpack.packb((part.name, made), default=vars))  # type: ignore[no-any-return]

    def _is_due(self, part: parts.Part, now: float, racing: bool) -> bool:
        key, at = self._sent.get(part.name, (None, 0.0))
        return key != part.key and not (racing and now - at < part.interval * self._hub.player.crowding - 0.02)

    def _plan(self, view: parts.View) -> _Plan:
        """What pages with this view show of the present snapshot. It is worked out once for all of them."""
        live = self._live
        plans = live.frames.setdefault("plans", {})
        if self._view_key not in plans:
            if len(plans) > len(live.watchers):  # views that nobody has any more
                plans.clear()
            shown, racing = live.shown, live.racing
            explained = hash((shown.moment.serial, shown.about.notation, view.digits, racing)) % 2**31
            needed = [] if view.away else list(parts.needed(shown, view, racing))
            ahead = [] if view.away or racing else list(parts.ahead(shown, view))
            plans[self._view_key] = _Plan(explained, racing, needed, ahead)
        return plans[self._view_key]  # type: ignore[no-any-return]

    async def _state(self, fields: Callable[[Live, Snapshot], dict[str, Any]]) -> str:
        """The state's JSON, left open for this socket's own fields."""
        live, shown, seq = self._live, self._live.shown, self.seq
        told = parts.Part("state", fields, lambda: {"type": "state", **fields(live, shown), **state.notices(live)})
        text = await _cached(live, told, lambda made: orjson.dumps(made).decode())
        return f'{text[:-1]},"seq":{seq}'

    async def _send(self) -> None:
        if self.view is None:
            await self._socket.send_text(await self._state(_full_state) + "}")
            return
        (explained, racing, needed, ahead), now = self._plan(self.view), time.monotonic()
        text = f'{await self._state(state.position)},"explained":{explained}}}'
        if needed and self._is_due(needed[0], now, False):
            self._sent = {}  # with a new scene, the page drops every other part
        elif explained != self._explained:  # and with another `explained`, it drops its beats
            self._sent = {name: sent for name, sent in self._sent.items() if "/" not in name}
        self._explained = explained
        due = [await self._packed(part, now) for part in needed if self._is_due(part, now, racing)]
        self._in_flight += 1
        if racing:  # one write in place of two, where frames are many
            await self._socket.send_bytes(b"".join([*due, msgpack.packb(("state", text))]))
            return
        if due:
            await self._socket.send_bytes(b"".join(due))
        await self._socket.send_text(text)
        for part in ahead:
            if self._is_due(part, now, False):
                await self._hub.pool.take_turn()
                if self._stale.is_set():
                    break
                await self._socket.send_bytes(await self._packed(part._replace(slow=True), now) + _AHEAD)
