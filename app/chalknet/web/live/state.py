"""Reads a live run into the states of frames/state.py."""

from typing import Any

from chalknet.frames.state import PageState, Question, RunState, ScriptState, settings
from chalknet.runs.calls import sample_trace
from chalknet.runs.snapshot import Snapshot
from chalknet.spec.faults import Fault, fault
from chalknet.web.live.live_run import Live


def _position(live: Live, shown: Snapshot) -> dict[str, Any]:
    """The fields of Position, which each of the states checks as it takes them."""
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
        "playing": live.playing,
        "busy": live.training,
        "followers": live.followers,
        "undoable": len(shown.edits) + len(live.run.earlier),
        "kept": live.run.kept,
        "sharing": shown.sharing.now(),
    }


def _question(live: Live) -> Question | None:
    asked = live.question
    if asked is None:
        return None
    tally = None if live.is_asking else asked.tally()
    return Question(asked.id, asked.digits, asked.symbol, asked.formulas, asked.givens, len(asked.answers), tally)


def _trouble(live: Live) -> Fault | None:
    return fault(live.trouble) if live.trouble and live.unsaved else None


def run_state(live: Live, shown: Snapshot, with_key: bool = False) -> RunState:
    network = shown.setup.network_with(shown.moment.state.weights)
    key = shown.key if with_key else None
    return RunState(**_position(live, shown), **vars(settings(shown)), network=network, key=key)


def script_state(live: Live, shown: Snapshot) -> ScriptState:
    trace = shown.moment.trace
    sample = sample_trace(trace, shown.moment.outline.spot(shown.beat).slot) if trace.finite else None
    return ScriptState(**vars(run_state(live, shown)), question=_question(live), trouble=_trouble(live), sample=sample)


def page_state(live: Live, shown: Snapshot) -> PageState:
    return PageState(**_position(live, shown), question=_question(live), trouble=_trouble(live))
