"""How the network does on its data: scores and diagnoses, its answers, and maps of them."""

from dataclasses import dataclass

from chalknet.core.predict import predict
from chalknet.frames.scene import plane_of
from chalknet.frames.view import Screen
from chalknet.runs.snapshot import Snapshot
from chalknet.teach.diagnoses import Diagnosis, diagnose
from chalknet.teach.remedies import with_remedies
from chalknet.teach.scores import Score, gradient_sizes, score


@dataclass(frozen=True)
class Insight:
    train: Score | None
    test: Score | None
    gradients: list[float]  # the size of each weight matrix's
    diagnoses: list[Diagnosis]


def _symptoms(shown: Snapshot) -> list[Diagnosis]:
    if shown.status == "diverged":
        return [Diagnosis("diverged")]
    moment, levels = shown.moment, shown.setup.data.levels
    halfway = max(updates for updates in shown.history if updates <= moment.state.updates // 2)
    gap = levels[1] - levels[0] if levels else None
    return diagnose(moment.problem, moment.state, moment.errors[0], shown.history[halfway][0], gap, shown.goal)


def _diagnoses(shown: Snapshot) -> list[Diagnosis]:
    moment, start = shown.moment, shown.setup.start.weights.copy()
    for edit in shown.edits:
        if edit.updates == 0:
            start[list(edit.weights)] = list(edit.weights.values())
    edited = any(0 < edit.updates <= moment.state.updates for edit in shown.edits)
    return with_remedies(_symptoms(shown), shown.setup, moment.training, start, moment.state, edited)


def insight(screen: Screen) -> Insight:
    moment, data = screen.shown.moment, screen.shown.setup.data
    return Insight(
        train=score(screen.network, moment.state.weights, data, test=False),
        test=score(screen.network, moment.state.weights, data, test=True),
        gradients=gradient_sizes(moment.trace),
        diagnoses=_diagnoses(screen.shown),
    )


def answers(screen: Screen) -> list[list[float]]:
    """[training row][output]."""
    shown = screen.shown
    rows: list[list[float]] = predict(screen.network, shown.moment.state.weights, shown.setup.data.inputs).tolist()
    return rows


def output_map(screen: Screen) -> bytes | list[float] | None:
    """A shade for each point of the plane; or, with one raw input, the first output along its line."""
    plane = plane_of(screen.shown.setup.data)
    if plane is None:
        return None
    outputs = plane.answers(screen.network, screen.shown.moment.state.weights)
    return plane.shade(outputs).tobytes() if len(plane.bounds) == 2 else outputs[:, 0].tolist()


def neuron_maps(screen: Screen) -> bytes | None:
    plane = plane_of(screen.shown.setup.data)
    if plane is None:
        return None
    return plane.neuron_maps(screen.network, screen.shown.moment.state.weights).tobytes()
