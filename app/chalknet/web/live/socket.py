"""The websocket of a run or a desk: anyone may watch, and whoever sends its key may command."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, TypeAdapter

from chalknet import budgets, limits
from chalknet.classroom.desks.commands import DeskCommand
from chalknet.frames.state import Done, Failed
from chalknet.frames.view import View
from chalknet.model import Model
from chalknet.refusals import NoKey, Refusal, TooOften
from chalknet.runs import commands
from chalknet.runs.identity import Owner
from chalknet.runs.work import SLOW, Halt
from chalknet.spec.faults import fault, parse
from chalknet.web.api.bodies import LARGE_BYTES, read_json
from chalknet.web.live.desk_commands import command_desk
from chalknet.web.live.desks import Desks
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.sender import Sender
from chalknet.web.live.state import Source

T = TypeVar("T")
router = APIRouter()
_RECONNECT = 1012
_ACK = '{"type":"ack"}'
_QUEUED = 200
# A page that has heard nothing for two seconds says that it is cut off.
_ALIVE = '{"type":"alive"}'
_ALIVE_SECONDS = 0.8


class Ack(BaseModel):
    type: Literal["ack"]


class Key(Model):
    type: Literal["key"]
    key: commands.Name


class Look(View):
    type: Literal["view"]
    browser: commands.Name = Field("", exclude=True)  # a random text, by which followers are counted


_OBJECT = TypeAdapter(dict[str, Any])
_SEQ: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=0, le=2**53)])
_NOTICE: TypeAdapter[Ack | Key | Look] = TypeAdapter(Annotated[Ack | Key | Look, Field(discriminator="type")])
_COMMAND: TypeAdapter[DeskCommand] = TypeAdapter(commands.Command)
_DESK_COMMAND: TypeAdapter[DeskCommand] = TypeAdapter(DeskCommand)


def _error(refusal: Refusal, seq: int | None = None) -> Failed:
    return Failed(seq=seq, status=refusal.status, detail=[fault(refusal.without_frames())])


async def _read(content: bytes, read: Callable[[Any], T], given: Any) -> T:
    """Does a step of reading a message: in a lane, if its `content` is large enough to hold others up."""
    return read(given) if len(content) < LARGE_BYTES else await SLOW.run(read, given)


class Connection:
    def __init__(self, desks: Desks, source: Source, socket: WebSocket) -> None:
        self._desks = desks
        self._source = source
        self._socket = socket
        self._sender = Sender(desks.hub, source, socket)
        self._key = ""
        self._follows_as: object = None
        self._left = False
        self._pauses = 0
        self._queue: deque[tuple[int, Any, int]] = deque()
        self._dismissed = asyncio.Event()
        self._second, self._messages = 0, 0

    @property
    def is_owner(self) -> bool:
        return self._sender.is_owner

    def wake(self, pages_only: bool = False) -> None:
        if self._sender.view or not pages_only:
            self._sender.wake()

    def dismiss(self) -> None:
        self._dismissed.set()

    def _recount(self) -> None:
        view = self._sender.view
        follows = not (self._left or self.is_owner or view is None or view.away)
        if follows != bool(self._follows_as):
            browser = self._follows_as or (isinstance(view, Look) and view.browser) or self
            self._follows_as = browser if follows else None
            self._source.following[browser] += 1 if follows else -1
            if not self._source.following[browser]:
                del self._source.following[browser]
            self._source.wake_owner()

    async def _reply(self, message: Done | Failed) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the reader has left
            await self._socket.send_text(message.model_dump_json())

    async def serve(self) -> None:
        self._source.watchers.add(self)
        jobs = (self._receive(), self._sender.run(), self._show_life(), self._dismissed.wait())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                for task in done:
                    task.result()
                await self._socket.close(_RECONNECT if self._source.closed else 1008)
        finally:
            for task in tasks:
                task.cancel()
            self._left = True
            self._source.used = self._source.live.used = time.monotonic()
            self._source.watchers.discard(self)
            self._recount()

    async def _show_life(self) -> None:
        while True:
            await asyncio.sleep(_ALIVE_SECONDS)
            if self._sender.view:
                await self._socket.send_text(_ALIVE)

    async def _receive(self) -> None:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            text, seq = frame.get("text"), None
            if text == _ACK and self._sender.acknowledge():
                continue  # acknowledgements that were due do not count against the rate
            try:
                self._count_message()
                content = text.encode() if text is not None else frame["bytes"]
                with budgets.one_call(self._desks.hub.call_memory):
                    message = parse(_OBJECT, await _read(content, read_json, content))
                    seq = parse(_SEQ, message.pop("seq", 0))
                    self._take(await _read(content, self._checked, message), seq)
            except Refusal as refusal:
                await self._reply(_error(refusal, seq))
                if isinstance(refusal, TooOften):
                    return

    def _count_message(self) -> None:
        second = int(time.monotonic())
        self._second, self._messages = second, 1 + self._messages * (second == self._second)
        if self._messages > limits.SOCKET_MESSAGES_PER_SECOND or len(self._queue) > _QUEUED:
            raise TooOften("", "too_many_messages", limit=limits.SOCKET_MESSAGES_PER_SECOND)

    def _checked(self, message: dict[str, Any]) -> Ack | Key | Look | DeskCommand:
        if "do" not in message:
            return parse(_NOTICE, message)
        if not self.is_owner:
            raise NoKey("key", "no_socket_key")
        return parse(_DESK_COMMAND if isinstance(self._source, LiveDesk) else _COMMAND, message)

    def _take(self, message: Ack | Key | Look | DeskCommand, seq: int) -> None:
        if isinstance(message, Ack):
            self._sender.acknowledge()
        elif isinstance(message, Key):
            self._source.check_key(message.key)
            self._key = message.key
            self._sender.is_owner = True
            self._recount()
        elif isinstance(message, Look):
            self._sender.look(message)
            self._recount()
        else:
            self._enqueue(message, seq)

    def _enqueue(self, command: DeskCommand, seq: int) -> None:
        if isinstance(command, commands.Pause):
            self._pauses += 1
            self._source.live.interrupts += 1  # now, since the command itself must wait for the one under way
        # A seek that has not begun is overtaken by the next: only the last place matters.
        if (
            len(self._queue) > 1
            and isinstance(command, commands.Seek)
            and isinstance(self._queue[-1][1], commands.Seek)
        ):
            self._queue.pop()
        self._queue.append((seq, command, self._pauses))
        if len(self._queue) == 1:
            self._desks.hub.spawn(self._work())

    async def _carry_out(self, seq: int, command: Any, halt: Halt, shown: Callable[[], None]) -> Done:
        if isinstance(self._source, LiveDesk):
            caller = Owner(self._key, budgets.current_caller.get().is_host)
            await command_desk(self._desks, self._source, command, caller, halt, shown)
            return Done(seq=seq)
        ended = await self._desks.hub.command(self._source, command, halt, shown)
        if ended is self._source:
            return Done(seq=seq)
        return Done(seq=seq, id=ended.run.id, key=ended.run.identity.key)

    async def _work(self) -> None:
        while self._queue:
            seq, command, pauses = self._queue[0]

            def shown(seq: int = seq) -> None:
                self._sender.seq, self._sender.urgent = seq, True
                self._sender.wake()

            def halted(command: object = command, pauses: int = pauses) -> bool:
                """Training that was queued before a pause never starts."""
                return self._left or (isinstance(command, commands.Train) and self._pauses != pauses)

            try:
                await self._desks.hub.pool.take_turn("call")
                with budgets.one_call(self._desks.hub.call_memory):
                    done = await self._carry_out(seq, command, halted, shown)
                await self._reply(done)
            except Refusal as refusal:
                shown()
                await self._reply(_error(refusal, seq))
            except Exception:
                self._queue.clear()  # the page connects anew, and finds the run as it was last shown
                self.dismiss()
                raise
            self._queue.popleft()


async def _serve(socket: WebSocket, find: Callable[[Desks], Awaitable[Source]]) -> None:
    desks: Desks = socket.app.state.desks
    hub = desks.hub
    await socket.accept("chalknet" if "chalknet" in socket.scope.get("subprotocols", ()) else None)
    try:
        with hub.sockets.holding(budgets.current_caller.get()):
            await asyncio.shield(hub.ready)
            await Connection(desks, await find(desks), socket).serve()
    except Refusal as refusal:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_text(_error(refusal).model_dump_json())
            await socket.close(4000 + refusal.status)


@router.websocket("/ws/runs/{run_id}")
async def watch_run(socket: WebSocket, run_id: str) -> None:
    await _serve(socket, lambda desks: desks.hub.open(run_id))


@router.websocket("/ws/desks/{desk_id}")
async def watch_desk(socket: WebSocket, desk_id: str) -> None:
    await _serve(socket, lambda desks: desks.open(desk_id))
