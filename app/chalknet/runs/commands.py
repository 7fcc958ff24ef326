"""What can be done to a run. REST and the websocket take the same commands."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from chalknet import limits
from chalknet.data.encoding import Features
from chalknet.data.sources import DataSpec
from chalknet.model import Model
from chalknet.runs.timeline import Tuning
from chalknet.spec.model import Count, Stop
from chalknet.spec.network import Matrix, NetworkSpec, Number, Vector
from chalknet.teach.formulas.notation import Notation

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
Place = Annotated[str, Field(pattern=r"^[yp][0-9]{1,7}$", description="y and a unit's number, or p and a parameter's.")]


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
    until: Stop = Stop()


class Pause(Model):
    """Stops play, and any training in progress."""

    do: Literal["pause"]


class EditRun(Model):
    """Sets weights or tunes training at an update. Before the head, it forks the run, so nothing is lost."""

    do: Literal["edit"]
    updates: Count | None = Field(None, description="The cursor, if left out.")
    weights: dict[Name, Number | Vector | Matrix] = Field(
        {}, description="By path in `network`: layers.0.weights is a matrix, layers.0.weights.1.0 one weight."
    )
    training: Tuning = Tuning()


class Undo(Model):
    """Takes the last edit back, or else the last change. If there has been training since, it forks the run there."""

    do: Literal["undo"]


class RowChange(Model):
    """Replaces a row's inputs or targets; with no `row`, adds one; with nothing but `row`, removes it."""

    row: Count | None = None
    inputs: Vector | None = Field(None, description="As the network sees them.")
    point: Vector | None = Field(
        None, description="In place of `inputs`: the raw numbers that derived inputs are made of."
    )
    targets: Vector | None = None


class Change(Model):
    """Starts again from the weights at the cursor, with another shape, other data or other settings.

    What is left out stays, or is fitted to what is given. A run that has been trained or named is forked.
    """

    do: Literal["change"]
    network: NetworkSpec | None = None
    data: DataSpec | None = None
    rows: list[RowChange] = Field([], max_length=1_000, description="Changes to the run's own training rows.")
    features: Features | None = Field(None, description="Other derived inputs, of the same points.")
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
    bookmarks: list[Bookmark] | None = Field(None, max_length=limits.BOOKMARKS)


class Select(Model):
    """Opens a neuron or a link for everyone who follows; with `go`, also moves to its beat in the current phase."""

    do: Literal["select"]
    place: Place | None = None
    go: bool = False


class Share(Model):
    """Keeps the run and gives it a short code. Whoever opens its links stays with it, even if it was handed over."""

    do: Literal["share"]


class HandOver(Model):
    """For the next three hours, sends whoever follows this run on to another run of the same owner."""

    do: Literal["hand_over"]
    id: Name
    key: Name


class Recall(Model):
    """Calls back the followers who have gone off on forks of their own."""

    do: Literal["recall"]


class Ask(Model):
    """Moves to the next beat that works something out, and hides its result until `reveal` or the next move."""

    do: Literal["ask"]
    digits: int = Field(3, ge=1, le=9)


class Reveal(Model):
    do: Literal["reveal"]


def _verb(command: Any) -> str:
    return f"<{command.get('do') if isinstance(command, dict) else getattr(command, 'do', '')}>"


Command = Annotated[
    Annotated[Train, Tag("<train>")]
    | Annotated[Seek, Tag("<seek>")]
    | Annotated[Step, Tag("<step>")]
    | Annotated[Play, Tag("<play>")]
    | Annotated[Pause, Tag("<pause>")]
    | Annotated[EditRun, Tag("<edit>")]
    | Annotated[Undo, Tag("<undo>")]
    | Annotated[Change, Tag("<change>")]
    | Annotated[Describe, Tag("<describe>")]
    | Annotated[Select, Tag("<select>")]
    | Annotated[Share, Tag("<share>")]
    | Annotated[HandOver, Tag("<hand_over>")]
    | Annotated[Recall, Tag("<recall>")]
    | Annotated[Ask, Tag("<ask>")]
    | Annotated[Reveal, Tag("<reveal>")],
    Discriminator(
        _verb,
        custom_error_type="command",
        custom_error_message="`do` should be train, seek, step, play, pause, edit, undo, change, describe, select, "
        "share, hand_over, recall, ask or reveal",
    ),
]
