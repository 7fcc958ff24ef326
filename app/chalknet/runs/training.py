"""Training in slices of a few milliseconds. Calls, sweeps and timelines all go through here."""

from collections.abc import Callable, Mapping
from typing import Literal

from chalknet.core.problem import Outcome, Problem, State
from chalknet.runs.work import PIECE, Halt, Work, never

Status = Literal[Outcome, "timeout"]
_FEWEST_IN_PACK = 3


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


def train_seeds(
    problem: Problem, starts: Mapping[int, State], end: int, goal: float, halt: Halt
) -> Work[dict[int, tuple[State, Status]]]:
    """What `train_to` gives for each seed and its start. They go as a pack for as long as that is faster."""
    ended: dict[int, tuple[State, Status]] = {}
    going, alone = dict(starts), {}
    while len(going) >= _FEWEST_IN_PACK and next(iter(going.values())).updates < end and not halt():
        yield PIECE
        after, may_have_met = problem.run_together(going, end, goal, PIECE)
        for seed, state in after.items():
            if not problem.is_finite(state):
                alone[seed] = going.pop(seed)  # to find the update at which it diverges
            elif may_have_met and problem.error(state.weights) < goal:
                ended[seed] = state, "converged"
                del going[seed]
            else:
                going[seed] = state
    for seed, state in (going | alone).items():
        ended[seed] = yield from train_to(problem.with_seed(seed), state, end, goal, halt)
    return ended
