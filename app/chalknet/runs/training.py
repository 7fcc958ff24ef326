"""Training in slices of a few milliseconds. Calls, sweeps and timelines all go through here."""

from collections.abc import Callable
from typing import Literal

from chalknet.core.problem import Outcome, Problem, State
from chalknet.runs.work import PIECE, Halt, Work, never

Status = Literal[Outcome, "timeout"]


def train_to(
    problem: Problem,
    state: State,
    end: int,
    goal: float = 0.0,
    halt: Halt = never,
    progress: Callable[[int], object] | None = None,
) -> Work[tuple[State, Status]]:
    """Trains up to update `end`, or until the error is below `goal`, the numbers diverge, or it is told to halt."""
    while state.updates < end:
        if halt():
            return state, "timeout"
        count = min(problem.updates_in(PIECE), end - state.updates)
        yield count * problem.update_seconds
        state, outcome = problem.advance(state, state.updates + count, goal)
        if progress:
            progress(state.updates)
        if outcome != "limit":
            return state, outcome
    return state, "limit"
