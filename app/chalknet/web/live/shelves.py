"""Encoded parts of frames. Watchers who need the same one share it, even while it is still being made."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from chalknet.budgets import current_caller
from chalknet.runs.work import QUICK

Encoded = TypeVar("Encoded", str, bytes)


class Made(Generic[Encoded]):
    """Made here and now, or else in a lane."""

    def __init__(self, make: Callable[[], Encoded], in_lane: bool) -> None:
        self._content: Encoded | asyncio.Task[Encoded] = asyncio.create_task(QUICK.run(make)) if in_lane else make()
        self._by_guests = not current_caller.get().is_host

    @property
    def is_in_guests_queue(self) -> bool:
        return self._by_guests and isinstance(self._content, asyncio.Task) and not self._content.done()

    async def content(self) -> Encoded:
        return await asyncio.shield(self._content) if isinstance(self._content, asyncio.Task) else self._content


class Shelves:
    """One for each kind of part."""

    def __init__(self) -> None:
        self._by_kind: defaultdict[str, dict[Hashable, Made[Any]]] = defaultdict(dict)

    def find(self, kind: str, key: Hashable) -> Made[Any] | None:
        """None if the caller has to make it. The host never waits in the guests' queue."""
        found = self._by_kind[kind].get(key)
        return None if found and found.is_in_guests_queue and current_caller.get().is_host else found

    def put(self, kind: str, key: Hashable, made: Made[Any], room: int) -> None:
        """A shelf that is full drops its oldest."""
        shelf = self._by_kind[kind]
        while len(shelf) >= room:
            del shelf[next(iter(shelf))]
        shelf[key] = made

    def clear(self, kind: str) -> None:
        self._by_kind.pop(kind, None)
