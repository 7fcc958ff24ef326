"""Sends one socket its frames. It always sends the run's latest state, so a slow reader skips and delays nobody.

A script's socket gets the text frame `state` alone. A page, which has sent a view, gets the parts that have changed
as one binary MessagePack frame before each `state`, and acknowledges each `state` that it has drawn. While the run
races, the state's text is the binary frame's last part.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from pydantic import BaseModel
from pydantic_core import to_json
from starlette.websockets import WebSocket

from chalknet.budgets import current_caller
from chalknet.frames import parts
from chalknet.frames.state import Receipt
from chalknet.frames.view import Screen, View
from chalknet.runs.work import QUICK
from chalknet.web.live import state
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.state import Source
from chalknet.web.live.watched import Shelves

_IN_FLIGHT = 2
_KEPT_VARIANTS = 4
_KEPT_BEAT_PAGES = 32
_KEPT_FOR_A_CLASS = 128
# These depend on nothing but the set-up and the moment, which guests' runs of one lesson share.
_ALIKE_FOR_A_CLASS = ("scene", "figures", "beats", "insight", "output_map", "neuron_maps")
# Ends a binary frame that no `state` will follow: beats sent ahead of the cursor.
_AHEAD = parts.encode("ahead", True)
Encoded = TypeVar("Encoded", str, bytes)


def _will_do(made: object) -> bool:
    """Whether what is on a shelf saves the caller from making it. The host never waits in the guests' queue."""
    is_queued_by_guests = isinstance(made, asyncio.Task) and not made.done() and made.get_name() == "guests"
    return made is not None and not (is_queued_by_guests and current_caller.get().is_host)


async def _cached(
    source: Source, part: parts.Part, encode: Callable[[Any], Encoded], for_class: Shelves | None = None
) -> Encoded:
    """The part, encoded. Watchers who need the same one share it, even while it is still being made."""
    kind = part.name.partition("/")[0]
    if for_class is not None and kind in _ALIKE_FOR_A_CLASS:
        shelf, kept = for_class.setdefault(kind, {}), _KEPT_FOR_A_CLASS
    else:
        shelf, kept = source.frames.setdefault(kind, {}), _KEPT_BEAT_PAGES if "/" in part.name else _KEPT_VARIANTS
    if not _will_do(shelf.get(part.key)):
        lane = "host" if current_caller.get().is_host else "guests"
        while len(shelf) >= kept:
            del shelf[next(iter(shelf))]
        if part.slow or not source.live.is_light:
            shelf[part.key] = asyncio.create_task(QUICK.run(lambda: encode(part.make())), name=lane)
        else:
            shelf[part.key] = encode(part.make())
    made = shelf[part.key]
    return cast(Encoded, await asyncio.shield(made) if isinstance(made, asyncio.Future) else made)


def _joined(shared: str, own: object) -> str:
    """Two JSON objects as one, so that what all sockets share is written once."""
    return f"{shared[:-1]},{to_json(own).decode()[1:]}"


class _Plan(NamedTuple):
    explained: int
    racing: bool
    needed: list[parts.Part]
    ahead: list[parts.Part]


class Sender:
    def __init__(self, hub: Hub, source: Source, socket: WebSocket) -> None:
        self._hub, self._source, self._socket = hub, source, socket
        self.is_owner = False
        self.view: View | None = None
        self.seq = 0  # of the last command done, so that the page knows which of its moves a frame includes
        self.urgent = True  # the next frame answers this socket's own message, and does not wait its turn
        self._stale, self._room = asyncio.Event(), asyncio.Event()
        self._in_flight = 0
        self._explained = -1
        self._run_id = ""
        self._view_key = ""
        self._sent: dict[str, tuple[Hashable, float]] = {}
        self._stale.set()

    def look(self, view: View) -> None:
        self.view = view
        self._view_key = view.model_dump_json()
        self.urgent = True
        self.wake()

    def wake(self) -> None:
        self._stale.set()

    def acknowledge(self) -> bool:
        """Whether a frame was waiting for this."""
        due = self._in_flight > 0
        self._in_flight = max(0, self._in_flight - 1)
        self._room.set()
        return due

    async def run(self) -> None:
        while True:
            await self._stale.wait()
            while self._in_flight >= _IN_FLIGHT:
                self._room.clear()
                await self._room.wait()
            if not self.urgent:
                await self._hub.pool.take_turn("light" if len(self._source.watchers) > 2 else "frame")
            self._stale.clear()
            self.urgent = False
            await self._send()

    async def _packed(self, part: parts.Part, now: float) -> bytes:
        self._sent[part.name] = part.key, now
        live, about = self._source.live, self._source.live.shown.about
        is_like_others = about.lesson and not (about.altered or live.racing or live.payer.is_host)
        return await _cached(live, part, partial(parts.encode, part.name), self._hub.frames if is_like_others else None)

    def _is_due(self, part: parts.Part, now: float, racing: bool) -> bool:
        key, at = self._sent.get(part.name, (None, 0.0))
        too_soon = racing and now - at < part.interval * self._hub.player_of(self._source.live).crowding - 0.02
        return not too_soon and key != part.key

    def _plan(self, view: View) -> _Plan:
        """What pages with this view show of the present snapshot. It is worked out once for all of them."""
        source, live = self._source, self._source.live
        plans = source.frames.setdefault("plans", {})
        if self._view_key not in plans:
            if len(plans) > len(source.watchers):  # views that nobody has any more
                plans.clear()
            shown, racing = live.shown, live.racing
            explained = hash((shown.id, shown.moment.serial, shown.about.notation, view.digits, racing)) % 2**31
            compared = source.shown.compared if isinstance(source, LiveDesk) else ()
            unfolded = source.desk.unfolded if isinstance(source, LiveDesk) else None
            screen = Screen(shown, view, racing, tuple(other.shown for other in compared), unfolded)
            if isinstance(source, LiveDesk):
                screen = replace(screen, probes=source.desk.probes)
            needed = [] if view.away else list(parts.needed(screen))
            ahead = [] if view.away else parts.ahead(screen)
            plans[self._view_key] = _Plan(explained, racing, needed, ahead)
        return plans[self._view_key]  # type: ignore[no-any-return]

    async def _state(self, read: Callable[[Source], Callable[[], BaseModel]]) -> str:
        source = self._source
        # Reading it takes a while for a whole class, so only the first of them does.
        make = None if _will_do(source.frames.get("state", {}).get(read)) else read(source)
        return await _cached(source, parts.Part("state", read, lambda: make and make()), BaseModel.model_dump_json)

    async def _send(self) -> None:
        seq = self.seq  # read with the snapshot, since a command may end while the state is being made
        if self.view is None:
            await self._socket.send_text(_joined(await self._state(state.script_state), {"seq": seq}))
            return
        explained, racing, needed, ahead = self._plan(self.view)
        now = time.monotonic()
        run_id = self._source.live.shown.id
        text = _joined(await self._state(state.page_state), Receipt(seq, explained, self.is_owner))
        if run_id != self._run_id or (needed and self._is_due(needed[0], now, False)):
            self._sent = {}  # with a new scene, the page drops every other part
        elif explained != self._explained:  # and with another `explained`, it drops its beats
            self._sent = {name: sent for name, sent in self._sent.items() if "/" not in name}
        self._explained = explained
        self._run_id = run_id
        due = [await self._packed(part, now) for part in needed if self._is_due(part, now, racing)]
        self._in_flight += 1
        if racing:  # one write in place of two, where frames are many
            await self._socket.send_bytes(b"".join([*due, parts.encode("state", text)]))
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
