"""Short trainings from a run's start, which show what a remedy would do."""

import math
import time
from weakref import WeakKeyDictionary, proxy

from pydantic import TypeAdapter

from chalknet.core.network import Floats
from chalknet.core.problem import Problem, at_rest
from chalknet.refusals import Refusal
from chalknet.spec.faults import parse
from chalknet.spec.model import Training
from chalknet.spec.network import Layered, NetworkSpec, Recurrent
from chalknet.spec.setup import Setup, build
from chalknet.teach.diagnoses import Remedy, checked_rows

SECONDS = 0.015  # for one trial, since a frame waits for it
_NETWORK: TypeAdapter[Layered | Recurrent] = TypeAdapter(NetworkSpec)


def error_of(problem: Problem, w: Floats) -> float:
    rows = checked_rows(problem)
    error = problem.error(w, problem.x[rows], problem.d[rows])
    return error if math.isfinite(error) else math.inf


def _length(problem: Problem) -> int:
    """In updates: 1,000 to 3,000 epochs."""
    return min(max(20_000, 1_000 * problem.per_epoch), 3_000 * problem.per_epoch)


class Trials:
    """All have the length of the first, which changes nothing, and is cut short when its time is up."""

    def __init__(self, setup: Setup, training: Training, start: Floats) -> None:
        problem = setup.trained_by(training)
        whole = _length(problem)
        state, deadline = at_rest(start), time.perf_counter() + SECONDS
        while state.updates < whole and time.perf_counter() + problem.update_seconds < deadline:
            state, _ = problem.run(state, min(whole, state.updates + problem.updates_in(SECONDS / 4)))
        self.training, self.start, self.updates = training, start, state.updates
        self.at_start, self.unchanged = error_of(problem, start), error_of(problem, state.weights)
        self._setup: Setup = proxy(setup)  # or `_remembered` would keep it for ever
        self._errors: dict[str, float] = {}

    def error_with(self, remedy: Remedy) -> float:
        key = repr(remedy.command)
        if key not in self._errors:
            self._errors[key] = self._try(remedy) if self.updates else math.inf
        return self._errors[key]

    def _try(self, remedy: Remedy) -> float:
        setup = self._setup
        training = self.training.model_copy(update=remedy.command["training"])
        problem, start = setup.trained_by(training), at_rest(self.start)
        if "network" in remedy.command:
            try:
                network = parse(_NETWORK, remedy.command["network"])
                other = build(setup.spec.model_copy(update={"network": network, "training": training}), setup.data)
            except Refusal:
                return math.inf
            problem, start = other.problem, other.start
        return error_of(problem, problem.run(start, self.updates)[0].weights)


_remembered: WeakKeyDictionary[Setup, Trials] = WeakKeyDictionary()


def trials_of(setup: Setup, training: Training, start: Floats) -> Trials:
    """Kept for as long as the set-up, so that each is run once and not for every frame."""
    known = _remembered.get(setup)
    if known is None or known.training != training or (known.start != start).any():
        known = _remembered[setup] = Trials(setup, training, start)
    return known
