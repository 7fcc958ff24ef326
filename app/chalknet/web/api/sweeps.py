"""REST for sweeps: one call that waits for its table, and sweeps that go on while their starter looks in."""

import asyncio
import time
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import Body, Depends, Response
from pydantic import BaseModel, Field

from chalknet import limits
from chalknet.budgets import Budget, current_caller, outlast_call
from chalknet.refusals import NotFound, Refusal
from chalknet.runs import keys
from chalknet.runs.grids import SweepRequest
from chalknet.runs.setups import Tables
from chalknet.runs.sweeps import Sweep, SweepTable
from chalknet.runs.work import SLOW, Pool, Work
from chalknet.web import errors
from chalknet.web.api.routing import CallerLeft, GivenKey, TheHub, api_router
from chalknet.web.live.hub import Hub

router = api_router("sweeps")
_REMEMBERED_BYTES = 30_000_000
_EXAMPLE = {
    "network": {"inputs": 2, "layers": [{"size": 2, "activation": "tanh"}, {"size": 1}]},
    "data": {"set": "xor"},
    "stop": {"error": 0.01, "epochs": 2000},
    "grid": {"training.rate": [0.1, 0.5], "network.layers.0.size": [2, 4]},
    "seeds": 3,
}
SweepBody = Annotated[SweepRequest, Body(openapi_examples={"rate and size": {"value": _EXAMPLE}})]


class _Ticket:
    """What the starter of a sweep holds. Once the sweep is over, only its answer stays in memory."""

    def __init__(self) -> None:
        self.id, self.key = keys.new_id(), keys.new_key()
        self.began = self.asked = time.monotonic()
        self.cancelled = self._expired = False
        self.over = asyncio.Event()
        self.outcome: Sweep | str | Refusal = ""

    def halted(self) -> bool:
        if time.monotonic() > min(self.began + limits.SWEEP_SECONDS, self.asked + limits.CALL_SECONDS):
            self._expired = True
        return self.cancelled or self._expired

    def answer(self) -> Response:
        if isinstance(outcome := self.outcome, Refusal):
            return errors.answer(outcome)
        content = outcome.table("running").model_dump_json() if isinstance(outcome, Sweep) else outcome
        return Response(content, media_type="application/json")


class _Board:
    """The host's sweeps, or the guests'. Together they take no more turns in the pool than one sweep does alone."""

    def __init__(self, pool: Pool, running: Budget) -> None:
        self._pool, self._turns, self._running = pool, asyncio.Semaphore(pool.workers), running
        self.tickets: dict[str, _Ticket] = {}

    async def _drive(self, work: Work[None]) -> None:
        async def give_way() -> None:
            self._turns.release()
            await self._turns.acquire()

        async with self._turns:
            await self._pool.drive(work, give_way)

    async def admit(self, sweep: Sweep, tables: Tables) -> None:
        """Checks the grid, and takes a place that `train` gives back."""
        self._running.take(current_caller.get())
        try:
            await self._drive(sweep.check(tables))
        except BaseException:
            self._running.add(current_caller.get(), -1)
            raise

    async def train(self, sweep: Sweep, ticket: _Ticket) -> None:
        try:
            await asyncio.gather(*(self._drive(sweep.lane()) for _ in range(self._pool.workers)))
            table = sweep.table("cancelled" if ticket.cancelled else "timeout")
            ticket.outcome = await SLOW.run(table.model_dump_json)
        except Refusal as refusal:
            ticket.outcome, ticket.cancelled = refusal.without_frames(), True
        finally:
            self._running.add(current_caller.get(), -1)
            ticket.over.set()

    def keep(self, ticket: _Ticket) -> None:
        over = sorted((each for each in self.tickets.values() if each.over.is_set()), key=lambda each: each.asked)
        size = 0
        for newer, old in enumerate(reversed(over)):
            if newer >= limits.SWEEP_TABLES or size > _REMEMBERED_BYTES:
                del self.tickets[old.id]
            size += len(old.outcome) if isinstance(old.outcome, str) else 0
        self.tickets[ticket.id] = ticket


_BOARDS: WeakKeyDictionary[Hub, dict[bool, _Board]] = WeakKeyDictionary()


def _boards(hub: Hub) -> dict[bool, _Board]:
    if hub not in _BOARDS:
        running = Budget("sweeps", limits.SWEEPS_AT_ONCE, limits.GUEST_SWEEPS)
        _BOARDS[hub] = {is_host: _Board(hub.pool, running) for is_host in (False, True)}
    return _BOARDS[hub]


async def _board(hub: TheHub) -> _Board:
    return _boards(hub)[current_caller.get().is_host]


Board = Annotated[_Board, Depends(_board)]


@router.post("/sweep", response_model=SweepTable)
async def sweep_and_wait(request: SweepBody, hub: TheHub, board: Board, left: CallerLeft) -> Response:
    """Trains every combination of `grid` with every seed. It stops when the caller leaves, or after 30 s."""
    ticket = _Ticket()
    sweep = Sweep(request, lambda: ticket.halted() or left())
    await board.admit(sweep, hub.store.table)
    await board.train(sweep, ticket)
    return ticket.answer()


class StartedSweep(BaseModel):
    id: str
    key: str = Field(description="Needed to see the sweep and to cancel it.")
    total: int


@router.post("/sweeps", status_code=202)
async def start_sweep(request: SweepBody, hub: TheHub, board: Board) -> StartedSweep:
    """Checks the grid and starts it. It goes on for up to 10 minutes, as long as it is asked after every 30 s."""
    ticket = _Ticket()
    ticket.outcome = sweep = Sweep(request, lambda: ticket.halted() or hub.closing)
    await board.admit(sweep, hub.store.table)
    ticket.asked = time.monotonic()
    board.keep(ticket)
    let_go = outlast_call()
    hub.spawn(board.train(sweep, ticket)).add_done_callback(lambda _: let_go())
    return StartedSweep(id=ticket.id, key=ticket.key, total=sweep.total)


async def _own(id: str, hub: TheHub, key: GivenKey) -> _Ticket:
    ticket = next((board.tickets[id] for board in _boards(hub).values() if id in board.tickets), None)
    if ticket is None:
        raise NotFound("id", "no_such_sweep")
    keys.check(key, ticket.key, "sweep_key", "sweep_key")
    ticket.asked = time.monotonic()
    return ticket


OwnSweep = Annotated[_Ticket, Depends(_own)]


@router.get("/sweeps/{id}", response_model=SweepTable)
async def get_sweep(ticket: OwnSweep) -> Response:
    """Its progress, and its rows once it is no longer `running`."""
    return ticket.answer()


@router.post("/sweeps/{id}/cancel", response_model=SweepTable)
async def cancel_sweep(ticket: OwnSweep) -> Response:
    """Stops it, and answers with the rows so far."""
    ticket.cancelled = True
    await ticket.over.wait()
    return ticket.answer()
