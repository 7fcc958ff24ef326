"""A run's set-up and cursor, written down as a step that leads there."""

from typing import Any

import numpy as np

from chalknet.classroom.desks.lesson_plan import Plan, has_same_rows
from chalknet.refusals import Refusal
from chalknet.runs.snapshot import Snapshot
from chalknet.teach.lessons.steps import StepAction, StepChange, StepTraining

_SECONDS = 4  # that the step's training takes to watch


def _change(plan: Plan, run: Snapshot) -> StepChange:
    own, start = plan.start.setup, run.start_weights
    before = own.spec.training.model_dump()
    training: dict[str, Any] = run.moment.training.model_dump()
    if run.setup.problem.network == own.problem.network and np.array_equal(start, own.start.weights):
        return StepChange(training={key: value for key, value in training.items() if value != before[key]})
    return StepChange(network=run.setup.network_with(start).model_dump(), training=training, keep_weights=False)


def recorded(plan: Plan, run: Snapshot) -> StepAction:
    """It names its set-up and route in full, so it does the same after any other step."""
    if not has_same_rows(plan.start.setup, run.setup):
        raise Refusal("", "step_other_data")
    if any(edit.updates for edit in run.edits):
        raise Refusal("", "step_edited_midway")
    change, route, updates = _change(plan, run), run.about.notation.route, run.cursor.updates
    if not updates:
        return StepAction(change=change, route=route, walk=run.beat)
    train = StepTraining(updates=updates, by="update", per_second=max(1, round(updates / _SECONDS)))
    return StepAction(change=change, route=route, train=train)
