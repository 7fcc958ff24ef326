"""What a network answers everywhere on the plane, or along the line, of its raw inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats, Network
from chalknet.core.predict import activate, predict
from chalknet.data.dataset import Dataset
from chalknet.teach.scores import classes_of

OUTPUT_SIDE = 40
NEURON_SIDE = 20
LINE_POINTS = 120
# A run that stands still is mapped this many times as finely, for a map that fills a screen.
_OUTPUT_FINER, _NEURON_FINER = 3, 2
_FARTHEST = 1e150  # a margin around farther points, or its square, could overflow
Bytes = NDArray[np.uint8]


def _quantise(values: Floats) -> Bytes:
    """−1 … 1 → 0 … 255; what has overflowed goes to an end."""
    return (np.fmax(np.fmin(values, 1), -1) * 127.5 + 127.75).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Plane:
    """The region that maps cover. Rows of a map run from the top down."""

    data: Dataset
    points: Floats

    @cached_property
    def bounds(self) -> list[tuple[float, float]]:
        """(low, high) of each raw input, with a margin."""
        every = np.vstack([self.points, *([] if self.data.test_points is None else [self.data.test_points])])
        low, high = every.min(axis=0), every.max(axis=0)
        margin = np.where(high > low, high - low, 10) * (0.2 if len(every) <= 16 else 0.06)
        return list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))

    @cached_property
    def span(self) -> tuple[float, float]:
        """The targets that the two ends of the colour scale stand for."""
        low, high = self.data.levels or (float(self.data.targets.min()), float(self.data.targets.max()))
        return (low, high) if high > low else (low - 1, high + 1)

    @cached_property
    def _grids(self) -> dict[int, Floats]:
        return {}

    def _grid(self, side: int) -> Floats:
        if side not in self._grids:
            axes = [low + (np.arange(side) + 0.5) * (high - low) / side for low, high in self.bounds]
            raw = np.stack(np.meshgrid(axes[0], *(axis[::-1] for axis in axes[1:])), -1).reshape(-1, len(axes))
            self._grids[side] = self.data.encode(raw)
        return self._grids[side]

    @property
    def by_class(self) -> bool:
        """Whether a map's bytes name classes, and not places on the colour scale."""
        return self.data.targets.shape[1] > 1 and self.data.levels is not None

    def shade(self, outputs: Floats) -> Bytes:
        """One byte for each row of outputs or targets."""
        if self.by_class:
            return classes_of(self.data, outputs).astype(np.uint8)
        low, high = self.span
        with np.errstate(all="ignore"):
            return _quantise((2 * outputs[:, 0] - low - high) / (high - low))

    def answers(self, network: Network, w: Floats, fine: bool = False) -> Floats:
        """[grid point, output], all finite."""
        side = OUTPUT_SIDE if len(self.bounds) == 2 else LINE_POINTS
        answers = predict(network, w, self._grid(side * (_OUTPUT_FINER if fine else 1)))
        return answers if np.isfinite(answers).all() else np.nan_to_num(answers)

    def neuron_maps(self, network: Network, w: Floats, fine: bool = False) -> Bytes:
        """[unit, grid point]: a sigmoid's 0 … 1 fills the scale, and a unit that passes ±1 is shrunk to fit."""
        y = activate(network, w, self._grid(NEURON_SIDE * (_NEURON_FINER if fine else 1)))
        for column in network.columns:
            if ACTIVATIONS[column.activation].range == (0, 1):
                y[column.units] = 2 * y[column.units] - 1
        with np.errstate(all="ignore"):
            return _quantise(y / np.maximum(1, np.abs(y).max(axis=1, keepdims=True)))


def plane_of(data: Dataset) -> Plane | None:
    """None unless the raw rows are points, of one or two coordinates, that a map can cover."""
    if data.points is None:
        return None
    parts = [part for part in (data.points, data.test_points) if part is not None]
    return Plane(data, data.points) if all((np.abs(part) < _FARTHEST).all() for part in parts) else None
