"""All the runs in memory: opening and closing them, and the one way in for their commands."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from chalknet import limits
from chalknet.budgets import Budget, when_call_ends
from chalknet.classroom.desks import stored
from chalknet.refusals import Forbidden, Refusal
from chalknet.runs import calls, commands
from chalknet.runs.handlers import carry_out
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import QUICK, SLOW, STORING, Halt, Pool, Work, never
from chalknet.store import guests
from chalknet.store.runs import Store
from chalknet.web.live.commit import Holder, commit, save, save_again
from chalknet.web.live.live_run import Live
from chalknet.web.live.player import SAVE_SECONDS, Player
from chalknet.web.live.run_memory import RunMemory
from chalknet.web.live.shelves import Shelves
from chalknet.web.once import Loads, Once

T = TypeVar("T")
_PROGRESS_SECONDS = 0.1
# A run that was used so lately may be in the hands of a call that is waiting its turn.
_IN_USE_SECONDS = 2
# These leave play running; any other of a run's commands, once it is done, has stopped it.
_WHILE_PLAYING = (commands.Describe, commands.SetBookmark, commands.Select, commands.EditRun)
# These are done even when they cannot be stored, so that a full disk does not stop a lecture.
LOOKING = (commands.Seek, commands.Step, commands.Select, commands.Play, commands.Pause)


def deadline(halt: Halt = never) -> Halt:
    """Halts when `halt` does, or when a call's time is up."""
    end = time.monotonic() + limits.CALL_SECONDS
    return lambda: halt() or time.monotonic() > end


