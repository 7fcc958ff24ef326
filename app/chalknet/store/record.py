"""A run as it is kept, in the store and in a run file alike, and the way back from that to a Run."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from pydantic import Field

from chalknet import limits
from chalknet.core.problem import State
from chalknet.data.dataset import Dataset
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.edits import Edit
from chalknet.runs.identity import Identity
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About, Point, Snapshot
from chalknet.runs.timeline import HISTORY_POINTS, Timeline
from chalknet.spec.model import Count, Spec
from chalknet.spec.setup import Setup, build
from chalknet.teach.detail import is_place

Stride = Annotated[int, Field(ge=1, le=2 * limits.UPDATES)]


class Progress(Model):
    """The small part of a run, which changes with every command."""

    about: About
    updates: Count
    beat: Count
    head: Count
    diverged: bool
    edits: list[Edit] = Field(max_length=limits.EDITS)
    checkpoint_stride: Stride
    history_stride: Stride


def progress_of(snapshot: Snapshot, first_edit: int = 0) -> Progress:
    return Progress(
        about=snapshot.about,
        updates=snapshot.cursor.updates,
        beat=snapshot.beat,
        head=snapshot.head.updates,
        diverged=snapshot.timeline.diverged,
        edits=list(snapshot.edits[first_edit:]),
        checkpoint_stride=snapshot.timeline.checkpoints.stride,
        history_stride=snapshot.timeline.history.stride,
    )


def pinned_spec(setup: Setup) -> Spec:
    """The spec with its starting weights written out, so that it no longer depends on a random generator."""
    return setup.spec.model_copy(update={"network": setup.network_with(setup.start.weights)})


def pinned_spec_json(setup: Setup) -> str:
    """The network is written apart, since a member of a union is written in one long hold of the GIL."""
    spec = pinned_spec(setup)
    return f'{{"network":{spec.network.model_dump_json()},{spec.model_dump_json(exclude={"network"})[1:]}'


def state_bytes(state: State) -> bytes:
    return state.numbers.astype("<f8").tobytes()


def _fit_together(setup: Setup, progress: Progress, states: Mapping[int, bytes], history: list[Point]) -> bool:
    parameters = len(setup.start.weights)
    edited_at = [0, *(edit.updates for edit in progress.edits), progress.head]
    reached = [0, *states, *(updates for updates, _, _ in history)]
    selected = progress.about.selected
    return (
        {progress.updates, progress.head} <= {0, *states}
        and max(reached) == progress.head
        and all(len(numbers) == setup.start.numbers.nbytes for numbers in states.values())
        and edited_at == sorted(edited_at)
        and all(0 <= p < parameters for edit in progress.edits for p in edit.weights)
        and len(history) <= HISTORY_POINTS
        and (selected is None or is_place(setup.problem.network, selected))
    )


def revive(
    spec: Spec,
    data: Dataset,
    progress: Progress,
    states: Mapping[int, bytes],
    history: list[Point],
    started_from: int = 0,
) -> Run:
    """The run again. The parts may come from a file that anyone wrote, so they are checked against each other.

    The state at update 0 is the spec's own, and need not be among `states`.
    """
    setup = build(spec, data)
    if not _fit_together(setup, progress, states, history):
        raise Refusal("checkpoints", "run_damaged")
    shape = setup.start.numbers.shape
    known = {n: State(n, np.frombuffer(numbers, "<f8").reshape(shape).astype(float)) for n, numbers in states.items()}
    known[0] = setup.start
    timeline = Timeline(setup, progress.edits)
    timeline.diverged = progress.diverged
    timeline.checkpoints.stride = progress.checkpoint_stride
    timeline.history.stride = progress.history_stride
    for updates, error, test_error in sorted(history, key=lambda point: point[0]):
        timeline.history.by_update[updates] = error, test_error
    timeline.restore(known, {mark.updates for mark in progress.about.bookmarks}, progress.updates, progress.head)
    if not all(setup.problem.is_finite(state) for state in (*known.values(), timeline.current)):
        raise Refusal("checkpoints", "run_damaged")
    run = Run(timeline, progress.about, Identity.new(started_from))
    run.beat = min(progress.beat, run.outline.beats - 1)
    return run
