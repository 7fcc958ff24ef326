"""How the network does on its data: scores and diagnoses, its answers, and maps of them."""

from dataclasses import dataclass

from chalknet.core.network import Floats
from chalknet.core.predict import predict
from chalknet.data.encoding import unscaled
from chalknet.frames.scene import has_examples, plane_of
from chalknet.frames.view import Screen
from chalknet.runs.snapshot import Snapshot
from chalknet.teach.diagnoses import Diagnosis, diagnose
from chalknet.teach.remedies import with_remedies
from chalknet.teach.scores import Score, class_names, gradient_sizes, lowest_test_error, r_squared, score

_EXAMPLES = 8
_FINELY_MAPPED_LINKS = 2_000


@dataclass(frozen=True)
class Scores:
    """Of the test rows, if there are any."""

    classes: Score | None
    r2: float | None
    examples: list[tuple[float, float]]  # the target and the answer of some rows, in the table's units


@dataclass(frozen=True)
class Insight:
    gradients: list[float]  # the size of each weight matrix's
    diagnoses: list[Diagnosis]
    first_error: float


def _symptoms(shown: Snapshot) -> list[Diagnosis]:
    if shown.status == "diverged":
        return [Diagnosis("diverged")]
    moment, levels = shown.moment, shown.setup.data.levels
    halfway = max(updates for updates in shown.history if updates <= moment.state.updates // 2)
    gap = levels[1] - levels[0] if levels else None
    return diagnose(moment.problem, moment.state, moment.errors[0], shown.history[halfway][0], gap, shown.goal)


def _diagnoses(shown: Snapshot) -> list[Diagnosis]:
    moment = shown.moment
    edited = any(0 < edit.updates <= moment.state.updates for edit in shown.edits)
    return with_remedies(_symptoms(shown), shown.setup, moment.training, shown.start_weights, moment.state, edited)


def _answers(screen: Screen, inputs: Floats) -> Floats:
    shown = screen.shown
    return unscaled(shown.setup.data.encoding.targets, predict(screen.network, shown.moment.state.weights, inputs))


def _examples(screen: Screen) -> list[tuple[float, float]]:
    data = screen.shown.setup.data
    if not has_examples(data):
        return []
    targets = unscaled(data.encoding.targets, data.test_targets[:_EXAMPLES])
    return list(zip(targets[:, 0].tolist(), _answers(screen, data.test_inputs[:_EXAMPLES])[:, 0].tolist(), strict=True))


def scores(screen: Screen) -> Scores:
    w, data = screen.shown.moment.state.weights, screen.shown.setup.data
    test = len(data.test_inputs) > 0
    return Scores(score(screen.network, w, data, test), r_squared(screen.network, w, data, test), _examples(screen))


def insight(screen: Screen) -> Insight:
    return Insight(
        gradients=gradient_sizes(screen.shown.moment.trace),
        diagnoses=_diagnoses(screen.shown),
        first_error=screen.shown.history[0][0],
    )


def answers(screen: Screen) -> list[list[float]]:
    """[training row][output], in the table's units."""
    rows: list[list[float]] = _answers(screen, screen.shown.setup.data.inputs).tolist()
    return rows


def answered_classes(screen: Screen) -> list[str]:
    data = screen.shown.setup.data
    return class_names(data, predict(screen.network, screen.shown.moment.state.weights, data.inputs))


def overfitted(screen: Screen) -> tuple[int, float] | None:
    shown = screen.shown
    return lowest_test_error(shown.curve()) if len(shown.setup.data.test_inputs) else None


def _is_fine(screen: Screen) -> bool:
    return not screen.racing and screen.network.links <= _FINELY_MAPPED_LINKS


def output_map(screen: Screen) -> bytes | list[float] | None:
    """A shade for each point of the plane; or, with one raw input, the first output along its line."""
    plane = plane_of(screen.shown.setup.data)
    if plane is None:
        return None
    outputs = plane.answers(screen.network, screen.shown.moment.state.weights, _is_fine(screen))
    if len(plane.bounds) == 2:
        return plane.shade(outputs).tobytes()
    line: list[float] = unscaled(plane.data.encoding.targets, outputs)[:, 0].tolist()
    return line


def neuron_maps(screen: Screen) -> bytes | None:
    plane = plane_of(screen.shown.setup.data)
    if plane is None:
        return None
    return plane.neuron_maps(screen.network, screen.shown.moment.state.weights, _is_fine(screen)).tobytes()