class Hub:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.pool = Pool()
        self.once = Once()
        self.class_frames = Shelves()  # those that guests' runs share
        self.call_memory = Budget("memory", limits.CALL_BYTES, limits.GUEST_CALL_BYTES)
        self.sockets = Budget("sockets", limits.SOCKETS, limits.GUEST_SOCKETS)
        self._plays = Budget("plays", math.inf, limits.GUEST_PLAYS)
        self._memory = RunMemory()
        # Two, so that a crowd does not slow the host's play.
        self._players = {is_host: Player(self.pool, store.database) for is_host in (False, True)}
        self.lives: dict[str, Live] = {}
        self.closing = False
        self._loads: Loads[Live] = Loads()
        self._tasks: set[asyncio.Task[None]] = set()
        self.ready = asyncio.ensure_future(SLOW.run(self._get_ready))

    def _get_ready(self) -> None:
        calls.warm_up()
        with contextlib.suppress(Refusal):  # whoever next stores something is told
            stored.forget_unused(self.store.database)
            guests.recount(self.store.database)

    def spawn(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Starts a job that nobody awaits and that `close` waits for."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def open(self, run_id: str) -> Live:
        live = self.lives.get(run_id)
        if live is None or live.closed:
            live = await self._loads.get(run_id, lambda: self._load(run_id))
        live.used = time.monotonic()
        return live

    async def _load(self, run_id: str) -> Live:
        saved = await QUICK.run(self.store.load, run_id)
        live = Live(Run.restored(saved.snapshot), self.store, saved)
        self._admit(live, live.shown)
        self.enter(live)
        return live

    def new_live(self, run: Run) -> Live:
        """Nobody can reach it until it is committed and entered."""
        live = Live(run, self.store)
        self._admit(live, live.shown)
        if when_call_ends(lambda: self._drop_unless_entered(live)):
            self._memory.count(live, live.shown)
        return live

    def _drop_unless_entered(self, live: Live) -> None:
        if self.lives.get(live.run.id) is not live:
            self._memory.drop(live)

    def enter(self, live: Live) -> None:
        if (before := self.lives.get(live.run.id)) is not live:
            if before:
                self._memory.drop(before)
            self.lives[live.run.id] = live
            self._memory.count(live, live.shown)

    async def add(self, run: Run) -> Live:
        live = self.new_live(run)
        await commit(self.store.database, {live: live.shown}, True, lambda: self.enter(live))
        return live

    async def copy(self, live: Live, key: str | None, at: tuple[int, int] | None, halt: Halt) -> Run:
        if any(desk.is_asking for desk in live.desks) and not live.shown.identity.is_opened_by(key):
            raise Forbidden("id", "forking_paused")
        copy = Run.of(live.shown)
        if at:
            await self.pool.drive(copy.seek(*at, deadline(halt)))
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

    def halt_for(self, live: Live, command: object, halt: Halt) -> Halt:
        """Call it as a command arrives. A pause halts all that came before it, begun or not."""
        if isinstance(command, commands.Pause):
            live.interrupts += 1
        interrupts = live.interrupts
        return lambda: halt() or live.interrupts != interrupts or self.closing

    async def command(
        self, live: Live, command: commands.Command, halt: Halt = never, on_show: Callable[[], object] = never
    ) -> Live:
        """Carries out the owner's command, and returns the run that it ended in. Await `save` before answering."""
        halt = self.halt_for(live, command, halt)
        async with live.changing():
            run = await self.drive(live, command, carry_out(live.run, command, deadline(halt), self.store.table))
            ended = live if run is live.run else self.new_live(run)

            def showing() -> None:
                self.enter(ended)
                self.set_playing(live, ended, command, halt)
                on_show()

            changes: dict[Any, Any] = {each: each.run.snapshot() for each in (live, ended)}
            await commit(self.store.database, changes, not isinstance(command, LOOKING), showing)
        return ended

    async def save(self, *holders: Holder) -> None:
        """A command that only looks is shown at once, and stored by this."""
        await save(self.store.database, *holders)

    async def drive(self, live: Live, command: object, work: Work[T]) -> T:
        """Does a command's work. Long training is shown and stored as it goes."""
        shown_at = time.monotonic()

        async def show_progress() -> None:
            nonlocal shown_at
            if isinstance(command, commands.Train | commands.Step) and time.monotonic() - shown_at > _PROGRESS_SECONDS:
                shown_at = time.monotonic()
                live.training = True
                live.playing = None
                live.shown = live.run.snapshot()
                live.wake(pages_only=True)
                if shown_at - live.save_tried > SAVE_SECONDS:
                    await self.save(live)

        if isinstance(command, commands.Play) and not live.playing and (refusal := self._plays.refusal(live.payer, 1)):
            raise refusal
        result = await self.pool.drive(work, show_progress)
        if not isinstance(command, LOOKING) and not live.closed:
            grown = live.run.snapshot()
            self._admit(live, grown)
            self._memory.count(live, grown)
        return result

    def set_playing(self, live: Live, ended: Live, command: object, halt: Halt) -> None:
        """Starts, stops or leaves play, as befits a command that is now done."""
        live.training = False
        if isinstance(command, commands.Play) and not halt():
            self.play(live, command)
        elif ended is not live or not isinstance(command, _WHILE_PLAYING):
            live.playing = None

    def play(self, live: Live, play: commands.Play) -> None:
        live.playing = play
        self._plays.add(live.payer, 1)
        self.spawn(self._play(live, play))

    async def _play(self, live: Live, play: commands.Play) -> None:
        try:
            await self.player_of(live).play(live, play)
        finally:
            self._plays.add(live.payer, -1)

    def show_lesson_anew(self, name: str) -> None:
        """After an own lesson's file has changed."""
        for live in self.lives.values():
            if live.shown.about.lesson == name:
                live.wake(pages_only=True)

    def player_of(self, live: Live) -> Player:
        return self._players[live.payer.is_host]

    def _idle(self, seconds: float) -> list[Live]:
        """The runs that have been unused for so long and can leave memory, the longest unused first."""

        def is_needed(live: Live) -> bool:
            is_busy = live.playing or live.is_busy or any(desk.is_busy for desk in live.all_desks)
            is_on_a_chart = any(desk.watchers for desk in live.compared_at)
            return bool(live.is_watched or is_on_a_chart or is_busy or (live.unsaved and live.shown.kept))

        since = time.monotonic() - seconds
        idle = (live for live in self.lives.values() if live.used <= since and not is_needed(live))
        return sorted(idle, key=lambda live: live.used)

    def forget(self, live: Live) -> None:
        """Takes it out of memory, with the desks that show it."""
        del self.lives[live.run.id]
        self._memory.drop(live)
        live.outdate()

    def _admit(self, live: Live, run: Snapshot) -> None:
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

    async def _recount(self, live: Live) -> None:
        """Play and seeks change what a run holds, and are not admitted one by one."""
        try:
            if live.playing:
                self._admit(live, live.shown)
        except Refusal:
            live.stop()
        self._memory.count(live, live.shown)
        await self.pool.take_turn("shared frame")

    async def tidy(self) -> None:
        """Tries again for any run whose last save failed, and lets idle runs go."""
        await save_again(self.store.database, [live for live in self.lives.values() if not live.playing])
        for live in list(self.lives.values()):
            if not live.closed and not self._memory.is_up_to_date(live):
                await self._recount(live)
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
        await asyncio.gather(self.ready, *self._tasks, return_exceptions=True)

    def close(self) -> None:
        self.store.database.close()
