"""A network's shape: columns of neurons, each summing blocks of weighted outputs and a bias.

A layer is a column with one block. A tick of the recurrent network is a column with two, the input and the previous
tick, and all ticks point at the same weights.

Two flat numberings name everything. **Units** are the inputs (of a sequence, tick after tick), then the recurrent
network's zero outputs y(0), then each column's neurons. **Parameters** are all weights, matrix by matrix in [to][from]
order, then all biases. A link that does not exist keeps its number, and is a weight that stays 0.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Bias = Literal["trained", "frozen", "none"]


class Block(NamedTuple):
    """gain·W·y, where W is `rows` × `width` from parameter `weights` on, and y starts at unit `source`."""

    source: int
    width: int
    rows: int
    weights: int
    gain: float = 1.0
    decays: bool = False  # whether the gain is α(k)
    from_neurons: bool = False  # whether y is a column, and so has deltas
    of_inputs: int = 0  # if y is the input, or one tick's part of it: the length of a sample's whole input

    def matrix(self, parameters: Floats) -> Floats:
        return parameters[self.weights : self.weights + self.rows * self.width].reshape(self.rows, self.width)


class Column(NamedTuple):
    first: int
    size: int
    activation: str
    slope: float
    biases: int
    blocks: tuple[Block, ...]
    has_targets: bool = False
    first_target: int = 0  # where they begin among a sample's targets

    @property
    def units(self) -> slice:
        return slice(self.first, self.first + self.size)

    @property
    def softmax(self) -> bool:
        return self.activation == "softmax"


class Tensor(NamedTuple):
    """A weight matrix or a bias vector. `layer` is None for those that all ticks share."""

    name: Literal["weights", "lateral", "biases"]
    layer: int | None
    first: int
    shape: tuple[int, ...]

    def of(self, parameters: Floats) -> Floats:
        return parameters[self.first : self.first + math.prod(self.shape)].reshape(self.shape)


class Link(NamedTuple):
    """One use of a parameter: from unit `source` (None for a bias) to unit `target`, in column `column`."""

    parameter: int
    source: int | None
    target: int
    column: int
    block: Block | None


@dataclass(frozen=True)
class Network:
    inputs: int  # of a sequence, on all its ticks together
    outputs: int  # the first so many neurons of the last column, or of every tick
    columns: tuple[Column, ...]
    tensors: tuple[Tensor, ...]
    bias: Bias = "trained"
    output_numbers: tuple[int, ...] = ()  # of a layered network whose outputs stand for numbers, such as the digits
    inputs_by_tick: bool = False  # each tick has an input of its own; or else one input is held
    targets_by_tick: bool = False  # each tick answers; or else the last alone
    absent: frozenset[int] = frozenset()  # weights whose links do not exist
    frozen: frozenset[int] = frozenset()  # parameters that never move
    learning: str = "backprop"  # or a name in CORRECTIONS; or "none", if it can only be walked forward

    def number(self, column: int, neuron: int) -> int:
        """What formulas call a neuron: its place from 1, unless it is the output for the digit 8, which is 8."""
        is_numbered = self.output_numbers and column == len(self.columns) - 1
        return self.output_numbers[neuron] if is_numbered else neuron + 1

    @property
    def recurrent(self) -> bool:
        return self.tensors[0].layer is None

    @property
    def units(self) -> int:
        return self.columns[-1].units.stop  # type: ignore[no-any-return]

    @property
    def output_units(self) -> slice:
        return slice(self.columns[-1].first, self.columns[-1].first + self.outputs)

    @property
    def input_width(self) -> int:
        """How many inputs a neuron can hear at once."""
        return self.columns[0].blocks[0].width

    @property
    def answering(self) -> tuple[Column, ...]:
        """The columns whose first neurons are outputs."""
        return self.columns if self.targets_by_tick else self.columns[-1:]

    @cached_property
    def answer_units(self) -> list[int]:
        """The output neurons, in the order of a sample's targets."""
        return [column.first + m for column in self.answering for m in range(self.outputs)]

    def target_of(self, unit: int) -> int | None:
        """The place of a neuron's target among a sample's, if it has one."""
        c, m = self.locate(unit)
        return self.columns[c].first_target + m if self.columns[c].has_targets and m < self.outputs else None

    @property
    def has_targets(self) -> bool:
        return self.columns[-1].has_targets

    @property
    def learns(self) -> bool:
        return self.learning != "none"

    @property
    def backpropagates(self) -> bool:
        return self.learning == "backprop"

    @property
    def unconstrained(self) -> bool:
        """Whether nothing is done to a step once it is found: no link is held, and no weight is settled at 0."""
        return self.backpropagates and not self.held

    @property
    def trains_biases(self) -> bool:
        return self.bias == "trained"

    @property
    def weights(self) -> int:
        """How many parameters are weights; the rest are biases, which are all 0 when `bias` is "none"."""
        return self.columns[0].biases

    @property
    def parameters(self) -> int:
        return self.columns[-1].biases + self.columns[-1].size

    @property
    def trained(self) -> int:
        return self.parameters if self.trains_biases else self.weights

    def moves(self, parameter: int) -> bool:
        return self.learns and parameter < self.trained and parameter not in self.held

    @cached_property
    def held(self) -> frozenset[int]:
        return self.absent | self.frozen

    @cached_property
    def free(self) -> Floats:
        """[parameter]: 0 for one that is held, and 1 for the others. It is empty if none is held."""
        free = np.ones(self.parameters if self.held else 0)
        free[list(self.held)] = 0
        return free

    @cached_property
    def links(self) -> int:
        """Multiplications in one forward pass."""
        return sum(block.rows * block.width for column in self.columns for block in column.blocks)

    def locate(self, unit: int) -> tuple[int, int]:
        """(column, place in it) of a neuron."""
        return next((c, unit - column.first) for c, column in enumerate(self.columns) if unit < column.units.stop)

    def tensor_at(self, parameter: int) -> tuple[Tensor, int, int]:
        """(tensor, to, from) of a parameter; `from` is 0 for a bias."""
        tensor = next(tensor for tensor in reversed(self.tensors) if tensor.first <= parameter)
        to, source = divmod(parameter - tensor.first, math.prod(tensor.shape[1:]))
        return tensor, to, source

    def incoming(self, unit: int) -> Iterator[Link]:
        """The terms of a neuron's sum, its bias last."""
        c, i = self.locate(unit)
        for block in self.columns[c].blocks:
            for j in range(block.width if i < block.rows else 0):
                if (parameter := block.weights + i * block.width + j) not in self.absent:
                    yield Link(parameter, block.source + j, unit, c, block)
        if self.bias != "none":
            yield Link(self.columns[c].biases + i, None, unit, c, None)

    def outgoing(self, unit: int) -> Iterator[Link]:
        """The links that carry a unit's output on, and its delta's terms back."""
        for c, column in enumerate(self.columns):
            for block in column.blocks:
                j = unit - block.source
                for i in range(block.rows if 0 <= j < block.width else 0):
                    if (parameter := block.weights + i * block.width + j) not in self.absent:
                        yield Link(parameter, unit, column.first + i, c, block)

    def copies(self, parameter: int) -> Iterator[Link]:
        """Every use of a parameter: one in a layered network, one a tick in the recurrent one."""
        for c, column in enumerate(self.columns):
            if 0 <= parameter - column.biases < column.size:
                yield Link(parameter, None, column.first + parameter - column.biases, c, None)
            for block in column.blocks:
                i, j = divmod(parameter - block.weights, block.width)
                if 0 <= i < block.rows:
                    yield Link(parameter, block.source + j, column.first + i, c, block)


