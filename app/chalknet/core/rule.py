"""The training rule: the settings of an update, and the order in which it takes the samples."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chalknet.core.losses import LOSSES
from chalknet.core.network import Rows


class Rule(NamedTuple):
    rate: float = 0.1
    loss: str = "half_sse"
    batch: int = 1
    mean: bool = True
    momentum: float = 0.0
    l1: float = 0.0
    l2: float = 0.0
    optimiser: str = "sgd"
    shuffled: bool = False
    first_sample: int = 0
    seed: int = 0

    @property
    def plain(self) -> bool:
        """Whether the step is simply −η·g."""
        return self.optimiser == "sgd" and self.momentum == 0

    @property
    def penalised(self) -> bool:
        return self.l1 != 0 or self.l2 != 0

    @property
    def online(self) -> bool:
        """Whether each sample's own gradient, times −η, is the whole step."""
        return self.batch == 1 and self.plain and not self.penalised

    @property
    def cancels_derivative(self) -> bool:
        """Whether the loss cancels the f′ of the output neurons."""
        return LOSSES[self.loss].output is not None


def scramble(n: int) -> int:
    """A 32-bit hash whose products fit 63 bits, so that compiled and plain Python agree."""
    n = ((n >> 16) ^ n) * 0x45D9F3B & 0xFFFFFFFF
    n = ((n >> 16) ^ n) * 0x45D9F3B & 0xFFFFFFFF
    return (n >> 16) ^ n


def work_out_order(rule: Rule, epoch: int, order: Rows) -> None:
    """A shuffle depends on (seed, epoch) alone, so any epoch can be replayed."""
    samples = len(order)
    for i in range(samples):
        turned = rule.first_sample + i
        order[i] = turned if turned < samples else turned - samples
    if rule.shuffled:
        key = scramble(scramble(rule.seed ^ 0x9E3779B9) ^ (epoch & 0xFFFFFFFF))
        for i in range(samples - 1, 0, -1):
            j = scramble(key ^ scramble(i)) * (i + 1) >> 32
            order[i], order[j] = order[j], order[i]


@lru_cache(maxsize=32)
def _remembered_order(rule: Rule, epoch: int, samples: int) -> Rows:
    order = np.empty(samples, np.int64)
    work_out_order(rule, epoch, order)
    return order


def order_samples(rule: Rule, epoch: int, order: Rows) -> None:
    """The order of an epoch's samples. Uncompiled, it is too slow to work out for each slice of a long epoch."""
    order[:] = _remembered_order(rule, epoch if rule.shuffled else 0, len(order))
