"""Why training is going badly, said of the neurons concerned."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Column, Floats, Network
from chalknet.core.predict import activate, sums_and_outputs
from chalknet.core.problem import Problem, State

_ROWS = 2_000
_VALUES = 2_000_000  # outputs held at once
_FLAT = 0.02  # of the activation's steepest slope
_STALL_GAIN = 0.05
_CYCLE_EPOCHS, _CYCLE_ROWS = 10, 64
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Remedy:
    kind: str  # `remedy.<kind>` in the message catalogues
    values: dict[str, float]
    command: dict[str, Any]  # carries it out


@dataclass(frozen=True)
class Diagnosis:
    kind: str  # `diagnosis.<kind>` in the message catalogues
    units: list[int] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    mild: bool = False  # worth knowing, but the answers are close to their targets, or soon will be
    remedies: list[Remedy] = field(default_factory=list)


@lru_cache(maxsize=16)
def _checked(rows: int, most: int) -> NDArray[np.int64] | slice:
    """All rows, or always the same draw of them: every n-th row could be all of one class."""
    return slice(None) if rows <= most else np.random.default_rng(0).choice(rows, most, replace=False)


def _rows_at_once(network: Network) -> int:
    return min(_ROWS, max(1, _VALUES // network.units))


def checked_rows(problem: Problem) -> NDArray[np.int64] | slice:
    return _checked(len(problem.x), _rows_at_once(problem.network))


def _units(flags: Flags) -> list[int]:
    return np.flatnonzero(flags).tolist()


def _flat(problem: Problem, s: Floats, y: Floats) -> Flags:
    """[unit, sample]: whether the neuron sits where its activation is all but flat, and so passes no delta."""
    flat, columns = np.zeros(y.shape, bool), problem.network.columns
    # Cross-entropy cancels the output's f′, so a flat output still learns.
    for column in columns[:-1] if problem.rule.cancels_derivative else columns:
        activation = ACTIVATIONS[column.activation]
        if activation.bounded and not column.softmax:
            steepest = activation.derivative(0.0, activation.f(0.0))
            flat[column.units] = (
                activation.derivative(column.slope * s[column.units], y[column.units]) < _FLAT * steepest
            )
    return flat


def _dead(problem: Problem, w: Floats, y: Floats) -> list[int]:
    """ReLUs that give 0 for every training sample; in the recurrent network, on every tick as well."""
    network, step = problem.network, y.shape[1]
    silent = np.zeros(network.units, bool)
    for column in network.columns:
        if ACTIVATIONS[column.activation].switches_off:
            silent[column.units] = ~y[column.units].any(axis=1)
    # A row that was not drawn may be the one that wakes a neuron.
    for at in range(0, len(problem.x), step) if step < len(problem.x) else ():
        if not silent.any():
            break
        silent &= ~activate(network, w, problem.x[at : at + step]).any(axis=1)
    if network.recurrent:
        ticks = silent[network.columns[0].first :].reshape(len(network.columns), -1)
        ticks &= ticks.all(axis=0)
    return _units(silent)


def _repeated(signatures: Floats) -> list[int]:
    """The rows that equal another row, to 12 significant digits."""
    fraction, exponent = np.frexp(signatures)
    alike: dict[bytes, list[int]] = {}
    for i, signature in enumerate(np.hstack([fraction.round(12) + 0.0, exponent])):
        alike.setdefault(signature.tobytes(), []).append(i)
    return sorted(i for rows in alike.values() if len(rows) > 1 for i in rows)


def _biases(column: Column, w: Floats) -> Floats:
    return w[column.biases : column.biases + column.size, None]


def _twins(network: Network, w: Floats) -> list[int]:
    """Hidden neurons with the same weights in and out as another: they get the same deltas, and never part."""
    columns = network.columns
    if network.recurrent:
        held, lateral = (block.matrix(w) for block in columns[0].blocks)
        fed = np.zeros((len(lateral), network.input_width + 1))
        fed[: len(held)] = np.hstack([held, np.ones((len(held), 1))])  # the 1 tells a fed neuron from an unfed one
        twins = _repeated(np.hstack([fed, lateral, lateral.T, _biases(columns[0], w)])[network.outputs :])
        return [column.first + network.outputs + i for column in columns for i in twins]
    return [
        column.first + i
        for column, after in pairwise(columns)
        for i in _repeated(np.hstack([column.blocks[0].matrix(w), _biases(column, w), after.blocks[0].matrix(w).T]))
    ]


def _stopped_falling(problem: Problem, updates: int, error: float, earlier: float | None) -> bool:
    """Sound training can begin with a plateau of several hundred epochs on a truth table, so that much is waited out.

    An error that has doubled is not stalled but diverging.
    """
    epochs = updates // problem.per_epoch
    waited = epochs >= 1_000 or (epochs >= 100 and updates >= 20_000)
    return waited and earlier is not None and (1 - _STALL_GAIN) * earlier <= error <= 2 * earlier


def _goes_round(problem: Problem, state: State) -> bool:
    """Whether the perceptron's weights come back after whole epochs of a few rows, and so will for ever."""
    rule, is_due = problem.rule, state.updates >= _CYCLE_EPOCHS * problem.per_epoch and len(problem.x) <= _CYCLE_ROWS
    is_threshold = ACTIVATIONS[problem.network.columns[0].activation].threshold
    if not (is_due and is_threshold and problem.network.learning == "perceptron" and rule.rate and not rule.shuffled):
        return False
    later = state
    for _ in range(_CYCLE_EPOCHS):
        later, _ = problem.run(later, later.updates + problem.per_epoch)
        if np.allclose(later.weights, state.weights, rtol=0, atol=1e-6 * rule.rate):
            return True
    return False


