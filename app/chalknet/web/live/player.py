"""Play: runs that move by themselves. The more that play, the fewer frames and the less training each gets."""

import asyncio
import contextlib
import math
import time
from collections.abc import Coroutine
from typing import Any

from chalknet import limits
from chalknet.budgets import Budget
from chalknet.refusals import Conflict
from chalknet.runs import commands, convoys
from chalknet.runs.work import Pool
from chalknet.store.database import Database
from chalknet.web.live.commit import save
from chalknet.web.live.live_run import LiveRun

SAVE_SECONDS = 0.5  # between two saves of a run that is moving
_FRAMES_EACH = 30  # a second
_FRAMES_IN_ALL = 1_650
_FEW_RUNS = 4
# A thread must win the GIL back after each kernel call, which on a busy server costs more than this much training.
_INLINE_SECONDS = 0.0015
_BEAT = commands.Step(do="step")


def _pace(play: commands.Play, seconds: float) -> float:
    """The steps a second, this long after play began."""
    doublings = min(seconds / play.doubling, 40.0) if play.doubling else 0.0
    return min((play.per_second or limits.UPDATES) * math.exp2(doublings), limits.UPDATES)


class Player:
    def __init__(self, pool: Pool, database: Database) -> None:
        self._pool = pool
        self._database = database
        self._plays = Budget("plays", math.inf, limits.GUEST_PLAYS)

    def _playing_with(self, live: LiveRun) -> int:
        """The host's runs and the guests' are counted apart, so that a crowd does not slow hers."""
        of_guests = self._plays.used_by_guests
        return self._plays.used - of_guests if live.payer.is_host else of_guests

    def crowding(self, live: LiveRun) -> float:
        """How many times rarer its frames are than a lone run's."""
        return max(1.0, self._playing_with(live) * _FRAMES_EACH / _FRAMES_IN_ALL)

    def _interval(self, live: LiveRun) -> float:
        return self.crowding(live) / _FRAMES_EACH

    def _training_seconds(self, live: LiveRun, late_by: float) -> float:
        """A run's share in one frame. A crowd leaves most of the time to frames, and nearly all once they are late."""
        playing, interval = self._playing_with(live), self._interval(live)
        for_a_crowd = 0.05 if late_by > interval / 2 else 0.2
        cores = max(0.4, self._pool.workers - 0.6) if playing <= _FEW_RUNS else for_a_crowd
        return interval * min(0.9, cores / playing)

    def check_room(self, live: LiveRun) -> None:
        if refusal := self._plays.refusal(live.payer, 1):
            raise refusal

    def start(self, live: LiveRun, play: commands.Play) -> Coroutine[Any, Any, None]:
        """The run counts as playing from now on. It moves while the result is awaited."""
        live.playing = play
        self._plays.add(live.payer, 1)
        return self._play(live, play)

    async def _play(self, live: LiveRun, play: commands.Play) -> None:
        try:
            with contextlib.suppress(Conflict):  # the run is closed, and its sockets connect anew
                await self._loop(live, play)
        finally:
            self._plays.add(live.payer, -1)
            if live.playing is play:
                live.playing = None
                live.wake()

    async def _loop(self, live: LiveRun, play: commands.Play) -> None:
        updates_a_step = live.shown.setup.problem.per_epoch if play.by == "epoch" else 1
        due = watched = last = began = time.monotonic()
        owed = 1.0  # steps that are due, so the first comes at once
        while True:
            async with live.lock:
                now = time.monotonic()
                if live.is_watched:
                    watched = now
                if live.playing is not play or now - watched > limits.CALL_SECONDS:  # nobody is looking
                    return
                pace = _pace(play, now - began)
                steps, owed = divmod(max(1.0, owed + (now - last) * pace), 1)
                last = now
                updates = int(min(steps * updates_a_step, limits.UPDATES))
                is_over = await self._frame(live, play, updates, self._training_seconds(live, late_by=now - due))
                if is_over and live.playing is play:
                    live.playing = None
                live.show(live.run.snapshot())
            due = max(due + max(1 / pace, self._interval(live)), time.monotonic())
            is_save_due = is_over or due - live.save_tried > SAVE_SECONDS * self.crowding(live)
            if is_save_due and not await save(self._database, live):
                return
            while live.playing is play and (wait := due - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, 0.2))
            await self._pool.take_turn()

    async def _frame(self, live: LiveRun, play: commands.Play, updates: int, seconds: float) -> bool:
        """Moves the run on by one frame's worth, and says whether play is over."""
        run, goal = live.run, play.until.error or 0.0
        per_epoch = run.timeline.setup.problem.per_epoch
        end = play.until.last_update(per_epoch)
        if run.updates >= end:
            run.status = "limit"
            return True
        if play.by == "beat":
            await self._pool.drive(run.step(_BEAT))
            if goal and run.beat == 0 and run.updates % per_epoch == 0:
                error, _ = await live.compute(lambda: run.moment.errors)
                run.status = "converged" if error < goal else "ready"
        elif not play.per_second and convoys.catch_up(run, end, goal):
            return True
        else:
            await self._train(live, play, min(updates, end - run.updates), goal, seconds)
        if run.status != "converged":
            run.status = "limit" if run.updates >= end else "ready"
        return run.timeline.is_stuck or run.status != "ready"

    async def _train(self, live: LiveRun, play: commands.Play, updates: int, goal: float, seconds: float) -> None:
        """As many of the updates as there is time for."""
        problem = live.run.timeline.setup.problem
        # The pace varies: a lone run goes on until its time is up, and a crowd keeps to the estimate.
        most = problem.updates_in(4 * seconds if self._playing_with(live) <= _FEW_RUNS else seconds)
        if most > problem.per_epoch:
            most -= most % problem.per_epoch
        began = 0.0

        def is_spent() -> bool:
            nonlocal began
            began = began or time.monotonic()
            return live.playing is not play or time.monotonic() - began > seconds

        work = convoys.go(live.run, live.run.updates + min(updates, most), goal, is_spent)
        await self._pool.drive(work, inline=_INLINE_SECONDS)
