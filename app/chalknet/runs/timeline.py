"""A run's timeline: a start, the edits made along the way, and enough checkpoints to replay any update quickly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import Field

from chalknet.core.problem import Problem, State
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.training import Status, train_to
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.model import Count, Momentum, Penalty, Rate, Training
from chalknet.spec.setup import Setup

T = TypeVar("T")
Errors = tuple[float, float | None]  # over the training rows, and over the test rows

HISTORY_POINTS = 512
_REPLAY_SECONDS = 0.012  # from one checkpoint to the next, until they are thinned
_CHECKPOINTS = 256
_CHECKPOINT_BYTES = 8_000_000
FEW_ROWS = 16  # data as small as a truth table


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

    def up_to(self, updates: int) -> "Spaced[T]":
        return Spaced(self.stride, self.most, {n: kept for n, kept in self.by_update.items() if n <= updates})


class Timeline:
    """Every State here is as training left it; `current` adds the edits made at the cursor's own update."""

    def __init__(self, setup: Setup, first_errors: Errors | None = None) -> None:
        problem, start = setup.problem, setup.start
        self.setup = setup
        self.edits: tuple[Edit, ...] = ()
        self.cursor = self.head = start
        self.diverged = False  # no finite update follows the head
        most = max(4, min(_CHECKPOINTS, _CHECKPOINT_BYTES // start.numbers.nbytes))
        self.checkpoints = Spaced(1, most, {0: start})
        stride = 1 if len(problem.x) <= FEW_ROWS else problem.per_epoch
        self.history = Spaced(stride, HISTORY_POINTS, {0: first_errors or self._errors(start)})
        self._problems: dict[int, tuple[Training, Problem]] = {}

    def _errors(self, state: State) -> Errors:
        return self.setup.problem.error(state.weights), self.setup.test_error(state.weights)

    def settings_at(self, updates: int) -> tuple[Training, Problem]:
        """The training settings of the update that follows `updates`."""
        made = sum(edit.updates <= updates for edit in self.edits)
        if made not in self._problems:
            training = self.setup.spec.training
            for edit in self.edits[:made]:
                training = training.model_copy(update=edit.training.model_dump(exclude_none=True))
            self._problems = {made: (training, self.setup.trained_by(training) if made else self.setup.problem)}
        return self._problems[made]

    def _edited(self, state: State) -> State:
        for edit in self.edits:
            if edit.updates == state.updates:
                numbers = state.numbers.copy()
                numbers[0, list(edit.weights)] = list(edit.weights.values())
                if edit.training.momentum == 0 and self.setup.problem.rule.optimiser == "sgd":
                    numbers[1] = 0  # so that momentum, if it comes back, starts from rest
                state = State(state.updates, numbers)
        return state

    @property
    def current(self) -> State:
        return self._edited(self.cursor)

    def travel(self, end: int, goal: float = 0.0, halt: Halt = never) -> Work[Status]:
        """Moves the cursor to update `end`, replaying what is known and training past the head.

        With a `goal`, it goes on from the cursor, and stops after the first epoch whose error is below it.
        """
        if not goal or end < self.cursor.updates:
            known = (*self.checkpoints.by_update.values(), self.head, self.cursor)
            self.cursor = max((state for state in known if state.updates <= end), key=lambda state: state.updates)
        while (now := self.cursor.updates) < end:
            _, problem = self.settings_at(now)
            stops = [end, self.checkpoints.next_after(now)]
            stops += [edit.updates for edit in self.edits if edit.updates > now]
            stops.append(self.head.updates if now < self.head.updates else self.history.next_after(now))
            state, outcome = yield from train_to(problem, self.current, min(stops), goal, halt)
            if state.updates > self.head.updates and state.updates % self.history.stride == 0:
                yield problem.error_seconds(len(problem.x) + len(self.setup.data.test_inputs))
            if state.updates > now:
                self._arrive(state)
            if outcome != "limit":
                self.diverged |= outcome == "diverged" and self.cursor.updates == self.head.updates
                return outcome
        return "limit"

    def _arrive(self, state: State) -> None:
        n = state.updates
        if n <= self.head.updates:
            # On another CPU a replay may differ in its last bits. The numbers that were stored rule.
            self.cursor = self.head if n == self.head.updates else self.checkpoints.by_update.get(n, state)
            return
        self.cursor = self.head = state
        self.checkpoints.widen(1 << self.setup.problem.updates_in(_REPLAY_SECONDS).bit_length())
        if n % self.checkpoints.stride == 0:
            self.checkpoints.put(n, state)
        if n % self.history.stride == 0:
            self.history.put(n, self._errors(state), self.setup.problem.per_epoch)

    def rewrite(self, edits: Sequence[Edit]) -> None:
        """Makes the cursor the head, and these the edits. They may differ from the old ones only at the cursor."""
        self.head, self.edits, self.diverged, self._problems = self.cursor, tuple(edits), False, {}
        self.checkpoints = self.checkpoints.up_to(self.head.updates)
        self.history = self.history.up_to(self.head.updates)
        if not self.setup.problem.is_finite(self.current):
            raise Refusal("weights", "overflow")
        if self.head.updates == 0:  # nothing came before, so the curve starts from the edited weights
            self.history.by_update[0] = self._errors(self.current)

    def restore(self, states: Mapping[int, State], strides: tuple[int, int], cursor: int, head: int) -> None:
        """Takes up stored checkpoints. They include the states at the cursor and at the head."""
        self.checkpoints.stride, self.history.stride = strides
        self.checkpoints.by_update |= {n: state for n, state in states.items() if n and n % strides[0] == 0}
        self.cursor, self.head = states[cursor], states[head]
