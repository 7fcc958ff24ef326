"""What REST and the websocket say of a run."""

from typing import Any

from pydantic import BaseModel, Field

from chalknet.runs import commands
from chalknet.runs.calls import HasNetwork
from chalknet.runs.snapshot import About, RunStatus, Sharing, Snapshot
from chalknet.runs.timeline import Tuning
from chalknet.spec import weights
from chalknet.spec.faults import fault
from chalknet.spec.model import Training
from chalknet.web.live.live_run import Live

_LISTED_WEIGHTS = 20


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
    error: float
    test_error: float | None
    status: RunStatus = Field(description="How the last training ended.")
    playing: commands.Play | None
    busy: bool = Field(description="Whether a long command is under way.")
    followers: int
    undoable: int = Field(description="How many edits and changes `undo` can take back.")
    kept: bool
    sharing: Sharing


class Settings(BaseModel):
    about: About
    training: Training
    edits: list[EditMade]


class RunState(HasNetwork, Settings, Position):
    key: str | None = Field(
        None, description="Given only with a run that the call has just made.", exclude_if=lambda key: not key
    )


def position(live: Live, shown: Snapshot) -> dict[str, Any]:
    """The fields of Position. A plain dictionary, because play makes a great many."""
    error, test_error = shown.moment.errors
    return {
        "id": shown.id,
        "updates": shown.cursor.updates,
        "beat": shown.beat,
        "beats": shown.moment.outline.beats,
        "head": shown.head.updates,
        "epochs": shown.cursor.updates // shown.setup.problem.per_epoch,
        "error": error,
        "test_error": test_error,
        "status": shown.status,
        "playing": live.playing and live.playing.model_dump(),
        "busy": live.training,
        "followers": live.followers,
        "undoable": len(shown.edits) + len(live.run.earlier),
        "kept": live.run.kept,
        "sharing": shown.sharing.now().model_dump(),
    }


def settings(shown: Snapshot) -> Settings:
    network = shown.setup.problem.network
    edits = [
        EditMade(
            updates=edit.updates,
            weights={weights.path_to(network, p): edit.weights[p] for p in list(edit.weights)[:_LISTED_WEIGHTS]},
            weights_set=len(edit.weights),
            training=edit.training,
        )
        for edit in shown.edits
    ]
    return Settings(about=shown.about, training=shown.moment.training, edits=edits)


def run_state(live: Live, shown: Snapshot, with_key: bool = False) -> RunState:
    network = shown.setup.network_with(shown.moment.state.weights)
    return RunState(
        **position(live, shown), **vars(settings(shown)), network=network, key=shown.key if with_key else None
    )


def notices(live: Live) -> dict[str, Any]:
    """What a socket's state carries only now and then. Answers are told, as a tally, only after the reveal."""
    told: dict[str, Any] = {"trouble": fault(live.trouble).model_dump()} if live.trouble and live.unsaved else {}
    if question := live.question:
        public = {name: getattr(question, name) for name in ("id", "digits", "symbol", "formulas", "givens")}
        tally = question.tally() if not live.is_asking else None
        told["question"] = {**public, "answers": len(question.answers), "tally": tally}
    return told
