"""Long work in short pieces, and the lanes of threads in which each caller gets a turn.

Nothing else in the server starts a thread.
"""

import asyncio
import contextvars
import os
import sys
import time
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from chalknet import limits
from chalknet.budgets import Caller, current_caller

T = TypeVar("T")
P = ParamSpec("P")
# Before each piece, it yields that piece's expected seconds. It ends by itself when told to by a `Halt`.
Work = Generator[float, None, T]
Halt = Callable[[], bool]

PIECE = 0.004  # seconds; work that has not been measured yields this
_SLICE_SECONDS = 0.006
_INLINE = 0.0004
# What waits for the event loop, and how many of each go through in one of its rounds.
Queue = Literal["frame", "shared frame", "page", "call", "answer"]
_A_ROUND: dict[Queue, int] = {"frame": 1, "shared frame": 16, "page": 1, "call": 1, "answer": 1}


def never() -> bool:
    return False


def deadline(halt: Halt = never) -> Halt:
    """Halts when `halt` does, or when a call's time is up."""
    end = time.monotonic() + limits.CALL_SECONDS
    return lambda: halt() or time.monotonic() > end


def finish(work: Work[T]) -> T:
    """Does all of the work here and now."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _run_slice(work: Work[T]) -> tuple[T] | None:
    deadline = time.perf_counter() + _SLICE_SECONDS
    try:
        while time.perf_counter() < deadline:
            next(work)
    except StopIteration as end:
        return (end.value,)
    return None


def _lower_priority() -> None:
    """With every core training, the event loop should still get one at once. Only Linux ranks single threads."""
    if sys.platform == "linux":
        os.nice(10)


class Lane:
    """The process's threads for one kind of work. The host has her own, and guests take turns at theirs."""

    def __init__(self, name: str, host: int, guests: int, each: int, start: Callable[[], None] | None = None) -> None:
        self._hosts = ThreadPoolExecutor(host, f"chalknet-{name}", start)
        self._guests = ThreadPoolExecutor(guests, f"chalknet-guests-{name}", start)
        self._each = each
        # A guest has `each` places in the threads' queue. Whoever asks for more waits outside, and delays nobody else.
        self._places: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        loop, caller = asyncio.get_running_loop(), current_caller.get()
        job = partial(contextvars.copy_context().run, function, *args, **kwargs)
        if caller.is_host:
            return await loop.run_in_executor(self._hosts, job)
        async with self._places.setdefault((caller, loop), asyncio.Semaphore(self._each)):
            return await loop.run_in_executor(self._guests, job)


_CORES = os.cpu_count() or 1
# Guests get few threads: Python runs one at a time, and each more makes the event loop wait longer for its turn.
STORING = Lane("storing", host=2, guests=1, each=1)
QUICK = Lane("quick", host=4, guests=2, each=1)  # frames, and calls that take milliseconds
SLOW = Lane("slow", host=2, guests=2, each=1)  # tables, traces and handouts, which may take seconds
_TRAINING = Lane("training", host=_CORES, guests=_CORES, each=_CORES, start=_lower_priority)


class _Turnstile:
    """Lets a few through in each round of the event loop, taking the callers who wait in turn."""

    def __init__(self, a_round: int) -> None:
        self._a_round = a_round
        self._waiting: OrderedDict[Caller, deque[asyncio.Future[None]]] = OrderedDict()

    def join(self, caller: Caller) -> "asyncio.Future[None]":
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._let_through)
        turn = loop.create_future()
        self._waiting.setdefault(caller, deque()).append(turn)
        return turn

    def _let_through(self) -> None:
        for _ in range(self._a_round):
            caller, turns = self._waiting.popitem(last=False)
            if not (turn := turns.popleft()).cancelled():
                turn.set_result(None)
            if turns:
                self._waiting[caller] = turns
            if not self._waiting:
                return
        asyncio.get_running_loop().call_soon(self._let_through)


class Pool:
    """Shares out the cores for training, and the rounds of the event loop."""

    def __init__(self) -> None:
        self.workers = _CORES
        self._turnstiles = {
            (queue, is_host): _Turnstile(count) for queue, count in _A_ROUND.items() for is_host in (False, True)
        }

    async def take_turn(self, queue: Queue = "frame") -> None:
        """So that a burst of anything delays no command. The host's own requests never wait."""
        caller = current_caller.get()
        if not (caller.is_host and queue in ("page", "call", "answer")):
            await self._turnstiles[queue, caller.is_host].join(caller)

    async def drive(
        self, work: Work[T], between: Callable[[], Awaitable[None]] | None = None, inline: float = _INLINE
    ) -> T:
        """Does the work: at once for `inline` seconds, so that a step never queues; and then in slices, in turn.

        `between` is awaited after each slice, while no thread is inside the work.
        """
        deadline = time.perf_counter() + inline
        try:
            while next(work) < deadline - time.perf_counter():
                pass
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        while (done := await _TRAINING.run(_run_slice, work)) is None:
            if between:
                await between()
        return done[0]
