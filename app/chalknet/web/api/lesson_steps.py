"""REST for what a lesson's steps give and take: its thumbnail, and writing the steps of one's own."""

from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import Body, Depends

from chalknet.budgets import current_caller
from chalknet.classroom.desks.lesson_plan import Plan, plan_of
from chalknet.classroom.desks.lesson_recording import recorded
from chalknet.frames.thumbnail import Thumbnail, thumbnail
from chalknet.refusals import Refusal
from chalknet.runs.work import QUICK, SLOW
from chalknet.teach.lessons import lessons, own
from chalknet.teach.lessons.steps import LessonStep, StepAction
from chalknet.web.api.routing import OwnRun, TheHub, api_router, only_host
from chalknet.web.once import Loads

router = api_router("lessons")
_thumbnails: WeakKeyDictionary[Plan, Thumbnail] = WeakKeyDictionary()
_drawing: Loads[Thumbnail] = Loads()


@router.get("/lessons/{name}/thumbnail")
async def get_thumbnail(name: str, hub: TheHub) -> Thumbnail:
    """The picture on the lesson's card, made of its real weights or of a real training."""
    plan = await QUICK.run(plan_of, name)
    if plan not in _thumbnails:
        what = plan, current_caller.get().is_host  # the host never waits for work that is in the guests' queue
        _thumbnails[plan] = await _drawing.get(what, lambda: hub.pool.drive(thumbnail(plan)))
    return _thumbnails[plan]


@router.get("/runs/{id}/lesson-step", response_model_exclude_none=True)
async def record_step(live: OwnRun) -> StepAction:
    """What a step must do to get from the run's lesson to its set-up and cursor. Add a `text`, and it is one."""
    shown = live.shown
    if not (name := shown.about.lesson):
        raise Refusal("", "not_a_lesson")
    return await SLOW.run(lambda: recorded(plan_of(name), shown))


@router.put("/lessons/{name}/steps", dependencies=[Depends(only_host)], response_model_exclude_none=True)
async def set_steps(
    name: str, steps: Annotated[list[LessonStep], Body(max_length=lessons.MOST_STEPS)], hub: TheHub
) -> lessons.Lesson:
    """Replaces an own lesson's steps, unless one of them cannot be done."""

    def with_steps(old: lessons.Lesson) -> lessons.Lesson:
        new = old.model_copy(update={"steps": tuple(steps)})
        Plan(name, new).check()
        return new

    lesson = await QUICK.run(own.rewrite, name, with_steps)
    hub.show_lesson_anew(name)
    return lesson
