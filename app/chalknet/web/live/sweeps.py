"""The sweeps that are under way, and the tables of the last that are over."""

import asyncio
import time

from fastapi import Response

from chalknet import limits
from chalknet.budgets import Budget, current_caller
from chalknet.refusals import NotFound, Refusal
from chalknet.runs import keys
from chalknet.runs.setups import Tables
from chalknet.runs.sweeps import Sweep
from chalknet.runs.work import SLOW, Pool, Work
from chalknet.web import errors
from chalknet.web.api.bodies import json_answer

_REMEMBERED_BYTES = 30_000_000


class Ticket:
    """What the starter of a sweep holds. Once the sweep is over, only its answer stays in memory."""

    def __init__(self) -> None:
        self.id, self.key = keys.new_id(), keys.new_key()
        self.is_hosts = current_caller.get().is_host
        self.began = self.asked = time.monotonic()
        self.cancelled = False
        self.over = asyncio.Event()
        self.outcome: Sweep | str | Refusal = ""
        self._expired = False

    def halted(self) -> bool:
        if time.monotonic() > min(self.began + limits.SWEEP_SECONDS, self.asked + limits.CALL_SECONDS):
            self._expired = True
        return self.cancelled or self._expired

    def answer(self) -> Response:
        if isinstance(outcome := self.outcome, Refusal):
            return errors.answer(outcome)
        return json_answer(outcome.table("running").model_dump_json() if isinstance(outcome, Sweep) else outcome)


class Sweeps:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._running = Budget("sweeps", limits.SWEEPS_AT_ONCE, limits.GUEST_SWEEPS)
        # The host's sweeps together take no more turns in the pool than one does alone, and so do the guests'.
        self._turns = {is_host: asyncio.Semaphore(pool.workers) for is_host in (False, True)}
        self._tickets: dict[str, Ticket] = {}

    async def _drive(self, work: Work[None]) -> None:
        turns = self._turns[current_caller.get().is_host]

        async def give_way() -> None:
            turns.release()
            await turns.acquire()

        async with turns:
            await self._pool.drive(work, give_way)

    async def admit(self, sweep: Sweep, tables: Tables) -> None:
        """Checks the grid, and takes a place that `train` gives back."""
        self._running.take(current_caller.get())
        try:
            await self._drive(sweep.check(tables))
        except BaseException:
            self._running.add(current_caller.get(), -1)
            raise

    async def train(self, sweep: Sweep, ticket: Ticket) -> None:
        try:
            await asyncio.gather(*(self._drive(sweep.lane()) for _ in range(self._pool.workers)))
            table = sweep.table("cancelled" if ticket.cancelled else "timeout")
            ticket.outcome = await SLOW.run(table.model_dump_json)
        except Refusal as refusal:
            ticket.outcome = refusal.without_frames()
            ticket.cancelled = True  # which halts its other lanes
        finally:
            self._running.add(current_caller.get(), -1)
            ticket.over.set()

    def keep(self, ticket: Ticket) -> None:
        """The tables that were asked for longest ago make room, but the host's never for a guest's."""
        over = [each for each in self._tickets.values() if each.over.is_set() and each.is_hosts == ticket.is_hosts]
        size = 0
        for newer, old in enumerate(sorted(over, key=lambda each: each.asked, reverse=True)):
            if newer >= limits.SWEEP_TABLES or size > _REMEMBERED_BYTES:
                del self._tickets[old.id]
            size += len(old.outcome) if isinstance(old.outcome, str) else 0
        self._tickets[ticket.id] = ticket

    def ask_after(self, sweep_id: str, key: str | None) -> Ticket:
        if (ticket := self._tickets.get(sweep_id)) is None:
            raise NotFound("id", "no_such_sweep")
        keys.check(key, ticket.key, "sweep_key", "sweep_key")
        ticket.asked = time.monotonic()
        return ticket
