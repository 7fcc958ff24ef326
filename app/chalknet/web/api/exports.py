"""REST for the files that a run can be saved as, and which of them can be made."""

import hashlib
import weakref
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, get_args

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from chalknet import budgets
from chalknet.data.sets.builtin import SETS
from chalknet.data.sources import BuiltinData
from chalknet.messages import ENGLISH, Language, csv_separator, in_language, localise, say
from chalknet.refusals import Refusal
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.surface import check_surface
from chalknet.runs.work import SLOW
from chalknet.spec.faults import Fault, fault
from chalknet.store.run_file import RunFile, to_file
from chalknet.teach.exercises.exercise import exercise_from
from chalknet.teach.handouts import figures, latex, script, stepper, worksheet
from chalknet.teach.handouts.subject import Subject, Which, of_lesson
from chalknet.teach.handouts.weight_images import check_images
from chalknet.teach.why.derivation import Place
from chalknet.web.api.bodies import WRITTEN_NUMBER_BYTES
from chalknet.web.api.downloads import download
from chalknet.web.api.lessons import unchanged_lesson
from chalknet.web.api.readings import AskedForm, At, Digits, HistoryPoint, Slot, history, update_in
from chalknet.web.api.routing import AnyRun, TheHub, api_router, in_lane

router = api_router("reading a run")


def file_of(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def title_of(shown: Snapshot, language: Language) -> str:
    lesson = unchanged_lesson(shown)
    return shown.about.name or (in_language(lesson.title, language) if lesson else "")


def _subject(shown: At, language: Language = ENGLISH, digits: Digits = 3, form: AskedForm = None) -> Subject:
    subject = Subject(update_in(shown, form), shown.setup.data, digits, language, shown.about.name)
    # A public data set keeps its credit, whatever has become of the lesson.
    data = shown.setup.spec.data
    credit = say(language, f"credit.{data.set}") if isinstance(data, BuiltinData) and SETS[data.set].credited else ""
    if lesson := unchanged_lesson(shown):
        subject = of_lesson(subject, lesson, as_printed=not shown.cursor.updates)
    return replace(subject, credit=subject.credit or credit)


Handout = Annotated[Subject, Depends(in_lane(_subject))]
Making = Callable[[Callable[[], Response]], Awaitable[Response]]


async def _once(shown: At, request: Request, hub: TheHub) -> Making:
    """Makes the file once for a class, whether its students follow one run or each have a copy."""
    moment = shown.moment
    budgets.need("answer", 3 * WRITTEN_NUMBER_BYTES * moment.problem.network.parameters)
    grounds = (
        request.url.path.partition(shown.id)[2],
        request.url.query,
        weakref.ref(shown.setup),
        shown.cursor.updates,
        shown.outline.spot(shown.beat).slot,
        hashlib.sha256(moment.state.numbers.tobytes()).digest(),
        to_json([moment.training, shown.about, bool(shown.edits)]),
    )
    return lambda make: hub.once.get(grounds, lambda _: SLOW.run(make))


Once = Annotated[Making, Depends(_once)]


async def _solution(
    subject: Handout,
    slot: Slot,
    why: Annotated[Place | None, Query(description="A place to derive at the end.")] = None,
) -> Subject:
    return replace(subject, why=(why, slot)) if why else subject


Solution = Annotated[Subject, Depends(_solution)]


class Offer(BaseModel):
    possible: list[str] = Field(description="Each is the end of a call's path, after /api/runs/{id}/.")
    refused: dict[str, Fault] = Field(description="What the others would be refused with.")


@router.get("/runs/{id}/exports")
def list_exports(shown: At) -> Offer:
    """Which files can be made of the run at `updates`, and whether a practice set can."""

    def solution() -> None:
        _subject(shown).check_length()

    def figure(which: str) -> None:
        _subject(shown).check_figure(which)

    exercise = partial(exercise_from, shown.setup, shown.moment.training, shown.about.notation, 3)
    checks: dict[str, Callable[[], object] | None] = {
        **dict.fromkeys(("worksheet.html", "worksheet.tex", "steps.html"), solution),
        **{f"figures/{which}.svg": partial(figure, which) for which in get_args(Which)},
        **dict.fromkeys(("file", "history.csv", "network.py")),
        "surface.svg": partial(check_surface, shown.setup.problem.network),
        "weight-images.svg": partial(check_images, shown.setup.problem.network, shown.setup.data.image),
        "practice": exercise,
        **{f"practice?asks={part}": partial(exercise, part) for part in ("forward", "deltas")},
    }
    refused = {}
    for name, check in checks.items():
        try:
            if check:
                check()
        except Refusal as refusal:
            refused[name] = fault(refusal)
    return Offer(possible=[name for name in checks if name not in refused], refused=refused)


@router.get("/runs/{id}/history.csv", **file_of("text/csv"))
def history_csv(live: AnyRun, language: Language = ENGLISH) -> Response:
    """The history as CSV. A language with a decimal comma gets semicolons, as Excel expects there."""
    rows = [HistoryPoint.model_fields, *(vars(point).values() for point in history(live))]
    separator = csv_separator(language)
    lines = [separator.join("" if cell is None else localise(str(cell), language) for cell in row) for row in rows]
    return download("\r\n".join([*lines, ""]), "text/csv", title_of(live.shown, language), "history.csv")


@router.get("/runs/{id}/file", response_model=RunFile)
async def run_file(live: AnyRun, language: Language = ENGLISH) -> Response:
    """The run with its data as one JSON file, without its key. POST /api/runs/open opens it."""
    shown = live.shown
    states = sum(state.numbers.nbytes for state in shown.timeline.states.values())
    budgets.need("answer", 5 * (states + shown.setup.data_bytes + shown.setup.spec_bytes))
    content = await SLOW.run(lambda: to_file(shown).model_dump_json())
    return download(content, "application/json", title_of(shown, language), "run.json")


@router.get("/runs/{id}/worksheet.html", **file_of("text/html"))
async def worksheet_html(subject: Solution, once: Once) -> Response:
    """The update as a printable worked solution."""
    return await once(
        lambda: download(worksheet.worksheet(subject), "text/html", subject.title, "worksheet.html", inline=True)
    )


@router.get("/runs/{id}/worksheet.tex", **file_of("application/x-tex"))
async def worksheet_latex(subject: Solution, once: Once) -> Response:
    return await once(lambda: download(latex.latex(subject), "application/x-tex", subject.title, "worksheet.tex"))


@router.get("/runs/{id}/steps.html", **file_of("text/html"))
async def steps_html(subject: Handout, once: Once) -> Response:
    """One self-contained file that steps through the update with no server."""
    return await once(lambda: download(stepper.stepper(subject), "text/html", subject.title, "steps.html"))


@router.get("/runs/{id}/figures/{which}.svg", **file_of("image/svg+xml"))
async def figure_svg(subject: Handout, once: Once, which: Which, slot: Slot) -> Response:
    subject.check_figure(which, slot)
    sample = f"-{subject.sample_number(slot)}" if subject.update.batch > 1 and which != "folded" else ""
    name = f"{which}{sample}.svg"
    return await once(lambda: download(figures.figure_svg(subject, which, slot), "image/svg+xml", subject.title, name))


@router.get("/runs/{id}/network.py", **file_of("text/x-python"))
async def network_script(shown: At, once: Once, language: Language = ENGLISH) -> Response:
    """The network at `updates` as a standalone NumPy script."""

    def made() -> Response:
        source = script.numpy_script(shown.setup, shown.moment.state.weights, shown.about.name)
        return download(source, "text/x-python", title_of(shown, language), "network.py")

    return await once(made)
