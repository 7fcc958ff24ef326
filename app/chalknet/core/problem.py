"""A network with its data and its rule, and the state that training moves."""

import math
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from chalknet.core import kernel
from chalknet.core.compiled import quietly
from chalknet.core.network import Floats, Network
from chalknet.core.pace import Pace, pace_of
from chalknet.core.rule import Rule
from chalknet.core.wiring import Wiring, wire

Outcome = Literal["limit", "converged", "diverged"]
_WIDE = 256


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


def _as_data(array: Floats) -> Floats:
    """A contiguous read-only view. Each other kind of array would have the kernel compiled again."""
    view = np.ascontiguousarray(array, np.float64).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False)
class Problem:
    network: Network
    rule: Rule
    x: Floats  # [sample, input]
    d: Floats  # [sample, output]

    @cached_property
    def wiring(self) -> Wiring:
        return wire(self.network)

    @cached_property
    def _typed(self) -> tuple[Rule, Floats, Floats]:
        """The rule and the data in the types that the kernel is compiled for, even if a rate was given as 1."""
        rule = Rule._make(type(default)(value) for default, value in zip(Rule(), self.rule, strict=True))
        return rule, _as_data(self.x), _as_data(self.d)

    @property
    def per_epoch(self) -> int:
        """Updates in one epoch."""
        return -(-len(self.x) // self.rule.batch)

    @cached_property
    def _training_pace(self) -> Pace:
        rule = self.rule
        return pace_of(self.network, rule.batch, rule.adam, rule.momentum != 0, rule.l1 != 0 or rule.l2 != 0)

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

    def _zeros(self, rows: int, length: int) -> Floats:
        """Rows of at least this length. For a wide network each starts on a cache line, which is a third faster."""
        if self.network.parameters < _WIDE:
            return np.zeros((rows, length))
        length += -length % 8
        spare = np.zeros(rows * length + 7)
        skip = -spare.ctypes.data // 8 % 8
        return spare[skip : skip + rows * length].reshape(rows, length)

    def buffers(self, keep: int = 0) -> kernel.Buffers:
        """Working space that keeps the values of `keep` samples."""
        rows, units, parameters = max(keep, 1), self.network.units, self.network.parameters
        values = self._zeros(3, rows * units)[:, : rows * units].reshape(3, rows, units)
        sums, order = self._zeros(2, parameters)[:, :parameters], np.empty(len(self.x), np.int64)
        return kernel.Buffers(values[0], values[1], values[2], np.zeros(rows), sums[0], sums[1], order, keep > 0)

    def error(
        self, weights: Floats, x: Floats | None = None, d: Floats | None = None, work: kernel.Buffers | None = None
    ) -> float:
        """The error over the training samples, or over x and d."""
        rule, own_x, own_d = self._typed
        x, d = (own_x, own_d) if x is None or d is None else (_as_data(x), _as_data(d))
        w = self._zeros(1, len(weights))[0]
        w[: len(weights)] = weights
        began = time.perf_counter()
        with quietly():
            error = float(kernel.evaluate(self.wiring, rule, w, x, d, work or self.buffers()))
        self._answering_pace.note(len(x), began)
        return error

    def run(self, state: State, end: int, goal: float = 0.0, work: kernel.Buffers | None = None) -> tuple[State, bool]:
        """The kernel's state after `end` updates, finite or not, and whether it stopped early at the goal."""
        (rule, x, d), parameters, work = self._typed, self.network.parameters, work or self.buffers()
        numbers, span = self._zeros(3, parameters), (int(state.updates), int(end))
        numbers[:, :parameters] = state.numbers
        began = time.perf_counter()
        with quietly():
            reached, met = kernel.train(self.wiring, rule, numbers, x, d, work, *span, float(goal))
        self._training_pace.note(self._samples_before(reached) - self._samples_before(state.updates), began)
        return State(reached, np.ascontiguousarray(numbers[:, :parameters])), met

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
