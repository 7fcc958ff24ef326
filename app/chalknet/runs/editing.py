"""Edits, changes and a run's own undo. Each returns the run that it ended in: the same one, or a branch.

A trained past is never overwritten. Whatever would do so is done in a branch, and both runs are kept.
"""

from dataclasses import replace

import numpy as np

from chalknet import limits
from chalknet.core.optimisers import OPTIMISERS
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
    head = run.timeline.head.updates
    if updates > head:
        raise Refusal("updates", "past_head", updates=updates, head=head)
    beat = run.beat if updates == run.updates else 0
    yield from result.seek(updates, beat, halt)
    yield run.moment.cost
    result.timeline.rewrite(edits)
    if result.timeline.effect_at(updates).weights_set:
        result.describe(handmade=True)
    return _settle(run, result, branches=updates < head)


def edit(run: Run, command: commands.EditRun, halt: Halt) -> Work[Run]:
    problem = run.timeline.setup.problem
    updates = run.updates if command.updates is None else command.updates
    values: dict[int, float] = {}
    for path, value in command.weights.items():
        values |= weights.assignments(problem.network, path, value, f"weights.{path}")
    if not values and command.training == Tuning():
        raise Refusal("weights", "empty_edit")
    if command.training.momentum and not OPTIMISERS[problem.rule.optimiser].takes_momentum:
        raise Refusal("training.momentum", "adam_momentum")
    for name in ("momentum", "l1", "l2"):
        if getattr(command.training, name) and run.timeline.setup.spec.training.rule != "backprop":
            raise Refusal(f"training.{name}", "rule_is_plain")
    before = run.timeline.effect_at(updates)
    edits = [*before.edits, Edit(updates=updates, weights=values, training=command.training)]
    if len(edits) > limits.EDITS or before.weights_set + len(values) > limits.EDITED_WEIGHTS:
        raise TooLarge("weights", "too_many_edits", limit=limits.EDITS, weights=limits.EDITED_WEIGHTS)
    return (yield from _with_edits(run, updates, edits, halt))


def _has_a_past(run: Run) -> bool:
    return bool(run.timeline.head.updates or run.about.name or run.about.bookmarks)


def _has_blown_up(run: Run) -> bool:
    return run.timeline.diverged and run.moment.errors[0] > run.timeline.history.by_update[0][0]


def _started_again(run: Run, command: commands.Change, tables: Tables) -> Run:
    """A branch that starts from the weights at the cursor. It takes the name, and the bookmarks from there on."""
    moment = run.moment
    about = run.about
    is_a_lesson = bool(about.lesson) and not about.altered
    setup, stop = changed(moment.setup, moment.state.weights, moment.training, command, tables, is_a_lesson)
    old = moment.state.weights
    is_fresh = not np.isin(old[old != 0], setup.start.weights).any()
    result = Run(Timeline(setup), about, run.identity.branch(started_from=0 if is_fresh else run.updates or None))
    own_data = command.data is not None and not isinstance(command.data, BuiltinData)
    bookmarks = [
        mark.model_copy(update={"updates": mark.updates - run.updates})
        for mark in about.bookmarks
        if mark.updates >= run.updates
    ]
    handmade = about.handmade or own_data or bool(command.rows or command.wiring)
    is_same_shape = setup.problem.network.tensors == moment.problem.network.tensors
    selected = about.selected if command.wiring and is_same_shape else None
    result.describe(altered=True, handmade=handmade, bookmarks=bookmarks, selected=selected, goal=stop or about.goal)
    return result


def _drops_typed_work(run: Run, result: Run, command: commands.Change) -> bool:
    old = run.moment.state.weights
    all_carried = np.isin(old[old != 0], result.timeline.cursor.weights).all()
    return run.about.handmade and (command.data is not None or not all_carried)


def change(run: Run, command: commands.Change, tables: Tables, at_desk: bool = False) -> Work[Run]:
    """A desk stores what a change replaces, so there a name or a bookmark is no reason to branch."""
    yield PIECE
    origin = Run.of(run.snapshot(), run.identity)
    if _has_blown_up(run):  # such weights would only overflow again
        yield from origin.seek(0)
    result = _started_again(origin, command, tables)
    has_a_past = run.timeline.head.updates > 0 if at_desk else _has_a_past(run)
    drops_trained_start = result.identity.started_from != run.identity.started_from
    branches = has_a_past or drops_trained_start or _drops_typed_work(run, result, command)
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
