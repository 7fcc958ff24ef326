"""Edits, changes and a run's own undo. Each returns the run that it ended in: the same one, or a branch.

A trained past is never overwritten. Whatever would do so is done in a branch, and both runs are kept.
"""

from dataclasses import replace

import numpy as np

from chalknet import limits
from chalknet.data.sources import BuiltinData
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import commands
from chalknet.runs.changes import changed
from chalknet.runs.edits import Edit, Tuning
from chalknet.runs.run import Run
from chalknet.runs.setups import Tables
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import PIECE, Halt, Work
from chalknet.spec import weights

_UNDOABLE_CHANGES = 30


def _settle(run: Run, result: Run, branches: bool) -> Run:
    """Makes `result` a branch beside the run, or puts it in the run's place."""
    run.kept = True
    if branches:
        result.kept = True
        return result
    run.take_content(result.snapshot())
    return run


def _with_edits(run: Run, updates: int, edits: list[Edit], halt: Halt) -> Work[Run]:
    """The run in which `edits` are all the edits, and `updates` is the head."""
    result = Run.of(run.snapshot())
    yield from result.seek(updates, run.beat if updates == run.updates else 0, halt)
    yield run.moment.cost
    result.timeline.rewrite(edits)
    if result.timeline.schedule.effect_at(updates).weights_set:
        result.describe(handmade=True)
    if not run.timeline.setup.problem.network.learns:  # it goes back to the sample that was on screen
        yield from result.go(run.timeline.head.updates, halt=halt)
        yield from result.walk_to(run.updates, run.beat, halt)
    return _settle(run, result, branches=updates < run.timeline.trained)


def edit(run: Run, command: commands.EditRun, halt: Halt) -> Work[Run]:
    line, network = run.timeline, run.timeline.setup.problem.network
    values: dict[int, float] = {}
    for path, value in command.weights.items():
        values |= weights.assignments(network, path, value, f"weights.{path}")
    if not values and command.training == Tuning():
        raise Refusal("weights", "empty_edit")
    line.setup.spec.training.model_copy(update=command.training.model_dump(exclude_none=True)).check("training.")
    updates = run.updates if command.updates is None else command.updates
    run.check_reached(updates)
    if not network.learns:  # its weights are the same for every sample, so the edit is made as early as can be
        updates = line.edits[-1].updates if line.edits else 0
    before = line.schedule.effect_at(updates)
    edits = [*before.edits, Edit(updates=updates, weights=values, training=command.training)]
    if len(edits) > limits.EDITS or before.weights_set + len(values) > limits.EDITED_WEIGHTS:
        raise TooLarge("weights", "too_many_edits", limit=limits.EDITS, weights=limits.EDITED_WEIGHTS)
    return (yield from _with_edits(run, updates, edits, halt))


def _has_a_past(run: Run) -> bool:
    return bool(run.timeline.trained or run.about.name or run.about.bookmarks)


def _has_blown_up(run: Run) -> bool:
    return run.timeline.diverged and run.moment.errors[0] > run.timeline.history.by_update[0][0]


def _started_again(run: Run, command: commands.Change, tables: Tables) -> tuple[Run, bool]:
    """A branch that starts from the weights at the cursor, and whether it has all of them.

    It takes the name, and the bookmarks from there on.
    """
    moment, about = run.moment, run.about
    is_a_lesson = bool(about.lesson) and not about.altered
    setup, stop = changed(moment.setup, moment.state.weights, moment.training, command, tables, is_a_lesson)
    old = moment.state.weights
    carried = np.isin(old[old != 0], setup.start.weights)
    updates = min(run.updates, run.timeline.trained)
    started_from = (updates or run.identity.started_from) if carried.any() else 0
    result = Run(Timeline(setup), about, run.identity.branch(started_from=started_from))
    has_own_data = command.data is not None and not isinstance(command.data, BuiltinData)
    is_same_shape = setup.problem.network.tensors == moment.problem.network.tensors
    later = [mark for mark in about.bookmarks if mark.updates >= updates]
    result.describe(
        altered=True,
        handmade=about.handmade or has_own_data or bool(command.rows or command.wiring),
        bookmarks=[mark.model_copy(update={"updates": mark.updates - updates}) for mark in later],
        selected=about.selected if command.wiring and is_same_shape else None,
        goal=stop or about.goal,
    )
    return result, bool(carried.all())


def change(run: Run, command: commands.Change, tables: Tables, at_desk: bool = False) -> Work[Run]:
    """A desk stores what a change replaces, so there a name or a bookmark is no reason to branch."""
    yield PIECE
    origin = Run.of(run.snapshot(), run.identity)
    if _has_blown_up(run):  # such weights would only overflow again
        yield from origin.seek(0)
    result, has_all_weights = _started_again(origin, command, tables)
    has_a_past = run.timeline.trained > 0 if at_desk else _has_a_past(run)
    drops_trained_start = result.identity.started_from != run.identity.started_from
    drops_typed_work = run.about.handmade and (command.data is not None or not has_all_weights)
    branches = has_a_past or drops_trained_start or drops_typed_work
    if not branches and not at_desk:
        before = replace(run.snapshot(), before_changes=())
        run.before_changes = (*run.before_changes, before)[-_UNDOABLE_CHANGES:]
    return _settle(run, result, branches)


def remove_last_edit(run: Run, halt: Halt) -> Work[Run]:
    if not run.timeline.edits:
        raise Refusal("do", "nothing_to_undo")
    *others, last = run.timeline.edits
    return (yield from _with_edits(run, last.updates, others, halt))


def undo(run: Run, halt: Halt) -> Work[Run]:
    if run.timeline.edits:
        return (yield from remove_last_edit(run, halt))
    if not run.before_changes:
        raise Refusal("do", "nothing_to_undo")
    result = Run.of(run.before_changes[-1])
    result.describe(notation=run.about.notation)
    branches = _has_a_past(run)
    if not branches:
        run.before_changes = run.before_changes[:-1]
    return _settle(run, result, branches)
