"""Backpropagation in matrix form, for both kinds of network. One update and a million run the same `train`.

    forward     S = b + Σ gain·Y_source·Wᵀ        Y = f(S)
    backward    Δ = ∂E/∂Y ⊙ f′(S)                 ∂E/∂Y_source = gain·Δ·W
    gradient    G = Σ gain·Δᵀ·Y_source
    descent     W ← W − η·G

For one sample and one neuron i of a layer, these are the lines of the OR lesson. ⊙ multiplies entry by entry.

    forward     s_i = b_i + Σ w_ij·y_j            y_i = f(s_i)
    backward    δ_i = f′(s_i)·(y_i − d_i) at an output, and f′(s_i)·Σ δ_k·w_ki before it
    gradient    ∂E/∂w_ij = δ_i·y_j
    descent     w_ij ← w_ij − η·δ_i·y_j

S, Y and Δ hold a column's sums, outputs and deltas as [sample, neuron], D the targets as [sample, output], and W a
block's weights as [to, from]. A layer has one block, and its gain is 1. A tick has two, and its gains are the decay.
In a sequence, each tick with targets adds the derivative of its own error to the ∂E/∂Y that comes back from the next.
Each neuron applies f to z = slope·s, and the slope is usually 1.

Read `forward`, `backward`, `add_gradient` and `descend`, and then `update`, which puts them in that order. `w` holds
all the parameters in one row, and `work` all the S, Y and Δ; buffers.py cuts a column's matrices out of them.
f and f′ are in activations.py, and the error with its derivative in losses.py.

This is plain NumPy, and runs as it stands. Where Numba is installed, compiled/ makes machine code of this same source.
"""

import numpy as np

from chalknet.core.activations import ACTIVATIONS, TIE
from chalknet.core.buffers import (
    Buffers,
    biases,
    blocks,
    of_column,
    of_inputs,
    of_outputs,
    of_source,
    targets,
    targets_of,
    weights,
)
from chalknet.core.corrections import CORRECTIONS
from chalknet.core.losses import LOSSES, Output
from chalknet.core.network import Column, Floats, Network, Rows
from chalknet.core.optimisers import OPTIMISERS, Given
from chalknet.core.rule import Rule, order_samples

# The forward pass


def forward(net: Network, w: Floats, work: Buffers, samples: int) -> None:
    """From the inputs, which are in `work.y`, to every sum and output, left to right."""
    for column in net.columns:
        S, Y = of_column(work.s, column, samples), of_column(work.y, column, samples)
        repeat_row(S, biases(w, column))
        for block in blocks(net, column):
            add_weighted_inputs(S, block.gain, of_source(work.y, block, samples), weights(w, block))
        if column.softmax:
            softmax(Y, column.slope, S)
        else:
            activate(column.activation, Y, column.slope, S)


def repeat_row(S: Floats, b: Floats) -> None:
    S[:] = b


def add_weighted_inputs(S: Floats, gain: float, Y: Floats, W: Floats) -> None:
    """W has no rows for the neurons of a tick that the input does not reach."""
    S[:, : len(W)] += gain * Y.dot(W.T)


def activate(activation: str, Y: Floats, slope: float, S: Floats) -> None:
    Y[:] = ACTIVATIONS[activation].f(slope * S)


def softmax(Y: Floats, slope: float, S: Floats) -> None:
    """Each sum is first lowered by the largest, so that nothing overflows."""
    Y[:] = np.exp(slope * (S - S.max(axis=1, keepdims=True)))
    Y /= Y.sum(axis=1, keepdims=True)


# The backward pass


def backward(net: Network, rule: Rule, w: Floats, work: Buffers, samples: int) -> None:
    """From the targets, which are in `work.d`, to every δ = ∂E/∂s, right to left. Δ holds ∂E/∂Y on the way."""
    clear(of_column(work.delta, net.columns[-1], samples))  # nothing comes back to the last column
    for column in net.columns[::-1]:
        S, Y = of_column(work.s, column, samples), of_column(work.y, column, samples)
        Delta = of_column(work.delta, column, samples)
        if column.has_targets and not rule.cancels_derivative:
            add_own_error(net, rule, column, 1.0, work, samples)
        if not column.softmax:
            times_derivative(column.activation, Delta, column.slope, S, Y)
        elif not rule.cancels_derivative:
            times_softmax_derivative(Delta, column.slope, Y)
        if column.has_targets and rule.cancels_derivative:  # a cross-entropy gives ∂E/∂z at once, past f′
            add_own_error(net, rule, column, column.slope, work, samples)
        for block in blocks(net, column):
            if block.from_neurons:
                send_back(of_source(work.delta, block, samples), block.gain, Delta, weights(w, block))


