"""REST and pages for practice: the teacher's routes need the set's key, and a student's the token of their seat."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import AfterValidator, BaseModel, Field

from chalknet import budgets, limits
from chalknet.classroom import practice, practice_progress, practice_seats
from chalknet.classroom.practice import NewSet, OwnedSet, PracticeSet
from chalknet.classroom.practice_seats import Answer, Seat, Verdict
from chalknet.data.importing.cells import typed_number
from chalknet.messages import LANGUAGES, Language
from chalknet.model import Model
from chalknet.refusals import NotFound, Refusal
from chalknet.runs.work import STORING, deadline
from chalknet.spec.network import Number
from chalknet.store.database import Database
from chalknet.teach.exercises import moodle, sheets, task
from chalknet.teach.exercises.exercise import Part, Variant
from chalknet.teach.exercises.formulas import Formulas
from chalknet.teach.figures.figure import Figure
from chalknet.teach.figures.style import link_widths
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.notation import Letters
from chalknet.teach.handouts.document import Text
from chalknet.web import pages
from chalknet.web.api.downloads import download
from chalknet.web.api.routing import CallerLeft, GivenKey, OwnRun, TheHub, api_router, in_lane, slow

_api = api_router("practice")
_PRINTED_VARIANT_BYTES = 400_000  # its figure and text: in pieces, in the whole, and encoded


async def _database(hub: TheHub) -> Database:
    return hub.store.database


TheDatabase = Annotated[Database, Depends(_database)]


def _owned(id: str, database: TheDatabase, key: GivenKey) -> PracticeSet:
    found = practice.open_set(database, id)
    found.check_key(key)
    return found


def _seat(token: str, database: TheDatabase) -> Seat:
    return practice_seats.open_seat(database, token)


OwnSet = Annotated[PracticeSet, Depends(in_lane(_owned))]
TheSeat = Annotated[Seat, Depends(in_lane(_seat))]


@_api.post("/runs/{id}/practice")
async def create_practice(live: OwnRun, new: NewSet, hub: TheHub, left: CallerLeft) -> OwnedSet:
    """Makes variants of one update of the run's network. The teacher's page is /practice/{id}#key={key}."""
    content, variants = await hub.pool.drive(practice.compose(live.shown, new, deadline(left)))
    return await STORING.run(practice.save, hub.store.database, live.run.id, content, variants)


@_api.get("/runs/{id}/practice")
def list_practice(live: OwnRun, database: TheDatabase) -> list[OwnedSet]:
    return practice.sets_of(database, live.run.id)


class Overview(BaseModel):
    title: dict[Language, str]
    digits: int
    asks: Part
    seed: int | None = Field(description="Null, if the numbers are the teacher's own.")
    simplified: dict[Language, str]
    blurred: list[str] = Field(description="Slips that some variants cannot tell from rounding or from one another.")
    symbols: dict[str, Markup] = Field(description="The values that are asked for, in order.")
    class_link: str
    links: list[str] = Field(description="Each variant's own link.")


@_api.get("/practice/{id}")
def get_practice(found: OwnSet, database: TheDatabase) -> Overview:
    content = found.content
    return Overview(
        title=content.title,
        digits=content.exercise.digits,
        asks=content.exercise.asks,
        seed=content.seed,
        simplified={language: task.simplifications(content.exercise, language) for language in LANGUAGES},
        blurred=content.blurred,
        symbols=practice_progress.symbols(database, found),
        class_link=f"/p/{found.id}",
        links=[link for _, link in practice.variants_of(database, found.id).values()],
    )


@_api.delete("/practice/{id}", status_code=204)
def delete_practice(found: OwnSet, database: TheDatabase) -> None:
    practice.delete(database, found.id)


@_api.delete("/practice/{id}/unused-seats", status_code=204)
def discard_unused_seats(found: OwnSet, database: TheDatabase) -> None:
    """Frees the seats that the class link dealt and that have no answer."""
    practice_seats.discard_unused(database, found.id)


@_api.get("/practice/{id}/progress")
def practice_progress_so_far(found: OwnSet, database: TheDatabase) -> practice_progress.ClassProgress:
    return practice_progress.progress(database, found)


