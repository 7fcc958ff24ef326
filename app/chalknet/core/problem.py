"""A network with its data and its rule, and the state that training moves."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from chalknet.core import engine
from chalknet.core.buffers import Buffers, aligned_copy, aligned_zeros, buffers_for, samples_at_once
from chalknet.core.network import Floats, Network
from chalknet.core.pace import Pace, pace_of
from chalknet.core.rule import Rule

Outcome = Literal["limit", "converged", "diverged"]
_PARAMETERS_IN_PACKS = 500


class State(NamedTuple):
    """All that the next update depends on. Nothing changes `numbers` once a State holds it."""

    updates: int
    numbers: Floats  # [3, parameter]: the weights; the last Δw or Adam's m; Adam's v

    @property
    def weights(self) -> Floats:
        return self.numbers[0]  # type: ignore[no-any-return]


def at_rest(weights: Floats) -> State:
    numbers = np.zeros((3, len(weights)))
    numbers[0] = weights
    return State(0, numbers)


@dataclass(frozen=True, eq=False)
class Problem:
    network: Network
    rule: Rule
    x: Floats  # [sample, input]
    d: Floats  # [sample, output]

    @cached_property
    def _data(self) -> tuple[Floats, Floats]:
        return engine.read_only(self.x), engine.read_only(self.d)

    @property
    def per_epoch(self) -> int:
        """Updates in one epoch."""
        return -(-len(self.x) // self.rule.batch)

    @cached_property
    def _training_pace(self) -> Pace:
        rule = self.rule
        return pace_of(self.network, rule.batch, rule.optimiser, rule.plain, rule.penalised)

    @cached_property
    def _answering_pace(self) -> Pace:
        return pace_of(self.network)

    @property
    def update_seconds(self) -> float:
        return self.rule.batch * self._training_pace.seconds

    def updates_in(self, seconds: float) -> int:
        """How many updates fit into this time; at least one."""
        return max(1, int(seconds / self.update_seconds))

    def error_seconds(self, samples: int) -> float:
        """How long the error over so many samples takes."""
        return samples * self._answering_pace.seconds

    def _samples_before(self, update: int) -> int:
        epochs, batches = divmod(update, self.per_epoch)
        return epochs * len(self.x) + batches * self.rule.batch

    def batch_size(self, update: int) -> int:
        """The samples in an update; an epoch's last batch may be short."""
        return min(self.rule.batch, len(self.x) - update % self.per_epoch * self.rule.batch)

    def _room(self, samples: int) -> int:
        """Training and `error` add up the same samples at a time, so that they agree on when a goal is met."""
        return min(samples, max(self.rule.batch, samples_at_once(self.network, samples)))

    def _training_room(self, goal: float) -> int:
        return self._room(len(self.x)) if goal else self.rule.batch

    def error(
        self, weights: Floats, x: Floats | None = None, d: Floats | None = None, work: Buffers | None = None
    ) -> float:
        """The error over the training samples, or over x and d."""
        x, d = self._data if x is None or d is None else (engine.read_only(x), engine.read_only(d))
        work = work or buffers_for(self.network, self._room(len(x)))
        began = time.perf_counter()
        error = engine.evaluate(self.network, self.rule, aligned_copy(weights), x, d, work)
        self._answering_pace.note(len(x), began)
        return error

    def run(self, state: State, end: int, goal: float = 0.0, work: Buffers | None = None) -> tuple[State, bool]:
        """The kernel's state after `end` updates, finite or not, and whether it stopped early at the goal."""
        network, (x, d) = self.network, self._data
        work = work or buffers_for(network, self._training_room(goal), len(x))
        numbers = aligned_zeros(3, network.parameters)
        numbers[:, : network.parameters] = state.numbers
        began = time.perf_counter()
        reached, met = engine.train(network, self.rule, numbers, x, d, work, int(state.updates), int(end), float(goal))
        self._training_pace.note(self._samples_before(reached) - self._samples_before(state.updates), began)
        return State(reached, np.ascontiguousarray(numbers[:, : network.parameters])), met

    def suits_packs(self, goal: float) -> bool:
        """Whether `run_together` is the faster way.

        A large network fills the processor's vectors by itself. A pack cannot tell whose errors are small on all ticks.
        """
        is_small = self.network.parameters <= _PARAMETERS_IN_PACKS
        return is_small and not (goal and self.network.targets_by_tick) and engine.compiled() is not None

    def run_together(
        self, states: Mapping[int, State], end: int, goal: float, seconds: float
    ) -> tuple[dict[int, State], bool]:
        """`run` for a pack of states by their seeds, for about so many seconds. True if any may have met the goal."""
        compiled, (x, d) = engine.compiled(), self._data
        assert compiled
        pace, start = pace_of(self._training_pace, "together"), next(iter(states.values())).updates
        end = min(end, start + max(1, int(seconds / (self.rule.batch * pace.seconds))))
        seeds, numbers = np.array(list(states)), np.array([state.numbers for state in states.values()])
        room, began = self._training_room(goal), time.perf_counter()
        reached, met = compiled.train_together(self.network, self.rule, seeds, numbers, x, d, room, start, end, goal)
        pace.note(self._samples_before(reached) - self._samples_before(start), began)
        return {seed: State(reached, own) for seed, own in zip(states, numbers, strict=True)}, met

    def with_seed(self, seed: int) -> "Problem":
        return replace(self, rule=self.rule._replace(seed=seed)) if self.rule.shuffled else self

    def is_finite(self, state: State) -> bool:
        """Whether the state's numbers, and the error that they give, are all finite."""
        largest = float(np.abs(state.numbers).max())
        if not math.isfinite(largest):
            return False
        # No sum can pass (fan-in·largest)^depth·input. Far from overflow, that spares a pass over the data.
        growth = math.log10(1 + self.network.units * largest * max(column.slope for column in self.network.columns))
        return growth * len(self.network.columns) + self._magnitude < 140 or math.isfinite(self.error(state.weights))

    @cached_property
    def _magnitude(self) -> float:
        return math.log10(1 + max(np.abs(self.x).max(), np.abs(self.d).max()))

    def advance(self, state: State, end: int, goal: float = 0.0) -> tuple[State, Outcome]:
        """Trains up to update `end`; or to the epoch that gets below `goal`; or to the last finite state.

        Only the end is tested, so an error that overflows and recovers on the way, as ReLUs can make it, may pass.
        """
        after, met = self.run(state, end, goal)
        if self.is_finite(after):
            return after, "converged" if met else "limit"
        broken = after.updates
        while broken - state.updates > 1:
            middle, _ = self.run(state, (state.updates + broken) // 2)
            state, broken = (middle, broken) if self.is_finite(middle) else (state, middle.updates)
        return state, "diverged"
