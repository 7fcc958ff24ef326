"""What a run and a desk in memory have in common: a shown value, its stored copy, and the sockets that watch it."""

import asyncio
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from chalknet.budgets import EARLIER_GUESTS, HOST, Caller, current_caller
from chalknet.spec.faults import Fault
from chalknet.web.live.shelves import Shelves

T = TypeVar("T")
Saved = TypeVar("Saved")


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
        self.storing = asyncio.Lock()  # held while it is being written
        self.save_tried = 0.0
        self.watchers: set[Watcher] = set()
        self._browsers: dict[Watcher, object] = {}  # of the watchers who follow
        self.frames = Shelves()
        self.plans: dict[str, Any] = {}  # which parts of `shown` each view needs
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
        return len(set(self._browsers.values()))

    @property
    def unsaved(self) -> bool:
        return not self.closed and not self.is_stored(self.shown)

    @property
    def is_busy(self) -> bool:
        return self.lock.locked() or self.storing.locked()

    @property
    def is_watched(self) -> bool:
        return bool(self.watchers)

    def set_following(self, watcher: Watcher, browser: object) -> None:
        """Says in which browser a watcher follows; None if it does not."""
        if self._browsers.get(watcher) != browser:
            if browser is None:
                del self._browsers[watcher]
            else:
                self._browsers[watcher] = browser
            self.wake_owner()

    def note_departure(self) -> None:
        """Of a watcher. Its frames go with the last one."""
        self.used = time.monotonic()
        if not self.is_watched:
            self.frames = Shelves()
            self.plans.clear()

    def show(self, value: T) -> None:
        self.shown = value
        self.wake()

    def wake(self, pages_only: bool = False) -> None:
        self.frames.clear("state")
        self.plans.clear()
        for watcher in self.watchers:
            watcher.wake(pages_only)

    def wake_owner(self) -> None:
        """For counts of followers and answers: telling everyone of everyone's doings would be quadratic."""
        self.frames.clear("state")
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
