"""A run's table of epochs, replayed from its timeline with the edits that were made on the way."""

import math

from chalknet.core.trace import trace
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import finish
from chalknet.teach.epochs import MOST_LINES, Epochs, has_epochs, table_of


def epochs_of(shown: Snapshot, with_next: bool) -> Epochs | None:
    """The last epochs before the cursor, and `with_next` the update that follows it. None if it has no such table."""
    problem, now = shown.setup.problem, shown.cursor.updates
    if not has_epochs(problem):
        return None
    end = now + with_next
    first_epoch = max(0, math.ceil(end / problem.per_epoch) - MOST_LINES // len(problem.x))
    timeline, traces = shown.timeline.copy(), []
    for updates in range(first_epoch * problem.per_epoch, now):
        finish(timeline.travel(updates))
        traces.append(trace(timeline.schedule.settings_at(updates)[1], timeline.current))
    table = table_of([*traces, shown.moment.trace], shown.about.notation)
    return Epochs(table.heads, table.start, [line for line in table.lines if line.update < end])
