"""The kernel's matrix products, in tiles whose sums stay in the processor's registers."""

from collections.abc import Callable
from dataclasses import replace

from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from chalknet.core import buffers, kernel
from chalknet.core.compiled.vectors import FLOAT, INDEX, Code, Matrix, Value, vector, written_as

MATRIX, SPACED = types.float64[:, ::1], types.float64[:, :]


def _made_view(code: Code, kind: types.Array, array: Matrix, start: Value, shape: list[Value], step: Value) -> Value:
    view = code.context.make_array(kind)(code.context, code.builder)
    strides = [code.builder.mul(step, INDEX(8)), INDEX(8)]
    populate_array(view, code.builder.gep(array.data, [start]), shape, strides, INDEX(8), meminfo=None)
    return view._getvalue()


@written_as(buffers.view, MATRIX)
def _view(code: Code, array: Matrix, start: Value, rows: Value, width: Value) -> Value:
    return _made_view(code, MATRIX, array, start, [rows, width], width)


@written_as(buffers.spaced_view, SPACED)
def _spaced_view(code: Code, array: Matrix, start: Value, rows: Value, width: Value, step: Value) -> Value:
    return _made_view(code, SPACED, array, start, [rows, width], step)


class _Sum:
    """A vector that products are added to."""

    def __init__(self, code: Code, start: Value) -> None:
        self._code, self._kind = code, start.type
        self._place = cgutils.alloca_once_value(code.builder, start)

    @property
    def value(self) -> Value:
        return self._code.builder.load(self._place)

    def add(self, a: Value, b: Value) -> None:
        self._code.builder.store(self._code.multiply_add(a, b, self.value), self._place)

    def halved(self) -> "_Sum":
        """Each pair of neighbouring lanes, added."""
        code, lanes = self._code, list(range(self._kind.count))
        return _Sum(
            code, code.builder.fadd(code.shuffle(self.value, lanes[::2]), code.shuffle(self.value, lanes[1::2]))
        )


def _nothing(code: Code, lanes: int) -> _Sum:
    return _Sum(code, vector(lanes)([-0.0] * lanes))  # adding to −0 changes no number, so LLVM can leave it out


def _rows_times_rows(code: Code, S: Matrix, gain: Value, Y: Matrix, W: Matrix, samples: int, neurons: int) -> None:
    """So many samples by so many neurons at a time. A sample's sums lie side by side in one long vector."""
    for rows in code.tiles(W.rows, neurons):
        for tile in code.tiles(S.rows, samples):
            sums = [_nothing(code, len(rows) * code.lanes) for _ in tile]
            for lanes in code.sizes(code.lanes):
                with code.piece(W.width, lanes, code.lanes) as j:
                    w = code.joined([W.load(i, j, lanes) for i in rows])
                    for e, total in zip(tile, sums, strict=True):
                        total.add(code.shuffle(Y.load(e, j, lanes), [*range(lanes)] * len(rows)), w)
                sums = [total.halved() for total in sums] if lanes > 1 else sums
            for e, total in zip(tile, sums, strict=True):
                before = S.load(e, rows[0], len(rows))
                S.store(e, rows[0], code.multiply_add(code.spread(gain, len(rows)), total.value, before))


@written_as(kernel.add_weighted_inputs)
def _add_weighted_inputs(code: Code, S: Matrix, gain: Value, Y: Matrix, W: Matrix) -> None:
    """One sample's sums are stored in the pieces that f then loads, or the processor would wait to join them."""
    with code.builder.if_else(code.builder.icmp_unsigned("==", S.rows, INDEX(1))) as (one, several):
        with one:
            _rows_times_rows(code, replace(S, rows=INDEX(1)), gain, Y, W, 1, code.lanes)
        with several:
            _rows_times_rows(code, S, gain, Y, W, 4, 2)


def _combine_rows(
    code: Code, C: Matrix, gain: Value, a: Callable[[Value, Value], Value], B: Matrix, terms: Value, add: bool = True
) -> None:
    """Each row i of C gets gain·Σ_k a(i, k)·(row k of B), 4 rows by 2 vectors at a time.

    It goes from the last row to the first, and so begins with the weights that the forward pass left in the cache.
    """
    last = code.builder.sub(C.rows, INDEX(1))
    for from_last in code.tiles(C.rows, 4):
        rows = [code.builder.sub(last, i) for i in from_last]
        for j, lanes in code.pieces(C.width, 2 * code.lanes):
            sums = [_nothing(code, lanes) for _ in rows]
            with code.loop(terms, at_least_once=True) as k:
                for i, total in zip(rows, sums, strict=True):
                    total.add(code.spread(a(i, k), lanes), B.load(k, j, lanes))
            for i, total in zip(rows, sums, strict=True):
                before = C.load(i, j, lanes) if add else _nothing(code, lanes).value
                C.store(i, j, code.multiply_add(code.spread(gain, lanes), total.value, before))


@written_as(kernel.send_back)
def _send_back(code: Code, Delta_source: Matrix, gain: Value, Delta: Matrix, W: Matrix) -> None:
    _combine_rows(code, Delta_source, gain, Delta.load, W, W.rows, add=False)


@written_as(kernel.add_weight_gradient)
def _add_weight_gradient(code: Code, G: Matrix, factor: Value, Delta: Matrix, Y: Matrix) -> None:
    _combine_rows(code, G, factor, lambda i, e: Delta.load(e, i), Y, Y.rows)


@written_as(kernel.add_bias_gradient)
def _add_bias_gradient(code: Code, g: Matrix, factor: Value, Delta: Matrix) -> None:
    _combine_rows(code, replace(g, rows=INDEX(1)), factor, lambda i, e: FLOAT(1), Delta, Delta.rows)
