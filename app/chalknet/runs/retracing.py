"""Whether a replay arrives at the numbers that were stored, perhaps by another version or on another CPU."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from chalknet.core.problem import State
from chalknet.runs.edits import Schedule
from chalknet.runs.work import Work
from chalknet.spec.setup import Errors

_TOLERANCE = 1e-6
# In so few updates from a stored state, a difference in the last bits cannot grow into one that shows.
_TRUSTED_UPDATES = 10


@dataclass(frozen=True)
class StoredPast:
    """The part of a timeline that was read from a store or a file, and not trained by this process."""

    until: int = 0
    ends: dict[int, State] = field(default_factory=dict)  # the cursor and the head, as they were read
    _is_met: dict[int, bool] = field(default_factory=dict)  # by update: whether a replay meets what is stored there

    def up_to(self, updates: int) -> "StoredPast":
        return StoredPast(min(self.until, updates), {n: state for n, state in self.ends.items() if n <= updates})

    def holds(
        self, state: State, schedule: Schedule, exact: Mapping[int, State], history: Mapping[int, Errors]
    ) -> Work[bool]:
        """Whether a replayed state is on this past: replayed further, it meets the next stored state or error."""
        now = state.updates
        if now >= self.until or now - max(n for n in exact if n <= now) <= _TRUSTED_UPDATES:
            return True
        next_stored = min(n for n in (*exact, *history) if n >= now)
        if next_stored not in self._is_met:
            problem = schedule.setup.problem
            reached = yield from schedule.replay(state, next_stored)
            if reached.updates < next_stored:
                is_met = False
            elif next_stored in exact:
                is_met = np.allclose(reached.weights, exact[next_stored].weights, _TOLERANCE, _TOLERANCE)
            else:
                yield problem.error_seconds(len(problem.x))
                error = problem.error(reached.weights)
                is_met = math.isclose(error, history[next_stored][0], rel_tol=_TOLERANCE, abs_tol=1e-15)
            self._is_met[next_stored] = is_met
        return self._is_met[next_stored]
