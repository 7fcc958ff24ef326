"""How well a network answers, and how large its gradients are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chalknet.core.network import Floats, Network
from chalknet.core.predict import predict
from chalknet.core.remembering import while_alive
from chalknet.core.trace import Trace
from chalknet.data.dataset import Dataset


@dataclass(frozen=True)
class Score:
    accuracy: float
    confusion: list[list[int]] | None  # [true class][answered class]; None when each output is a yes or no of its own


@while_alive
def is_one_hot(data: Dataset) -> bool:
    """Whether every row, for training or for testing, has one high target among several."""
    parts = data.targets, data.test_targets
    several = data.targets.shape[1] > 1 and not data.encoding.target_ticks
    return several and all((_high(data, d).sum(axis=1) == 1).all() for d in parts)


def _high(data: Dataset, outputs: Floats) -> NDArray[np.bool_]:
    return outputs > sum(level / 2 for level in data.levels or (0, 1))


def classes_of(data: Dataset, outputs: Floats) -> NDArray[np.intp]:
    """The class that each row of outputs names: the largest, or each output's side of the middle, as binary digits."""
    if is_one_hot(data):
        return outputs.argmax(axis=1)  # type: ignore[no-any-return]
    high = _high(data, outputs[:, :60])
    return high @ (1 << np.arange(high.shape[1]))


def class_names(data: Dataset, outputs: Floats) -> list[str]:
    """The name of each row's class, or "?" where outputs tie. Empty if the classes have no names."""
    if not data.classes:
        return []
    is_tied = (outputs == outputs.max(axis=1, keepdims=True)).sum(axis=1) != 1
    chosen = outputs.argmax(axis=1) if outputs.shape[1] > 1 else classes_of(data, outputs)
    return ["?" if tied else data.classes[n] for n, tied in zip(chosen, is_tied, strict=True)]


def lowest_test_error(curve: Sequence[tuple[int, float, float | None]]) -> tuple[int, float] | None:
    """Where overfitting began: the test error's lowest (updates, error), once it has clearly risen from there.

    That is the very start only if the training error has halved since. Otherwise the network has learnt nothing.
    """
    tested = [(updates, error) for updates, _, error in curve if error is not None]
    if not tested:
        return None
    updates, lowest = min(tested, key=lambda point: point[1])
    has_learnt = updates > 0 or curve[-1][1] < curve[0][1] / 2
    return (updates, lowest) if has_learnt and tested[-1][1] > 1.1 * lowest else None


def score(network: Network, w: Floats, data: Dataset, test: bool) -> Score | None:
    """None when the targets are not classes, or there are no such rows."""
    x, d = (data.test_inputs, data.test_targets) if test else (data.inputs, data.targets)
    if data.levels is None or not len(x):
        return None
    y = predict(network, w, x)
    if d.shape[1] > 1 and not is_one_hot(data):
        return Score(float((_high(data, y) == _high(data, d)).all(axis=1).mean()), None)
    wanted, got, count = classes_of(data, d), classes_of(data, y), max(d.shape[1], 2)
    confusion = np.bincount(wanted * count + got, minlength=count**2).reshape(count, count)
    return Score(float((wanted == got).mean()), confusion.tolist())


def r_squared(network: Network, w: Floats, data: Dataset, test: bool) -> float | None:
    """1 − (squared error) / (the targets' variance), averaged over the outputs. None for classes."""
    x, d = (data.test_inputs, data.test_targets) if test else (data.inputs, data.targets)
    return None if data.levels is not None or not len(x) else _r_squared(predict(network, w, x), d)


def _r_squared(y: Floats, d: Floats) -> float | None:
    varied = d.min(axis=0) < d.max(axis=0)
    if not varied.any():
        return None
    with np.errstate(all="ignore"):
        found = float(1 - (((y - d) ** 2).mean(axis=0) / d.var(axis=0))[varied].mean())
    return found if np.isfinite(found) else None


def baseline(data: Dataset) -> float | None:
    """The score of always giving the training rows' commonest class, or their mean: on the test rows, if any."""
    d = data.test_targets if len(data.test_targets) else data.targets
    if data.levels is None:
        with np.errstate(all="ignore"):
            return _r_squared(data.targets.mean(axis=0), d)
    classes, counts = np.unique(classes_of(data, data.targets), return_counts=True)
    return float((classes_of(data, d) == classes[counts.argmax()]).mean())


def _size(values: Floats) -> float:
    """The root mean square, scaled so that neither tiny nor huge values are lost in the squaring.

    Values that have overflowed, as they do in the update that diverges, give the largest number there is.
    """
    top = float(np.abs(values).max(initial=0))
    if not np.isfinite(top):
        return float(np.finfo(float).max)
    return top * float(np.sqrt(np.mean((values / top) ** 2))) if top else 0.0


def gradient_sizes(trace: Trace) -> list[float]:
    """The size of each weight matrix's gradient, over the links that exist."""
    network = trace.problem.network
    exists = np.ones(network.parameters)
    exists[list(network.absent)] = 0
    matrices = [tensor for tensor in network.tensors if tensor.name != "biases"]
    return [_size(matrix.of(trace.gradient)[matrix.of(exists) > 0]) for matrix in matrices]


def delta_sizes(trace: Trace, slot: int) -> list[float]:
    """The size of each column's deltas, for one sample."""
    return [_size(trace.delta[slot, column.units]) for column in trace.problem.network.columns]
