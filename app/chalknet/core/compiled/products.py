"""The kernel's matrix products, in tiles whose sums stay in the processor's registers."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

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
        self._code.builder.store(self._code.multiply_add(a, b, self.value), self._place)

    def halved(self) -> "_Sum":
        """The same total in half as many lanes."""
        code, lanes = self._code, list(range(self._kind.count))
        low, high = (code.shuffle(self.value, half) for half in (lanes[: len(lanes) // 2], lanes[len(lanes) // 2 :]))
        return _Sum(code, code.builder.fadd(low, high))


def _nothing(code: Code, lanes: int) -> _Sum:
    return _Sum(code, vector(lanes)([-0.0] * lanes))  # adding to −0 changes no number, so LLVM can leave it out


@written_as(kernel.add_weighted_inputs)
def _add_weighted_inputs(code: Code, S: Matrix, gain: Value, Y: Matrix, W: Matrix) -> None:
    """Rows of Y times rows of W, 4 samples by 2 neurons at a time."""
    for neurons in code.tiles(W.rows, 2):
        for samples in code.tiles(S.rows, 4):
            pairs = list(product(samples, neurons))
            sums = [_nothing(code, code.lanes) for _ in pairs]
            for lanes in code.sizes(code.lanes):
                with code.piece(W.width, lanes, code.lanes) as j:
                    for (e, i), total in zip(pairs, sums, strict=True):
                        total.add(Y.load(e, j, lanes), W.load(i, j, lanes))
                sums = [total.halved() for total in sums] if lanes > 1 else sums
            for (e, i), total in zip(pairs, sums, strict=True):
                S.store(e, i, code.multiply_add(code.spread(gain, 1), total.value, S.load(e, i)))


def _combine_rows(
    code: Code, C: Matrix, gain: Value, a: Callable[[Value, Value], Value], B: Matrix, terms: Value, add: bool = True
) -> None:
    """Each row i of C gets gain·Σ_k a(i, k)·(row k of B), 4 rows by 2 vectors at a time."""
    for rows in code.tiles(C.rows, 4):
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
