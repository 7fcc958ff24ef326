"""The error curve of one training: at its start, at evenly spaced epochs, and at its end."""

import time
from collections.abc import Callable
from typing import TypedDict

from chalknet.core.network import Floats
from chalknet.core.problem import State
from chalknet.runs import calls
from chalknet.runs.snapshot import finite_points
from chalknet.runs.training import Status, train_to
from chalknet.runs.work import Halt, Work, never
from chalknet.spec.model import Stop
from chalknet.spec.setup import Errors, Setup

POINTS = 1_000
_UNWATCHED_SECONDS = 0.25
_HELD_BYTES = 100_000_000


class Row(TypedDict):
    updates: int
    epochs: float
    error: float
    test_error: float | None


class History:
    """It costs next to nothing until it is read.

    Stopping after each epoch would make a short training many times slower. So the first moments of a training go
    unwatched, and are trained again when the rows are asked for. Later weights are held, and measured then too.
    """

    def __init__(self, setup: Setup, points: int = POINTS) -> None:
        self._setup, self._points = setup, points
        self._held: dict[int, Floats] = {}
        self._errors: dict[int, Errors] = {}
        self._spacing = setup.problem.per_epoch  # in updates

    def _widen_for(self, updates: int) -> None:
        while updates > self._points * self._spacing:
            self._spacing *= 2
            self._held = {n: weights for n, weights in self._held.items() if n % self._spacing == 0}
            self._errors = {n: errors for n, errors in self._errors.items() if n % self._spacing == 0}

    def _measure(self) -> None:
        for n, weights in self._held.items():
            self._errors[n] = self._setup.problem.error(weights), self._setup.test_error(weights)
        self._held = {}

    def _hold(self, state: State) -> None:
        self._held[state.updates] = state.weights.copy()
        if len(self._held) * state.weights.nbytes > _HELD_BYTES:
            self._measure()

    def train(self, stop: Stop, halt: Halt, progress: Callable[[int], object]) -> Work[tuple[State, Status]]:
        """Ends exactly as `calls.train` does."""
        problem, watched_from = self._setup.problem, time.monotonic() + _UNWATCHED_SECONDS
        end = stop.last_update(problem.per_epoch)
        state, status = yield from calls.train(
            self._setup, stop, lambda: halt() or time.monotonic() > watched_from, progress
        )
        going = status == "timeout"
        while going:
            self._widen_for(state.updates + 1)
            next_point = (state.updates // self._spacing + 1) * self._spacing
            state, status = yield from train_to(problem, state, min(end, next_point), stop.error or 0, halt, progress)
            if state.updates == next_point:
                self._hold(state)
            going = status == "limit" and state.updates < end
        self._widen_for(state.updates)
        self._hold(state)
        return state, status

    def rows(self, end: int, halt: Halt = never) -> Work[list[Row]]:
        """Up to update `end`, where training ended. Whatever was not watched is trained again."""
        problem, state = self._setup.problem, self._setup.start
        self._widen_for(end)
        wanted = [*range(0, end, self._spacing), end]
        for n in wanted:
            if n not in self._held and n not in self._errors:
                state, _ = yield from train_to(problem, state, n, halt=halt)
                if state.updates < n:
                    break
                self._hold(state)
        self._measure()
        return [
            Row(updates=n, epochs=_epochs(n, problem.per_epoch), error=error, test_error=test_error)
            for n, error, test_error in finite_points({n: self._errors[n] for n in wanted if n in self._errors})
        ]


def _epochs(updates: int, per_epoch: int) -> float:
    """A whole number stays an int, and is written as one."""
    return updates / per_epoch if updates % per_epoch else updates // per_epoch
