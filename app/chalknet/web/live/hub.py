"""All the runs in memory: opening them, finding room for them, and letting them go."""

import asyncio
import contextlib
import time
from collections.abc import Coroutine, Iterator
from typing import Any

from chalknet import limits
from chalknet.budgets import Budget, when_call_ends
from chalknet.classroom.desks import stored
from chalknet.refusals import Forbidden, Refusal
from chalknet.runs import calls, commands
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import QUICK, SLOW, STORING, Halt, Pool, deadline
from chalknet.store import guests
from chalknet.store.runs import Store
from chalknet.web.live.commit import Holder, commit, save, save_again
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.player import Player
from chalknet.web.live.run_memory import RunMemory
from chalknet.web.live.shelves import Shelves
from chalknet.web.once import Loads, Once

# A run that was used so lately may be in the hands of a call that is waiting its turn.
_IN_USE_SECONDS = 2


class Hub:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.pool = Pool()
        self.once = Once()
        self.class_frames = Shelves()  # those that guests' runs share
        self.call_memory = Budget("memory", limits.CALL_BYTES, limits.GUEST_CALL_BYTES)
        self.sockets = Budget("sockets", limits.SOCKETS, limits.GUEST_SOCKETS)
        self.player = Player(self.pool, store.database)
        self._memory = RunMemory()
        self.lives: dict[str, LiveRun] = {}
        self.closing = False
        self._loads: Loads[LiveRun] = Loads()
        self._tasks: set[asyncio.Task[None]] = set()
        self.ready = asyncio.ensure_future(SLOW.run(self._get_ready))

    def _get_ready(self) -> None:
        calls.warm_up()
        with contextlib.suppress(Refusal):  # whoever next stores something is told
            stored.forget_unused(self.store.database)
            guests.recount(self.store.database)

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Starts a job that nobody awaits and that `finish` waits for."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def open(self, run_id: str) -> LiveRun:
        live = self.lives.get(run_id)
        if live is None or live.closed:
            live = await self._loads.get(run_id, lambda: self._load(run_id))
        live.used = time.monotonic()
        return live

    async def _load(self, run_id: str) -> LiveRun:
        saved = await QUICK.run(self.store.load, run_id)
        live = LiveRun(Run.restored(saved.snapshot), self.store, saved)
        self._make_room(live, live.shown)
        self.enter(live)
        return live

    def new_live(self, run: Run) -> LiveRun:
        """Nobody can reach it until it is committed and entered."""
        live = LiveRun(run, self.store)
        self._make_room(live, live.shown)
        if when_call_ends(lambda: self._drop_unless_entered(live)):
            self._memory.count(live, live.shown)
        return live

    def _drop_unless_entered(self, live: LiveRun) -> None:
        if self.lives.get(live.run.id) is not live:
            self._memory.drop(live)

    def enter(self, live: LiveRun) -> None:
        if (before := self.lives.get(live.run.id)) is not live:
            if before:
                self._memory.drop(before)
            self.lives[live.run.id] = live
            self._memory.count(live, live.shown)

    async def add(self, run: Run) -> LiveRun:
        live = self.new_live(run)
        await commit(self.store.database, {live: live.shown}, True, lambda: self.enter(live))
        return live

    async def copy(self, live: LiveRun, key: str | None, updates: int | None, beat: int | None, halt: Halt) -> Run:
        """With its cursor where the original's is, unless another update or beat is given."""
        if any(desk.is_asking for desk in live.desks) and not live.shown.identity.is_opened_by(key):
            raise Forbidden("id", "forking_paused")
        copy = Run.of(live.shown)
        if updates is not None or beat is not None:
            await self.pool.drive(copy.seek(copy.updates if updates is None else updates, beat or 0, deadline(halt)))
        return copy

    async def delete(self, run_id: str) -> None:
        """It need not be in memory, or even readable."""
        live = self.lives.get(run_id)
        if live is None:
            await STORING.run(self.store.delete, run_id)
        else:
            live.stop()
            async with live.lock, live.storing:
                if live.saved:
                    await STORING.run(self.store.delete, run_id)
                live.close()
        if loaded_meanwhile := self.lives.pop(run_id, None):
            self._memory.drop(loaded_meanwhile)
            loaded_meanwhile.close()

    async def save(self, *holders: Holder) -> None:
        """A command that only looks is shown at once, and stored by this."""
        await save(self.store.database, *holders)

    def play(self, live: LiveRun, play: commands.Play) -> None:
        self.spawn(self.player.start(live, play))

    def show_lesson_anew(self, name: str) -> None:
        """After an own lesson's file has changed."""
        for live in self.lives.values():
            if live.shown.about.lesson == name:
                live.wake(pages_only=True)

    def _idle(self, seconds: float) -> Iterator[LiveRun]:
        """The runs that have been unused for so long and can leave memory, the longest unused first."""
        since = time.monotonic() - seconds
        by_use = sorted(self.lives.values(), key=lambda live: live.used)
        return (live for live in by_use if live.used <= since and not live.is_needed)

    def forget(self, live: LiveRun) -> None:
        """Takes it out of memory, with the desks that show it."""
        del self.lives[live.run.id]
        self._memory.drop(live)
        live.outdate()

    def _make_room(self, live: LiveRun, run: Snapshot) -> None:
        """Finds room for a run that is new, or grows into `run`. Idle runs give way, but not the host's to guests."""
        if self._memory.refusal(live, run) is None:
            return
        for idle in self._idle(0 if live.payer.is_host else _IN_USE_SECONDS):
            if live.payer.is_host or not idle.payer.is_host:
                self.forget(idle)
                if self._memory.refusal(live, run) is None:
                    return
        if refusal := self._memory.refusal(live, run):
            raise refusal

    def admit(self, live: LiveRun, run: Snapshot) -> None:
        """Counts what a run has grown into, or refuses it."""
        self._make_room(live, run)
        self._memory.count(live, run)

    def _recount(self, live: LiveRun) -> None:
        """Play and seeks change what a run holds, and are not admitted one by one."""
        try:
            if live.playing:
                self._make_room(live, live.shown)
        except Refusal:
            live.stop()
        self._memory.count(live, live.shown)

    async def tidy(self) -> None:
        """Tries again for any run whose last save failed, and lets idle runs go."""
        await save_again(self.store.database, [live for live in self.lives.values() if not live.playing])
        for live in list(self.lives.values()):
            if not live.closed and not self._memory.is_up_to_date(live):
                self._recount(live)
                await self.pool.take_turn("shared frame")
        for live in self._idle(limits.IDLE_SECONDS):
            self.forget(live)
        self.once.tidy()
        with contextlib.suppress(Refusal):
            await STORING.run(self.store.database.empty_log)

    async def finish(self) -> None:
        """Ends all play and training, and waits for every job."""
        self.closing = True
        for live in self.lives.values():
            live.playing = None
        await asyncio.wait([self.ready])
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=10)  # an answer may be waiting for a reader who has stalled
