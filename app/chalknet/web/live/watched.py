"""What a run and a desk in memory have in common: a shown value, its stored copy, and the sockets that watch it."""

import asyncio
import sqlite3
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from chalknet.budgets import EARLIER_GUESTS, HOST, Caller, current_caller
from chalknet.spec.faults import Fault

T = TypeVar("T")
Saved = TypeVar("Saved")
Shelves = dict[str, dict[object, Any]]  # parts of frames, by kind and key


class Watcher(Protocol):
    @property
    def is_owner(self) -> bool: ...

    def wake(self, pages_only: bool = False) -> None: ...

    def dismiss(self) -> None: ...


def _payer(is_hosts: bool) -> Caller:
    caller = current_caller.get()
    if is_hosts:
        return HOST
    return EARLIER_GUESTS if caller.is_host else caller


class Watched(ABC, Generic[T, Saved]):
    def __init__(self, shown: T, saved: Saved | None, is_hosts: bool) -> None:
        self.shown = shown
        self.saved = saved
        self.lock = asyncio.Lock()  # held while anything changes it; readers use `shown`
        self.watchers: set[Watcher] = set()
        self.following: Counter[object] = Counter()  # sockets, by browser
        self.frames: Shelves = {}  # encoded once, for all watchers
        self.trouble: Fault | None = None  # why what is shown is not stored
        self.closed = False
        self.payer = _payer(is_hosts)  # whose budgets it counts against
        self.used = time.monotonic()

    @abstractmethod
    def check_key(self, key: str | None) -> None: ...

    @abstractmethod
    def is_stored(self, value: T) -> bool: ...

    @abstractmethod
    def writer(self, value: T) -> Callable[[sqlite3.Connection], Saved]:
        """Prepares the writing of `value`, so that the transaction itself is short."""

    @property
    def followers(self) -> int:
        """A browser counts once, though it has two tabs, or left a socket behind when its network failed."""
        return len(self.following)

    @property
    def unsaved(self) -> bool:
        return not self.closed and not self.is_stored(self.shown)

    def show(self, value: T) -> None:
        self.shown = value
        self.wake()

    def wake(self, pages_only: bool = False) -> None:
        self.frames.pop("state", None)
        self.frames.pop("plans", None)
        for watcher in self.watchers:
            watcher.wake(pages_only)

    def wake_owner(self) -> None:
        """For counts of followers and answers: telling everyone of everyone's doings would be quadratic."""
        self.frames.pop("state", None)
        for watcher in self.watchers:
            if watcher.is_owner:
                watcher.wake(pages_only=True)

    def outdate(self) -> None:
        """Another server has changed what is stored."""
        self.close()

    def close(self) -> None:
        """This copy is done with. Its sockets connect anew."""
        self.closed = True
        for watcher in list(self.watchers):
            watcher.dismiss()
