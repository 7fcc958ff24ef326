"""A run as it is kept, in the store and in a run file alike, and the way back from that to a Run."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np
from pydantic import Field

from chalknet import limits
from chalknet.core.problem import State
from chalknet.data.dataset import Dataset
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About, Point, Snapshot
from chalknet.runs.timeline import HISTORY_POINTS, Edit, Timeline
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


def progress_of(snapshot: Snapshot) -> Progress:
    return Progress(
        about=snapshot.about,
        updates=snapshot.cursor.updates,
        beat=snapshot.beat,
        head=snapshot.head.updates,
        diverged=snapshot.diverged,
        edits=list(snapshot.edits),
        checkpoint_stride=snapshot.strides[0],
        history_stride=snapshot.strides[1],
    )


def pinned_spec(setup: Setup) -> Spec:
    """The spec with its starting weights written out, so that it no longer depends on a random generator."""
    return setup.spec.model_copy(update={"network": setup.network_with(setup.start.weights)})


def state_bytes(state: State) -> bytes:
    return state.numbers.astype("<f8").tobytes()


def revive(spec: Spec, data: Dataset, progress: Progress, states: Mapping[int, bytes], history: list[Point]) -> Run:
    """The run again. The parts may come from a file that anyone wrote, so they are checked against each other."""
    timeline = Timeline(build(spec, data))
    problem, edits = timeline.setup.problem, progress.edits
    shape, moments = timeline.setup.start.numbers.shape, [0, *(edit.updates for edit in edits), progress.head]
    sound = (
        {progress.updates, progress.head} <= states.keys()
        and max([*states, *(point[0] for point in history)]) == progress.head
        and all(len(numbers) == 8 * math.prod(shape) for numbers in states.values())
        and moments == sorted(moments)
        and all(0 <= p < shape[1] for edit in edits for p in edit.weights)
        and len(history) <= HISTORY_POINTS
        and (progress.about.selected is None or is_place(problem.network, progress.about.selected))
    )
    if sound:
        known = {
            n: State(n, np.frombuffer(numbers, "<f8").reshape(shape).astype(float)) for n, numbers in states.items()
        }
        timeline.restore(known, (progress.checkpoint_stride, progress.history_stride), progress.updates, progress.head)
        timeline.history.by_update |= {
            n: (error, test) for n, error, test in sorted(history, key=lambda point: point[0])
        }
        timeline.edits, timeline.diverged = tuple(edits), progress.diverged
        sound = all(problem.is_finite(state) for state in (*known.values(), timeline.current))
    if not sound:
        raise Refusal("checkpoints", "run_damaged")
    run = Run(timeline, progress.about, kept=True)
    run.beat = min(progress.beat, run.outline.beats - 1)
    return run
