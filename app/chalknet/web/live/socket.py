"""The websocket of a run: anyone may watch, and whoever sends its key may command."""

import asyncio
import contextlib
import time
from collections import deque
from typing import Annotated, Any, Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter

from chalknet import limits
from chalknet.frames.state import Done, Failed
from chalknet.frames.view import View
from chalknet.model import Model
from chalknet.refusals import NoKey, Refusal, TooOften, Unavailable
from chalknet.runs import commands
from chalknet.spec.faults import fault, parse
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_run import Live
from chalknet.web.live.sender import Sender

router = APIRouter()
_RECONNECT = 1012
_ACK = '{"type":"ack"}'
_QUEUED = 200


class Key(Model):
    type: Literal["key"]
    key: commands.Name


class Look(View):
    type: Literal["view"]


_OBJECT = TypeAdapter(dict[str, Any])
_SEQ: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=0, le=2**53)])
_NOTICE: TypeAdapter[Key | Look] = TypeAdapter(Annotated[Key | Look, Field(discriminator="type")])
_COMMAND: TypeAdapter[commands.Command] = TypeAdapter(commands.Command)


def _error(refusal: Refusal, seq: int | None = None) -> Failed:
    return Failed(seq=seq, status=refusal.status, detail=[fault(refusal)])


class Connection:
    def __init__(self, hub: Hub, live: Live, socket: WebSocket) -> None:
        self._hub, self._live, self._socket = hub, live, socket
        self._sender = Sender(hub, live, socket)
        self.is_owner = self._follows = self._left = False
        self._queue: deque[tuple[int, commands.Command, int]] = deque()
        self._dismissed = asyncio.Event()
        self._second, self._messages = 0, 0

    def wake(self, pages_only: bool = False) -> None:
        if self._sender.view or not pages_only:
            self._sender.wake()

    def dismiss(self) -> None:
        self._dismissed.set()

    def _recount(self) -> None:
        view = self._sender.view
        follows = not (self._left or self.is_owner or view is None or view.away)
        if follows != self._follows:
            self._follows = follows
            self._live.followers += 1 if follows else -1
            self._live.wake_owner()

    async def _reply(self, message: Done | Failed) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the reader has left
            await self._socket.send_text(message.model_dump_json())

    async def serve(self) -> None:
        self._live.watchers.add(self)
        tasks = [asyncio.create_task(job) for job in (self._receive(), self._sender.run(), self._dismissed.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(WebSocketDisconnect, RuntimeError):
                for task in done:
                    task.result()
                await self._socket.close(_RECONNECT if self._live.closed else 1008)
        finally:
            for task in tasks:
                task.cancel()
            self._left, self._live.used = True, time.monotonic()
            self._live.watchers.discard(self)
            self._recount()

    async def _receive(self) -> None:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            text, seq = frame.get("text"), None
            if text == _ACK and self._sender.acknowledge():
                continue  # acknowledgements that were due do not count against the rate
            try:
                self._count_message()
                message = parse(_OBJECT, text.encode() if text is not None else frame["bytes"])
                seq = parse(_SEQ, message.pop("seq", 0))
                self._take(message, seq)
            except Refusal as refusal:
                await self._reply(_error(refusal, seq))
                if isinstance(refusal, TooOften):
                    return

    def _count_message(self) -> None:
        second = int(time.monotonic())
        self._second, self._messages = second, 1 + self._messages * (second == self._second)
        if self._messages > limits.SOCKET_MESSAGES_PER_SECOND or len(self._queue) > _QUEUED:
            raise TooOften("", "too_many_messages", limit=limits.SOCKET_MESSAGES_PER_SECOND)

    def _take(self, message: dict[str, Any], seq: int) -> None:
        if message.get("type") == "ack":
            self._sender.acknowledge()
        elif "do" not in message:
            notice = parse(_NOTICE, message)
            if isinstance(notice, Key):
                self._live.check_key(notice.key)
                self.is_owner = True
            else:
                self._sender.look(notice)
            self._recount()
        elif not self.is_owner:
            raise NoKey("key", "no_socket_key")
        else:
            command = parse(_COMMAND, message)
            if isinstance(command, commands.Pause):
                self._live.interrupts += 1  # now, since the command itself must wait for the one under way
            # A seek that has not begun is overtaken by the next: only the last place matters.
            if (
                len(self._queue) > 1
                and isinstance(command, commands.Seek)
                and isinstance(self._queue[-1][1], commands.Seek)
            ):
                self._queue.pop()
            self._queue.append((seq, command, self._live.interrupts))
            if len(self._queue) == 1:
                self._hub.spawn(self._work())

    async def _work(self) -> None:
        while self._queue:
            seq, command, interrupts = self._queue[0]

            def shown(seq: int = seq) -> None:
                self._sender.seq, self._sender.urgent = seq, True

            def halted(command: commands.Command = command, interrupts: int = interrupts) -> bool:
                """Training that was queued before a pause never starts."""
                return self._left or (isinstance(command, commands.Train) and self._live.interrupts != interrupts)

            try:
                ended = await self._hub.command(self._live, command, halted, shown)
                forked = ended is not self._live
                await self._reply(Done(seq=seq, id=ended.run.id, key=ended.run.key) if forked else Done(seq=seq))
            except Refusal as refusal:
                shown()
                await self._reply(_error(refusal, seq))
            except Exception:
                self._queue.clear()  # the page connects anew, and finds the run as it was last shown
                self.dismiss()
                raise
            self._queue.popleft()


@router.websocket("/ws/runs/{run_id}")
async def watch(socket: WebSocket, run_id: str) -> None:
    hub: Hub = socket.app.state.hub
    await socket.accept()
    hub.sockets += 1
    try:
        if hub.sockets > limits.SOCKETS:
            raise Unavailable("", "too_many_sockets", limit=limits.SOCKETS)
        await asyncio.shield(hub.ready)
        live = await hub.open(run_id)
    except Refusal as refusal:
        with contextlib.suppress(WebSocketDisconnect):
            await socket.send_text(_error(refusal).model_dump_json())
            await socket.close(4000 + refusal.status)
    else:
        await Connection(hub, live, socket).serve()
    finally:
        hub.sockets -= 1
