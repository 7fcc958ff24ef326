"""A run's timeline: a start, the edits made along the way, and enough checkpoints to replay any update quickly."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from chalknet import limits
from chalknet.core.problem import State
from chalknet.refusals import Refusal
from chalknet.runs.checkpoints import Pins, Spaced
from chalknet.runs.edits import Edit, Schedule
from chalknet.runs.retracing import StoredPast
from chalknet.runs.training import Status, train_to
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.setup import Setup

HISTORY_POINTS = 512
FEW_ROWS = 16  # data as small as a truth table
_REPLAY_SECONDS = 0.012  # from one checkpoint to the next, until they are thinned
_CHECKPOINTS = 256
_CHECKPOINT_BYTES = 8_000_000


def _nearest(candidates: Collection[int], updates: int) -> int:
    return min(candidates, key=lambda n: abs(n - updates))


class Timeline:
    """Every State here is as training left it; `current` adds the edits made at the cursor's own update."""

    def __init__(self, setup: Setup, edits: Sequence[Edit] = ()) -> None:
        problem = setup.problem
        start = setup.start
        self.setup = setup
        self.schedule = Schedule(setup, tuple(edits))
        self.cursor = start
        self.head = start
        self.diverged = False  # no finite update follows the head
        self.unretraced: int | None = None  # where the last move could not stop; it went to a stored state instead
        most = max(4, min(_CHECKPOINTS, _CHECKPOINT_BYTES // start.numbers.nbytes))
        self.checkpoints = Spaced(1, most, {0: start})
        stride = 1 if len(problem.x) <= FEW_ROWS else problem.per_epoch
        self.history = Spaced(stride, HISTORY_POINTS, {0: setup.errors(start.weights)})
        self._pins = Pins(room=limits.PINNED_BYTES // start.numbers.nbytes)
        self._stored = StoredPast()
        self._current: tuple[State, Schedule, State] | None = None  # a cursor, its schedule, and the result

    def copy(self) -> "Timeline":
        twin = copy.copy(self)
        twin.checkpoints = self.checkpoints.copy()
        twin.history = self.history.copy()
        return twin

    def keep_within(self, size: int) -> None:
        """From now on its checkpoints take about so many bytes, and its pinned states ten times that."""
        each = self.head.numbers.nbytes
        self.checkpoints.most = min(self.checkpoints.most, max(2, size // each))
        self._pins = replace(self._pins, room=10 * size // each)

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.schedule.edits

    @property
    def trained(self) -> int:
        """The updates up to the head. A network that cannot learn only walks from sample to sample, and has none."""
        return self.head.updates if self.setup.problem.network.learns else 0

    @property
    def is_stuck(self) -> bool:
        """Whether the cursor is on the last finite state."""
        return self.diverged and self.cursor.updates == self.head.updates

    @property
    def is_native(self) -> bool:
        """Whether all of its past was trained by this process."""
        return self._stored.until == 0

    @property
    def states(self) -> dict[int, State]:
        """All that must be stored for the timeline to open as it is."""
        ends = {self.cursor.updates: self.cursor, self.head.updates: self.head}
        return self.checkpoints.by_update | self._pins.states | ends

    @property
    def _exact(self) -> dict[int, State]:
        """The states that training itself left, which a replay starts from and is held to."""
        return self._stored.ends | self.checkpoints.by_update | self._pins.states | {self.head.updates: self.head}

    @property
    def current(self) -> State:
        if not (self._current and self._current[0] is self.cursor and self._current[1] is self.schedule):
            self._current = self.cursor, self.schedule, self.schedule.edited(self.cursor)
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
            exact = self._exact
            if (yield from self._stored.holds(self.cursor, self.schedule, exact, self.history.by_update)):
                self._pins = self._pins.with_state(self.cursor)
                return status
            stopped_at = self.unretraced = self.cursor.updates
            onward = [n for n in exact if (n > origin if end >= origin else n < origin)]
            self.cursor = exact[_nearest(onward, stopped_at)]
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
            _, problem = self.schedule.settings_at(now)
            stops = [self.schedule.next_edit(now, end), self.checkpoints.next_after(now)]
            stops += [n for n in (*self._pins.bookmarks, *self._stored.ends) if n > now]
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
            self.history.put(n, self.setup.errors(state.weights), problem.per_epoch)
        self.cursor = state
        self.head = state
        self.checkpoints.widen(1 << problem.updates_in(_REPLAY_SECONDS).bit_length())
        if n % self.checkpoints.stride == 0:
            self.checkpoints.put(n, state)
        self._pins = self._pins.with_state(state)

    def go_to_stored_near(self, updates: int) -> None:
        exact = self._exact
        self.cursor = exact[_nearest(exact, updates)]

    def bookmark(self, updates: Collection[int]) -> None:
        """From now on, the state at each of these updates is kept once the cursor has been there."""
        self._pins = self._pins.chosen(updates, self.edits, self._stored.ends | self.states)

    def rewrite(self, edits: Sequence[Edit]) -> None:
        """Makes the cursor the head, and these the edits. They may differ from the old ones only at the cursor."""
        now = self.cursor.updates
        self.head = self.cursor
        self.schedule = self.schedule.with_edits(tuple(edits))
        self.diverged = False
        self.checkpoints = self.checkpoints.up_to(now)
        self.history = self.history.up_to(now)
        self._stored = self._stored.up_to(now)
        past = {n: state for n, state in self.states.items() if n <= now}
        self._pins = self._pins.chosen(self._pins.bookmarks, edits, past)
        if not self.setup.problem.is_finite(self.current):
            raise Refusal("weights", "overflow")
        if now == 0:  # nothing came before, so the curve starts from the edited weights
            self.history.by_update[0] = self.setup.errors(self.current.weights)

    def restore(self, states: Mapping[int, State], bookmarks: Collection[int], cursor: int, head: int) -> None:
        """Takes up stored states, which include the cursor's and the head's. Set the strides first."""
        self.checkpoints.by_update |= {n: state for n, state in states.items() if n % self.checkpoints.stride == 0}
        self.cursor = states[cursor]
        self.head = states[head]
        self._stored = StoredPast(head, {cursor: self.cursor, head: self.head})
        self._pins = self._pins.chosen(bookmarks, self.edits, states)