def layered(inputs: int, layers: Sequence[tuple[int, str, float]], bias: Bias = "trained") -> Network:
    """s = W·y + b, y = f(slope·s), layer after layer. Each layer is (size, activation, slope)."""
    widths = [inputs, *(size for size, _, _ in layers)]
    source, weight_at = 0, 0
    bias_at = sum(width * size for width, (size, _, _) in zip(widths, layers, strict=False))
    columns, matrices, vectors = [], [], []
    for c, (size, activation, slope) in enumerate(layers):
        block = Block(source, widths[c], size, weight_at, from_neurons=c > 0, of_inputs=0 if c else inputs)
        columns.append(Column(source + widths[c], size, activation, slope, bias_at, (block,)))
        matrices.append(Tensor("weights", c, weight_at, (size, widths[c])))
        vectors.append(Tensor("biases", c, bias_at, (size,)))
        source, weight_at, bias_at = source + widths[c], weight_at + size * widths[c], bias_at + size
    columns[-1] = columns[-1]._replace(has_targets=True)
    return Network(inputs, widths[-1], tuple(columns), (*matrices, *vectors), bias)


def decay(law: str, beta: float, ticks: int) -> list[float]:
    """α(k) = exp(−β·(k − 1)) or 1 / (1 + β·(k − 1)), for k = 1 … K."""
    return [math.exp(-beta * k) if law == "exponential" else 1 / (1 + beta * k) for k in range(ticks)]


def recurrent(
    inputs: int, neurons: int, fed: int, outputs: int, activation: str, slope: float, alpha: Sequence[float], on: str
) -> Network:
    """s(k) = W·x + V·y(k − 1) + b, y(k) = f(slope·s(k)), y(0) = 0; α(k) multiplies the term that `on` names.

    W is `fed` × `inputs` and V is `neurons` × `neurons`. There is one tick for each α.
    """
    v, b = fed * inputs, fed * inputs + neurons * neurons
    columns = []
    for k, gain in enumerate(alpha):
        held = Block(0, inputs, fed, 0, of_inputs=inputs)
        lateral = Block(inputs + k * neurons, neurons, neurons, v, from_neurons=k > 0)
        if on == "input":
            held = held._replace(gain=gain, decays=True)
        else:
            lateral = lateral._replace(gain=gain, decays=True)
        columns.append(Column(inputs + (k + 1) * neurons, neurons, activation, slope, b, (held, lateral)))
    columns[-1] = columns[-1]._replace(has_targets=True)
    tensors = (
        Tensor("weights", None, 0, (fed, inputs)),
        Tensor("lateral", None, v, (neurons, neurons)),
        Tensor("biases", None, b, (neurons,)),
    )
    return Network(inputs, outputs, tuple(columns), tensors)


def with_inputs_by_tick(network: Network) -> Network:
    """The recurrent network with x(k) in place of x. Its other units move up, to make room for the new inputs."""
    width, inputs = network.inputs, network.inputs * len(network.columns)
    columns = []
    for k, column in enumerate(network.columns):
        fed, lateral = column.blocks
        fed = fed._replace(source=k * width, of_inputs=inputs)
        lateral = lateral._replace(source=lateral.source + inputs - width)
        columns.append(column._replace(first=column.first + inputs - width, blocks=(fed, lateral)))
    return replace(network, inputs=inputs, columns=tuple(columns), inputs_by_tick=True)


def with_targets_by_tick(network: Network) -> Network:
    """The recurrent network with E = Σ E(k) over all its ticks."""
    columns = [c._replace(has_targets=True, first_target=k * network.outputs) for k, c in enumerate(network.columns)]
    return replace(network, columns=tuple(columns), targets_by_tick=True)


def without_targets(network: Network) -> Network:
    return replace(network, columns=tuple(column._replace(has_targets=False) for column in network.columns))
