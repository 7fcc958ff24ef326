"""One update with every number kept: the kernel's buffers, read out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chalknet.core import kernel
from chalknet.core.activations import ACTIVATIONS, TIE
from chalknet.core.buffers import Buffers, buffers_for, by_unit, of_outputs
from chalknet.core.network import Floats, Network, Rows
from chalknet.core.problem import Problem, State


@dataclass(frozen=True, eq=False)
class Trace:
    """Arrays of values are [sample of the batch, unit]; errors are [sample of the batch]."""

    problem: Problem
    before: State
    after: State
    samples: Rows  # the batch's rows in the data
    s: Floats
    y: Floats
    delta: Floats
    errors: Floats
    gradient: Floats  # [parameter]: of the batch's error, without penalties
    s_after: Floats
    y_after: Floats
    errors_after: Floats

    @cached_property
    @np.errstate(all="ignore")
    def input_gradient(self) -> Floats:
        """[sample of the batch, input]: ∂E/∂X = Σ gain·Δ·W over the blocks that the input feeds."""
        network = self.problem.network
        gradient = np.zeros((len(self.samples), network.inputs))
        for column in network.columns:
            for block in column.blocks:
                if block.source < network.inputs:
                    Delta, W = self.delta[:, column.units][:, : block.rows], block.matrix(self.before.weights)
                    gradient[:, block.source : block.source + block.width] += block.gain * Delta.dot(W)
        return gradient

    @property
    def finite(self) -> bool:
        arrays = self.s, self.delta, self.errors, self.gradient, self.after.numbers, self.s_after, self.errors_after
        return all(np.isfinite(array).all() for array in arrays)


def _errors(problem: Problem, w: Floats, x: Floats, d: Floats, work: Buffers) -> Floats:
    """Each sample's error. Their sums and outputs stay in `work`."""
    problem.error(w, x, d, work)
    network, errors = problem.network, np.zeros(len(x))
    for column in network.answering if network.has_targets else ():
        errors += np.add.reduce(of_outputs(work.delta, network, column, len(x)), axis=1)
    return errors


def _sums(network: Network, work: Buffers, samples: int) -> Floats:
    """[sample, unit]. A sum that a threshold took for 0 is given as 0."""
    s = by_unit(work.s, network, samples)
    for column in network.columns:
        if ACTIVATIONS[column.activation].threshold:
            s[column.units][np.abs(s[column.units]) <= TIE] = 0
    return s.T


@np.errstate(all="ignore")
def trace(problem: Problem, state: State) -> Trace:
    """The update that follows `state`, then the same samples once more with the new weights."""
    network, batch = problem.network, problem.batch_size(state.updates)
    work = buffers_for(network, batch, len(problem.x))
    after, _ = problem.run(state, state.updates + 1, work=work)
    s = _sums(network, work, batch)
    y, delta = (by_unit(values, network, batch).T for values in (work.y, work.delta))
    gradient = np.zeros(network.parameters)
    kernel.add_gradient(network, gradient, 1 / batch if problem.rule.mean else 1.0, work, batch, of_biases=True)
    if network.absent:
        gradient[list(network.absent)] = 0

    position = state.updates % problem.per_epoch * problem.rule.batch
    samples = work.order[position : position + batch].copy()
    x, d = problem.x[samples], problem.d[samples]
    errors = _errors(problem, state.weights, x, d, work)
    errors_after = _errors(problem, after.weights, x, d, work)
    s_after, y_after = _sums(network, work, batch), by_unit(work.y, network, batch).T
    return Trace(problem, state, after, samples, s, y, delta, errors, gradient, s_after, y_after, errors_after)
