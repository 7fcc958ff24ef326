"""Carries a network's weights, and what is cut or frozen in it, into a new shape, wherever their links remain."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from chalknet.core.network import Floats, Network, Tensor
from chalknet.spec import weights, wiring
from chalknet.spec.setup import Setup, build
from chalknet.spec.wiring import LinkState

_NEW = -1  # the origin of a parameter that the old network did not have


def _counterpart(tensor: Tensor, new: Network, old: Network) -> Tensor | None:
    """Hidden layers are matched from the left, and the output layer with the output layer.

    A matrix has a counterpart only when the layer that feeds it is the same one as before.
    """
    if old.recurrent != new.recurrent or (tensor.name == "biases" and "none" in (old.bias, new.bias)):
        return None
    layer = tensor.layer
    if layer is not None and len(old.columns) != len(new.columns):
        if layer == len(new.columns) - 1 and tensor.name == "biases":
            layer = len(old.columns) - 1
        elif layer >= min(len(old.columns), len(new.columns)) - 1:
            return None
    return next(each for each in old.tensors if (each.name, each.layer) == (tensor.name, layer))


def _input_names(setup: Setup) -> tuple[str, ...] | None:
    """What its inputs are derived as, if they are derived from a point."""
    width = setup.problem.network.input_width
    names = tuple(setup.data.encoding.features or ("x1", "x2")[:width])
    return names if len(names) == width else None


def _shared_inputs(new: Setup, old: Setup) -> tuple[list[int], list[int]]:
    """The places of the inputs that both have, in the new and in the old. Derived inputs are matched by name."""
    new_names, old_names = _input_names(new), _input_names(old)
    if new_names and old_names:
        shared = [name for name in new_names if name in old_names]
        return [new_names.index(name) for name in shared], [old_names.index(name) for name in shared]
    places = list(range(min(new.problem.network.input_width, old.problem.network.input_width)))
    return places, places


def _origins(new: Setup, old: Setup) -> Floats:
    """For each new parameter, the number of the old one whose link it is."""
    after, before = new.problem.network, old.problem.network
    origins, numbers = np.full(after.parameters, float(_NEW)), np.arange(before.parameters, dtype=float)
    for tensor in after.tensors:
        if (counterpart := _counterpart(tensor, after, before)) is None:
            continue
        shared = tuple(slice(n) for n in np.minimum(counterpart.shape, tensor.shape))
        if tensor is after.tensors[0]:
            to_columns, from_columns = _shared_inputs(new, old)
            tensor.of(origins)[shared[0], to_columns] = counterpart.of(numbers)[shared[0], from_columns]
        else:
            tensor.of(origins)[shared] = counterpart.of(numbers)[shared]
    return origins


def carried_into(
    new: Setup, old: Setup, w: Floats | None, keeps_wiring: bool, states: Mapping[str, LinkState]
) -> Setup:
    """`new`, with the old weights `w` where its spec writes none, and with the links at `states` put in them."""
    before, after = old.problem.network, new.problem.network
    origins = _origins(new, old).astype(int)

    def carried(parameters: frozenset[int]) -> frozenset[int]:
        return frozenset(np.flatnonzero(np.isin(origins, [*parameters])).tolist())

    shape = replace(after, absent=carried(before.absent), frozen=carried(before.frozen)) if keeps_wiring else after
    shape = wiring.rewired(replace(shape, absent=shape.absent | after.absent), states)
    start = new.start.weights
    if w is not None:
        start = weights.flatten(new.spec.network, after, np.where(origins == _NEW, start, w[origins]))
    elif shape == after:
        return new
    network = weights.with_weights(new.spec.network, shape, start)
    if shape.frozen != after.frozen:
        network = network.model_copy(update={"frozen": weights.paths_to(shape, shape.frozen)})
    return build(new.spec.model_copy(update={"network": network}), new.data)
