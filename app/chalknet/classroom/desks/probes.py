"""The weights of a desk's error surface and the input that is tried there. Each lapses when it no longer applies."""

import hashlib

from chalknet.classroom.desks.lesson_plan import place_of, plan_of
from chalknet.core.remembering import while_alive
from chalknet.data.dataset import Dataset
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.descent import Pair
from chalknet.runs.own_input import passed_forward
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.surface import pair_of
from chalknet.teach.probes import OwnInput, SurfaceChoice


@while_alive
def _columns_of(data: Dataset) -> str:
    """The same for data whose raw rows mean the same."""
    return hashlib.sha256(repr((data.encoding.inputs, data.image)).encode()).hexdigest()[:16]


def _lessons_surface(run: Snapshot) -> SurfaceChoice | None:
    if place := place_of(0, run):
        plan = plan_of(place.name)
        if plan.start.setup.problem.network.tensors == run.setup.problem.network.tensors:
            return plan.lesson.surface
    return None


def _pair_if_any(run: Snapshot, choice: SurfaceChoice) -> Pair | None:
    try:
        return pair_of(run.setup.problem.network, choice)
    except Refusal:
        return None


def surface_for(run: Snapshot, *choices: SurfaceChoice | None) -> SurfaceChoice:
    """The first choice whose weights the network has; else the lesson's, which also lends its bounds to its weights."""
    lessons = _lessons_surface(run)
    fitting = (choice for choice in (*choices, lessons) if choice and _pair_if_any(run, choice))
    chosen = next(fitting, SurfaceChoice())
    if lessons and not chosen.bounds and _pair_if_any(run, lessons) == _pair_if_any(run, chosen):
        return chosen.model_copy(update={"bounds": lessons.bounds})
    return chosen


class Probes(Model):
    surface: SurfaceChoice | None = None
    surface_family: str = ""
    tried: OwnInput | None = None
    input_columns: str = ""

    def with_surface(self, run: Snapshot, choice: SurfaceChoice) -> "Probes":
        pair_of(run.setup.problem.network, choice)
        return self.model_copy(update={"surface": choice, "surface_family": run.identity.family})

    def with_input(self, run: Snapshot, given: OwnInput | None) -> "Probes":
        if given:
            passed_forward(run.moment, given)
        return self.model_copy(update={"tried": given, "input_columns": _columns_of(run.setup.data)})

    def surface_of(self, run: Snapshot) -> SurfaceChoice | None:
        return self.surface if self.surface_family == run.identity.family else None

    def input_to(self, run: Snapshot) -> OwnInput | None:
        return self.tried if self.tried and self.input_columns == _columns_of(run.setup.data) else None
