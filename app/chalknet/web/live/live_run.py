"""A run while it is in memory: one command at a time, its latest snapshot, and the sockets that watch it."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from chalknet.classroom.questions import question_on
from chalknet.refusals import Conflict, Refusal
from chalknet.runs import commands, keys
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.store.runs import Store
from chalknet.web.live.poll import Poll

T = TypeVar("T")
_INLINE_COST = 0.001
_SAVE_SECONDS = 0.5


class Watcher(Protocol):
    @property
    def is_owner(self) -> bool: ...

    def wake(self, pages_only: bool = False) -> None: ...

    def dismiss(self) -> None: ...


class Live:
    def __init__(self, run: Run, store: Store, stored: bool = False) -> None:
        self.run, self._store = run, store
        self.lock = asyncio.Lock()  # held while anything moves the run; readers use `shown`
        self.shown = run.snapshot()
        self.watchers: set[Watcher] = set()
        self.followers = 0
        self.playing: commands.Play | None = None
        self.interrupts = 0  # training in progress halts when this changes
        self.training = False
        self.closed = False
        self.question: Poll | None = None
        self.trouble: Refusal | None = None  # why play stopped, if it could not be stored
        self.frames: dict[str, dict[object, Any]] = {}  # encoded once, for all watchers
        self.used = time.monotonic()
        self._saved: Snapshot | None = self.shown if stored else None
        self._saved_at = 0.0
        self._pose()

    def check_key(self, key: str | None) -> None:
        keys.check(key, self.run.key)

    def publish(self, pages_only: bool = False) -> None:
        """Shows the run as it now is. Call it only while no thread is working on the run."""
        self.shown = self.run.snapshot()
        self._pose()
        self.wake(pages_only)

    def _pose(self) -> None:
        """An open question is stored with the run. Its answers are not: after a restart, pages send theirs again."""
        shown, asked = self.shown, self.shown.sharing.asked
        if asked is None:
            self.question = None
        elif self.question is None or self.question.id != asked.id:
            update, spot = shown.moment.update(shown.about.notation), shown.moment.outline.spot(shown.beat)
            self.question = Poll(**vars(question_on(update, spot, asked.id, asked.digits)))

    @property
    def is_asking(self) -> bool:
        return self.shown.sharing.asked is not None and not self.shown.sharing.asked.revealed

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

    @property
    def unsaved(self) -> bool:
        return self.run.kept and not self.closed and self._saved is not self.shown

    async def save(self, at_most_every_second: bool = False) -> None:
        """Stores what is shown, if the run is kept. Call it with the lock held."""
        if self.unsaved and not (at_most_every_second and time.monotonic() - self._saved_at < _SAVE_SECONDS):
            shown, self._saved_at = self.shown, time.monotonic()
            try:
                await asyncio.to_thread(self._store.save, shown, self._saved)
            except Conflict:
                self.close()
                raise
            self._saved = shown

    def close(self) -> None:
        """This copy is no longer the run: it was deleted, or another server has changed it. Pages connect anew."""
        self.closed, self.playing = True, None
        for watcher in list(self.watchers):
            watcher.dismiss()

    @property
    def racing(self) -> bool:
        """Whether the run moves too fast for beats to be shown."""
        return self.training or (self.playing is not None and self.playing.by != "beat")

    @property
    def is_light(self) -> bool:
        """Whether a look at the whole network and data is quick enough for the event loop."""
        return self.shown.moment.cost < _INLINE_COST

    async def compute(self, function: Callable[[], T]) -> T:
        return function() if self.is_light else await asyncio.to_thread(function)
