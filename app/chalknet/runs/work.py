"""Long work in short pieces, and the fixed pool of threads that gives each job a turn."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
# Before each piece, it yields that piece's expected seconds. It ends by itself when told to by a `Halt`.
Work = Generator[float, None, T]
Halt = Callable[[], bool]

PIECE = 0.004  # seconds; work that has not been measured yields this
_SLICE_SECONDS = 0.006
_INLINE = 0.0004
_LIGHT_AT_ONCE = 8


def never() -> bool:
    return False


def finish(work: Work[T]) -> T:
    """Does all of the work here and now."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _burst(work: Work[T]) -> tuple[T] | None:
    deadline = time.perf_counter() + _SLICE_SECONDS
    try:
        while time.perf_counter() < deadline:
            next(work)
    except StopIteration as end:
        return (end.value,)
    return None


def _give_way() -> None:
    """With every core training, the event loop should still get one at once. Only Linux ranks single threads."""
    if sys.platform == "linux":
        os.nice(10)


class Pool:
    def __init__(self) -> None:
        self.workers = os.cpu_count() or 1
        self._threads = ThreadPoolExecutor(self.workers, "chalknet-training", _give_way)
        self._turnstiles = {False: asyncio.Semaphore(1), True: asyncio.Semaphore(_LIGHT_AT_ONCE)}

    async def take_turn(self, light: bool = False) -> None:
        """Lets one caller through for each round of the event loop, so that a burst of frames delays no command.

        Those with `light` work, such as sending a frame that is already made, go a few at a time.
        """
        async with self._turnstiles[light]:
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
        while (done := await asyncio.wrap_future(self._threads.submit(_burst, work))) is None:
            if between:
                await between()
        return done[0]

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
