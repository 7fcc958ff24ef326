"""REST calls that need no run: data, one trace, one training."""

import asyncio
from typing import Annotated, Any

from fastapi import Body, Query, Request
from pydantic import Discriminator, Tag

from chalknet.core.trace import trace
from chalknet.data.importing.imported import choose
from chalknet.data.importing.roles import Choice
from chalknet.data.importing.table import ReadOptions, TablePreview, describe, read_table
from chalknet.data.resolve import resolve
from chalknet.data.sets.builtin import SETS, SetDescription
from chalknet.data.sources import TableData
from chalknet.runs import calls
from chalknet.runs.fitting import Task, fit, with_end
from chalknet.spec.model import Spec, Stop
from chalknet.spec.setup import Setup
from chalknet.teach.lessons import lessons
from chalknet.web.api.routing import CallerLeft, TheHub, api_router
from chalknet.web.live.hub import Hub, deadline

router = api_router("calls")
_OR = lessons.lesson(lessons.FIRST).spec.model_dump(exclude_none=True, exclude_defaults=True)
_XOR = {
    "network": {"kind": "recurrent", "inputs": 2, "neurons": 3, "outputs": 1, "ticks": 3},
    "data": {"inputs": [[-1, -1], [-1, 1], [1, -1], [1, 1]], "targets": [[-0.8], [0.8], [0.8], [-0.8]]},
}


def _examples(**more: Any) -> Any:
    return Body(openapi_examples={"layered": {"value": _OR | more}, "recurrent": {"value": _XOR | more}})


SpecBody = Annotated[Spec, _examples()]


class TrainRequest(Spec):
    stop: Stop


TrainBody = Annotated[
    Annotated[TrainRequest, Tag("<spec>")] | Annotated[Task, Tag("<data>")],
    Discriminator(lambda body: "<data>" if isinstance(body, dict) and "network" not in body else "<spec>"),
]


class ImportedTable(TablePreview):
    id: str


async def prepare(hub: Hub, spec: Spec) -> Setup:
    return await asyncio.to_thread(calls.prepare, spec, hub.store.table)


@router.get("/sets")
async def list_sets() -> dict[str, SetDescription]:
    """The built-in data sets, with the options of each."""
    return {str(name): about for name, about in SETS.items()}


@router.post("/trace")
async def trace_first_update(spec: SpecBody, hub: TheHub) -> calls.TraceAnswer:
    """Every number of a spec's first update."""

    def traced() -> calls.TraceAnswer:
        setup = calls.prepare(spec, hub.store.table)
        return calls.trace_answer(setup, trace(setup.problem, setup.start))

    return await asyncio.to_thread(traced)


@router.post("/train")
async def train(
    request: Annotated[TrainBody, _examples(stop={"error": 0.01, "epochs": 5000})], hub: TheHub, left: CallerLeft
) -> calls.TrainAnswer:
    """Trains until `stop`. On `diverged` and `timeout` the answer holds the last good state.

    With no `network`, a network, its training and its stop are fitted to the data.
    """
    if isinstance(request, Task):
        data = await asyncio.to_thread(resolve, request.data, hub.store.table)
        setup, stop = await hub.pool.drive(fit(request.data, data, request.training.model_dump(exclude_unset=True)))
        stop = with_end(request.stop, stop)
    else:
        setup, stop = await prepare(hub, request), request.stop
    state, status = await hub.pool.drive(calls.train(setup, stop, deadline(left)))
    return await asyncio.to_thread(calls.train_answer, setup, stop, state, status)


@router.post("/gradient-check")
async def check_gradient(spec: SpecBody, hub: TheHub, left: CallerLeft) -> calls.GradientCheck:
    """Compares the first update's gradient with finite differences."""
    setup = await prepare(hub, spec)
    return await hub.pool.drive(
        calls.check_gradient(await asyncio.to_thread(trace, setup.problem, setup.start), deadline(left))
    )


_FILE = {"schema": {"type": "string", "format": "binary"}, "example": "x1;x2;y\n0;0,5;no\n1;1,5;yes\n"}


@router.post(
    "/tables", openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}}
)
async def import_table(request: Request, options: Annotated[ReadOptions, Query()], hub: TheHub) -> ImportedTable:
    """Reads the bytes of a text table, ARFF file or workbook. A spec then names it as `"data": {"table": id}`."""
    content = await request.body()

    def imported() -> ImportedTable:
        table = read_table(content, options)
        return ImportedTable(**vars(describe(table)), id=hub.store.save_table(table))

    return await asyncio.to_thread(imported)


@router.post("/tables/columns")
async def choose_columns(data: TableData, hub: TheHub) -> Choice:
    """What a spec's `data` would use of its table: the columns that it gives, with the rest guessed around them."""
    return await asyncio.to_thread(lambda: choose(data, hub.store.table(data.table)))