@_api.get("/practice/{id}/results.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def practice_results(found: OwnSet, database: TheDatabase, language: Language = "en") -> Response:
    """In Russian it has semicolons and decimal commas, as Excel expects there."""
    results = practice_progress.results_csv(database, found, language)
    return download(results, "text/csv", found.title(language), "practice.csv")


@_api.get("/practice/{id}/sheets.html", response_class=HTMLResponse)
@slow
def practice_sheets(
    found: OwnSet,
    database: TheDatabase,
    request: Request,
    language: Language = "en",
    variant: Annotated[int | None, Query(description="All, if left out.")] = None,
    origin: Annotated[
        str | None,
        Query(pattern=r"^https?://[A-Za-z0-9.:/~\[\]_-]{1,200}$", description="Where students reach the server."),
    ] = None,
) -> HTMLResponse:
    """A page for each variant, with its own link."""
    origin = origin or str(request.app.state.site.base) or str(request.base_url).rstrip("/")
    every = practice.variants_of(database, found.id)
    chosen = {n: (numbers, origin + link) for n, (numbers, link) in every.items() if variant in (None, n)}
    if not chosen:
        raise NotFound("variant", "no_such_variant")
    budgets.need("answer", _PRINTED_VARIANT_BYTES * len(chosen))
    return HTMLResponse(sheets.sheets(found.content.exercise, chosen, found.title(language), language))


def _to_print(database: Database, found: PracticeSet) -> dict[int, Variant]:
    variants = {number: variant for number, (variant, _) in practice.variants_of(database, found.id).items()}
    budgets.need("answer", _PRINTED_VARIANT_BYTES * len(variants))
    return variants


@_api.get("/practice/{id}/key.html", response_class=HTMLResponse)
@slow
def practice_answer_key(found: OwnSet, database: TheDatabase, language: Language = "en") -> HTMLResponse:
    variants = _to_print(database, found)
    return HTMLResponse(sheets.answer_key(found.content.exercise, variants, found.title(language), language))


@_api.get("/practice/{id}/moodle.xml", response_class=Response, responses={200: {"content": {"application/xml": {}}}})
@slow
def practice_for_moodle(found: OwnSet, database: TheDatabase, language: Language = "en") -> Response:
    """A Cloze question for each variant, to import into Moodle's question bank."""
    variants = _to_print(database, found)
    title = found.title(language)
    questions = moodle.moodle_xml(found.content.exercise, variants, title, found.id, language)
    return download(questions, "application/xml", title, "moodle.xml")


class Joining(Model):
    browser: str = Field(pattern=r"^[0-9a-f]{32}$", description="Random, and kept secret by the browser that made it.")


class Joined(BaseModel):
    token: str


@_api.post("/practice/{id}/seats")
def take_seat(id: str, joining: Joining, database: TheDatabase) -> Joined:
    """Deals a variant to a student, whose page is /v/{token}. The same `browser` always gets the same seat."""
    return Joined(token=practice_seats.deal(database, id, joining.browser))


class Marked(BaseModel):
    value: float
    verdict: Verdict
    slips: tuple[str, ...]


def _marked(answers: dict[str, Answer]) -> dict[str, Marked]:
    return {name: Marked(value=each.value, verdict=each.verdict, slips=each.slips) for name, each in answers.items()}


class Task(BaseModel):
    title: dict[Language, str]
    variant: int
    asks: Part
    digits: int
    rate: float
    letters: Letters
    widths: list[float] = Field(description="Of each parameter's link, in the figure's pens.")
    tolerance: dict[Language, str]
    terms: dict[Language, list[tuple[str, Text]]]
    givens: dict[str, tuple[Markup, float]] = Field(description="(symbol, value) by name.")
    blanks: list[task.Blank] = Field(description="The values to fill in, in order: `name`, `symbol` and `hint`.")
    answers: dict[str, Marked]


@_api.get("/seats/{token}")
def get_task(seat: TheSeat, database: TheDatabase) -> Task:
    exercise = seat.practice.content.exercise
    subjects = {language: task.subject_for(exercise, seat.variant, language) for language in LANGUAGES}
    formulas = Formulas(subjects["en"].update)
    return Task(
        title=seat.practice.content.title,
        variant=seat.number,
        asks=exercise.asks,
        digits=exercise.digits,
        rate=exercise.rate,
        letters=formulas.update.symbols.letters,
        widths=link_widths(formulas.update.trace.before.weights).round(1).tolist(),
        tolerance={language: task.tolerance(exercise, language) for language in LANGUAGES},
        terms={language: task.terms(exercise, subject) for language, subject in subjects.items()},
        givens={leaf.name: (leaf.symbol or "", leaf.value) for leaf in task.givens(exercise, formulas.update)},
        blanks=task.blanks(exercise, formulas),
        answers=_marked(practice_seats.answers_of(database, seat)),
    )


Pixels = Annotated[int, Query(ge=200, le=2000)]


class Drawn(BaseModel):
    figure: Figure


@_api.get("/seats/{token}/figure")
def get_task_figure(seat: TheSeat, width: Pixels, height: Pixels) -> Drawn:
    """The diagram's geometry for a screen of this size."""
    return Drawn(figure=task.screen_figure(seat.practice.content.exercise, width, height))


def _read_answer(given: float | str) -> float:
    value = typed_number(given) if isinstance(given, str) else given
    if value is None:
        raise Refusal("", "not_a_number", text=str(given)[:40])
    if abs(value) > limits.PRACTICE_ANSWER:
        raise Refusal("", "practice_answer_too_large")
    return value


Typed = Annotated[Number | str, AfterValidator(_read_answer)]


class Answers(Model):
    answers: dict[str, Typed] = Field(
        max_length=limits.PRACTICE_VALUES, description="By name: numbers, or text such as −0,25."
    )


@_api.post("/seats/{token}/answers")
def give_answers(
    seat: TheSeat, given: Annotated[Answers, Body(examples=[{"answers": {"output:2": 0.591}}])], database: TheDatabase
) -> dict[str, Marked]:
    """Stores the values, and gives a verdict on every answer so far. It never gives the right value."""
    return _marked(practice_seats.answer(database, seat, {name: float(v) for name, v in given.answers.items()}))


router = APIRouter()
router.include_router(_api)


@router.get("/practice/{id}", include_in_schema=False)
@router.get("/practice/{id}/sheets", include_in_schema=False)
@router.get("/practice/{id}/key", include_in_schema=False)
@router.get("/p/{id}", include_in_schema=False)
@router.get("/v/{token}", include_in_schema=False)
async def practice_page(request: Request) -> HTMLResponse:
    return pages.shell(request, "practice")
