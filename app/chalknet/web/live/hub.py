"""All the runs in memory: opening and closing them, and the one way in for their commands."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any

from chalknet import limits
from chalknet.refusals import CannotStore, Forbidden, NotFound, Refusal, Unavailable
from chalknet.runs import calls, commands, keys
from chalknet.runs.run import Run
from chalknet.runs.work import Halt, Pool, never
from chalknet.store.runs import Store
from chalknet.web.live import sharing
from chalknet.web.live.live_run import Live
from chalknet.web.live.player import Player

_PROGRESS_SECONDS = 0.1
# These leave play running; any other command, once it is done, has stopped it.
_WHILE_PLAYING = (commands.Describe, commands.Select, commands.Share, commands.Recall, commands.EditRun)


def deadline(halt: Halt = never) -> Halt:
    """Halts when `halt` does, or when a call's time is up."""
    end = time.monotonic() + limits.CALL_SECONDS
    return lambda: halt() or time.monotonic() > end


class Hub:
    def __init__(self, store: Store) -> None:
        self.store, self.pool = store, Pool()
        self.player = Player(self.pool)
        self.lives: dict[str, Live] = {}
        self.sockets = 0
        self.guesses: dict[str, float] = {}  # by address: when its wrong short codes will have been forgiven
        self.guessing = asyncio.Lock()  # so that tries sent all at once are still counted one by one
        self.closing = False
        self._tasks: set[asyncio.Task[None]] = set()
        self.ready = asyncio.ensure_future(asyncio.to_thread(calls.warm_up))
        self._sweeper = asyncio.create_task(self._sweep())

    def spawn(self, job: Coroutine[Any, Any, None]) -> None:
        """Starts a job that nobody awaits and that `close` waits for."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def open(self, run_id: str) -> Live:
        if run_id in self.lives and self.lives[run_id].closed:
            del self.lives[run_id]
        if run_id not in self.lives:
            run = await asyncio.to_thread(self.store.load, run_id)
            if run_id not in self.lives:
                if run is None:
                    raise NotFound("id", "no_such_run")
                self._make_room()
                self.lives[run_id] = Live(run, self.store, stored=True)
        self.lives[run_id].used = time.monotonic()
        return self.lives[run_id]

    async def add(self, run: Run) -> Live:
        self._make_room()
        live = Live(run, self.store)
        await live.save()
        self.lives[run.id] = live
        return live

    async def fork(self, live: Live, key: str | None, keep: bool, at: tuple[int, int] | None, halt: Halt) -> Live:
        if live.is_asking and not keys.opens(key, live.run.key):
            raise Forbidden("id", "forking_paused")
        fork = Run.of(live.shown)
        fork.kept = keep
        if at:
            await self.pool.drive(fork.seek(*at, deadline(halt)))
        return await self.add(fork)

    async def delete(self, live: Live) -> None:
        live.playing, live.interrupts = None, live.interrupts + 1
        async with live.lock:
            if live.run.kept:
                await asyncio.to_thread(self.store.delete, live.run.id)
            self.lives.pop(live.run.id, None)
            live.close()

    async def command(
        self, live: Live, command: commands.Command, halt: Halt = never, shown: Callable[[], object] = never
    ) -> Live:
        """Carries out the owner's command and stores its result. Returns the run that it ended in.

        `shown` is called as the result is published, which is before it is stored.
        """
        if isinstance(command, commands.Pause):
            live.interrupts += 1
        interrupts = live.interrupts
        if isinstance(command, commands.HandOver):
            heir = await self.open(command.id)
            heir.check_key(command.key)
            await sharing.receive_followers(heir)
        async with live.lock:
            if live.closed:
                raise NotFound("id", "no_such_run")
            try:
                halt = deadline(halt)
                run = await self._carry_out(
                    live, command, lambda: halt() or live.interrupts != interrupts or self.closing
                )
                await sharing.apply(live, command, self.store)
                if isinstance(command, commands.Play) and live.interrupts == interrupts:
                    live.playing = command
                    self.spawn(self.player.play(live, command))
                elif run is not live.run or not isinstance(command, _WHILE_PLAYING):
                    live.playing = None
            finally:
                live.training, live.used = False, time.monotonic()
                shown()
                live.publish()
            await live.save()
        return live if run is live.run else await self.add(run)

    async def _carry_out(self, live: Live, command: commands.Command, halt: Halt) -> Run:
        shown_at = time.monotonic()

        async def show_progress() -> None:
            nonlocal shown_at
            if isinstance(command, commands.Train | commands.Step) and time.monotonic() - shown_at > _PROGRESS_SECONDS:
                shown_at, live.training, live.playing = time.monotonic(), True, None
                live.publish(pages_only=True)
                with contextlib.suppress(CannotStore):  # the save at the command's end reports it
                    await live.save(at_most_every_second=True)

        return await self.pool.drive(live.run.do(command, halt, self.store.table), show_progress)

    def _idle(self) -> list[Live]:
        """The runs that can leave memory, the longest unused first."""
        idle = (live for live in self.lives.values() if not (live.watchers or live.playing or live.lock.locked()))
        return sorted((live for live in idle if not live.unsaved), key=lambda live: live.used)

    def _make_room(self) -> None:
        if len(self.lives) >= limits.LIVE_RUNS:
            idle = self._idle()
            if not idle:
                raise Unavailable("", "too_many_runs", limit=limits.LIVE_RUNS)
            del self.lives[idle[0].run.id]

    def _forget_idle(self) -> None:
        for live in self._idle():
            if time.monotonic() - live.used >= limits.IDLE_SECONDS:
                del self.lives[live.run.id]

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(5, limits.IDLE_SECONDS))
            await self._save_all()
            self._forget_idle()

    async def _save_all(self) -> None:
        """Tries again for any run whose last save failed."""
        for live in [live for live in self.lives.values() if live.unsaved and not live.lock.locked()]:
            async with live.lock:
                try:
                    await live.save()
                except Refusal as refusal:
                    logging.getLogger("chalknet").warning("%s", refusal)

    async def close(self) -> None:
        self.closing = True
        self._sweeper.cancel()
        for live in self.lives.values():
            live.playing = None
        await asyncio.gather(self.ready, *self._tasks, return_exceptions=True)
        await self._save_all()
        self.pool.close()
        self.store.database.close()