def clear(Delta: Floats) -> None:
    Delta[:] = 0


def add_own_error(net: Network, rule: Rule, column: Column, factor: float, work: Buffers, samples: int) -> None:
    Delta, Y = of_outputs(work.delta, net, column, samples), of_outputs(work.y, net, column, samples)
    add_loss_derivative(rule.loss, Delta, factor, Y, targets_of(work, net, column, samples), net.outputs)


def add_loss_derivative(loss: str, Delta: Floats, factor: float, Y: Floats, D: Floats, outputs: int) -> None:
    Delta += factor * LOSSES[loss].derivative(Y - D, outputs)


def times_derivative(activation: str, Delta: Floats, slope: float, S: Floats, Y: Floats) -> None:
    Delta *= slope * ACTIVATIONS[activation].derivative(slope * S, Y)


def times_softmax_derivative(Delta: Floats, slope: float, Y: Floats) -> None:
    """Every output depends on every sum: ∂y_j/∂s_m = slope·y_j·([j = m] − y_m)."""
    Delta[:] = slope * Y * (Delta - (Y * Delta).sum(axis=1, keepdims=True))


def send_back(Delta_source: Floats, gain: float, Delta: Floats, W: Floats) -> None:
    Delta_source[:] = gain * Delta.dot(W)


# In its place, for one layer: the perceptron's rule or Hebb's


def correct_layer(net: Network, work: Buffers, samples: int) -> None:
    Delta, Y = of_column(work.delta, net.columns[0], samples), of_column(work.y, net.columns[0], samples)
    correct(net.learning, Delta, Y, targets(work, samples))


def correct(learning: str, Delta: Floats, Y: Floats, D: Floats) -> None:
    """Δw = η·correction·x is the usual −η·δ·x, if δ is minus the correction."""
    Delta[:] = -CORRECTIONS[learning](Y, D)


def settle_at_zero(W: Floats) -> None:
    """Such a rule often brings a weight back to 0 on paper, and binary rounding would leave 3e−17 of it."""
    W *= np.heaviside(np.abs(W) - TIE, 1)


# The gradient and the step


def add_gradient(net: Network, into: Floats, factor: float, work: Buffers, samples: int, of_biases: bool) -> None:
    """into += factor·G, summed over the samples. Weights that the ticks share gather a term from each."""
    for column in net.columns:
        Delta = of_column(work.delta, column, samples)
        for block in blocks(net, column):
            add_weight_gradient(weights(into, block), factor * block.gain, Delta, of_source(work.y, block, samples))
        if of_biases:
            add_bias_gradient(biases(into, column), factor, Delta)


def add_weight_gradient(G: Floats, factor: float, Delta: Floats, Y: Floats) -> None:
    G += (factor * Delta[:, : len(G)]).T.dot(Y)


def add_bias_gradient(g: Floats, factor: float, Delta: Floats) -> None:
    g += factor * np.add.reduce(Delta)


def take_step(net: Network, rule: Rule, state: Floats, g: Floats, n: int) -> None:
    """The state's rows are the parameters, and the optimiser's two memories."""
    W, G, M, V = state[0, : net.trained], g[: net.trained], state[1, : net.trained], state[2, : net.trained]
    if rule.penalised:
        penalise(G[: net.weights], rule.l1, rule.l2, W[: net.weights])
    if len(net.free) > 0:
        zero_frozen(g[: len(net.free)], net.free)
    if rule.plain:
        descend(W, rule.rate, G, M)
    else:
        optimise(rule.optimiser, W, G, M, V, rule.rate, rule.momentum, n)
    if not net.backpropagates:
        settle_at_zero(W)


def penalise(G: Floats, l1: float, l2: float, W: Floats) -> None:
    G += l2 * W + l1 * np.sign(W)


def zero_frozen(G: Floats, free: Floats) -> None:
    """A frozen parameter takes no step, and neither does the 0 that stands for an absent link."""
    G *= free


def descend(W: Floats, rate: float, G: Floats, last_step: Floats) -> None:
    """Plain descent. The step is remembered, in case momentum is turned on, and G is left at 0 for the next batch."""
    W -= rate * G
    last_step[:] = -rate * G
    G[:] = 0


