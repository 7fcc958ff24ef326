"""The kernel's forward pass on any inputs x [sample, input], for maps and predictions."""

import numpy as np

from chalknet.core import engine
from chalknet.core.buffers import Buffers, aligned_copy, buffers_for, by_unit, of_outputs, samples_at_once
from chalknet.core.network import Floats, Network
from chalknet.core.rule import Rule


def _forward(network: Network, w: Floats, x: Floats, work: Buffers) -> None:
    no_targets = engine.read_only(work.d[: len(x)])
    engine.evaluate(network, Rule(), w, engine.read_only(x), no_targets, work)


def sums_and_outputs(network: Network, w: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Every unit's s and y, each [unit, sample]."""
    work = buffers_for(network, len(x))
    _forward(network, aligned_copy(w), x, work)
    return by_unit(work.s, network, len(x)), by_unit(work.y, network, len(x))


def activate(network: Network, w: Floats, x: Floats) -> Floats:
    """Every unit's output, [unit, sample]."""
    work = buffers_for(network, len(x))
    _forward(network, aligned_copy(w), x, work)
    return by_unit(work.y, network, len(x))


def predict(network: Network, w: Floats, x: Floats) -> Floats:
    """The network's answers, [sample, output]; where each tick answers, one tick after another."""
    answers, room = np.empty((len(x), len(network.answer_units))), samples_at_once(network, len(x))
    w, work = aligned_copy(w), buffers_for(network, room)
    for at in range(0, len(x), room):
        some = x[at : at + room]
        _forward(network, w, some, work)
        for column in network.answering:
            place = slice(column.first_target, column.first_target + network.outputs)
            answers[at : at + room, place] = of_outputs(work.y, network, column, len(some))
    return answers
