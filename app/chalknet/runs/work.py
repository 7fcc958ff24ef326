"""Long work in short pieces, and the lanes of threads in which each caller gets a turn.

Nothing else in the server starts a thread.
"""

import asyncio
import contextvars
import os
import sys
import time
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from chalknet.budgets import current_caller

T = TypeVar("T")
P = ParamSpec("P")
# Before each piece, it yields that piece's expected seconds. It ends by itself when told to by a `Halt`.
Work = Generator[float, None, T]
Halt = Callable[[], bool]

PIECE = 0.004  # seconds; work that has not been measured yields this
_SLICE_SECONDS = 0.006
_INLINE = 0.0004
# What waits for the event loop, and how many of each go through in one of its rounds. `light` frames are already made.
Queue = Literal["frame", "light", "page", "call", "answer"]
_A_ROUND: dict[Queue, int] = {"frame": 1, "light": 8, "page": 1, "call": 1, "answer": 1}


def never() -> bool:
    return False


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


class _Places:
    """A few places in a queue for each caller. Whoever asks for more waits outside it, and so delays nobody else."""

    def __init__(self, each: int) -> None:
        self._each = each
        self._by_caller: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def of_caller(self) -> asyncio.Semaphore:
        caller = current_caller.get(), asyncio.get_running_loop()
        return self._by_caller.setdefault(caller, asyncio.Semaphore(self._each))


class Lane:
    """Threads for one kind of work. The host has her own, and guests take turns at theirs."""

    def __init__(self, name: str, host: int, guests: int, each: int, start: Callable[[], None] | None = None) -> None:
        self._hosts = ThreadPoolExecutor(host, f"chalknet-{name}", start)
        self._guests = ThreadPoolExecutor(guests, f"chalknet-guests-{name}", start)
        self._places = _Places(each)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        loop = asyncio.get_running_loop()
        job = partial(contextvars.copy_context().run, function, *args, **kwargs)
        if current_caller.get().is_host:
            return await loop.run_in_executor(self._hosts, job)
        async with self._places.of_caller():
            return await loop.run_in_executor(self._guests, job)

    def close(self) -> None:
        for threads in (self._hosts, self._guests):
            threads.shutdown(cancel_futures=True)


# Guests get few threads: Python runs one at a time, and each more makes the event loop wait longer for its turn.
STORING = Lane("storing", host=2, guests=1, each=1)
QUICK = Lane("quick", host=4, guests=2, each=1)  # frames, and calls that take milliseconds
SLOW = Lane("slow", host=2, guests=2, each=1)  # tables, traces and handouts, which may take seconds


class Pool:
    """Shares out the cores for training, and the rounds of the event loop."""

    def __init__(self) -> None:
        self.workers = os.cpu_count() or 1
        self._training = Lane("training", self.workers, self.workers, self.workers, _lower_priority)
        self._turnstiles = {
            (queue, is_host): (_Places(count), asyncio.Semaphore(count))
            for queue, count in _A_ROUND.items()
            for is_host in (False, True)
        }

    async def take_turn(self, queue: Queue = "frame") -> None:
        """Lets a few of each queue through in a round of the event loop, so that a burst of them delays no command."""
        is_host = current_caller.get().is_host
        if is_host and queue in ("page", "call", "answer"):
            return
        places, turnstile = self._turnstiles[queue, is_host]
        async with places.of_caller(), turnstile:
            await asyncio.sleep(0)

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
        while (done := await self._training.run(_run_slice, work)) is None:
            if between:
                await between()
        return done[0]

    def close(self) -> None:
        self._training.close()
