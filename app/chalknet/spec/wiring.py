"""Links that do not exist and parameters that never move, between a spec's paths and the core's numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from chalknet.core.network import Network
from chalknet.refusals import Refusal
from chalknet.spec import weights
from chalknet.spec.network import Layered, Recurrent

LinkState = Literal["trained", "frozen", "absent"]


def _named(network: Network, path: str, state: LinkState, field: str) -> range:
    named, _ = weights.parameters_at(network, path, field)
    if state == "absent" and named.start >= network.weights:
        raise Refusal(field, "absent_bias")
    return named


def _listed(network: Network, paths: Iterable[str], state: LinkState) -> frozenset[int]:
    ranges = {_named(network, path, state, f"network.{state}.{n}") for n, path in enumerate(paths)}
    return frozenset().union(*ranges)


def _nulls(spec: Layered | Recurrent, network: Network) -> frozenset[int]:
    """The weights that the spec writes out as null."""
    found: list[int] = []
    for tensor in network.tensors:
        if (given := weights.written(spec, tensor)) is not None:
            found += (tensor.first + np.flatnonzero(np.isnan(np.array(given, float)))).tolist()
    return frozenset(found)


def wired(spec: Layered | Recurrent, network: Network) -> Network:
    """The network with the spec's absent links and frozen parameters."""
    absent = _nulls(spec, network) | _listed(network, spec.absent, "absent")
    return replace(network, absent=absent, frozen=_listed(network, spec.frozen, "frozen") - absent)


def rewired(network: Network, states: Mapping[str, LinkState]) -> Network:
    """The network with the parameters at each path put in a state."""
    absent, frozen = set(network.absent), set(network.frozen)
    for path, state in states.items():
        named = _named(network, path, state, f"wiring.{path}")
        absent.difference_update(named)
        frozen.difference_update(named)
        if state != "trained":
            (absent if state == "absent" else frozen).update(named)
    return replace(network, absent=frozenset(absent), frozen=frozenset(frozen))


def state_of(network: Network, parameter: int) -> LinkState | None:
    """None for a bias where all are frozen together."""
    if parameter >= network.trained:
        return None
    return "absent" if parameter in network.absent else "frozen" if parameter in network.frozen else "trained"
