"""REST for what can be read out of a run: traces, explanations, history and predictions."""

from typing import Annotated

from fastapi import Body, Depends, Query, Response
from pydantic import BaseModel, Field

from chalknet import budgets, limits
from chalknet.data.importing.cells import Cell
from chalknet.data.sequences import by_tick
from chalknet.messages import Language, localise, say
from chalknet.model import Many, Model, Row
from chalknet.refusals import Refusal
from chalknet.runs import calls, gradient_check
from chalknet.runs.epochs import epochs_of
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import SLOW, deadline
from chalknet.spec.setup import working_bytes
from chalknet.teach import beats
from chalknet.teach.epochs import EpochLine
from chalknet.teach.formulas.markup import plain
from chalknet.teach.formulas.notation import Form
from chalknet.teach.formulas.quantities import Update
from chalknet.web.api.bodies import WRITTEN_NUMBER_BYTES, json_answer, pieces, write_json
from chalknet.web.api.calls import trace_json
from chalknet.web.api.routing import AnyRun, CallerLeft, TheHub, api_router, slow

router = api_router("reading a run")
Digits = Annotated[int, Query(ge=1, le=9)]


async def run_at(
    live: AnyRun,
    hub: TheHub,
    left: CallerLeft,
    updates: Annotated[int | None, Query(ge=0, description="The cursor, if left out.")] = None,
) -> Snapshot:
    """The run at any update that it has reached. Its own cursor does not move."""
    if updates is None or updates == live.shown.cursor.updates:
        return live.shown
    budgets.need("setup", working_bytes(live.shown.setup.problem.network, live.shown.setup.problem.rule))
    copy = Run.of(live.shown)
    await hub.pool.drive(copy.seek(updates, halt=deadline(left)))
    return copy.snapshot()


At = Annotated[Snapshot, Depends(run_at)]


async def _slot(
    shown: At,
    slot: Annotated[int | None, Query(description="The batch's sample, from 0; the cursor's, if left out.")] = None,
) -> int:
    batch = shown.moment.problem.batch_size(shown.cursor.updates)
    if slot is not None and not 0 <= slot < batch:
        raise Refusal("slot", "figure_slot", slot=slot, last=batch - 1)
    return shown.outline.spot(shown.beat).slot if slot is None else slot


Slot = Annotated[int, Depends(_slot)]
AskedForm = Annotated[Form | None, Query(description="That of the run's notation, if left out.")]


def update_in(shown: Snapshot, form: Form | None) -> Update:
    """The update that comes next, if its numbers are finite."""
    calls.finite(shown.moment.trace)
    notation = shown.about.notation
    return shown.moment.update(notation.model_copy(update={"form": form or notation.form}))


@router.get("/runs/{id}/trace", response_model=calls.TraceAnswer)
async def trace_at(shown: At) -> Response:
    """Every number of the update that follows `updates`."""
    return json_answer(await SLOW.run(trace_json, shown.setup, lambda: shown.moment.trace))


class ExplainedBeat(BaseModel):
    beat: int
    phase: str
    sentence: str
    lines: list[str]
    values: list[float]
    matrices: list[str] | None = Field(description="In matrix form: the layer's equations, with ? for what is to come.")


class Explanation(BaseModel):
    updates: int
    total: int = Field(description="How many beats the update has.")
    beats: list[ExplainedBeat]


@router.get("/runs/{id}/explanation")
@slow
def explain(
    shown: At,
    language: Language = "en",
    digits: Digits = 3,
    form: AskedForm = None,
    first: Annotated[int, Query(ge=0)] = 0,
    count: Annotated[int, Query(ge=1, le=limits.HANDOUT_BEATS)] = 500,
) -> Explanation:
    """The beats of the update that follows `updates`, as lines of text, from beat `first` on."""
    update, total = update_in(shown, form), shown.outline.beats
    explained = [
        ExplainedBeat(
            beat=beat.index,
            phase=beat.phase,
            sentence=say(language, beat.sentence, **beat.values),
            lines=[localise(line.text(), language) for line in beat.lines],
            values=[line.value for line in beat.lines],
            matrices=beat.matrices and [localise(line.text(), language) for line in beat.matrices.lines],
        )
        for beat in (beats.beat_at(update, n, digits) for n in range(first, min(total, first + count)))
    ]
    return Explanation(updates=shown.cursor.updates, total=total, beats=explained)


@router.get("/runs/{id}/gradient-check")
async def check_gradient_at(shown: At, hub: TheHub, left: CallerLeft) -> gradient_check.GradientCheck:
    trace = await SLOW.run(lambda: shown.moment.trace)
    return await hub.pool.drive(gradient_check.check_gradient(trace, deadline(left)))


class EpochTable(BaseModel):
    columns: list[str]
    start: list[float | None] = Field(description="The weights before the first line.")
    lines: list[EpochLine]


@router.get("/runs/{id}/epochs")
@slow
def epochs(shown: At) -> EpochTable:
    """Under the perceptron's rule or Hebb's: a line for each sample of the last epochs before `updates`."""
    calls.finite(shown.moment.trace)
    if (table := epochs_of(shown, with_next=False)) is None:
        raise Refusal("training.rule", "no_table_of_epochs")
    return EpochTable(columns=[plain(head.symbol) for head in table.heads], start=table.start, lines=table.lines)


class HistoryPoint(BaseModel):
    updates: int
    epochs: float
    error: float
    test_error: float | None


@router.get("/runs/{id}/history")
def history(live: AnyRun) -> list[HistoryPoint]:
    """The error from the start to the head, thinned to at most 513 points. Data with no targets has none."""
    shown = live.shown
    if not shown.setup.problem.network.has_targets:
        return []
    per_epoch = shown.setup.problem.per_epoch
    return [
        HistoryPoint(updates=n, epochs=n / per_epoch, error=error, test_error=test) for n, error, test in shown.curve()
    ]


class Rows(Model):
    inputs: Many[Row[Cell | Many[Cell]]] = Field(
        min_length=1, max_length=limits.ROWS, description="Raw rows, as in the data."
    )


class Predictions(BaseModel):
    outputs: list[list[float]] | list[list[list[float]]]
    answers: list[list[float | str]] | list[list[list[float]]] = Field(
        description="Class names, or numbers in the target's own units."
    )


def _predictions(shown: Snapshot, rows: Rows) -> bytes:
    count, network = len(rows.inputs), shown.setup.problem.network
    width = shown.setup.data.targets.shape[1]
    budgets.need("answer", count * (2 * WRITTEN_NUMBER_BYTES * width + 16 * network.inputs))
    outputs = calls.outputs_for(shown.setup, shown.moment.state.weights, rows.inputs)
    data, ticks = shown.setup.data, shown.setup.data.encoding.target_ticks
    return write_json(
        outputs=pieces(count, width, lambda some: [by_tick(row, ticks) for row in outputs[some].tolist()]),
        answers=pieces(count, width, lambda some: [by_tick(row, ticks) for row in data.decode(outputs[some])]),
    )


@router.post("/runs/{id}/predictions", response_model=Predictions)
async def predict_rows(shown: At, rows: Annotated[Rows, Body(examples=[{"inputs": [[0, 1], [0.5, 0.5]]}])]) -> Response:
    """The network's answers for new rows, which are scaled as the training rows were."""
    return json_answer(await SLOW.run(_predictions, shown, rows))
