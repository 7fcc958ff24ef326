"""A network's forecast, laid over the series that it learnt from."""

from dataclasses import dataclass

import numpy as np

from chalknet.core.network import Floats, Network
from chalknet.core.predict import predict
from chalknet.data.dataset import Dataset
from chalknet.teach.figures.figure import Point

_TRAINING_ROWS, _TEST_ROWS = 450, 150  # the most that are plotted, on either side of the split
_FARTHEST = 1e150


@dataclass(frozen=True)
class Forecast:
    """Lines of (time, value), in the series' own units. Times count from 1, and a gap begins a new line."""

    series: list[list[Point]]
    next_values: list[list[Point]]  # each forecast from the true values before it
    free_running: list[Point]  # from the last value that was trained on: each forecast from the forecasts before it
    miss: float | None  # the root mean square, over all test rows
    naive_miss: float | None  # the same for a forecast that repeats the last value


def _target_times(data: Dataset) -> Floats:
    """Of the training rows, then of the test rows."""
    steps = np.ones(len(data.inputs) + len(data.test_inputs))
    for row, skipped in data.gaps:
        steps[row : row + 1] += skipped
    steps[0] += data.inputs.shape[1]
    return np.cumsum(steps)


def _free_running(network: Network, w: Floats, window: Floats, count: int) -> Floats:
    """The window's last value, and `count` more."""
    values = np.concatenate([window, np.zeros(count)])
    for n in range(count):
        values[len(window) + n] = predict(network, w, values[None, n : n + len(window)]).item()
    return values[len(window) - 1 :]


@np.errstate(all="ignore")
def forecast(network: Network, w: Floats, data: Dataset) -> Forecast:
    (variable,), (trained, window) = data.encoding.targets, data.inputs.shape

    def line(last_time: float, values: Floats) -> list[Point]:
        in_units = np.nan_to_num(values * variable.scale + variable.mean).clip(-_FARTHEST, _FARTHEST)
        return list(enumerate(in_units.tolist(), int(last_time) - len(values) + 1))

    def miss(answers: Floats) -> float | None:
        size = variable.scale * np.sqrt(np.mean((answers - data.test_targets) ** 2)) if len(answers) else np.nan
        return float(size) if np.isfinite(size) else None

    x = np.vstack([data.inputs[-_TRAINING_ROWS:], data.test_inputs[:_TEST_ROWS]])
    d = np.vstack([data.targets[-_TRAINING_ROWS:], data.test_targets[:_TEST_ROWS]])
    y, all_times = predict(network, w, x), _target_times(data)
    times, split = all_times[max(0, trained - _TRAINING_ROWS) : trained + _TEST_ROWS], all_times[trained - 1]
    unbroken = np.split(np.arange(len(x)), np.flatnonzero(np.diff(times) > 1) + 1)

    # With no test rows, the forecast runs on past the end of the series.
    ahead = min(int(times[-1] - split) or window, _TEST_ROWS)
    last_window = np.append(data.inputs[-1, 1:], data.targets[-1])
    return Forecast(
        series=[line(times[rows[-1]], np.append(x[rows[0]], d[rows])) for rows in unbroken],
        next_values=[line(times[rows[-1]], y[rows, 0]) for rows in unbroken],
        free_running=line(split + ahead, _free_running(network, w, last_window, ahead)),
        miss=miss(predict(network, w, data.test_inputs)),
        naive_miss=miss(data.test_inputs[:, -1:]),
    )