def diagnose(
    problem: Problem, state: State, error: float, earlier: float | None, gap: float | None, goal: float | None = None
) -> list[Diagnosis]:
    """`earlier` is the error at half this many updates. `gap` is how far apart the two targets are, if two they are.

    `goal` is the error that training is to get below, if there is one. A network that answers well is otherwise
    left alone: its error has a right to settle, and its saturated neurons are just confident ones.
    """
    network, w = problem.network, state.weights
    if not network.backpropagates:  # the other diagnoses are of a gradient
        return [Diagnosis("cycle")] if error > 0 and _goes_round(problem, state) else []
    rows = checked_rows(problem)
    (s, y), d = sums_and_outputs(network, w, problem.x[rows]), problem.d[rows]
    with np.errstate(all="ignore"):
        tolerance = 0.35 * gap if gap else min(0.2 * float(np.ptp(d)), float(d.std())) or 0.2
        wrong = ~(np.abs(y[network.answer_units] - d.T) <= tolerance).all(axis=0)
    failing = bool(np.count_nonzero(wrong) > 0.1 * len(d))
    unmet = failing if goal is None else error >= goal
    stalled = unmet and _stopped_falling(problem, state.updates, error, earlier)
    flat = _flat(problem, s, y) if failing else np.zeros((network.units, 0), bool)
    found = []
    if not network.held and (twins := _twins(network, w)):  # held weights can part them
        found.append(Diagnosis("symmetric", twins, mild=not failing))
    if stalled and failing:
        stuck = _units(flat[:, wrong].mean(axis=1) >= 0.5)
        found.append(Diagnosis("stall", stuck, {"wrong": int(wrong.sum()), "rows": len(d)}))
    elif stalled and goal:
        found.append(Diagnosis("settled", [], {"close": int((~wrong).sum()), "rows": len(d), "goal": goal}, mild=True))
    if saturated := _units(np.count_nonzero(flat, axis=1) > 0.95 * len(d)):
        found.append(Diagnosis("saturated", saturated))
    if dead := _dead(problem, w, y):
        found.append(Diagnosis("dead", dead, mild=not failing))
    return found
