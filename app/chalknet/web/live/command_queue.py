"""One socket's commands. They are done in order, and each is answered once it is stored.

The next one begins as soon as the last is shown, so that steps never wait for the disk.
"""

import asyncio
import contextlib
from collections import deque
from typing import Any, NamedTuple

from starlette.websockets import WebSocket, WebSocketDisconnect

from chalknet import budgets
from chalknet.frames.state import Done, Failed
from chalknet.refusals import Refusal
from chalknet.runs import commands
from chalknet.runs.identity import Owner
from chalknet.spec.faults import fault
from chalknet.web.live.commit import Holder
from chalknet.web.live.desk_commands import command_desk
from chalknet.web.live.desks import Desks
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.run_commands import command_run
from chalknet.web.live.sender import Sender
from chalknet.web.live.state import Source


class _Queued(NamedTuple):
    seq: int
    command: Any  # a desk's, or a run's
    pauses: int  # that had come by then


def failed(refusal: Refusal, seq: int | None = None) -> Failed:
    return Failed(seq=seq, status=refusal.status, detail=[fault(refusal.without_frames())])


async def reply(socket: WebSocket, message: Done | Failed) -> None:
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # the reader has left
        await socket.send_text(message.model_dump_json())


class CommandQueue:
    def __init__(self, desks: Desks, source: Source, socket: WebSocket, sender: Sender, end: asyncio.Event) -> None:
        """`end` is set when the socket has closed, and setting it closes the socket."""
        self._desks = desks
        self._source = source
        self._socket = socket
        self._sender = sender
        self._end = end
        self.key = ""
        self.unanswered = 0
        self._waiting: deque[_Queued] = deque()  # the first is under way
        self._pauses = 0
        self._answering = asyncio.Lock()  # so that answers keep their order

    def add(self, seq: int, command: object) -> None:
        if isinstance(command, commands.Pause):
            self._pauses += 1
            self._source.live.interrupts += 1  # now, since the command itself must wait for the one under way
        last_not_begun = self._waiting[-1].command if len(self._waiting) > 1 else None
        if isinstance(command, commands.Seek) and isinstance(last_not_begun, commands.Seek):
            self._waiting.pop()  # only the last place matters
        else:
            self.unanswered += 1
        self._waiting.append(_Queued(seq, command, self._pauses))
        if len(self._waiting) == 1:
            self._desks.hub.spawn(self._work())

    async def _work(self) -> None:
        hub = self._desks.hub
        while self._waiting:
            queued = self._waiting[0]
            answer: Done | Failed
            try:
                await hub.pool.take_turn("call")
                with budgets.one_call(hub.call_memory):
                    answer = await self._carry_out(queued)
            except Refusal as refusal:
                self._sender.show_result(queued.seq)
                answer = failed(refusal, queued.seq)
            except Exception:
                self._waiting.clear()  # the page connects anew, and finds the run as it was last shown
                self._end.set()
                raise
            hub.spawn(self._answer(answer, self._source.live, self._source))
            self._waiting.popleft()

    async def _carry_out(self, queued: _Queued) -> Done:
        source, command = self._source, queued.command

        def halted() -> bool:
            """Training that was queued before a pause never starts."""
            return self._end.is_set() or (isinstance(command, commands.Train) and self._pauses != queued.pauses)

        def shown() -> None:
            self._sender.show_result(queued.seq)

        if isinstance(source, LiveDesk):
            caller = Owner(self.key, budgets.current_caller.get().is_host)
            await command_desk(self._desks, source, command, caller, halted, shown)
        elif (ended := await command_run(self._desks.hub, source, command, halted, shown)) is not source:
            return Done(seq=queued.seq, id=ended.run.id, key=ended.run.identity.key)
        return Done(seq=queued.seq)

    async def _answer(self, answer: Done | Failed, *moved: Holder) -> None:
        async with self._answering:
            try:
                if isinstance(answer, Done):
                    await self._desks.hub.save(*moved)
            except Refusal as refusal:
                answer = failed(refusal, answer.seq)
            await reply(self._socket, answer)
            self.unanswered -= 1
