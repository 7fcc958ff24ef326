"""One update with every number kept: the kernel's buffers, read out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chalknet.core import kernel
from chalknet.core.buffers import Buffers, buffers_for, by_unit, of_column
from chalknet.core.network import Floats, Rows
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
    network = problem.network
    errors: Floats = np.add.reduce(of_column(work.delta, network.columns[-1], len(x))[:, : network.outputs], axis=1)
    return errors


@np.errstate(all="ignore")
def trace(problem: Problem, state: State) -> Trace:
    """The update that follows `state`, then the same samples once more with the new weights."""
    network, batch = problem.network, problem.batch_size(state.updates)
    work = buffers_for(network, batch, len(problem.x))
    after, _ = problem.run(state, state.updates + 1, work=work)
    s, y, delta = (by_unit(values, network, batch).T for values in (work.s, work.y, work.delta))
    gradient = np.zeros(network.parameters)
    kernel.add_gradient(network, gradient, 1 / batch if problem.rule.mean else 1.0, work, batch, of_biases=True)

    position = state.updates % problem.per_epoch * problem.rule.batch
    samples = work.order[position : position + batch].copy()
    x, d = problem.x[samples], problem.d[samples]
    errors = _errors(problem, state.weights, x, d, work)
    errors_after = _errors(problem, after.weights, x, d, work)
    s_after, y_after = (by_unit(values, network, batch).T for values in (work.s, work.y))
    return Trace(problem, state, after, samples, s, y, delta, errors, gradient, s_after, y_after, errors_after)
