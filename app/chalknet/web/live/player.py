"""Play: runs that move by themselves. The more that play, the fewer frames and the less training each gets."""

import asyncio
import contextlib
import math
import time

from chalknet import limits
from chalknet.refusals import Conflict
from chalknet.runs import commands, convoys
from chalknet.runs.work import Pool
from chalknet.store.database import Database
from chalknet.web.live.commit import save
from chalknet.web.live.live_run import Live

SAVE_SECONDS = 0.5  # between two saves of a run that is moving
_FRAMES_EACH = 30
_FEW = 4
_FRAMES_IN_ALL = 1_650
# A thread must win the GIL back after each kernel call, which on a busy server costs more than this much training.
_INLINE = 0.0015
_BEAT = commands.Step(do="step")


def _pace(play: commands.Play, seconds: float) -> float:
    """The steps a second, this long after play began."""
    doublings = min(seconds / play.doubling, 40.0) if play.doubling else 0.0
    return min((play.per_second or limits.UPDATES) * math.exp2(doublings), limits.UPDATES)


class Player:
    def __init__(self, pool: Pool, database: Database) -> None:
        self._pool = pool
        self._database = database
        self._playing = 0

    @property
    def crowding(self) -> float:
        """How many times rarer than a lone run's the frames now are."""
        return max(1.0, self._playing * _FRAMES_EACH / _FRAMES_IN_ALL)

    @property
    def _interval(self) -> float:
        return self.crowding / _FRAMES_EACH

    @property
    def _allowance(self) -> float:
        """The seconds of training that one run may have in a frame. A crowd leaves most of the time to its frames."""
        cores = max(0.4, self._pool.workers - 0.6) if self._playing <= _FEW else 0.2
        return self._interval * min(0.9, cores / self._playing)

    async def play(self, live: Live, play: commands.Play) -> None:
        self._playing += 1
        try:
            with contextlib.suppress(Conflict):  # the run is closed, and its sockets connect anew
                await self._loop(live, play)
        finally:
            self._playing -= 1
            if live.playing is play:
                live.playing = None
                live.wake()

    async def _loop(self, live: Live, play: commands.Play) -> None:
        per_epoch = live.shown.setup.problem.per_epoch
        size = per_epoch if play.by == "epoch" else 1
        due = watched = last = began = time.monotonic()
        owed = 1.0  # steps that are due, so the first comes at once
        while True:
            async with live.lock:
                now = time.monotonic()
                watched = now if live.is_watched else watched
                if live.playing is not play or now - watched > limits.CALL_SECONDS:  # nobody is looking
                    return
                pace = _pace(play, now - began)
                owed, last, period = owed + (now - last) * pace, now, 1 / pace
                steps, owed = divmod(max(1.0, owed), 1)
                over = await self._frame(live, play, int(min(steps * size, limits.UPDATES)))
                if over and live.playing is play:
                    live.playing = None
                live.show(live.run.snapshot())
            is_save_due = period > 0.4 or now - live.save_tried > SAVE_SECONDS * self.crowding
            if ((over or is_save_due) and not await save(self._database, live)) or over:
                return
            due = max(due + max(period, self._interval), time.monotonic())
            while live.playing is play and (wait := due - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, 0.2))
            await self._pool.take_turn()

    async def _frame(self, live: Live, play: commands.Play, updates: int) -> bool:
        """Moves the run on by one frame's worth, and says whether play is over."""
        run, until = live.run, play.until
        problem = run.timeline.setup.problem
        end, allowance, began = until.last_update(problem.per_epoch), self._allowance, 0.0

        def spent() -> bool:
            nonlocal began
            began = began or time.monotonic()
            return live.playing is not play or time.monotonic() - began > allowance

        if run.updates >= end:
            run.status = "limit"
            return True
        if play.by == "beat":
            await self._pool.drive(run.step(_BEAT))
            if run.beat == 0 and run.updates % problem.per_epoch == 0 and until.error:
                errors = await live.compute(lambda: run.moment.errors)
                run.status = "converged" if errors[0] < until.error else "ready"
        else:
            if not play.per_second and convoys.catch_up(run, end, until.error or 0.0):
                return True
            # The pace varies: a lone run goes on until its time is up, and a crowd keeps to the estimate.
            most = problem.updates_in(allowance * (1 if self._playing > _FEW else 4))
            count = min(updates, most - most % problem.per_epoch if most > problem.per_epoch else most)
            work = convoys.go(run, min(end, run.updates + count), until.error or 0.0, spent)
            await self._pool.drive(work, inline=_INLINE)
        stuck = run.timeline.diverged and run.updates == run.timeline.head.updates
        if run.status != "converged":
            run.status = "limit" if run.updates >= end else "ready"
        return stuck or run.status != "ready"
