"""REST for lessons: the gallery, and the teacher's own."""

from typing import Annotated, Literal

from fastapi import Depends
from pydantic import BaseModel, Field, StringConstraints

from chalknet.classroom.desks.lesson_plan import plan_of
from chalknet.data.sources import TableData
from chalknet.messages import ENGLISH, Language
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import SLOW
from chalknet.spec.faults import Fault, fault
from chalknet.spec.model import Stop
from chalknet.teach.lessons import lessons, own
from chalknet.teach.lessons.steps import Text
from chalknet.web.api.readings import run_at
from chalknet.web.api.routing import CallerLeft, OwnRun, TheHub, api_router, only_host

router = api_router("lessons")
_HOST = [Depends(only_host)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


def _begun_as(shown: Snapshot) -> lessons.Lesson | None:
    return lessons.gallery().get(shown.about.lesson) if shown.about.lesson else None


def unchanged_lesson(shown: Snapshot) -> lessons.Lesson | None:
    """The lesson that the run still is. After any change or edit, its author's title and credit no longer apply."""
    return None if shown.about.altered or shown.edits else _begun_as(shown)


class LessonEntry(BaseModel):
    name: str
    group: str
    title: Text
    summary: Text | None

    @staticmethod
    def of(name: str, lesson: lessons.Lesson) -> "LessonEntry":
        return LessonEntry(name=name, group=lesson.group, title=lesson.title, summary=lesson.summary)


@router.get("/lessons")
def list_lessons() -> list[LessonEntry]:
    return [LessonEntry.of(name, each) for name, each in lessons.gallery().items()]


@router.get("/lessons/{name}", response_model_exclude_none=True)
def get_lesson(name: str) -> lessons.Lesson:
    """A lesson, whose `spec` can be sent to any call that takes one. `or` is the textbook's example."""
    return lessons.lesson(name)


class NewLesson(Model):
    title: Title
    summary: str = Field("", max_length=1000)
    digits: int = Field(3, ge=1, le=9)
    weights: Literal["start", "current"] = Field("start", description="Those before any training, or at the cursor.")
    stop: Stop | None = Field(None, description="The run's goal, if left out.")


class SavedLesson(BaseModel):
    name: str


def _goal(shown: Snapshot) -> Stop:
    if shown.about.goal:
        return shown.about.goal
    lesson = _begun_as(shown)
    stop = lesson.stop if lesson else Stop()
    return stop.model_copy(update={"error": shown.goal or stop.error})


def _lesson_from(shown: Snapshot, start: Snapshot, new: NewLesson) -> lessons.Lesson:
    setup, source = shown.setup, None if start.cursor.updates else unchanged_lesson(shown)
    network = setup.network_with(start.moment.state.weights)
    training = shown.moment.training
    if start.cursor.updates and training.order == "fixed":
        # The lesson then opens on the very update that is on screen.
        training = training.model_copy(update={"first_sample": int(start.moment.trace.samples[0])})
    spec = setup.spec.model_copy(update={"network": network, "training": training})
    return lessons.Lesson(
        title={ENGLISH: new.title},
        summary={ENGLISH: new.summary} if new.summary else None,
        credit=source.credit if source else None,
        spec=spec,
        dataset=setup.data.stored() if isinstance(spec.data, TableData) else None,
        stop=new.stop or _goal(shown),
        notation=shown.about.notation,
        digits=new.digits,
    )


@router.post("/runs/{id}/lesson", dependencies=_HOST)
async def save_as_lesson(live: OwnRun, new: NewLesson, hub: TheHub, left: CallerLeft) -> SavedLesson:
    """Adds the run's set-up and goal to the gallery. Only for the host, as are the calls below."""
    shown = live.shown
    start = await run_at(live, hub, left, 0) if new.weights == "start" else shown
    return SavedLesson(name=await SLOW.run(lambda: own.save(_lesson_from(shown, start, new))))


class OwnLesson(BaseModel):
    name: str
    title: Text | None = None
    problem: Fault | None = Field(None, description="Why the file or its steps cannot be used. It then has no title.")


def _own_lesson(name: str, read: lessons.Lesson | Refusal) -> OwnLesson:
    if isinstance(read, Refusal):
        return OwnLesson(name=name, problem=fault(read))
    try:
        if read.steps:
            plan_of(name).check()
    except Refusal as refusal:
        return OwnLesson(name=name, problem=fault(refusal))
    return OwnLesson(name=name, title=read.title)


@router.get("/own-lessons", dependencies=_HOST, response_model_exclude_none=True)
def list_own_lessons() -> list[OwnLesson]:
    """Every file in the `lessons` folder, damaged ones too."""
    return [_own_lesson(name, each) for name, each in own.listed().items()]


class NewTitle(Model):
    title: Title
    language: Language = Field(ENGLISH, description="Which title changes, if the lesson has several.")


@router.patch("/lessons/{name}", dependencies=_HOST)
async def rename_lesson(name: str, new: NewTitle, hub: TheHub) -> LessonEntry:
    """Gives an own lesson another title. Its `name` stays, so its links still work."""
    lesson = await SLOW.run(own.rename, name, new.title, new.language)
    hub.show_lesson_anew(name)
    return LessonEntry.of(name, lesson)


@router.delete("/lessons/{name}", status_code=204, dependencies=_HOST)
async def delete_lesson(name: str, hub: TheHub) -> None:
    """Removes an own lesson's file, even a damaged one. Runs that were made of it stay."""
    await SLOW.run(own.remove, name)
    hub.show_lesson_anew(name)
