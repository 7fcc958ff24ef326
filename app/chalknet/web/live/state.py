"""Reads a live run or desk into the states of frames/state.py.

Each function reads all that can change at once, and returns a function that does the slow rest in any thread.
So a state is of one instant, whatever happens while it is being made.
"""

from collections.abc import Callable
from typing import Any

from chalknet.classroom.desks.lesson_plan import LessonPlace, place_of
from chalknet.classroom.questions import tally
from chalknet.frames.state import DeskState, PageState, Question, RunState, ScriptState, settings
from chalknet.frames.view import Screen, View
from chalknet.runs.calls import sample_trace
from chalknet.runs.snapshot import Snapshot
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.live_run import LiveRun

Source = LiveRun | LiveDesk


def _position(source: Source) -> dict[str, Any]:
    """The fields of Position but the errors. Each of the states checks them as it takes them."""
    live = source.live
    shown = live.shown
    return {
        "id": shown.id,
        "updates": shown.cursor.updates,
        "beat": shown.beat,
        "beats": shown.outline.beats,
        "head": shown.head.updates,
        "epochs": shown.cursor.updates // shown.setup.problem.per_epoch,
        "status": shown.status,
        "playing": live.playing,
        "busy": live.training,
        "followers": source.followers + sum(desk.followers for desk in live.desks if source is live),
        "undoable": len(shown.edits) + len(shown.before_changes),
        "kept": shown.kept,
        "unretraced": shown.timeline.unretraced,
    }


def _errors(shown: Snapshot) -> dict[str, Any]:
    error, test_error = shown.moment.errors
    return {"error": error, "test_error": test_error}


def _question(at: LiveDesk) -> Question | None:
    asked = at.question
    if asked is None:
        return None
    values = at.answers.by_token.values()
    spread = None if at.is_asking else tally(asked, values)
    return Question(asked.id, asked.digits, asked.symbol, asked.formulas, asked.givens, len(values), spread)


def desk_state(at: LiveDesk) -> DeskState:
    desk = at.desk
    return DeskState(
        id=desk.id,
        code=desk.code,
        undos=len(desk.undos),
        redos=len(desk.redos),
        compared=list(desk.compared),
        recalls=desk.recalls,
        left=desk.left,
        steps_away=desk.step is None,
        view=desk.view,
        large=desk.large,
        unfolded=desk.unfolded,
        question=_question(at),
    )


def screen(source: Source, view: View) -> Screen:
    live = source.live
    if not isinstance(source, LiveDesk):
        return Screen(live.shown, view, live.racing)
    compared = tuple(other.shown for other in source.shown.compared)
    return Screen(live.shown, view, live.racing, compared, source.desk.unfolded, source.desk.probes)


def lesson_place(source: Source) -> Callable[[], LessonPlace | None]:
    shown, step = source.live.shown, source.desk.step if isinstance(source, LiveDesk) else 0
    return lambda: place_of(step, shown)


def _on_socket(source: Source) -> dict[str, Any]:
    return {
        "desk": desk_state(source) if isinstance(source, LiveDesk) else None,
        "trouble": source.live.trouble or source.trouble,
    }


def run_state(source: Source, with_key: bool = False, all_edits: bool = False) -> Callable[[], RunState]:
    shown, position = source.live.shown, _position(source)

    def make() -> RunState:
        network = shown.setup.network_with(shown.moment.state.weights)
        key = shown.identity.key if with_key else None
        errors = _errors(shown) if shown.setup.problem.network.has_targets else {"error": None, "test_error": None}
        return RunState(**position, **errors, **vars(settings(shown, all_edits)), network=network, key=key)

    return make


def script_state(source: Source) -> Callable[[], ScriptState]:
    shown, of_run, on_socket = source.live.shown, run_state(source), _on_socket(source)
    lesson = lesson_place(source)

    def make() -> ScriptState:
        trace = shown.moment.trace
        sample = sample_trace(trace, shown.outline.spot(shown.beat).slot) if trace.finite else None
        return ScriptState(**vars(of_run()), **on_socket, lesson=lesson(), sample=sample)

    return make


def page_state(source: Source) -> Callable[[], PageState]:
    shown, position, on_socket = source.live.shown, _position(source), _on_socket(source)
    lesson = lesson_place(source)
    shown_at = None
    if isinstance(source, LiveRun) and source.desks:
        shown_at = min(source.desks, key=lambda at: (not at.desk.code, not at.watchers)).desk.id
    return lambda: PageState(**position, **_errors(shown), **on_socket, lesson=lesson(), shown_at=shown_at)
