"""A run while it is in memory: one command at a time, and its latest snapshot."""

import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeVar

from chalknet import limits
from chalknet.refusals import NotFound
from chalknet.runs import commands
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import QUICK
from chalknet.store.runs import Saved, Store
from chalknet.web.live.watched import Watched

if TYPE_CHECKING:
    from chalknet.web.live.live_desk import LiveDesk

T = TypeVar("T")
_INLINE_COST = 0.001


class LiveRun(Watched[Snapshot, Saved]):
    def __init__(self, run: Run, store: Store, saved: Saved | None = None) -> None:
        super().__init__(saved.snapshot if saved else run.snapshot(), saved, run.identity.owner.is_host)
        self.run = run
        self.desks: list[LiveDesk] = []  # those in memory that show it
        self.compared_at: set[LiveDesk] = set()  # and those that lay its error over their chart
        self.playing: commands.Play | None = None
        self.interrupts = 0  # training in progress halts when this changes
        self.training = False
        self._store = store

    @property
    def live(self) -> "LiveRun":
        """The run that its sockets are shown, as for a desk."""
        return self

    def check_key(self, key: str | None) -> None:
        self.shown.identity.check_key(key)

    def is_stored(self, value: Snapshot) -> bool:
        return self.saved is not None and self.saved.snapshot is value

    def writer(self, value: Snapshot) -> Callable[[sqlite3.Connection], Saved]:
        return self._store.writer(value, self.saved)

    @property
    def all_desks(self) -> "list[LiveDesk]":
        return [*self.desks, *self.compared_at]

    @property
    def is_watched(self) -> bool:
        return bool(self.watchers) or any(desk.watchers for desk in self.desks)

    @property
    def is_needed(self) -> bool:
        """Whether it must stay in memory. All that can be unsaved is its cursor, and the last moment of play.

        A guest's does not stay for that, or a full store would soon leave no memory for a class to look at a lesson.
        """
        is_on_a_chart = any(desk.watchers for desk in self.compared_at)
        is_in_use = self.playing is not None or self.is_busy or any(desk.is_busy for desk in self.all_desks)
        has_unsaved_work = self.payer.is_host and self.unsaved and self.shown.kept
        return self.is_watched or is_on_a_chart or is_in_use or has_unsaved_work

    def wake(self, pages_only: bool = False) -> None:
        super().wake(pages_only)
        for desk in self.desks:
            desk.wake(pages_only)
        for desk in () if self.racing else self.compared_at:
            desk.wake(pages_only=True)

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[Snapshot]:
        """Holds the lock, and gives the run as it is. If anything fails within, the run goes back to that."""
        async with self.lock:
            if self.closed:
                raise NotFound("id", "no_such_run")
            before = self.shown
            if not self.payer.is_host:
                self.run.timeline.keep_within(limits.GUEST_STATE_BYTES)
            try:
                yield before
            except Exception:
                self.run = Run.restored(before)
                self.training = False
                self.show(before)
                raise
            finally:
                self.used = time.monotonic()

    def stop(self) -> None:
        """Ends play, and any training under way."""
        self.playing = None
        self.interrupts += 1

    def outdate(self) -> None:
        for desk in self.all_desks:
            desk.close()
        self.close()

    def close(self) -> None:
        self.stop()
        super().close()

    @property
    def racing(self) -> bool:
        """Whether the run moves too fast for beats to be shown."""
        return self.training or (self.playing is not None and self.playing.by != "beat")

    @property
    def is_light(self) -> bool:
        """Whether a look at the whole network and data is quick enough for the event loop."""
        return self.shown.moment.cost < _INLINE_COST

    async def compute(self, function: Callable[[], T]) -> T:
        return function() if self.is_light else await QUICK.run(function)
