"""The edits that are made along a timeline, and what a series of them comes to."""

from bisect import bisect_right
from dataclasses import dataclass, field
from operator import attrgetter

from pydantic import Field

from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.problem import Problem, State
from chalknet.model import Model
from chalknet.runs.training import train_to
from chalknet.runs.work import Work
from chalknet.spec.model import Count, Momentum, Penalty, Rate, Training
from chalknet.spec.setup import Setup


class Tuning(Model):
    """The settings that can change in the middle of a run."""

    rate: Rate | None = None
    momentum: Momentum | None = None
    l1: Penalty | None = None
    l2: Penalty | None = None


class Edit(Model):
    """A change made after `updates` updates and before the next."""

    updates: Count
    weights: dict[int, float] = Field({}, description="New values by parameter number.")
    training: Tuning = Tuning()


@dataclass(frozen=True)
class Effect:
    """What these edits come to. It is carried forward, so that the 2,000th edit costs what the first did."""

    edits: tuple[Edit, ...] = ()
    tuned: dict[str, float] = field(default_factory=dict)  # the settings in force after them
    weights_set: int = 0  # by all of them
    # Of those that were made at the same update as the last:
    updates: int = 0
    weights: dict[int, float] = field(default_factory=dict)
    stops_momentum: bool = False

    def carried_to(self, edits: tuple[Edit, ...]) -> "Effect":
        """The effect of `edits`, which is quick if they begin with these."""
        known = self if edits[: len(self.edits)] == self.edits else Effect()
        if len(edits) == len(known.edits):
            return known
        tuned, weights_set = dict(known.tuned), known.weights_set
        updates, weights, stops_momentum = known.updates, dict(known.weights), known.stops_momentum
        for edit in edits[len(known.edits) :]:
            if edit.updates != updates:
                updates, weights, stops_momentum = edit.updates, {}, False
            tuned |= {name: value for name, value in edit.training if value is not None}
            weights |= edit.weights
            weights_set += len(edit.weights)
            stops_momentum |= edit.training.momentum == 0
        return Effect(edits, tuned, weights_set, updates, weights, stops_momentum)


class Schedule:
    """A set-up and its edits: all that decides a run's numbers. Neither changes, so copies of a timeline share it."""

    def __init__(self, setup: Setup, edits: tuple[Edit, ...] = (), known: Effect | None = None) -> None:
        self.setup = setup
        self.edits = edits
        # The last that were asked for:
        self._effect = known or Effect()
        self._settings = 0, setup.spec.training, setup.problem  # after so many edits

    def with_edits(self, edits: tuple[Edit, ...]) -> "Schedule":
        return Schedule(self.setup, edits, self._effect)

    def _made_by(self, updates: int) -> int:
        return bisect_right(self.edits, updates, key=attrgetter("updates"))

    def next_edit(self, updates: int, end: int) -> int:
        """The first update after this one that has an edit, or `end` if that is sooner."""
        made = self._made_by(updates)
        return min(end, self.edits[made].updates) if made < len(self.edits) else end

    def effect_at(self, updates: int) -> Effect:
        """Of the edits that come before the update that follows `updates`."""
        effect = self._effect = self._effect.carried_to(self.edits[: self._made_by(updates)])
        return effect

    def settings_at(self, updates: int) -> tuple[Training, Problem]:
        """Those of the update that follows `updates`."""
        made = self._made_by(updates)
        known_for, training, problem = self._settings
        if known_for != made:
            training = self.setup.spec.training.model_copy(update=self.effect_at(updates).tuned)
            problem = self.setup.trained_by(training)
            self._settings = made, training, problem
        return training, problem

    def edited(self, state: State) -> State:
        """With the edits that were made at the state's own update."""
        effect = self.effect_at(state.updates)
        if not effect.edits or effect.updates != state.updates:
            return state
        numbers = state.numbers.copy()
        numbers[0, list(effect.weights)] = list(effect.weights.values())
        if effect.stops_momentum and OPTIMISERS[self.setup.problem.rule.optimiser].takes_momentum:
            numbers[1] = 0  # so that momentum, if it comes back, starts from rest
        return State(state.updates, numbers)

    def replay(self, state: State, end: int) -> Work[State]:
        """Trains on to update `end`, or until the numbers diverge, with no help from what is stored."""
        status = "limit"
        while state.updates < end and status == "limit":
            _, problem = self.settings_at(state.updates)
            state, status = yield from train_to(problem, self.edited(state), self.next_edit(state.updates, end))
        return state
