"""A network and a rule as compiled code can read them: the same fields, with a number in place of each name."""

from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.corrections import CORRECTIONS
from chalknet.core.losses import LOSSES
from chalknet.core.network import Network
from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.remembering import while_alive
from chalknet.core.rule import Rule

_NAMES = {"activation": list(ACTIVATIONS), "loss": list(LOSSES), "optimiser": list(OPTIMISERS)}


def _record(whole: str, real: str, flags: str) -> np.dtype[Any]:
    kinds = (whole, np.int64), (real, np.float64), (flags, np.bool_)
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


_COLUMN = _record("first size biases activation first_target first_block end_block", "slope", "softmax has_targets")
_BLOCK = _record("source width rows weights of_inputs", "gain", "from_neurons")
BLOCKS = numba.from_dtype(_BLOCK)[::1]
_RULE = _record(
    "loss optimiser batch first_sample seed",
    "rate momentum l1 l2",
    "mean shuffled plain penalised online cancels_derivative",
)


def _row(source: object, record: np.dtype[Any], **others: Any) -> tuple[Any, ...]:
    values = {name: others[name] if name in others else getattr(source, name) for name in record.names or ()}
    return tuple(_NAMES[name].index(value) if name in _NAMES else value for name, value in values.items())


class NetworkTables(NamedTuple):
    columns: Any
    blocks: Any
    learning: int  # its place in CORRECTIONS
    inputs: int
    outputs: int
    weights: int
    trained: int
    free: Any
    learns: bool
    backpropagates: bool
    unconstrained: bool
    trains_biases: bool


@while_alive
def of_network(network: Network) -> NetworkTables:
    columns: list[tuple[Any, ...]] = []
    blocks: list[tuple[Any, ...]] = []
    for column in network.columns:
        columns.append(_row(column, _COLUMN, first_block=len(blocks), end_block=len(blocks) + len(column.blocks)))
        blocks += [_row(block, _BLOCK) for block in column.blocks]
    correction = list(CORRECTIONS).index(network.learning) if network.learning in CORRECTIONS else -1
    as_they_are = (getattr(network, name) for name in NetworkTables._fields[3:])
    return NetworkTables(np.array(columns, _COLUMN), np.array(blocks, _BLOCK), correction, *as_they_are)


@lru_cache(maxsize=256)
def of_rule(rule: Rule) -> Any:
    return np.array([_row(rule, _RULE)], _RULE)[0]


def blocks(network: NetworkTables, column: Any) -> Any:
    return network.blocks[column.first_block : column.end_block]
