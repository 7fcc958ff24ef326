"""REST for what can be read out of a run: traces, explanations, history, predictions, files and handouts."""

import asyncio
from typing import Annotated, Literal

from fastapi import Body, Depends, Query, Response
from pydantic import BaseModel, Field

from chalknet import limits
from chalknet.data.importing.cells import Cell
from chalknet.messages import Language, csv_separator, localise, say
from chalknet.model import Many, Model
from chalknet.runs import calls
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.store.run_file import RunFile, to_file
from chalknet.teach import beats
from chalknet.teach.handouts import figures, latex, script, stepper, worksheet
from chalknet.teach.handouts.subject import Subject, of_lesson
from chalknet.teach.lessons import lessons
from chalknet.web.api.routing import AnyRun, CallerLeft, TheHub, api_router
from chalknet.web.live.hub import deadline

router = api_router("reading a run")
Digits = Annotated[int, Query(ge=1, le=9)]


async def _at(
    live: AnyRun,
    hub: TheHub,
    left: CallerLeft,
    updates: Annotated[int | None, Query(ge=0, description="The cursor, if left out.")] = None,
) -> Snapshot:
    """The run at any update that it has reached. Its own cursor does not move."""
    if updates is None or updates == live.shown.cursor.updates:
        return live.shown
    copy = Run.of(live.shown)
    await hub.pool.drive(copy.seek(updates, halt=deadline(left)))
    return copy.snapshot()


At = Annotated[Snapshot, Depends(_at)]


def _download(content: str, media_type: str, name: str, inline: bool = False) -> Response:
    """File names are ours alone: nothing that a user typed goes into a header."""
    disposition = f'{"inline" if inline else "attachment"}; filename="chalknet-{name}"'
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})


@router.get("/runs/{id}/trace")
def trace_at(shown: At) -> calls.TraceAnswer:
    """Every number of the update that follows `updates`."""
    return calls.trace_answer(shown.setup, shown.moment.trace)


class ExplainedBeat(BaseModel):
    beat: int
    phase: str
    sentence: str
    lines: list[str]
    values: list[float]


class Explanation(BaseModel):
    updates: int
    total: int = Field(description="How many beats the update has.")
    beats: list[ExplainedBeat]


@router.get("/runs/{id}/explanation")
def explain(
    shown: At,
    language: Language = "en",
    digits: Digits = 3,
    first: Annotated[int, Query(ge=0)] = 0,
    count: Annotated[int, Query(ge=1, le=limits.HANDOUT_BEATS)] = 500,
) -> Explanation:
    """The beats of the update that follows `updates`, as lines of text, from beat `first` on."""
    calls.finite(shown.moment.trace)
    update, total = shown.moment.update(shown.about.notation), shown.moment.outline.beats
    explained = [
        ExplainedBeat(
            beat=beat.index,
            phase=beat.phase,
            sentence=say(language, beat.sentence, **beat.values),
            lines=[localise(line.text(), language) for line in beat.lines],
            values=[line.value for line in beat.lines],
        )
        for beat in (beats.beat_at(update, n, digits) for n in range(first, min(total, first + count)))
    ]
    return Explanation(updates=shown.cursor.updates, total=total, beats=explained)


@router.get("/runs/{id}/gradient-check")
async def check_gradient_at(shown: At, hub: TheHub, left: CallerLeft) -> calls.GradientCheck:
    trace = await asyncio.to_thread(lambda: shown.moment.trace)
    return await hub.pool.drive(calls.check_gradient(trace, deadline(left)))


class HistoryPoint(BaseModel):
    updates: int
    epochs: float
    error: float
    test_error: float | None


@router.get("/runs/{id}/history")
def history(live: AnyRun) -> list[HistoryPoint]:
    """The error from the start to the head, thinned to at most 513 points."""
    shown = live.shown
    per_epoch = shown.setup.problem.per_epoch
    return [
        HistoryPoint(updates=n, epochs=n / per_epoch, error=error, test_error=test) for n, error, test in shown.curve()
    ]


@router.get("/runs/{id}/history.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def history_csv(live: AnyRun, language: Language = "en") -> Response:
    """The same as CSV. A language with a decimal comma gets semicolons, as Excel expects there."""
    rows = [HistoryPoint.model_fields, *(vars(point).values() for point in history(live))]
    separator = csv_separator(language)
    lines = [separator.join("" if cell is None else localise(str(cell), language) for cell in row) for row in rows]
    return _download("\r\n".join([*lines, ""]), "text/csv", "history.csv")


class Rows(Model):
    inputs: Many[Many[Cell]] = Field(min_length=1, max_length=limits.ROWS, description="Raw rows, as in the data.")


class Predictions(BaseModel):
    outputs: list[list[float]]
    answers: list[list[float | str]] = Field(description="Class names, or numbers in the target's own units.")


@router.post("/runs/{id}/predictions")
def predict_rows(shown: At, rows: Annotated[Rows, Body(examples=[{"inputs": [[0, 1], [0.5, 0.5]]}])]) -> Predictions:
    """The network's answers for new rows, which are scaled as the training rows were."""
    outputs = calls.outputs_for(shown.setup, shown.moment.state.weights, rows.inputs)
    return Predictions(outputs=outputs.tolist(), answers=shown.setup.data.decode(outputs))


@router.get("/runs/{id}/file", response_model=RunFile)
def run_file(live: AnyRun) -> Response:
    """The run with its data as one JSON file, without its key. POST /api/runs/open opens it."""
    return _download(to_file(live.shown).model_dump_json(), "application/json", "run.json")


def _subject(shown: At, language: Language = "en", digits: Digits = 3) -> Subject:
    calls.finite(shown.moment.trace)
    about = shown.about
    subject = Subject(shown.moment.update(about.notation), shown.setup.data, digits, language, about.name)
    lesson = None if about.altered else lessons.gallery().get(about.lesson or "")
    return of_lesson(subject, lesson, not (shown.edits or shown.cursor.updates)) if lesson else subject


Handout = Annotated[Subject, Depends(_subject)]


@router.get("/runs/{id}/worksheet.html", response_class=Response, responses={200: {"content": {"text/html": {}}}})
def worksheet_html(subject: Handout) -> Response:
    """The update as a printable worked solution."""
    return _download(worksheet.worksheet(subject), "text/html", "worksheet.html", inline=True)


@router.get(
    "/runs/{id}/worksheet.tex", response_class=Response, responses={200: {"content": {"application/x-tex": {}}}}
)
def worksheet_latex(subject: Handout) -> Response:
    return _download(latex.latex(subject), "application/x-tex", "worksheet.tex")


@router.get("/runs/{id}/steps.html", response_class=Response, responses={200: {"content": {"text/html": {}}}})
def steps_html(subject: Handout) -> Response:
    """One self-contained file that steps through the update with no server."""
    return _download(stepper.stepper(subject), "text/html", "steps.html")


@router.get(
    "/runs/{id}/figures/{which}.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}}
)
def figure_svg(subject: Handout, which: Literal["forward", "backward", "after", "folded"]) -> Response:
    return _download(figures.figure_svg(subject, which), "image/svg+xml", f"{which}.svg")


@router.get("/runs/{id}/network.py", response_class=Response, responses={200: {"content": {"text/x-python": {}}}})
def network_script(shown: At) -> Response:
    """The network at `updates` as a standalone NumPy script."""
    return _download(
        script.numpy_script(shown.setup, shown.moment.state.weights, shown.about.name), "text/x-python", "network.py"
    )
