"""The websocket of a run or a desk: anyone may watch, and whoever sends its key may command."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, TypeAdapter

from chalknet import budgets, limits
from chalknet.classroom.desks.commands import DeskCommand
from chalknet.frames.view import View
from chalknet.model import Model
from chalknet.refusals import NoKey, Refusal, TooOften
from chalknet.runs import commands
from chalknet.runs.work import SLOW
from chalknet.spec.faults import parse
from chalknet.web.api.bodies import LARGE_BYTES, read_json
from chalknet.web.live.command_queue import CommandQueue, failed, reply
from chalknet.web.live.desks import Desks
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.sender import Sender
from chalknet.web.live.state import Source

T = TypeVar("T")
router = APIRouter()
# Closing codes. A refusal's is 4000 and its status.
_RECONNECT = 1012
_MISUSED = 1008
_ACK = '{"type":"ack"}'
_UNANSWERED = 200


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


async def _read(content: bytes, read: Callable[[Any], T], given: Any) -> T:
    """Does a step of reading a message: in a lane, if its `content` is large enough to hold others up."""
    return read(given) if len(content) < LARGE_BYTES else await SLOW.run(read, given)


async def _while_open(job: Callable[[], Awaitable[object]]) -> None:
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the other end has left
        await job()


class Connection:
    def __init__(self, desks: Desks, source: Source, socket: WebSocket) -> None:
        self._hub = desks.hub
        self._source = source
        self._socket = socket
        self._end = asyncio.Event()
        self._sender = Sender(desks.hub, source, socket)
        self._commands = CommandQueue(desks, source, socket, self._sender, self._end)
        self._second = 0
        self._messages_in_it = 0

    @property
    def is_owner(self) -> bool:
        return self._sender.is_owner

    def wake(self, pages_only: bool = False) -> None:
        if self._sender.view or not pages_only:
            self._sender.wake()

    def dismiss(self) -> None:
        self._end.set()

    async def serve(self) -> None:
        self._source.watchers.add(self)
        jobs = (self._receive, self._sender.send_frames, self._sender.show_life, self._end.wait)
        tasks = [asyncio.create_task(_while_open(job)) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
            await _while_open(partial(self._socket.close, _RECONNECT if self._source.closed else _MISUSED))
        finally:
            for task in tasks:
                task.cancel()
            self._end.set()
            self._source.watchers.discard(self)
            self._source.set_following(self, None)
            self._source.note_departure()
            self._source.live.note_departure()

    async def _receive(self) -> None:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            text, seq = frame.get("text"), None
            if text == _ACK and self._sender.acknowledge():
                continue  # acknowledgements that were due do not count against the rate
            try:
                self._count_message()
                content = text.encode() if text is not None else frame["bytes"]
                with budgets.one_call(self._hub.call_memory):
                    message = parse(_OBJECT, await _read(content, read_json, content))
                    seq = parse(_SEQ, message.pop("seq", 0))
                    self._take(await _read(content, self._checked, message), seq)
            except Refusal as refusal:
                await reply(self._socket, failed(refusal, seq))
                if isinstance(refusal, TooOften):
                    return

    def _count_message(self) -> None:
        second = int(time.monotonic())
        if second != self._second:
            self._second, self._messages_in_it = second, 0
        self._messages_in_it += 1
        if self._messages_in_it > limits.SOCKET_MESSAGES_PER_SECOND or self._commands.unanswered > _UNANSWERED:
            raise TooOften("", "too_many_messages", limit=limits.SOCKET_MESSAGES_PER_SECOND)

    def _checked(self, message: dict[str, Any]) -> Ack | Key | Look | DeskCommand:
        if "type" in message and "do" not in message:
            return parse(_NOTICE, message)
        if not self.is_owner:
            raise NoKey("key", "no_socket_key")
        return parse(_DESK_COMMAND if isinstance(self._source, LiveDesk) else _COMMAND, message)

    def _take(self, message: Ack | Key | Look | DeskCommand, seq: int) -> None:
        match message:
            case Ack():
                self._sender.acknowledge()
            case Key():
                self._source.check_key(message.key)
                self._commands.key = message.key
                self._sender.is_owner = True
                self._source.set_following(self, None)
            case Look():
                self._sender.look(message)
                is_following = not (self.is_owner or message.away)
                self._source.set_following(self, (message.browser or self) if is_following else None)
            case _:
                self._commands.add(seq, message)


async def _serve(socket: WebSocket, find: Callable[[Desks], Awaitable[Source]]) -> None:
    desks: Desks = socket.app.state.desks
    hub = desks.hub
    await socket.accept("chalknet" if "chalknet" in socket.scope.get("subprotocols", ()) else None)
    try:
        with hub.sockets.holding(budgets.current_caller.get()):
            await asyncio.shield(hub.ready)
            await Connection(desks, await find(desks), socket).serve()
    except Refusal as refusal:
        await reply(socket, failed(refusal))
        await _while_open(partial(socket.close, 4000 + refusal.status))


@router.websocket("/ws/runs/{run_id}")
async def watch_run(socket: WebSocket, run_id: str) -> None:
    await _serve(socket, lambda desks: desks.hub.open(run_id))


@router.websocket("/ws/desks/{desk_id}")
async def watch_desk(socket: WebSocket, desk_id: str) -> None:
    await _serve(socket, lambda desks: desks.open(desk_id))
