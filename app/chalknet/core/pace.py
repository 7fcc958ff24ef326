"""How fast the kernel runs here. It is measured, because the same source runs at speeds a thousand times apart."""

import time
from collections.abc import Hashable
from functools import lru_cache

_LONG_CALL = 0.001


class Pace:
    """The seconds that one sample takes. Until it has been measured, it is taken to be slow."""

    def __init__(self) -> None:
        self.seconds = 0.01

    def note(self, samples: int, began: float) -> None:
        """A short call is mostly the cost of calling, so it can only show that the work is faster than was thought."""
        took = time.perf_counter() - began
        if samples and (took > _LONG_CALL or 0 < took < samples * self.seconds):
            self.seconds = took / samples


def pace_of(*work: Hashable) -> Pace:
    """One pace for all work of the same description, whatever its weights and data."""
    return _pace_by_hash(hash(work))


@lru_cache(maxsize=1024)
def _pace_by_hash(_work: int) -> Pace:
    """The description itself is not kept, since a network with many links cut is large."""
    return Pace()
