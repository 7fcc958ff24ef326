"""REST for lessons: the gallery, and the teacher's own."""

import asyncio

from fastapi import Depends
from pydantic import BaseModel, Field

from chalknet.data.sources import TableData
from chalknet.model import Model
from chalknet.teach.lessons import lessons
from chalknet.web.api.routing import OwnRun, api_router, only_local

router = api_router("lessons")


class LessonEntry(BaseModel):
    name: str
    group: str
    title: lessons.Text


@router.get("/lessons")
def list_lessons() -> list[LessonEntry]:
    return [LessonEntry(name=name, group=each.group, title=each.title) for name, each in lessons.gallery().items()]


@router.get("/lessons/{name}", response_model_exclude_none=True)
def get_lesson(name: str) -> lessons.Lesson:
    """A lesson, whose `spec` can be sent to any call that takes one. `or` is the textbook's example."""
    return lessons.lesson(name)


class NewLesson(Model):
    title: str = Field(min_length=1, max_length=80)
    summary: str = Field("", max_length=1000)
    digits: int = Field(3, ge=1, le=9)


class SavedLesson(BaseModel):
    name: str


@router.post("/runs/{id}/lesson", dependencies=[Depends(only_local)])
async def save_as_lesson(live: OwnRun, new: NewLesson) -> SavedLesson:
    """Adds the set-up and the weights at the cursor to the gallery. Only from the server's own computer."""
    shown = live.shown
    setup, moment = shown.setup, shown.moment

    def saved() -> str:
        spec = setup.spec.model_copy(
            update={"network": setup.network_with(moment.state.weights), "training": moment.training}
        )
        rows = setup.data.stored() if isinstance(spec.data, TableData) else None
        summary: lessons.Text | None = {"en": new.summary} if new.summary else None
        notation = shown.about.notation
        return lessons.save(
            lessons.Lesson(
                title={"en": new.title}, summary=summary, spec=spec, dataset=rows, notation=notation, digits=new.digits
            )
        )

    return SavedLesson(name=await asyncio.to_thread(saved))
