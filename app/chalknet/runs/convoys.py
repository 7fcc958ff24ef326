"""A class that trains one lesson does the same arithmetic. So each guest's run goes on from where the foremost is.

The host's runs never do: she is there to watch hers learn.
"""

import threading
from typing import NamedTuple

from chalknet import limits
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.setup import Setup

_CONVOYS = 16
_LEG_SECONDS = 0.02


class _Lead(NamedTuple):
    """From update `since` to the head, no epoch's error was below the goal, except the last one if `converged`."""

    since: int
    run: Snapshot
    converged: bool


_leads: dict[tuple[Setup, float], _Lead] = {}  # by set-up and goal, the oldest first
_lock = threading.Lock()


def _can_join(run: Run) -> bool:
    """Whether its future follows from its set-up alone."""
    line, about = run.timeline, run.about
    is_plain = about.lesson and not (about.altered or about.bookmarks or line.edits or line.diverged)
    return bool(is_plain) and line.cursor is line.head and line.is_native and not run.identity.owner.is_host


def catch_up(run: Run, end: int, goal: float) -> bool:
    """Takes the foremost run's timeline, if training up to `end` would pass there. Says whether the goal is met."""
    lead = _leads.get((run.timeline.setup, goal))
    if not (lead and _can_join(run) and lead.since <= run.updates < lead.run.head.updates <= end):
        return False
    about = run.about
    run.take_content(lead.run)
    run.about = about
    run.beat, run.kept, run.goal = 0, True, goal or run.goal
    run.status = "converged" if lead.converged else "limit"
    return lead.converged


def go(run: Run, end: int, goal: float, halt: Halt = never) -> Work[None]:
    """As `Run.go`, and leaves the result for those who come after."""
    began, key = run.updates, (run.timeline.setup, goal)
    could_join = _can_join(run)
    yield from run.go(end, goal, halt)
    if could_join and _can_join(run):
        with _lock:
            lead = _leads.get(key)
            since = began
            if lead and not lead.converged and began <= lead.run.head.updates < run.updates:
                since = min(began, lead.since)
            elif lead and lead.since <= began:
                return
            _leads[key] = _Lead(since, run.snapshot(), run.status == "converged")
            if len(_leads) > _CONVOYS:
                del _leads[next(iter(_leads))]


def train(run: Run, end: int, goal: float, halt: Halt) -> Work[None]:
    """As `Run.go`, looking ahead for the foremost run every so often."""
    problem = run.timeline.setup.problem
    while _can_join(run):
        if catch_up(run, end, goal):
            return
        yield from go(run, min(end, run.updates + problem.updates_in(_LEG_SECONDS)), goal, halt)
        if run.status != "limit" or run.updates >= min(end, limits.UPDATES):
            return
    yield from run.go(end, goal, halt)
