import numpy as np
import pytest

from cases import set_up
from chalknet.data.dataset import Dataset
from chalknet.data.series import from_series
from chalknet.teach.forecast import forecast

# It goes on in a straight line through its last two values.
STRAIGHT_ON = {
    "network": {"inputs": 2, "layers": [{"size": 1, "activation": "linear", "weights": [[-1, 2]], "biases": [0]}]},
    "data": {"inputs": [[0, 0]], "targets": [[0]]},
}


def times_of(line):
    """Each value of the series is ten times its time."""
    times = [time for time, _ in line]
    assert [value for _, value in line] == pytest.approx([10 * time for time in times])
    assert times == list(range(times[0], times[-1] + 1))
    return times[0], times[-1]


def test_a_gap_in_a_series_stays_a_gap_and_every_value_keeps_its_time_once_stored():
    values = 10.0 * np.arange(1, 41)
    values[[0, 9, 10, 11, 33]] = np.nan
    data = Dataset.from_json(from_series("sales", values, window=2, test=0.25).to_json())
    setup = set_up(STRAIGHT_ON)
    found = forecast(setup.problem.network, setup.start.weights, data)
    assert [times_of(line) for line in found.series] == [(2, 9), (13, 33), (35, 40)]
    assert [times_of(line) for line in found.next_values] == [(4, 9), (15, 33), (37, 40)]
    assert times_of(found.free_running) == (30, 40)
