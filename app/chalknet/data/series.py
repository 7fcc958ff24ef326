"""A series cut into windows, for forecasting: each row holds so many values, and its target is the one after them."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chalknet.data.dataset import Dataset, assemble, check_size
from chalknet.data.encoding import Array, Encoding, Variable
from chalknet.data.sampling import standardised
from chalknet.refusals import Refusal


def from_series(name: str, values: Array, window: int, test: float, standardize: bool = True) -> Dataset:
    """`values` are in the order of time, and a window with a NaN in it is left out. The latest rows are the test's.

    Rows are not mixed, and the scale is learnt from the training rows alone, so nothing of the future leaks back.
    """
    if len(values) <= window:
        raise Refusal("data.window", "series_too_short", window=window, values=len(values))
    check_size("data.window", len(values) - window, window + 1)
    every = sliding_window_view(values, window + 1)
    starts = np.flatnonzero(~np.isnan(every).any(axis=1))
    rows, skipped = every[starts], np.diff(starts, prepend=-1) - 1
    if not len(rows):
        raise Refusal("data.window", "series_too_gappy", needed=window + 1)
    held_out = np.arange(len(rows)) >= len(rows) - int(test * len(rows) + 1e-9)
    known = np.concatenate([rows[0, :-1], rows[~held_out, -1]])
    target = standardised(name, known) if standardize else Variable(name=name)
    with np.errstate(over="ignore"):
        rows = (rows - target.mean) / target.scale
    if not np.isfinite(rows).all():
        raise Refusal("data.standardize", "cannot_standardise")
    inputs = tuple(target.model_copy(update={"name": f"t−{back}"}) for back in range(window, 0, -1))
    encoding = Encoding(inputs=inputs, targets=(target,), is_series=True)
    data = assemble(encoding, rows[:, :-1], rows[:, -1:], rows[:, :-1], held_out, left_out=len(every) - len(rows))
    return replace(data, gaps=tuple((int(row), int(skipped[row])) for row in np.flatnonzero(skipped)))
