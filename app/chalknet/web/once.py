"""Identical answers are made once: for all who ask while one is under way, and for guests who ask soon after."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from starlette.responses import Response

from chalknet.budgets import current_caller
from chalknet.refusals import Refusal, TooOften, Unavailable
from chalknet.runs.work import Halt, never

T = TypeVar("T")
_KEPT_BYTES = 32_000_000
_KEPT_ANSWERS = 256
_KEPT_SECONDS = 60


class Loads(Generic[T]):
    """All who ask for something while it is being loaded wait for the same load."""

    def __init__(self) -> None:
        self._under_way: dict[Hashable, asyncio.Task[T]] = {}

    async def get(self, what: Hashable, load: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if what not in self._under_way:
            self._under_way[what] = asyncio.create_task(load())
            self._under_way[what].add_done_callback(lambda _: self._under_way.pop(what))
        return await asyncio.shield(self._under_way[what])


@dataclass
class _UnderWay:
    callers_left: list[Halt]
    over: asyncio.Event = field(default_factory=asyncio.Event)
    outcome: Response | Refusal | None = None
    is_abandoned: bool = False

    def all_left(self) -> bool:
        self.is_abandoned = self.is_abandoned or all(left() for left in self.callers_left)
        return self.is_abandoned


class _Kept(NamedTuple):
    answer: Response
    until: float


def _copy(answer: Response) -> Response:
    """Its headers are changed as it is sent."""
    return Response(answer.body, answer.status_code, answer.headers)


class Once:
    def __init__(self) -> None:
        self._under_way: dict[Hashable, _UnderWay] = {}
        self._kept: dict[Hashable, _Kept] = {}  # the oldest first

    async def get(
        self, what: Hashable, make: Callable[[Halt], Awaitable[Response]], left: Halt = never, keep: bool = True
    ) -> Response:
        """`what` stands for all that the result depends on. `make` is halted once all who wait for it have left."""
        is_host = current_caller.get().is_host
        what = what, is_host  # the host never waits for work that is in the guests' queue
        if kept := self._kept.get(what):
            return _copy(kept.answer)
        while (theirs := self._under_way.get(what)) and not theirs.is_abandoned:
            theirs.callers_left.append(left)
            await theirs.over.wait()
            if isinstance(theirs.outcome, Refusal):
                raise theirs.outcome
            if theirs.outcome is not None:
                return _copy(theirs.outcome)
        own = self._under_way[what] = _UnderWay([left])
        try:
            answer = own.outcome = await make(own.all_left)
        except Refusal as refusal:
            # One that concerns this caller's budget says nothing of the others', so the next of them tries.
            own.outcome = None if isinstance(refusal, TooOften | Unavailable) else refusal
            raise
        finally:
            own.over.set()
            if self._under_way.get(what) is own:
                del self._under_way[what]
        if keep and not is_host:
            self._kept[what] = _Kept(answer, time.monotonic() + _KEPT_SECONDS)
            self.tidy()
        return _copy(answer)

    def tidy(self) -> None:
        size, now = sum(len(kept.answer.body) for kept in self._kept.values()), time.monotonic()
        for what, kept in list(self._kept.items()):
            if size <= _KEPT_BYTES and kept.until > now and len(self._kept) <= _KEPT_ANSWERS:
                break
            size -= len(self._kept.pop(what).answer.body)

    def forget(self) -> None:
        self._kept.clear()
