"""The kernel's working space, and the matrices that it sees in flat arrays. Each is a view: nothing is copied."""

from typing import NamedTuple

import numpy as np

from chalknet.core.network import Block, Column, Floats, Network, Rows

RUNS = 8  # that machine code can train at once; see compiled/packs.py
_LINE = 8  # numbers in a cache line
_VALUES_AT_ONCE = 32_768  # so many stay in the processor's cache


class Buffers(NamedTuple):
    """s, y and delta have a row for each unit. A column's rows hold its values as one [sample, neuron] block."""

    s: Floats
    y: Floats
    delta: Floats
    d: Floats  # [sample, output]: the batch's targets
    g: Floats  # [parameter]: gathers a batch's gradient, and is 0 between updates
    order: Rows  # of the epoch's samples


def _in_whole_lines(length: int) -> int:
    return (length + _LINE - 1) // _LINE * _LINE


def aligned_zeros(rows: int, length: int) -> Floats:
    """Rows of at least this length, each starting on a cache line, which makes wide layers a third faster."""
    length = _in_whole_lines(length)
    spare = np.zeros(rows * length + _LINE - 1)
    skip = -spare.__array_interface__["data"][0] // spare.itemsize % _LINE
    return spare[skip : skip + rows * length].reshape(rows, length)


def aligned_copy(w: Floats) -> Floats:
    copy: Floats = aligned_zeros(1, len(w))[0]
    copy[: len(w)] = w
    return copy


def samples_at_once(network: Network, samples: int) -> int:
    """How many of these samples a forward pass should take at a time."""
    return max(1, min(samples, max(16, _VALUES_AT_ONCE // network.units)))


def buffers_for(network: Network, samples: int, rows: int = 0) -> Buffers:
    """Room for so many samples at once, and for training on so many rows."""
    units = network.units
    room = 1 if samples == 1 else _in_whole_lines(samples)
    s, y, delta = aligned_zeros(3, units * room)[:, : units * room].reshape(3, units, room)
    g = aligned_zeros(1, network.parameters)[0] if rows else np.zeros(0)
    return Buffers(s, y, delta, np.zeros((samples, len(network.answer_units))), g, np.empty(rows, np.int64))


def view(array: Floats, start: int, rows: int, width: int) -> Floats:
    return np.ndarray((rows, width), np.float64, array, 8 * start)


def spaced_view(array: Floats, start: int, rows: int, width: int, step: int) -> Floats:
    """A part of longer rows, which begin `step` numbers apart."""
    return np.ndarray((rows, width), np.float64, array, 8 * start, (8 * step, 8))


def of_inputs(values: Floats, network: Network, samples: int) -> Floats:
    return view(values, 0, samples, network.inputs)


def of_column(values: Floats, column: Column, samples: int) -> Floats:
    return view(values, column.first * values.shape[1], samples, column.size)


def of_source(values: Floats, block: Block, samples: int) -> Floats:
    """All the inputs lie together as [sample, input], so one tick's are a part of each row."""
    start = block.source if block.of_inputs else block.source * values.shape[1]
    return spaced_view(values, start, samples, block.width, block.of_inputs if block.of_inputs else block.width)


def of_outputs(values: Floats, network: Network, column: Column, samples: int) -> Floats:
    return spaced_view(values, column.first * values.shape[1], samples, network.outputs, column.size)


def targets(work: Buffers, samples: int) -> Floats:
    return view(work.d, 0, samples, work.d.shape[1])


def targets_of(work: Buffers, network: Network, column: Column, samples: int) -> Floats:
    return spaced_view(work.d, column.first_target, samples, network.outputs, work.d.shape[1])


def weights(parameters: Floats, block: Block) -> Floats:
    """[to, from]"""
    return view(parameters, block.weights, block.rows, block.width)


def biases(parameters: Floats, column: Column) -> Floats:
    """[1, neuron]"""
    return view(parameters, column.biases, 1, column.size)


def blocks(network: Network, column: Column) -> tuple[Block, ...]:
    return column.blocks


def by_unit(values: Floats, network: Network, samples: int) -> Floats:
    """A copy of all the values, as [unit, sample]."""
    if values.shape[1] == 1:
        return values.copy()
    copy = np.zeros((network.units, samples))
    copy[: network.inputs] = of_inputs(values, network, samples).T
    for column in network.columns:
        copy[column.units] = of_column(values, column, samples).T
    return copy
