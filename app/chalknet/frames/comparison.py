"""The runs that are laid over the error chart, each with what tells it from the others."""

from dataclasses import dataclass

import numpy as np

from chalknet.frames.view import Screen
from chalknet.runs import branches
from chalknet.runs.branches import Branch, Difference
from chalknet.runs.snapshot import Snapshot


@dataclass(frozen=True)
class Compared:
    id: str
    name: str
    lesson: str | None
    shape: str
    related: bool  # of one descent with the run on screen
    differences: list[Difference]  # from the rest of its descent here
    curve: bytes  # (epochs, error, test error) of each point, with NaN where there is no test error


@dataclass(frozen=True)
class Comparison:
    differences: list[Difference]  # of the run on screen
    others: list[Compared]


def _curve(run: Snapshot) -> bytes:
    points = np.array(run.curve(), "<f8")
    points[:, 0] /= run.setup.problem.per_epoch
    return points.tobytes()


def comparison(screen: Screen) -> Comparison:
    if not screen.compared:
        return Comparison([], [])
    ids = {run.id for run in (*screen.compared, screen.shown)}

    def generation(run: Snapshot) -> tuple[bool, bool]:
        return run.identity.parent in ids, run.identity.parent is not None

    runs = sorted((*screen.compared, screen.shown), key=generation)
    found = branches.labels([Branch(run.identity, branches.traits(run.setup.spec), run.edits) for run in runs])
    labels = {run.id: label for run, label in zip(runs, found, strict=True)}
    others = [
        Compared(
            id=run.id,
            name=run.about.name,
            lesson=run.about.lesson,
            shape=branches.shape_of(run.setup.problem.network),
            related=run.identity.family == screen.shown.identity.family,
            differences=labels[run.id],
            curve=_curve(run),
        )
        for run in screen.compared
    ]
    return Comparison(labels[screen.shown.id], others)
