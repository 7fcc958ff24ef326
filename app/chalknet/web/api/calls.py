"""REST calls that need no run: data, one trace, one training."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import Body, Query, Request, Response
from pydantic import Discriminator, Tag

from chalknet import budgets, limits
from chalknet.core.trace import Trace, trace
from chalknet.data.importing.imported import choose
from chalknet.data.importing.roles import Choice
from chalknet.data.importing.table import ReadOptions, TablePreview, describe, read_table
from chalknet.data.resolve import resolve
from chalknet.data.sets.builtin import SETS, SetDescription
from chalknet.data.sources import TableData
from chalknet.runs import calls, gradient_check, setups
from chalknet.runs.fitting import Task, fit, with_end
from chalknet.runs.work import QUICK, SLOW, Halt, deadline
from chalknet.spec.model import Spec, Stop
from chalknet.spec.setup import Setup
from chalknet.teach.lessons import lessons
from chalknet.web.api.bodies import LARGE_BYTES, WRITTEN_NUMBER_BYTES, json_answer, pieces, write_json
from chalknet.web.api.routing import CallerLeft, TheHub, api_router
from chalknet.web.live.hub import Hub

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


def _form(body: Any) -> str:
    return "<data>" if isinstance(body, Task) or (isinstance(body, dict) and "network" not in body) else "<spec>"


TrainBody = Annotated[
    Annotated[TrainRequest, Tag("<spec>")] | Annotated[Task, Tag("<data>")],
    Discriminator(_form),
]


class ImportedTable(TablePreview):
    id: str


async def prepare(hub: Hub, spec: Spec) -> Setup:
    return await SLOW.run(setups.prepare, spec, hub.store.table)


def trace_json(setup: Setup, traced: Callable[[], Trace]) -> bytes:
    network = setup.problem.network
    values_each = 4 * network.units + 10
    budgets.need("answer", WRITTEN_NUMBER_BYTES * (setup.problem.rule.batch * values_each + 3 * network.parameters))
    found = traced()
    rest = calls.trace_answer(setup, found, slots=()).model_dump(exclude={"samples"})
    samples = pieces(len(found.samples), values_each, lambda slots: [calls.sample_trace(found, n) for n in slots])
    return write_json(rest, samples=samples)


async def _digest(request: Request) -> tuple[str, str, bytes]:
    """Stands for a request whose answer depends on nothing else."""
    body = await request.body()
    hashed = hashlib.sha256(body) if len(body) < LARGE_BYTES else await QUICK.run(hashlib.sha256, body)
    return request.url.path, request.url.query, hashed.digest()


@router.get("/sets")
async def list_sets() -> dict[str, SetDescription]:
    """The built-in data sets, with the options of each."""
    return {str(name): about for name, about in SETS.items()}


@router.post("/trace", response_model=calls.TraceAnswer)
async def trace_first_update(spec: SpecBody, hub: TheHub) -> Response:
    """Every number of a spec's first update."""

    def traced() -> bytes:
        setup = setups.prepare(spec, hub.store.table)
        return trace_json(setup, lambda: trace(setup.problem, setup.start))

    return json_answer(await SLOW.run(traced))


@router.post("/train", response_model=calls.TrainAnswer)
async def train(
    task: Annotated[TrainBody, _examples(stop={"error": 0.01, "epochs": 5000})],
    hub: TheHub,
    left: CallerLeft,
    request: Request,
) -> Response:
    """Trains until `stop`. On `diverged` and `timeout` the answer holds the last good state.

    With no `network`, a network, its training and its stop are fitted to the data.
    """
    # It is not kept, since it may have run out of time.
    return await hub.once.get(await _digest(request), partial(_trained, task, hub), left, keep=False)


async def _trained(request: TrainRequest | Task, hub: Hub, left: Halt) -> Response:
    if isinstance(request, Task):
        data = await SLOW.run(resolve, request.data, hub.store.table)
        setup, stop = await hub.pool.drive(fit(request.data, data, request.training.model_dump(exclude_unset=True)))
        stop = with_end(request.stop, stop)
    else:
        setup, stop = await prepare(hub, request), request.stop
    state, status = await hub.pool.drive(calls.train(setup, stop, deadline(left)))
    return await SLOW.run(lambda: json_answer(calls.train_answer(setup, stop, state, status).model_dump_json()))


@router.post("/gradient-check")
async def check_gradient(spec: SpecBody, hub: TheHub, left: CallerLeft) -> gradient_check.GradientCheck:
    """Compares the first update's gradient with finite differences."""
    setup = await prepare(hub, spec)
    return await hub.pool.drive(
        gradient_check.check_gradient(await SLOW.run(trace, setup.problem, setup.start), deadline(left))
    )


_FILE = {"schema": {"type": "string", "format": "binary"}, "example": "x1;x2;y\n0;0,5;no\n1;1,5;yes\n"}
_TAKES_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}}


@router.post("/tables", response_model=ImportedTable, openapi_extra=_TAKES_FILE)
async def import_table(request: Request, options: Annotated[ReadOptions, Query()], hub: TheHub) -> Response:
    """Reads the bytes of a text table, ARFF file or workbook. A spec then names it as `"data": {"table": id}`."""
    content = await request.body()

    def imported() -> Response:
        # A workbook is compressed. Past the limit on cells, no file takes more.
        budgets.need("table", min(len(content) * (100 if content.startswith(b"PK") else 30), 100 * limits.CELLS))
        table = read_table(content, options)
        return json_answer(ImportedTable(**vars(describe(table)), id=hub.store.save_table(table)).model_dump_json())

    return await hub.once.get(await _digest(request), lambda _: SLOW.run(imported))


@router.post("/tables/columns", response_model=Choice)
async def choose_columns(data: TableData, hub: TheHub, request: Request) -> Response:
    """What a spec's `data` would use of its table: the columns that it gives, with the rest guessed around them."""

    def chosen() -> Response:
        return json_answer(choose(data, hub.store.table(data.table)).model_dump_json())

    return await hub.once.get(await _digest(request), lambda _: SLOW.run(chosen))
