"""The kernel's matrix products, in tiles whose sums stay in the processor's registers."""

from collections.abc import Callable
from dataclasses import replace

from numba.core import cgutils

from chalknet.core import kernel
from chalknet.core.compiled.vectors import FLOAT, INDEX, Code, Matrix, Value, vector, written_as


class _Sum:
    """A vector that products are added to."""

    def __init__(self, code: Code, start: Value) -> None:
        self._code, self._kind = code, start.type
        self._place = cgutils.alloca_once_value(code.builder, start)

    @property
    def value(self) -> Value:
        return self._code.builder.load(self._place)

    def add(self, a: Value, b: Value) -> None:
        """`a` is repeated along `b`."""
        a = self._code.spread(a, self._kind.count)
        self._code.builder.store(self._code.multiply_add(a, b, self.value), self._place)

    def halved(self) -> "_Sum":
        """Each pair of neighbouring entries, added."""
        code, lanes = self._code, range(self._kind.count)
        even, odd = ([lane for lane in lanes if lane // code.runs % 2 == parity] for parity in (0, 1))
        return _Sum(code, code.builder.fadd(code.shuffle(self.value, even), code.shuffle(self.value, odd)))

    def added_to(self, before: Value, gain: Value) -> Value:
        return self._code.multiply_add(self._code.spread(gain, self._kind.count), self.value, before)


def _nothing(code: Code, entries: int) -> _Sum:
    lanes = entries * code.runs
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
                        total.add(Y.load(e, j, lanes), w)
                sums = [total.halved() for total in sums] if lanes > 1 else sums
            for e, total in zip(tile, sums, strict=True):
                S.store(e, rows[0], total.added_to(S.load(e, rows[0], len(rows)), gain))


@written_as(kernel.add_weighted_inputs)
def _add_weighted_inputs(code: Code, S: Matrix, gain: Value, Y: Matrix, W: Matrix) -> None:
    """One sample's sums are stored in the pieces that f then loads, or the processor would wait to join them."""
    if code.runs > 1:
        _rows_times_rows(code, S, gain, Y, W, 1, 1)
        return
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
        for j, lanes in code.pieces(C.width, 2 * code.at_once):
            sums = [_nothing(code, lanes) for _ in rows]
            with code.loop(terms, at_least_once=True) as k:
                for i, total in zip(rows, sums, strict=True):
                    total.add(a(i, k), B.load(k, j, lanes))
            for i, total in zip(rows, sums, strict=True):
                before = C.load(i, j, lanes) if add else _nothing(code, lanes).value
                C.store(i, j, total.added_to(before, gain))


@written_as(kernel.send_back)
def _send_back(code: Code, Delta_source: Matrix, gain: Value, Delta: Matrix, W: Matrix) -> None:
    _combine_rows(code, Delta_source, gain, Delta.load, W, W.rows, add=False)


@written_as(kernel.add_weight_gradient)
def _add_weight_gradient(code: Code, G: Matrix, factor: Value, Delta: Matrix, Y: Matrix) -> None:
    _combine_rows(code, G, factor, lambda i, e: Delta.load(e, i), Y, Y.rows)


@written_as(kernel.add_bias_gradient)
def _add_bias_gradient(code: Code, g: Matrix, factor: Value, Delta: Matrix) -> None:
    _combine_rows(code, replace(g, rows=INDEX(1)), factor, lambda i, e: FLOAT(1), Delta, Delta.rows)
