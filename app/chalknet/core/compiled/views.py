"""Matrices cut out of flat arrays. Built straight from a pointer, a view costs nothing."""

from numba import types
from numba.np.arrayobj import populate_array

from chalknet.core import buffers
from chalknet.core.compiled.vectors import FLOAT, INDEX, Code, Matrix, Value, view_of_entries, written_as
from chalknet.core.network import Floats

MATRIX, SPACED = view_of_entries("C"), view_of_entries("A")


def _made(code: Code, data: Value, shape: list[Value], strides: list[Value]) -> Value:
    view = code.context.make_array(code.result)(code.context, code.builder)
    populate_array(view, data, shape, strides, code.context.get_abi_sizeof(data.type.pointee), meminfo=None)
    return view._getvalue()


@written_as(buffers.spaced_view, SPACED)
def _spaced_view(code: Code, array: Matrix, start: Value, rows: Value, width: Value, step: Value) -> Value:
    entry = INDEX(8 * array.runs)
    return _made(code, code.builder.gep(array.data, [start]), [rows, width], [code.builder.mul(step, entry), entry])


@written_as(buffers.view, MATRIX)
def _view(code: Code, array: Matrix, start: Value, rows: Value, width: Value) -> Value:
    return _spaced_view(code, array, start, rows, width, width)


def of_run(packs: Floats, run: int) -> Floats:
    """One run's numbers in a matrix of packs."""
    return packs["runs"][..., run]  # type: ignore[call-overload,no-any-return]


@written_as(of_run, types.float64[:, :])
def _of_run(code: Code, packs: Matrix, run: Value) -> Value:
    first = code.builder.gep(code.builder.bitcast(packs.data, FLOAT.as_pointer()), [run])
    return _made(code, first, [packs.rows, packs.width], [packs.stride, INDEX(8 * packs.runs)])
