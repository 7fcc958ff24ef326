"""REST for sweeps: one call that waits for its table, and sweeps that go on while their starter looks in."""

import time
from typing import Annotated

from fastapi import Body, Depends, Request, Response
from pydantic import BaseModel, Field

from chalknet.budgets import outlast_call
from chalknet.runs.grids import SweepRequest
from chalknet.runs.sweeps import Sweep, SweepTable
from chalknet.web.api.routing import CallerLeft, GivenKey, TheHub, api_router
from chalknet.web.live.sweeps import Sweeps, Ticket

router = api_router("sweeps")
_EXAMPLE = {
    "network": {"inputs": 2, "layers": [{"size": 2, "activation": "tanh"}, {"size": 1}]},
    "data": {"set": "xor"},
    "stop": {"error": 0.01, "epochs": 2000},
    "grid": {"training.rate": [0.1, 0.5], "network.layers.0.size": [2, 4]},
    "seeds": 3,
}
SweepBody = Annotated[SweepRequest, Body(openapi_examples={"rate and size": {"value": _EXAMPLE}})]


async def _sweeps(request: Request) -> Sweeps:
    sweeps: Sweeps = request.app.state.sweeps
    return sweeps


TheSweeps = Annotated[Sweeps, Depends(_sweeps)]


@router.post("/sweep", response_model=SweepTable)
async def sweep_and_wait(request: SweepBody, hub: TheHub, sweeps: TheSweeps, left: CallerLeft) -> Response:
    """Trains every combination of `grid` with every seed. It stops when the caller leaves, or after 30 s."""
    ticket = Ticket()
    sweep = Sweep(request, lambda: ticket.halted() or left())
    await sweeps.admit(sweep, hub.store.table)
    await sweeps.train(sweep, ticket)
    return ticket.answer()


class StartedSweep(BaseModel):
    id: str
    key: str = Field(description="Needed to see the sweep and to cancel it.")
    total: int


@router.post("/sweeps", status_code=202)
async def start_sweep(request: SweepBody, hub: TheHub, sweeps: TheSweeps) -> StartedSweep:
    """Checks the grid and starts it. It goes on for up to 10 minutes, as long as it is asked after every 30 s."""
    ticket = Ticket()
    ticket.outcome = sweep = Sweep(request, lambda: ticket.halted() or hub.closing)
    await sweeps.admit(sweep, hub.store.table)
    ticket.asked = time.monotonic()
    sweeps.keep(ticket)
    let_go = outlast_call()
    hub.spawn(sweeps.train(sweep, ticket)).add_done_callback(lambda _: let_go())
    return StartedSweep(id=ticket.id, key=ticket.key, total=sweep.total)


async def _own(id: str, sweeps: TheSweeps, key: GivenKey) -> Ticket:
    return sweeps.ask_after(id, key)


OwnSweep = Annotated[Ticket, Depends(_own)]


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
