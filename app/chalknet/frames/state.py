"""What REST and the websocket say of a run, and the socket's answers to commands."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pydantic import BaseModel, Field

from chalknet.classroom.desks.desk import Left
from chalknet.classroom.desks.lesson_plan import LessonPlace
from chalknet.classroom.questions import Tally
from chalknet.core.network import Network
from chalknet.frames.view import Screen
from chalknet.refusals import Refusal
from chalknet.runs import commands
from chalknet.runs.calls import HasNetwork, SampleTrace
from chalknet.runs.edits import Edit, Tuning
from chalknet.runs.snapshot import About, RunStatus, Snapshot
from chalknet.spec import weights
from chalknet.spec.faults import Fault
from chalknet.spec.model import Stop, Training
from chalknet.teach.formulas.line import Printed
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.lessons import lessons
from chalknet.teach.plots import PlotName, ViewName
from chalknet.teach.why.derivation import Unfolding

_LISTED_WEIGHTS = 20
_LISTED_EDITS = 50


def _is_absent(value: object) -> bool:
    return value is None


class EditMade(BaseModel):
    updates: int
    weights: dict[str, float] = Field(description=f"The first {_LISTED_WEIGHTS} that were set, by path.")
    weights_set: int
    training: Tuning


class Position(BaseModel):
    id: str
    updates: int = Field(description="The cursor: how many updates have been made to the weights shown.")
    beat: int = Field(description="The beat, from 0, of the update that comes next.")
    beats: int
    head: int = Field(description="The furthest update reached.")
    epochs: int
    test_error: float | None
    status: RunStatus = Field(description="How the last training ended.")
    playing: commands.Play | None
    busy: bool = Field(description="Whether a long command is under way.")
    followers: int
    undoable: int = Field(description="How many edits and changes `undo` can take back, sent to the run itself.")
    kept: bool = Field(description="Whether it is listed among its owner's runs. One that was only looked at is not.")
    unretraced: int | None = Field(
        description="Set if the last move could not stop at this update, and went to a stored one: "
        "the run was trained by another version or CPU, and this one does not arrive at the same numbers."
    )


class Settings(BaseModel):
    about: About
    training: Training
    started_from: int = Field(description="If a change kept trained weights: the update that they were taken from.")
    edits: list[EditMade] = Field(description=f"The last {_LISTED_EDITS}; from GET /api/runs/{{id}}, all of them.")


class PageSettings(Settings):
    """With what the run's lesson sets, which must hold from the first frame. Its words can come later."""

    lesson_digits: int | None = None
    lesson_stop: Stop | None = None


class RunState(HasNetwork, Settings, Position):
    error: float | None = Field(description="Null if the data has no targets.")
    key: str | None = Field(
        None, description="Given only with a run that the call has just made.", exclude_if=_is_absent
    )


@dataclass(frozen=True)
class Question:
    """What everyone may know of the lecturer's question."""

    id: str
    digits: int
    symbol: Markup
    formulas: list[Printed]
    givens: list[Printed]
    answers: int
    tally: Tally | None  # only after the reveal


class DeskState(BaseModel):
    """What everyone may know of a desk."""

    id: str
    code: str | None = Field(description="Once it is shared, its short link is /{code}.")
    undos: int
    redos: int
    compared: list[str]
    recalls: int
    left: Left | None
    steps_away: bool = Field(description="Whether the lesson's steps have been put away.")
    view: ViewName | None = Field(description="Null until a command has decided it.")
    large: PlotName | None
    unfolded: Unfolding | None
    question: Question | None


class _OnSocket(BaseModel):
    type: Literal["state"] = "state"
    desk: DeskState | None = Field(None, exclude_if=_is_absent)
    lesson: LessonPlace | None = Field(None, exclude_if=_is_absent)
    trouble: Fault | None = Field(None, exclude_if=_is_absent, description="What could not be stored or read.")


class ScriptState(RunState, _OnSocket):
    """For a socket that has sent no view."""

    sample: SampleTrace | None


class PageState(Position, _OnSocket):
    """For pages, which get the rest as parts."""

    error: float
    shown_at: str | None = Field(None, exclude_if=_is_absent, description="A desk to follow instead of the run.")


@dataclass(frozen=True)
class Receipt:
    """One page's own fields of a state. They are joined to the text that all pages share."""

    seq: int  # of the last command done, so that the page knows which of its moves a frame includes
    explained: int  # when it changes, the beats on hand are out of date
    is_owner: bool


class Done(BaseModel):
    """`id` and `key` are those of the fork, if the command made one."""

    type: Literal["done"] = "done"
    seq: int
    id: str | None = Field(None, exclude_if=_is_absent)
    key: str | None = Field(None, exclude_if=_is_absent)


class Failed(BaseModel):
    type: Literal["error"] = "error"
    seq: int | None
    status: int
    detail: list[Fault]


def _edit_made(network: Network, edit: Edit) -> EditMade:
    listed = {weights.path_to(network, p): edit.weights[p] for p in islice(edit.weights, _LISTED_WEIGHTS)}
    return EditMade(updates=edit.updates, weights=listed, weights_set=len(edit.weights), training=edit.training)


def _settings(shown: Snapshot, listed: Iterable[Edit]) -> Settings:
    edits = [_edit_made(shown.setup.problem.network, edit) for edit in listed]
    started_from = shown.identity.started_from
    return Settings(about=shown.about, training=shown.moment.training, started_from=started_from, edits=edits)


def settings(shown: Snapshot, all_edits: bool = False) -> Settings:
    """Were every answer to list every edit, the 2,000th edit would cost many times the first."""
    return _settings(shown, shown.edits if all_edits else shown.edits[-_LISTED_EDITS:])


def settings_part(screen: Screen) -> PageSettings:
    """The chart marks one edit at each update, so earlier ones at the same update are left out."""
    shown = screen.shown
    last_edits = {edit.updates: edit for edit in shown.edits}
    part = PageSettings(**vars(_settings(shown, last_edits.values())))
    if shown.about.lesson:
        with suppress(Refusal):  # the lesson is gone or damaged
            lesson = lessons.lesson(shown.about.lesson)
            part.lesson_digits, part.lesson_stop = lesson.digits, lesson.stop
    return part
