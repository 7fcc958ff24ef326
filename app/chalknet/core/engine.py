"""Runs the kernel: as machine code where Numba is installed, and otherwise as it stands, on NumPy alone."""

import numpy as np

from chalknet.core import kernel
from chalknet.core.network import Floats

try:
    from chalknet.core.compiled import evaluate, train

    COMPILED = True
except ImportError:
    # Machine code overflows in silence, and divergence is found afterwards. NumPy has to be told to do so.
    evaluate, train = np.errstate(all="ignore")(kernel.evaluate), np.errstate(all="ignore")(kernel.train)
    COMPILED = False

__all__ = ["COMPILED", "evaluate", "read_only", "train"]


def read_only(array: Floats) -> Floats:
    """Data as the kernel takes it. Each other kind of array would have it compiled again."""
    view = np.ascontiguousarray(array, np.float64).view()
    view.flags.writeable = False
    return view
