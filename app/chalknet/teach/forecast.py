"""A network's forecast, laid over the series that it learnt from."""

from dataclasses import dataclass

import numpy as np

from chalknet.core.network import Floats, Network
from chalknet.core.predict import predict
from chalknet.data.dataset import Dataset

_TRAINING_ROWS, _TEST_ROWS = 450, 150  # the most that are plotted, on either side of the split
_FARTHEST = 1e150


@dataclass(frozen=True)
class Forecast:
    """In the series' own units. Times count its values from 1."""

    first: int  # the time of the first value
    values: list[float]
    split: int  # the time of the last value that was trained on
    next_values: list[float]  # for the last so many values: each forecast from the true ones before it
    free_running: list[float]  # from the split on: each forecast from the forecasts before it
    miss: float | None  # the root mean square, over all test rows
    naive_miss: float | None  # the same for a forecast that repeats the last value


def _free_running(network: Network, w: Floats, window: Floats, count: int) -> Floats:
    values = np.concatenate([window, np.zeros(count)])
    for n in range(count):
        values[len(window) + n] = predict(network, w, values[None, n : n + len(window)]).item()
    return values[len(window) :]


@np.errstate(all="ignore")
def forecast(network: Network, w: Floats, data: Dataset) -> Forecast:
    (variable,), window = data.encoding.targets, data.inputs.shape[1]

    def in_units(values: Floats) -> list[float]:
        shown: list[float] = np.nan_to_num(values * variable.scale + variable.mean).clip(-_FARTHEST, _FARTHEST).tolist()
        return shown

    def miss(answers: Floats) -> float | None:
        size = variable.scale * np.sqrt(np.mean((answers - data.test_targets) ** 2)) if len(answers) else np.nan
        return float(size) if np.isfinite(size) else None

    x = np.vstack([data.inputs[-_TRAINING_ROWS:], data.test_inputs[:_TEST_ROWS]])
    d = np.vstack([data.targets[-_TRAINING_ROWS:], data.test_targets[:_TEST_ROWS]])
    last_window = np.append(data.inputs[-1, 1:], data.targets[-1])
    return Forecast(
        first=max(0, len(data.inputs) - _TRAINING_ROWS) + 1,
        values=in_units(np.append(x[0], d)),
        split=window + len(data.inputs),
        next_values=in_units(predict(network, w, x)[:, 0]),
        # With no test rows, it runs on past the end of the series.
        free_running=in_units(_free_running(network, w, last_window, min(len(data.test_inputs) or window, _TEST_ROWS))),
        miss=miss(predict(network, w, data.test_inputs)),
        naive_miss=miss(data.test_inputs[:, -1:]),
    )
