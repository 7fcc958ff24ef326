"""The kernel as machine code. Importing this needs Numba; without it, core/kernel.py runs as it stands.

Numba compiles the kernel's own passes and loops. Only the one-line steps inside them are swapped, each for code that a
test holds equal to its line.
"""

from collections.abc import Callable
from typing import Any, cast

from numba import extending, types
from numba.np.arrayobj import populate_array

from chalknet.core import buffers, kernel
from chalknet.core.activations import ACTIVATIONS
from chalknet.core.compiled import products, rows, tables  # noqa: F401 - importing `products` registers them
from chalknet.core.compiled.cache import OPTIONS, entry
from chalknet.core.compiled.elementwise import elementwise
from chalknet.core.compiled.vectors import INDEX, Code, F, Matrix, Value, written_as
from chalknet.core.losses import LOSSES
from chalknet.core.network import Network
from chalknet.core.optimisers import OPTIMISERS
from chalknet.core.rule import Rule, arrange, scramble, work_out_order

_MATRIX = types.float64[:, ::1]


def _compile_as(step: Callable[..., Any], source: Callable[..., Any], inline: str = "never", **options: bool) -> None:
    extending.overload(step, jit_options=OPTIONS | options, strict=False, inline=inline)(lambda *_: source)


@written_as(buffers.view, _MATRIX)
def _view(code: Code, array: Matrix, start: Value, rows: Value, width: Value) -> Value:
    view = code.context.make_array(_MATRIX)(code.context, code.builder)
    strides = [code.builder.mul(width, INDEX(8)), INDEX(8)]
    populate_array(view, code.builder.gep(array.data, [start]), [rows, width], strides, INDEX(8), meminfo=None)
    return view._getvalue()


_step: Callable[..., Any]
for _step in (buffers.of_inputs, buffers.of_column, buffers.of_source, buffers.weights, buffers.biases):
    _compile_as(_step, _step, forceinline=True, _nrt=True)
_compile_as(buffers.blocks, tables.blocks, forceinline=True, _nrt=True)
for _step in (kernel.forward, kernel.backward, kernel.add_gradient, kernel.update):
    _compile_as(_step, _step, forceinline=True)
for _step in (kernel.evaluate, scramble, rows.largest):
    _compile_as(_step, _step)
_compile_as(arrange, work_out_order)
for _step in (rows.softmax, rows.times_softmax_derivative, rows.arguments, rows.total, rows.take_rows):
    _compile_as(getattr(kernel, _step.__name__), _step)
for _step in (kernel.copy, kernel.scale, kernel.penalise, kernel.descend):
    elementwise(_step)
for _step in (kernel.activate, kernel.times_derivative):
    elementwise(_step, ACTIVATIONS)
for _step in (kernel.differentiate_loss, kernel.apply_loss):
    elementwise(_step, LOSSES)
elementwise(kernel.optimise, OPTIMISERS)


def _from_python(function: F) -> F:
    compiled = entry(function)

    def call(network: Network, rule: Rule, *arguments: Any) -> Any:
        return compiled(tables.network_tables(network), tables.rule_record(rule), *arguments)

    call.compiled = compiled  # type: ignore[attr-defined]
    return cast(F, call)


train, evaluate = _from_python(kernel.train), _from_python(kernel.evaluate)
