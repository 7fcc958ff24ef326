"""A run's timeline: a start, the edits made along the way, and enough checkpoints to replay any update quickly."""

import copy
import math
from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, TypeVar

import numpy as np

from chalknet import limits
from chalknet.core.problem import Problem, State
from chalknet.refusals import Refusal
from chalknet.runs.edits import Edit, Effect
from chalknet.runs.training import Status, train_to
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.model import Training
from chalknet.spec.setup import Setup

T = TypeVar("T")
Errors = tuple[float, float | None]  # over the training rows, and over the test rows

HISTORY_POINTS = 512
_REPLAY_SECONDS = 0.012  # from one checkpoint to the next, until they are thinned
_CHECKPOINTS = 256
_CHECKPOINT_BYTES = 8_000_000
# A replay that meets the stored numbers this closely has retraced them.
_RETRACED_WITHIN = 1e-6
# In so few updates from a stored state, a difference in the last bits cannot grow into one that shows.
_TRUSTED_UPDATES = 10
_UPDATES = attrgetter("updates")
FEW_ROWS = 16  # data as small as a truth table


@dataclass
class Spaced(Generic[T]):
    """Values kept at every `stride` updates. Past `most` of them the stride grows, so memory stays flat."""

    stride: int
    most: int
    by_update: dict[int, T] = field(default_factory=dict)

    def next_after(self, updates: int) -> int:
        return (updates // self.stride + 1) * self.stride

    def widen(self, stride: int) -> None:
        if stride > self.stride:
            self.stride = stride
            self.by_update = {n: kept for n, kept in self.by_update.items() if n % stride == 0}

    def put(self, updates: int, value: T, least_stride: int = 1) -> None:
        self.by_update[updates] = value
        while len(self.by_update) > self.most:
            self.widen(least_stride if self.stride < least_stride else 2 * self.stride)

    def copy(self) -> "Spaced[T]":
        return Spaced(self.stride, self.most, dict(self.by_update))

    def up_to(self, updates: int) -> "Spaced[T]":
        return Spaced(self.stride, self.most, {n: kept for n, kept in self.by_update.items() if n <= updates})


class Timeline:
    """Every State here is as training left it; `current` adds the edits made at the cursor's own update."""

    def __init__(self, setup: Setup) -> None:
        problem = setup.problem
        start = setup.start
        self.setup = setup
        self.edits: tuple[Edit, ...] = ()
        self.cursor = start
        self.head = start
        self.diverged = False  # no finite update follows the head
        self.unretraced: int | None = None  # where the last move could not stop; it went to a stored state instead
        most = max(4, min(_CHECKPOINTS, _CHECKPOINT_BYTES // start.numbers.nbytes))
        self.checkpoints = Spaced(1, most, {0: start})
        stride = 1 if len(problem.x) <= FEW_ROWS else problem.per_epoch
        self.history = Spaced(stride, HISTORY_POINTS, {0: self._errors(start)})
        # Copies of a timeline share what follows, so each is replaced and never changed in place.
        self._bookmarked: Collection[int] = ()
        self._pinned_bytes = limits.PINNED_BYTES
        self._to_pin: frozenset[int] = frozenset()
        self._pinned: dict[int, State] = {}  # at bookmarks and edits; thinning spares them
        self._opened_at: dict[int, State] = {}  # the cursor and the head that were read from the store
        self._foreign_until = 0  # the past up to here may have been trained on another CPU or by another version
        self._verdicts: dict[int, bool] = {}  # by update: whether a replay meets what is stored there
        self._current: tuple[State, object, State] = start, self.edits, start  # a cursor, its edits, and the result
        self._effect = Effect()  # the last that was asked for
        self._problems: dict[int, tuple[Training, Problem]] = {}

    def copy(self) -> "Timeline":
        twin = copy.copy(self)
        twin.checkpoints = self.checkpoints.copy()
        twin.history = self.history.copy()
        return twin

    def keep_within(self, size: int) -> None:
        """From now on its checkpoints take about so many bytes, and its pinned states ten times that."""
        self.checkpoints.most = min(self.checkpoints.most, max(2, size // self.head.numbers.nbytes))
        self._pinned_bytes = 10 * size

    @property
    def is_native(self) -> bool:
        """Whether all of its past was trained by this process."""
        return self._foreign_until == 0

    @property
    def states(self) -> dict[int, State]:
        """All that must be stored for the timeline to open as it is."""
        ends = {self.cursor.updates: self.cursor, self.head.updates: self.head}
        return self.checkpoints.by_update | self._pinned | ends

    @property
    def _exact(self) -> dict[int, State]:
        """The states that training itself left, which a replay starts from and is held to."""
        return self._opened_at | self.checkpoints.by_update | self._pinned | {self.head.updates: self.head}

    def _errors(self, state: State) -> Errors:
        return self.setup.problem.error(state.weights), self.setup.test_error(state.weights)

    def _edits_made(self, updates: int) -> int:
        return bisect_right(self.edits, updates, key=_UPDATES)

    def effect_at(self, updates: int) -> Effect:
        """Of the edits that come before the update that follows `updates`."""
        effect = self._effect = self._effect.carried_to(self.edits[: self._edits_made(updates)])
        return effect

    def settings_at(self, updates: int) -> tuple[Training, Problem]:
        """The training settings of the update that follows `updates`."""
        made = self._edits_made(updates)
        if made not in self._problems:
            training = self.setup.spec.training
            if made:
                training = training.model_copy(update=self.effect_at(updates).tuned)
            problem = self.setup.trained_by(training) if made else self.setup.problem
            self._problems = {made: (training, problem)}
        return self._problems[made]

    def _edited(self, state: State) -> State:
        effect = self.effect_at(state.updates)
        if not effect.edits or effect.updates != state.updates:
            return state
        numbers = state.numbers.copy()
        numbers[0, list(effect.weights)] = list(effect.weights.values())
        if self.setup.problem.rule.optimiser == "sgd" and effect.stops_momentum:
            numbers[1] = 0  # so that momentum, if it comes back, starts from rest
        return State(state.updates, numbers)

    @property
    def current(self) -> State:
        if self._current[0] is not self.cursor or self._current[1] is not self.edits:
            self._current = self.cursor, self.edits, self._edited(self.cursor)
        return self._current[2]

    def travel(self, end: int, goal: float = 0.0, halt: Halt = never) -> Work[Status]:
        """Moves the cursor to update `end`, replaying what is known and training past the head.

        With a `goal`, it goes on from the cursor, and stops after the first epoch whose error is below it.
        It never stops where the replay has left the stored past: it takes the nearest stored state that way.
        """
        self.unretraced = None
        while True:
            origin = self.cursor.updates
            status = yield from self._advance(end, goal, halt)
            if (yield from self._is_retraced()):
                self._pin(self.cursor)
                return status
            self.unretraced = self.cursor.updates
            self.cursor = self._nearest_exact(origin, forward=end >= origin)
            if status == "timeout":
                return status
            if status == "limit" or self.cursor.updates >= end:
                return "limit"

    def _advance(self, end: int, goal: float, halt: Halt) -> Work[Status]:
        exact = self._exact
        if not goal or end < self.cursor.updates:
            start = exact[max(n for n in exact if n <= end)]
            if not start.updates <= self.cursor.updates <= end:
                self.cursor = start
        while (now := self.cursor.updates) < end:
            _, problem = self.settings_at(now)
            stops = [end, self.checkpoints.next_after(now)]
            stops += [edit.updates for edit in self.edits[self._edits_made(now) :][:1]]
            stops += [n for n in (*self._bookmarked, *self._opened_at) if n > now]
            stops.append(self.head.updates if now < self.head.updates else self.history.next_after(now))
            state, outcome = yield from train_to(problem, self.current, min(stops), goal, halt)
            if state.updates > self.head.updates:
                yield from self._extend(state)
            elif state.updates > now:
                self.cursor = exact.get(state.updates, state)
            if outcome != "limit":
                self.diverged |= outcome == "diverged" and self.cursor.updates == self.head.updates
                return outcome
        return "limit"

    def _extend(self, state: State) -> Work[None]:
        """Makes a newly trained state the head."""
        problem = self.setup.problem
        n = state.updates
        if n % self.history.stride == 0:
            yield problem.error_seconds(len(problem.x) + len(self.setup.data.test_inputs))
            self.history.put(n, self._errors(state), problem.per_epoch)
        self.cursor = state
        self.head = state
        self.checkpoints.widen(1 << problem.updates_in(_REPLAY_SECONDS).bit_length())
        if n % self.checkpoints.stride == 0:
            self.checkpoints.put(n, state)
        self._pin(state)

    def _is_retraced(self) -> Work[bool]:
        """Whether the cursor is on the stored past: replayed further, it meets the next stored state or error."""
        now = self.cursor.updates
        if now >= self._foreign_until:
            return True
        exact = self._exact
        if now - max(n for n in exact if n <= now) <= _TRUSTED_UPDATES:
            return True
        witness = min(n for n in (*exact, *self.history.by_update) if n >= now)
        if witness not in self._verdicts:
            state = yield from self._replayed_to(witness)
            if state.updates < witness:
                met = False
            elif witness in exact:
                met = np.allclose(state.weights, exact[witness].weights, _RETRACED_WITHIN, _RETRACED_WITHIN)
            else:
                yield self.setup.problem.error_seconds(len(self.setup.problem.x))
                error = self.setup.problem.error(state.weights)
                met = math.isclose(error, self.history.by_update[witness][0], rel_tol=_RETRACED_WITHIN, abs_tol=1e-15)
            self._verdicts = self._verdicts | {witness: met}
        return self._verdicts[witness]

    def _replayed_to(self, end: int) -> Work[State]:
        """The cursor's state carried on, with no help from what is stored."""
        state = self.cursor
        for stop in [*(edit.updates for edit in self.edits), end]:
            if state.updates < stop <= end:
                _, problem = self.settings_at(state.updates)
                state, _ = yield from train_to(problem, self._edited(state), stop)
        return state

    def _nearest_exact(self, origin: int, forward: bool) -> State:
        exact = self._exact
        onward = [n for n in exact if (n > origin if forward else n < origin)]
        return exact[min(onward, key=lambda n: abs(n - self.cursor.updates))]

    def go_to_stored_near(self, updates: int) -> None:
        exact = self._exact
        self.cursor = exact[min(exact, key=lambda n: abs(n - updates))]

    def _pin(self, state: State) -> None:
        if state.updates in self._to_pin and state.updates not in self._pinned:
            self._pinned = self._pinned | {state.updates: state}

    def _choose_pins(self, known: Mapping[int, State]) -> None:
        """Bookmarks come first, and then the latest edits, for as long as there is room."""
        wanted = dict.fromkeys([*self._bookmarked, *map(_UPDATES, reversed(self.edits))])
        room = self._pinned_bytes // self.head.numbers.nbytes
        self._to_pin = frozenset(list(wanted)[:room])
        self._pinned = {n: known[n] for n in self._to_pin if n in known}

    def bookmark(self, updates: Collection[int]) -> None:
        """From now on, the state at each of these updates is kept once the cursor has been there."""
        self._bookmarked = updates
        self._choose_pins(self._opened_at | self.states)

    def rewrite(self, edits: Sequence[Edit]) -> None:
        """Makes the cursor the head, and these the edits. They may differ from the old ones only at the cursor."""
        now = self.cursor.updates
        self.head = self.cursor
        self.edits = tuple(edits)
        self.diverged = False
        self.checkpoints = self.checkpoints.up_to(now)
        self.history = self.history.up_to(now)
        self._opened_at = {n: state for n, state in self._opened_at.items() if n <= now}
        self._foreign_until = min(self._foreign_until, now)
        self._verdicts = {n: met for n, met in self._verdicts.items() if n < now}
        self._problems = {}
        self._choose_pins({n: state for n, state in self.states.items() if n <= now})
        if not self.setup.problem.is_finite(self.current):
            raise Refusal("weights", "overflow")
        if now == 0:  # nothing came before, so the curve starts from the edited weights
            self.history.by_update[0] = self._errors(self.current)

    def restore(self, states: Mapping[int, State], bookmarked: Collection[int], cursor: int, head: int) -> None:
        """Takes up stored states, which include the cursor's and the head's. Set the strides and the edits first."""
        self.checkpoints.by_update |= {n: state for n, state in states.items() if n % self.checkpoints.stride == 0}
        self.cursor = states[cursor]
        self.head = states[head]
        self._opened_at = {cursor: self.cursor, head: self.head}
        self._foreign_until = head
        self._bookmarked = bookmarked
        self._choose_pins(states)
