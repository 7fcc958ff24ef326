"""The kernel as machine code. Importing this needs Numba; without it, core/kernel.py runs as it stands.

Numba compiles the kernel's own passes and loops. Only the one-line steps inside them are swapped, each for code that a
test holds equal to its line.
"""

from typing import Any

import numpy as np
from numba import types

from chalknet.core import buffers, kernel
from chalknet.core.activations import ACTIVATIONS
from chalknet.core.buffers import RUNS, Buffers
from chalknet.core.compiled import packs, products, rows, tables, views  # noqa: F401
from chalknet.core.compiled.cache import entry
from chalknet.core.compiled.elementwise import elementwise
from chalknet.core.compiled.subroutines import subroutine
from chalknet.core.corrections import CORRECTIONS
from chalknet.core.losses import LOSSES
from chalknet.core.network import Floats, Network, Rows
from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.rule import Rule, order_samples, scramble, work_out_order


def _update(
    net: Network, rule: Rule, state: Floats, x: Floats, d: Floats, work: Buffers, at: int, samples: int, n: int
) -> None:
    """Given a literal 1, the compiler leaves out every loop over samples, which makes a small update a tenth faster."""
    if samples == 1:
        _any_update(net, rule, state, x, d, work, at, 1, n)
    else:
        _any_update(net, rule, state, x, d, work, at, samples, n)


def _any_update(*arguments: Any) -> None: ...


subroutine(kernel.update, _update)
subroutine(_any_update, kernel.update)
subroutine(kernel.train, result=types.Tuple([types.int64, types.boolean]))
subroutine(kernel.evaluate, result=types.float64, inline=False)
subroutine(order_samples, work_out_order, inline=False, on_packs=packs.order_samples)
subroutine(scramble, result=types.int64)
subroutine(buffers.blocks, tables.blocks, result=tables.BLOCKS)
subroutine(rows.largest, result=types.int64)
subroutine(kernel.total, rows.total, result=types.float64, on_packs=packs.total)
_step: Any
for _step in (
    kernel.forward,
    kernel.backward,
    kernel.add_own_error,
    kernel.correct_layer,
    kernel.add_gradient,
    kernel.take_step,
):
    subroutine(_step)
for _step in (buffers.of_inputs, buffers.of_column, buffers.targets, buffers.weights, buffers.biases):
    subroutine(_step, result=views.MATRIX)
for _step in (buffers.of_source, buffers.of_outputs, buffers.targets_of):
    subroutine(_step, result=views.SPACED)
for _step in (rows.softmax, rows.times_softmax_derivative, rows.scale_sums):
    subroutine(getattr(kernel, _step.__name__), _step, inline=False, on_packs=getattr(packs, _step.__name__))
subroutine(kernel.take_rows, rows.take_rows, on_packs=packs.take_rows)
for _step in (kernel.copy, kernel.clear, kernel.penalise, kernel.zero_frozen, kernel.descend, kernel.settle_at_zero):
    elementwise(_step)
for _step in (kernel.activate, kernel.times_derivative):
    elementwise(_step, ACTIVATIONS)
for _step in (kernel.add_loss_derivative, kernel.apply_loss):
    elementwise(_step, LOSSES)
elementwise(kernel.correct, CORRECTIONS)
elementwise(kernel.optimise, OPTIMISERS)


@entry
def machine_code(
    net: Any, rule: Any, state: Floats, x: Floats, d: Floats, work: Buffers, start: int, end: int, goal: float
) -> tuple[int, bool, float]:
    """`train`; or `evaluate`, if `end` is −1. With an entry for each, `evaluate` would be compiled twice."""
    if end == -1:
        return start, False, kernel.evaluate(net, rule, state[0], x, d, work)
    reached, met = kernel.train(net, rule, state, x, d, work, start, end, goal)
    return reached, met, 0.0


def train(
    net: Network, rule: Rule, state: Floats, x: Floats, d: Floats, work: Buffers, start: int, end: int, goal: float
) -> tuple[int, bool]:
    reached, met, _ = machine_code(tables.of_network(net), tables.of_rule(rule), state, x, d, work, start, end, goal)
    return reached, met


def train_together(
    net: Network,
    rule: Rule,
    seeds: Rows,
    states: Floats,
    x: Floats,
    d: Floats,
    room: int,
    start: int,
    end: int,
    goal: float,
) -> tuple[int, bool]:
    """`train` for a pack of states [run, 3, parameter], each with its own seed."""
    taken = np.arange(RUNS) % len(seeds)  # spare lanes repeat the first runs
    rules = np.repeat(tables.of_rule(rule), RUNS)
    rules["seed"] = seeds[taken]
    state, work = packs.zeros(*states.shape[1:]), packs.buffers_for(net, room, len(x), rules)
    state["runs"] = states[taken].transpose(1, 2, 0)
    reached, met, _ = machine_code(tables.of_network(net), rules[0], state, x, d, work, start, end, goal)
    states[:] = state["runs"].transpose(2, 0, 1)[: len(seeds)]
    return reached, met


def evaluate(net: Network, rule: Rule, w: Floats, x: Floats, d: Floats, work: Buffers) -> float:
    error: float = machine_code(tables.of_network(net), tables.of_rule(rule), w[None], x, d, work, 0, -1, 0.0)[2]
    return error
