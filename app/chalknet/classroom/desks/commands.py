"""What can be done at a desk: all that can be done to a run, and these."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from chalknet import limits
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.commands import AnyCommand, Name, by_verb
from chalknet.spec.model import Count
from chalknet.teach.plots import PlotName, ViewName
from chalknet.teach.probes import OwnInput, SurfaceChoice
from chalknet.teach.why.derivation import Unfolding


class Opening(Model):
    """What to put on a desk: one of `lesson`, `run`, `copy_of` and `setup`. With none of them, the first lesson."""

    lesson: Name | None = None
    run: Name | None = Field(None, description="A run of one's own.")
    key: Name | None = Field(None, description="That run's key, unless it was made at a desk with this desk's key.")
    copy_of: Name | None = Field(None, description="Anyone's run.")
    setup: str | None = Field(None, max_length=limits.LINK_LENGTH, description="What follows #setup= in a link.")
    updates: Count | None = Field(None, description="Where to put the cursor of a lesson or a copy.")
    beat: Count = 0

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if sum(each is not None for each in (self.lesson, self.run, self.copy_of, self.setup)) > 1:
            raise Refusal("lesson", "open_one_thing")
        return self


class NewDesk(Opening):
    reuse: Name | None = Field(None, description="A desk of yours to open it on, if that is still there.")
    left_desk: Name | None = Field(None, description="The desk that was being followed, which can call this one back.")
    left_run: Name | None = Field(None, description="Or the run that was being watched.")


class Open(Opening):
    """Moves the desk, and all who follow it, to a lesson or a run."""

    do: Literal["open"]


class Redo(Model):
    """Takes back an `undo`."""

    do: Literal["redo"]


class RemoveEdit(Model):
    """Takes the run's last edit out, whenever that was made. This is a change like any other, and can be undone."""

    do: Literal["remove_edit"]


class Fork(Model):
    """Moves the desk to a branch of its run, and compares that with the original."""

    do: Literal["fork"]


class Compare(Model):
    """Lays another run's error over the chart, or takes it off."""

    do: Literal["compare"]
    run: Name
    remove: bool = False


class Show(Model):
    """Chooses the view for everyone who follows, or the plot that is the large one in the learning view."""

    do: Literal["show"]
    view: ViewName = "learn"
    large: PlotName | None = Field(None, description="Left out, it stays as it is.")


class Unfold(Model):
    """Puts a derivation on the board, for everyone who follows. A move of the cursor takes it off."""

    do: Literal["unfold"]
    derivation: Unfolding | None = Field(description="Null takes it off.")


class ChooseSurface(SurfaceChoice):
    """Chooses the two weights of the error surface, for everyone who follows."""

    do: Literal["surface"]


class Try(Model):
    """Shows everyone who follows what the network makes of an input. The run does not change."""

    do: Literal["try"]
    input: OwnInput | None = Field(None, description="Left out, it is put away.")


class Share(Model):
    """Gives the desk a short link."""

    do: Literal["share"]


class Recall(Model):
    """Calls back the followers who have gone their own way, even those who are offline now."""

    do: Literal["recall"]


class Ask(Model):
    """Moves to the next beat that works something out, and hides its result until `reveal` or the next move."""

    do: Literal["ask"]
    digits: int = Field(3, ge=1, le=9)


class Reveal(Model):
    do: Literal["reveal"]


class GoToStep(Model):
    """Shows a step of the run's lesson. If that needs another set-up, the desk moves to a branch."""

    do: Literal["lesson_step"]
    step: Count | None = Field(description="From 0. Null puts the steps away.")
    move: Literal["stay", "begin", "play", "finish"] = Field(
        "finish", description="The run stays, goes to where the step begins, plays to its end, or goes there at once."
    )


AnyDeskCommand = (
    AnyCommand
    | GoToStep
    | Redo
    | RemoveEdit
    | Open
    | Fork
    | Compare
    | Show
    | Unfold
    | ChooseSurface
    | Try
    | Share
    | Recall
    | Ask
    | Reveal
)
if TYPE_CHECKING:
    DeskCommand = AnyDeskCommand
else:
    DeskCommand = by_verb(AnyDeskCommand)
