"""REST for desks: making and commanding them, and the answers to their questions."""

import contextlib
from typing import Annotated

from fastapi import Body, Depends
from pydantic import Field

from chalknet.budgets import current_caller
from chalknet.classroom import questions
from chalknet.classroom.desks import commands
from chalknet.classroom.desks.lesson_plan import LessonPlace
from chalknet.frames.state import DeskState, RunState
from chalknet.model import Model
from chalknet.refusals import CannotStore, NotFound, Refusal
from chalknet.runs import keys
from chalknet.runs.commands import Name
from chalknet.runs.identity import Owner
from chalknet.web.api.routing import CallerLeft, GivenKey, TheDesks, api_router
from chalknet.web.live.desk_commands import command_desk, desk_for
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.state import desk_state, lesson_place, run_state

router = api_router("desks")
_KEY_LENGTHS = range(16, 201)
_COMMANDS = {
    "open": {"do": "open", "lesson": "mazur"},
    "step": {"do": "step", "by": "phase"},
    "share": {"do": "share"},
    "ask": {"do": "ask", "digits": 3},
    "undo": {"do": "undo"},
}


class DeskAnswer(DeskState):
    run: RunState
    lesson: LessonPlace | None
    key: str | None = Field(None, description="Given only when the desk is made.", exclude_if=lambda key: key is None)


async def _any_desk(id: str, desks: TheDesks) -> LiveDesk:
    return await desks.open(id)


AnyDesk = Annotated[LiveDesk, Depends(_any_desk)]


async def _own_desk(at: AnyDesk, key: GivenKey) -> LiveDesk:
    at.check_key(key)
    return at


OwnDesk = Annotated[LiveDesk, Depends(_own_desk)]


async def _caller(key: GivenKey) -> Owner:
    return Owner(key or keys.new_key(), current_caller.get().is_host)


Caller = Annotated[Owner, Depends(_caller)]


async def _answer(at: LiveDesk, key: str | None = None) -> DeskAnswer:
    desk, run, lesson = desk_state(at), run_state(at), lesson_place(at)
    return await at.live.compute(lambda: DeskAnswer(**vars(desk), run=run(), lesson=lesson(), key=key))


@router.post("/desks")
async def create_desk(
    desks: TheDesks, caller: Caller, left: CallerLeft, new: commands.NewDesk | None = None
) -> DeskAnswer:
    """Makes a desk, which anyone can follow at /d/{id}. Its key also opens every run that is made at it.

    If a key is sent, the desk takes that one. If `run` is on a shared desk of yours, that desk is the answer,
    unless `reuse` names another shared one.
    """
    if len(caller.key) not in _KEY_LENGTHS:
        raise Refusal("key", "key_length", least=_KEY_LENGTHS[0], most=_KEY_LENGTHS[-1])
    if caller.is_host:
        with contextlib.suppress(CannotStore):  # a full disk does not stop her opening a lesson
            await desks.adopt(caller.key)
    return await _answer(await desk_for(desks, new or commands.NewDesk(), caller, left), caller.key)


@router.get("/desks/{id}")
async def get_desk(at: AnyDesk) -> DeskAnswer:
    return await _answer(at)


@router.post("/desks/{id}/commands")
async def command_a_desk(
    at: OwnDesk,
    command: Annotated[
        commands.DeskCommand, Body(openapi_examples={name: {"value": each} for name, each in _COMMANDS.items()})
    ],
    desks: TheDesks,
    caller: Caller,
    left: CallerLeft,
) -> DeskAnswer:
    """Answers once the command is done and stored. If it made a branch, the desk has moved there."""
    await command_desk(desks, at, command, caller, left)
    await desks.hub.save(at.live, at)
    return await _answer(at)


class Answer(Model):
    question: Name = Field(description="The desk's `question.id`.")
    token: str = Field(min_length=16, max_length=64, description="Any random text; the same token replaces its answer.")
    value: float = Field(ge=-1e300, le=1e300)


@router.put("/desks/{id}/question/answer", status_code=204)
async def answer(at: AnyDesk, given: Answer, desks: TheDesks) -> None:
    await desks.answer(at, given.question, given.token, given.value)


@router.get("/desks/{id}/question/tally")
async def tally(at: OwnDesk) -> questions.Tally:
    if at.question is None:
        raise NotFound("question", "no_question")
    return questions.tally(at.question, at.answers.by_token.values())
