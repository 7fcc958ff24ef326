"""What a page needs to know of a run that does not change as it trains: the network's shape and the data."""

from functools import lru_cache
from typing import Any

import numpy as np

from chalknet.core.network import Floats, Network
from chalknet.data.dataset import Dataset
from chalknet.runs.rows import TYPED_ROWS
from chalknet.runs.timeline import FEW_ROWS
from chalknet.spec import weights
from chalknet.spec.setup import Setup
from chalknet.teach import scores
from chalknet.teach.figures import layout, maps
from chalknet.teach.formulas.notation import Notation, Symbols
from chalknet.teach.outline import parameter_groups

_DRAWN_POINTS = 1_500
_cached_plane = lru_cache(maxsize=256)(maps.plane_of)


def plane_of(data: Dataset) -> maps.Plane | None:
    """A plane keeps its grids from frame to frame. Wide data has none, and so is not held here."""
    return None if data.points is None else _cached_plane(data)


def _points(plane: maps.Plane, points: Floats | None, targets: Floats) -> dict[str, Any]:
    every = -(-len(targets) // _DRAWN_POINTS) or 1
    at, targets = np.empty((0, 2)) if points is None else points[::every], targets[::every]
    if len(plane.bounds) == 1:
        at = np.hstack([at[:, :1], targets[:, :1]])
    return {"at": at.astype("<f4").tobytes(), "shades": plane.shade(targets).tobytes() if len(targets) else b""}


def _data(setup: Setup) -> dict[str, Any]:
    data, plane = setup.data, plane_of(setup.data)
    source = setup.spec.data.model_dump(exclude_none=True, exclude={"inputs", "targets", "test_inputs", "test_targets"})
    return {
        "source": source,
        "rows": len(data.inputs),
        "few": len(data.inputs) <= FEW_ROWS,
        "test_rows": len(data.test_inputs),
        "left_out": data.left_out,
        "input_names": data.input_names,
        "output_names": data.output_names,
        "classes": data.classes,
        "levels": data.levels,
        "image": data.image,
        "table": {"inputs": data.inputs.tolist(), "targets": data.targets.tolist()} if is_listed(data) else None,
        "plane": plane
        and {
            "bounds": plane.bounds,
            "span": plane.span,
            "by_class": plane.by_class,
            "one_hot": scores.is_one_hot(data),
            "train": _points(plane, data.points, data.targets),
            "test": _points(plane, data.test_points, data.test_targets),
        },
    }


def is_listed(data: Dataset) -> bool:
    """Whether the page lists every row with the network's answer."""
    return len(data.inputs) <= TYPED_ROWS and data.inputs.shape[1] + data.targets.shape[1] <= 70


def _ranks(network: Network) -> list[int]:
    """Each parameter's place in the order of updates; frozen ones come after all."""
    ranks = [network.parameters] * network.parameters
    for rank, p in enumerate(p for group in parameter_groups(network) for p in group):
        ranks[p] = rank
    return ranks


def scene(setup: Setup, notation: Notation) -> dict[str, Any]:
    network, symbols = setup.problem.network, Symbols(setup.problem.network, notation)
    drawn = layout.is_drawn(network)
    return {
        "network": setup.network_with(None).model_dump(exclude_none=True),
        "inputs": network.inputs,
        "outputs": network.outputs,
        "weights": network.weights,
        "per_epoch": setup.problem.per_epoch,
        "columns": [{"first": column.first, "size": column.size} for column in network.columns],
        "tensors": [{**tensor._asdict(), "path": weights.path_of(tensor)} for tensor in network.tensors],
        "letters": symbols.letters,
        "bias_sign": notation.bias_sign,
        "drawn": drawn,
        "ranks": _ranks(network) if drawn else [],
        "symbols": [symbols.parameter(p) for p in range(network.parameters)] if drawn else [],
        "data": _data(setup),
    }