def optimise(optimiser: str, W: Floats, G: Floats, M: Floats, V: Floats, rate: float, momentum: float, n: int) -> None:
    """The same with an optimiser's step in place of −η·G. M and V are its memories."""
    step, *remembered = OPTIMISERS[optimiser].step(Given(G, M, V, rate, momentum, n), lambda _, value: value)
    W += step
    for memory, value in zip((M, V), remembered, strict=False):
        memory[:] = value
    G[:] = 0


# Training


def update(
    net: Network, rule: Rule, state: Floats, x: Floats, d: Floats, work: Buffers, position: int, samples: int, n: int
) -> None:
    """Update number n, on the samples from this position in the epoch's order."""
    w = state[0]
    take_rows(of_inputs(work.y, net, samples), x, work.order, position)
    take_rows(targets(work, samples), d, work.order, position)
    forward(net, w, work, samples)
    if net.backpropagates:
        backward(net, rule, w, work, samples)
    elif net.learns:
        correct_layer(net, work, samples)
    else:
        return
    if rule.online and net.unconstrained:
        add_gradient(net, w, -rule.rate, work, 1, net.trains_biases)  # W ← W − η·G, without writing G out
    else:
        add_gradient(net, work.g, 1 / samples if rule.mean else 1.0, work, samples, net.trains_biases)
        take_step(net, rule, state, work.g, n)


def train(
    net: Network, rule: Rule, state: Floats, x: Floats, d: Floats, work: Buffers, start: int, end: int, goal: float
) -> tuple[int, bool]:
    """Makes updates `start` … `end` − 1 on the inputs x [sample, input] and targets d [sample, output].

    Stops early after an epoch that leaves the error below `goal`. Returns the update reached, and whether it did.
    """
    epoch, batches = divmod(start, (len(x) + rule.batch - 1) // rule.batch)
    position = batches * rule.batch
    for n in range(start, end):
        if n == start or (rule.shuffled and position == 0):
            order_samples(rule, epoch, work.order)
        samples = min(rule.batch, len(x) - position)
        update(net, rule, state, x, d, work, position, samples, n + 1)
        position += samples
        if position == len(x):
            epoch, position = epoch + 1, 0
            if goal > 0 and evaluate(net, rule, state[0], x, d, work) < goal:
                return n + 1, True
    return end, False


def take_rows(into: Floats, data: Floats, order: Rows, position: int) -> None:
    into[:] = data.take(order[position : position + len(into)], axis=0)


# The error


def evaluate(net: Network, rule: Rule, w: Floats, x: Floats, d: Floats, work: Buffers) -> float:
    """The samples' errors, as their mean or their sum. It takes as many at once as `work` has room for.

    The last of them stay there, with each output's share of its sample's error in the place of its δ.
    """
    error, room = 0.0, len(work.d)
    for at in range(0, len(x), room):
        samples = min(room, len(x) - at)
        copy(of_inputs(work.y, net, samples), x[at : at + room])
        copy(targets(work, samples), d[at : at + room])
        forward(net, w, work, samples)
        for column in net.columns:
            if column.has_targets:
                S, Y = of_outputs(work.s, net, column, samples), of_outputs(work.y, net, column, samples)
                E = of_outputs(work.delta, net, column, samples)
                scale_sums(E, column.softmax, column.slope, S, Y)
                apply_loss(rule.loss, E, Y, targets_of(work, net, column, samples), net.outputs)
                error += total(E)
    return error / len(x) if rule.mean else error


def copy(into: Floats, data: Floats) -> None:
    into[:] = data


def scale_sums(Z: Floats, softmax: bool, slope: float, S: Floats, Y: Floats) -> None:
    """Z = slope·S. Under softmax it is lowered to ln Y, which then stays finite even where Y has rounded to 0."""
    if softmax:
        Z[:] = slope * (S - S.max(axis=1, keepdims=True)) + np.log(Y.max(axis=1, keepdims=True))
    else:
        Z[:] = slope * S


def apply_loss(loss: str, Z: Floats, Y: Floats, D: Floats, outputs: int) -> None:
    """Replaces each z with that output's share of the error."""
    Z[:] = LOSSES[loss].whole(LOSSES[loss].term(Output(Z, Y, D, Y - D)), outputs)


def total(E: Floats) -> float:
    return float(E.sum())
