"""Weights between a spec's nested lists and the core's flat array."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from chalknet.core.network import Floats, Network, Tensor
from chalknet.refusals import Refusal
from chalknet.spec.network import Layered, Recurrent


def _size(shape: tuple[int, ...]) -> int | str:
    """A count of numbers, or a matrix's 2×3."""
    return "×".join(map(str, shape)) if len(shape) > 1 else max(shape, default=1)


def path_of(tensor: Tensor) -> str:
    """Where a tensor stands in a spec's `network`."""
    return tensor.name if tensor.layer is None else f"layers.{tensor.layer}.{tensor.name}"


def checked(tensor: Tensor, given: list[Any], field: str) -> list[Any]:
    """`given`, if it has the tensor's shape."""
    matrix = len(tensor.shape) == 2
    if len(given) != tensor.shape[0]:
        raise Refusal(field, "matrix_rows" if matrix else "vector_length", expected=tensor.shape[0], got=len(given))
    for i, row in enumerate(given if matrix else ()):
        if len(row) != tensor.shape[1]:
            raise Refusal(f"{field}.{i}", "matrix_row_length", expected=tensor.shape[1], got=len(row))
    return given


def written(spec: Layered | Recurrent, tensor: Tensor) -> list[Any] | None:
    """The tensor as the spec writes it out, if it does."""
    given = getattr(spec.layers[tensor.layer or 0] if isinstance(spec, Layered) else spec, tensor.name)
    return None if given is None else checked(tensor, given, f"network.{path_of(tensor)}")


def flatten(spec: Layered | Recurrent, network: Network, otherwise: Floats) -> Floats:
    """The spec's weights and biases; those that it leaves out come from `otherwise`."""
    parameters = otherwise.copy()
    for tensor in network.tensors:
        if (given := written(spec, tensor)) is not None:
            tensor.of(parameters)[:] = given
    parameters[list(network.absent)] = 0
    return parameters


def nest(network: Network, parameters: Floats) -> dict[str, Any]:
    """One number per parameter, under a spec's weight keys; None for an absent link."""
    if network.absent:
        parameters = parameters.astype(object)
        parameters[list(network.absent)] = None
    layers: list[dict[str, Any]] = [{} for _ in network.columns]
    nested: dict[str, Any] = {} if network.recurrent else {"layers": layers}
    for tensor in network.tensors:
        if tensor.name != "biases" or network.bias != "none":
            values = tensor.of(parameters)
            is_large = values.ndim == 2 and values.size > 10_000  # other threads can then run between its rows
            listed = [row.tolist() for row in values] if is_large else values.tolist()
            (nested if tensor.layer is None else layers[tensor.layer])[tensor.name] = listed
    return nested


def with_weights(spec: Layered | Recurrent, network: Network, parameters: Floats | None) -> Layered | Recurrent:
    """The spec with these weights in it; or with none, so that all are drawn."""
    nested = nest(network, parameters) if parameters is not None else {}
    spec = spec.model_copy(update={"absent": [] if nested else paths_to(network, network.absent)})
    if isinstance(spec, Recurrent):
        sizes = {"fed": network.columns[0].blocks[0].rows, "outputs": network.outputs}
        return spec.model_copy(update={"weights": None, "lateral": None, "biases": None, **sizes, **nested})
    layers = [
        layer.model_copy(update={"weights": None, "biases": None, **(nested["layers"][c] if nested else {})})
        for c, layer in enumerate(spec.layers)
    ]
    return spec.model_copy(update={"layers": layers})


def path_to(network: Network, parameter: int) -> str:
    """Where one weight or bias stands in a spec's `network`, such as layers.0.weights.1.0."""
    tensor, to, source = network.tensor_at(parameter)
    return ".".join(map(str, (path_of(tensor), *(to, source)[: len(tensor.shape)])))


def paths_to(network: Network, parameters: Collection[int]) -> list[str]:
    """The fewest paths that name these parameters: a whole matrix, or a whole row, takes one."""
    marked = np.zeros(network.parameters)
    marked[list(parameters)] = 1
    return [path for tensor in network.tensors for path in _paths_within(path_of(tensor), tensor.of(marked))]


def _paths_within(path: str, marked: Floats) -> list[str]:
    if not marked.any():
        return []
    if marked.all() and marked.size > 1:
        return [path]
    if marked.ndim == 1:
        return [f"{path}.{n}" for n in np.flatnonzero(marked).tolist()]
    return [each for n, row in enumerate(marked) for each in _paths_within(f"{path}.{n}", row)]


def parameters_at(network: Network, path: str, field: str) -> tuple[range, tuple[int, ...]]:
    """The parameters that a path names, which may be one number, a row or a whole matrix, and their shape."""
    for tensor in network.tensors:
        if path != path_of(tensor) and not path.startswith(path_of(tensor) + "."):
            continue
        indices = path.removeprefix(path_of(tensor)).split(".")[1:]
        fits = [
            index.isdecimal() and len(index) < 9 and int(index) < n
            for index, n in zip(indices, tensor.shape, strict=False)
        ]
        if len(indices) > len(tensor.shape) or not all(fits) or (tensor.name == "biases" and network.bias == "none"):
            break
        first = tensor.first + sum(int(index) * math.prod(tensor.shape[n:]) for n, index in enumerate(indices, 1))
        shape = tensor.shape[len(indices) :]
        return range(first, first + math.prod(shape)), shape
    raise Refusal(field, "no_such_weight", known=", ".join(map(path_of, network.tensors)))


def assignments(network: Network, path: str, value: Any, field: str) -> dict[int, float]:
    """New values for the parameters that a path names. An absent link takes null, and no other does."""
    named, expected = parameters_at(network, path, field)
    rows = value if isinstance(value, list) else []
    widths = {len(row) if isinstance(row, list) else None for row in rows}
    shape = (len(rows), *(width for width in widths if width is not None)) if isinstance(value, list) else ()
    if shape != expected:
        cause = "ragged_matrix" if len(widths) > 1 else "weights_shape"
        raise Refusal(field, cause, expected=_size(expected), got=_size(shape[:2]))
    values = dict(zip(named, np.ravel(value).tolist(), strict=True))
    for parameter, number in values.items():
        if (number is None) != (parameter in network.absent):
            cause = "link_is_present" if number is None else "link_is_absent"
            raise Refusal(field, cause, path=path_to(network, parameter))
    return {parameter: number for parameter, number in values.items() if number is not None}
