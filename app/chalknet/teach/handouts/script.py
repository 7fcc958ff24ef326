"""A trained network as a standalone NumPy script."""

import ast
import inspect
import textwrap
from collections.abc import Iterable

from chalknet.core import activations
from chalknet.core.activations import ACTIVATIONS, TIE
from chalknet.core.network import Floats
from chalknet.data.encoding import Feature, Variable
from chalknet.refusals import Refusal
from chalknet.spec.setup import Setup
from chalknet.teach.handouts.environment import render


def _numpy_line(activation: str) -> str:
    """The body of the activation's own `f=lambda z: …`."""
    source, first_line = inspect.getsource(activations), ACTIVATIONS[activation].f.__code__.co_firstlineno
    lambdas = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.keyword) and node.arg == "f"]
    body = next(node.body for node in lambdas if isinstance(node, ast.Lambda) and node.lineno == first_line)
    return ast.unparse(body).replace("TIE", repr(TIE))


def _wrapped(numbers: Iterable[float], indent: str) -> str:
    lines = textwrap.wrap(repr(list(numbers)), 112, break_on_hyphens=False)
    return f"\n{indent} ".join(lines)


def _array(values: Floats) -> str:
    """Every digit of every number, a row to a line."""
    if values.ndim == 1:
        return f"np.array({_wrapped(values.tolist(), '    ')})"
    return "np.array([\n" + "".join(f"    {_wrapped(row, '    ')},\n" for row in values.tolist()) + "])"


def _column(variable: Variable) -> str:
    coding: dict[str, object] = {"mean": variable.mean, "scale": variable.scale}
    if variable.categories:
        coding = {"categories": list(variable.categories), "one_hot": variable.one_hot}
    gap = variable.categories[variable.gap_category] if variable.gap_category >= 0 else variable.fill
    return repr({"name": variable.name, **coding, **({} if gap is None else {"gap": gap})})


def _feature(feature: Feature) -> str:
    return feature.replace("^", "**").replace("*x", " * x").replace("sin", "np.sin")


def numpy_script(setup: Setup, weights: Floats, title: str = "") -> str:
    """Python source with `predict(rows)` for raw rows. Users' names reach it only as string literals."""
    network, encoding = setup.problem.network, setup.data.encoding
    if weights.shape != (network.parameters,):
        raise Refusal("weights", "script_weights", found=weights.size, expected=network.parameters)
    letters = {"weights": "W", "lateral": "V", "biases": "B"}
    tensors = sorted(network.tensors, key=lambda tensor: tensor.layer or 0)
    gains = [[block.gain for block in column.blocks if block.decays] for column in network.columns]
    return render(
        "handouts/script.py.jinja",
        title=title,
        network=network,
        encoding=encoding,
        inputs=[*map(_column, encoding.inputs)],
        targets=[*map(_column, encoding.targets)],
        features=[*map(_feature, encoding.features or ())],
        arrays={
            letters[tensor.name] + ("" if tensor.layer is None else str(tensor.layer + 1)): _array(tensor.of(weights))
            for tensor in tensors
            if tensor.name != "biases" or network.bias != "none"
        },
        activations={column.activation: _numpy_line(column.activation) for column in network.columns},
        alpha=_wrapped([gain for each in gains for gain in each], "    "),
    )
