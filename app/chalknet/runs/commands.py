"""What can be done to a run. REST and the websocket take the same commands."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import Discriminator, Field, Tag

from chalknet import limits
from chalknet.data.encoding import Features
from chalknet.data.sources import DataSpec, Image
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.edits import Tuning
from chalknet.spec.model import Count, Stop
from chalknet.spec.network import NetworkSpec, Number, Vector, WeightRow, Weights
from chalknet.spec.wiring import LinkState
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.why.derivation import Place as Place

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
_Row = Annotated[list[Number | Vector], Field(min_length=1, max_length=limits.NEURONS, fail_fast=True)]


class Train(Stop):
    """Trains on from the cursor: `updates` more, or `epochs` more, or until the error is below `error`."""

    do: Literal["train"]


class Seek(Model):
    """Puts the cursor on an update that has been reached, and on one of its beats."""

    do: Literal["seek"]
    updates: Count
    beat: Count = 0


class Step(Model):
    do: Literal["step"]
    by: Literal["beat", "layer", "phase", "sample", "update", "epoch"] = "beat"
    back: bool = False


class Play(Model):
    """Moves on by itself until paused or until `until`, whose updates and epochs count from the run's start."""

    do: Literal["play"]
    by: Literal["beat", "update", "epoch"] = "epoch"
    per_second: float | None = Field(None, ge=0.1, le=1e9, description="Leave out for flat out.")
    doubling: float | None = Field(None, ge=0.1, le=3600, description="The seconds in which `per_second` doubles.")
    until: Stop = Stop()


class Pause(Model):
    """Stops play, and any training in progress."""

    do: Literal["pause"]


class EditRun(Model):
    """Sets weights or tunes training at an update. Before the head, it forks the run, so nothing is lost."""

    do: Literal["edit"]
    updates: Count | None = Field(None, description="The cursor, if left out.")
    weights: dict[Name, Number | WeightRow | Weights] = Field(
        {}, description="By path in `network`: layers.0.weights is a matrix, layers.0.weights.1.0 one weight."
    )
    training: Tuning = Tuning()


class Undo(Model):
    """Takes the last edit back, or else the last change. If there has been training since, it forks the run there."""

    do: Literal["undo"]


class RowChange(Model):
    """Replaces a row's inputs or targets; with no `row`, adds one; with nothing but `row`, removes it."""

    row: Count | None = None
    inputs: _Row | None = Field(None, description="As the network sees them. A sequence is [tick][value], or flat.")
    point: _Row | None = Field(
        None, description="In place of `inputs`: the raw numbers that derived inputs are made of."
    )
    targets: _Row | None = None


class ByTick(Model):
    """Whether a recurrent network's own rows have an input, and a target, on each tick."""

    inputs: bool
    targets: bool


class Change(Model):
    """Starts again from the weights at the cursor, with another shape, other data or other settings.

    What is left out stays, or is fitted to what is given. A run that has been trained or named is forked.
    """

    do: Literal["change"]
    network: NetworkSpec | None = None
    data: DataSpec | None = None
    rows: list[RowChange] = Field([], max_length=1_000, description="Changes to the run's own training rows.")
    features: Features | None = Field(None, description="Other derived inputs, of the same points.")
    by_tick: ByTick | None = None
    image: Image = Field(None, description="Declares the rows to be pictures of [height, width]; null takes it back.")
    wiring: dict[Name, LinkState] = Field({}, description="Cuts, freezes or restores the parameters at each path.")
    training: dict[str, Any] = Field({}, description="Any keys of a spec's `training`.")
    keep_weights: bool = True


class Bookmark(Model):
    updates: Count
    beat: Count = 0
    label: Name = ""


class Describe(Model):
    """Sets what a run says of itself. Each field left out stays as it is."""

    do: Literal["describe"]
    name: Name | None = None
    notation: Notation | None = None
    goal: Stop | None = Field(None, description="Where the page's Train and Play stop.")
    bookmarks: list[Bookmark] | None = Field(None, max_length=limits.BOOKMARKS)


class SetBookmark(Bookmark):
    """Sets the bookmark at one place, in place of any that is there; or removes it. The others stay."""

    do: Literal["bookmark"]
    remove: bool = False


class Select(Model):
    """Opens a neuron or a link for everyone who follows; with `go`, also moves to its beat in the current phase."""

    do: Literal["select"]
    place: Place | None = None
    go: bool = False


def by_verb(union: Any) -> Any:
    """The union of commands as pydantic should read it: told apart by `do`, with a refusal that lists the verbs."""
    models = {get_args(model.model_fields["do"].annotation)[0]: model for model in get_args(union)}

    def tag(command: Any) -> str:
        verb = command.get("do") if isinstance(command, dict) else getattr(command, "do", None)
        if not isinstance(verb, str) or verb not in models:
            raise Refusal("do", "command", verbs=", ".join(models))
        return f"<{verb}>"

    tagged = [Annotated[model, Tag(f"<{verb}>")] for verb, model in models.items()]
    return Annotated[reduce(or_, tagged), Discriminator(tag)]


AnyCommand = Train | Seek | Step | Play | Pause | EditRun | Undo | Change | Describe | SetBookmark | Select
if TYPE_CHECKING:
    Command = AnyCommand
else:
    Command = by_verb(AnyCommand)
