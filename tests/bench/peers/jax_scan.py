"""JAX as a peer, in float64: `grad` inside `scan`, with all the epochs in one `jit` call."""

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

ACTIVATIONS = {"sigmoid": jax.nn.sigmoid, "tanh": jnp.tanh, "relu": jax.nn.relu}


def supports(problem):
    """`scan` needs batches of one size."""
    return len(problem.x) % problem.rule.batch == 0


def layered(network, tensors, y):
    depth = len(network.columns)
    for column, w, b in zip(network.columns, tensors[:depth], tensors[depth:], strict=True):
        y = ACTIVATIONS[column.activation](y @ w.T + b)
    return y


def recurrent(network, tensors, x):
    """Every neuron is fed, and the decay is on the input."""
    (w, v, b), f = tensors, ACTIVATIONS[network.columns[0].activation]
    held, alpha = x @ w.T, jnp.array([column.blocks[0].gain for column in network.columns])
    y, _ = jax.lax.scan(lambda y, gain: (f(gain * held + y @ v.T + b), None), jnp.zeros_like(held), alpha)
    return y[..., : network.outputs]


def move(rule, t, w, m, v, g):
    if rule.optimiser == "adam":
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        return w - rule.rate * (m / (1 - 0.9**t)) / (jnp.sqrt(v / (1 - 0.999**t)) + 1e-8), m, v
    if rule.momentum:
        m = rule.momentum * m - rule.rate * g
        return w + m, m, v
    return w - rule.rate * g, m, v


def trainer(problem, start):
    """A function from a number of epochs to the parameters that they lead to from `start`."""
    network, rule = problem.network, problem.rule
    answer = recurrent if network.recurrent else layered
    shape = (problem.per_epoch, -1) if rule.batch == 1 else (problem.per_epoch, rule.batch, -1)
    batches = jnp.array(problem.x.reshape(shape)), jnp.array(problem.d.reshape(shape))
    first = [jnp.array(tensor.of(start)) for tensor in network.tensors]

    def error(tensors, x, d):
        return 0.5 * jnp.sum((answer(network, tensors, x) - d) ** 2) / (rule.batch if rule.mean else 1)

    def update(state, batch):
        t, tensors, means, squares = state
        gradient = jax.grad(error)(tensors, *batch)
        moved = [move(rule, t, *parts) for parts in zip(tensors, means, squares, gradient, strict=True)]
        return (t + 1, *map(list, zip(*moved, strict=True))), None

    @jax.jit
    def run(tensors, batches, epochs):
        zeros = [jnp.zeros_like(tensor) for tensor in tensors]
        state = jnp.float64(1), tensors, zeros, zeros
        return jax.lax.fori_loop(0, epochs, lambda _, state: jax.lax.scan(update, state, batches)[0], state)[1]

    return lambda epochs: np.concatenate([np.ravel(tensor) for tensor in run(first, batches, epochs)])
