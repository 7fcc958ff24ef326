"""Eight runs of one network at once, one in each lane of a vector.

A layer of two neurons leaves most of a vector empty, and waits for the layer before it. So the kernel is compiled once
more, for arrays whose every entry is a pack: the same number of eight runs. Each run gets the same operations in the
same order as it would alone, and so the same bits. Here are the few steps that have to take the runs in turn.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from chalknet.core import kernel, rule
from chalknet.core.buffers import RUNS, Buffers, aligned_zeros
from chalknet.core.compiled.vectors import PACK
from chalknet.core.compiled.views import of_run
from chalknet.core.network import Floats, Network


class Orders(NamedTuple):
    """In the place of `Buffers.order`, since each run shuffles by its own seed."""

    rules: Any  # [run]
    rows: Floats  # [sample] packs


def zeros(*shape: int) -> Any:
    return aligned_zeros(1, math.prod(shape) * RUNS).view(PACK).reshape(shape)


def buffers_for(network: Network, samples: int, rows: int, rules: Any) -> Buffers:
    s, y, delta = zeros(3, network.units, samples)
    orders: Any = Orders(rules, zeros(rows))
    return Buffers(s, y, delta, zeros(samples, len(network.answer_units)), zeros(network.parameters), orders)


def order_samples(_: Any, epoch: int, orders: Orders) -> None:
    for run in range(RUNS):
        rule.order_samples(orders.rules[run], epoch, of_run(orders.rows, run)[0])


def take_rows(into: Floats, data: Floats, orders: Orders, position: int) -> None:
    for e in range(len(into)):
        for run in range(RUNS):
            row = int(of_run(orders.rows, run)[0, position + e])
            for j in range(data.shape[1]):
                of_run(into, run)[e, j] = data[row, j]


def softmax(Y: Floats, slope: float, S: Floats) -> None:
    for run in range(RUNS):
        kernel.softmax(of_run(Y, run), slope, of_run(S, run))


def times_softmax_derivative(Delta: Floats, slope: float, Y: Floats) -> None:
    for run in range(RUNS):
        kernel.times_softmax_derivative(of_run(Delta, run), slope, of_run(Y, run))


def scale_sums(Z: Floats, softmax: bool, slope: float, S: Floats, Y: Floats) -> None:
    for run in range(RUNS):
        kernel.scale_sums(of_run(Z, run), softmax, slope, of_run(S, run), of_run(Y, run))


def total(E: Floats) -> float:
    """The least of the runs' totals, so that training stops when any of them may have met its goal."""
    least = np.inf
    for run in range(RUNS):
        own = kernel.total(of_run(E, run))
        least = own if own < least else least
    return least
