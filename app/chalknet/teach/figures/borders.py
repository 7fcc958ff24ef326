"""The straight line on the plane at which each threshold neuron of the first layer begins to fire."""

import math
from dataclasses import dataclass

import numpy as np

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats, Network
from chalknet.data.dataset import Dataset

_MOST_NEURONS = 8
_FARTHEST = 150  # from the middle, which is well out of sight


@dataclass(frozen=True)
class Border:
    """On a square of side 100, with y down, as a map is drawn."""

    angle: float  # in degrees, towards the side that fires
    distance: float  # from the square's middle to the line, along that direction


def has_borders(network: Network, data: Dataset) -> bool:
    first = network.columns[0]
    is_plane = data.points is not None and data.points.shape[1] == 2 and not data.encoding.features
    return (
        is_plane and not network.recurrent and ACTIVATIONS[first.activation].threshold and first.size <= _MOST_NEURONS
    )


def borders(network: Network, w: Floats, data: Dataset, bounds: list[tuple[float, float]]) -> list[Border | None]:
    """None for a neuron whose weights are 0, and which so answers the same everywhere."""
    (left, right), (bottom, top) = bounds
    across, up = (left + right) / 2, (bottom + top) / 2
    middle, east, south = data.encode(np.array([[across, up], [right, up], [across, bottom]]))
    column, found = network.columns[0], list[Border | None]()
    with np.errstate(all="ignore"):
        for row, bias in zip(column.blocks[0].matrix(w), w[column.biases :], strict=False):
            by_x, by_y = row @ (east - middle) / 50, row @ (south - middle) / 50
            distance = -(row @ middle + bias) / np.hypot(by_x, by_y)
            angle = math.degrees(math.atan2(by_y, by_x))
            found.append(Border(angle, float(distance.clip(-_FARTHEST, _FARTHEST))) if np.isfinite(distance) else None)
    return found
