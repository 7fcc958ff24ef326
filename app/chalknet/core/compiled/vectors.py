"""Loops and vectors in LLVM's own terms. Numba's loops take long to compile, and long to start on a few neurons."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype, types
from numba.core import cgutils

from chalknet.core.buffers import RUNS

F = TypeVar("F", bound=Callable[..., Any])
Value = Any  # of llvmlite
FLOAT, INDEX = ir.DoubleType(), ir.IntType(64)
PACK = np.dtype([("runs", np.float64, RUNS)])  # the same number of several runs; see packs.py
_PACK = from_dtype(PACK)


def holds_packs(kind: Any) -> bool:
    """Whether Numba's type is an array of packs, or a tuple with one in it."""
    if isinstance(kind, tuple | types.BaseTuple):
        return any(map(holds_packs, kind))
    return isinstance(kind, types.Array) and kind.dtype == _PACK


def vector(lanes: int) -> Value:
    return ir.VectorType(FLOAT, lanes)


class Code:
    """The function that is being written."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.builder, self.result = context, builder, signature.return_type
        self.lanes = 8 if "+avx512f" in context.codegen().magic_tuple()[2] else 4
        self.runs = RUNS if holds_packs(signature.args) else 1
        self.at_once = self.lanes if self.runs == 1 else 1  # how many of an array's entries fill a register

    @contextmanager
    def loop(self, end: Value, step: int = 1, at_least_once: bool = False) -> Iterator[Value]:
        builder, module = self.builder, self.builder.module
        with nullcontext() if at_least_once else builder.if_then(builder.icmp_unsigned("!=", end, INDEX(0))):
            before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
            builder.branch(body)
            builder.position_at_end(body)
            index = builder.phi(INDEX)
            index.add_incoming(INDEX(0), before)
            yield index
            following = builder.add(index, INDEX(step))
            index.add_incoming(following, builder.block)
            again = builder.cbranch(builder.icmp_unsigned("!=", following, end), body, after)
            # LLVM is to leave the loop as it is written. It knows a loop's hints by their naming themselves first.
            hints = ir.MDValue(module, [], str(len(module.metadata)))
            hints.operands = (hints, module.add_metadata(["llvm.loop.disable_nonforced"]))
            again.set_metadata("llvm.loop", hints)
            builder.position_at_end(after)

    @staticmethod
    def sizes(largest: int) -> list[int]:
        return [largest >> n for n in range(largest.bit_length())]

    @contextmanager
    def piece(self, count: Value, size: int, largest: int) -> Iterator[Value]:
        """The start of each piece of this size, when 0 … count is cut into the largest pieces and then into halves."""
        builder = self.builder
        if size == largest:
            with self.loop(builder.and_(count, INDEX(-size)), size) as start:
                yield start
        else:
            with builder.if_then(builder.icmp_unsigned("!=", builder.and_(count, INDEX(size)), INDEX(0))):
                yield builder.and_(count, INDEX(-2 * size))

    def pieces(self, count: Value, largest: int) -> Iterator[tuple[Value, int]]:
        """(start, size) of pieces that cover 0 … count."""
        for size in self.sizes(largest):
            with self.piece(count, size, largest) as start:
                yield start, size

    def tiles(self, count: Value, largest: int) -> Iterator[list[Value]]:
        """The same pieces, each as its indices."""
        for start, size in self.pieces(count, largest):
            yield [self.builder.add(start, INDEX(n)) for n in range(size)]

    def spread(self, value: Value, lanes: int) -> Value:
        """A number in every lane, or a vector over and over."""
        if value.type == FLOAT:
            value = self.builder.bitcast(value, vector(1))
        count = value.type.count
        return value if count == lanes else self.shuffle(value, [lane % count for lane in range(lanes)])

    def shuffle(self, value: Value, lanes: list[int], other: Value = None) -> Value:
        chosen = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
        return self.builder.shuffle_vector(value, other or value, chosen)

    def joined(self, values: list[Value]) -> Value:
        """One, two, four or eight vectors, end to end."""
        if len(values) == 1:
            return values[0]
        left, right = self.joined(values[: len(values) // 2]), self.joined(values[len(values) // 2 :])
        return self.shuffle(left, list(range(2 * left.type.count)), right)

    def call(self, name: str, *operands: Value) -> Value:
        kind = ir.FunctionType(operands[0].type, [operand.type for operand in operands])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), operands)

    def multiply_add(self, a: Value, b: Value, c: Value) -> Value:
        """a·b + c in one step. Left to itself, LLVM would fuse different terms in vectors of different lengths."""
        return self.call(f"llvm.fmuladd.v{a.type.count}f64", a, b, c)


@dataclass(frozen=True)
class Matrix:
    """An array whose rows are contiguous. A vector is one row."""

    code: Code
    data: Value
    rows: Value
    width: Value
    stride: Value  # bytes from one row to the next
    contiguous: bool
    runs: int  # numbers in an entry

    def address(self, row: Value, column: Value, lanes: int) -> Value:
        builder = self.code.builder
        offset = builder.add(builder.mul(row, self.stride), builder.mul(column, INDEX(8 * self.runs)))
        start = builder.bitcast(self.data, ir.IntType(8).as_pointer())
        return builder.bitcast(builder.gep(start, [offset]), vector(lanes).as_pointer())

    def load(self, row: Value, column: Value, entries: int = 1) -> Value:
        lanes = entries * self.runs
        return self.code.builder.load(self.address(row, column, lanes), align=8, typ=vector(lanes))

    def store(self, row: Value, column: Value, value: Value) -> None:
        self.code.builder.store(value, self.address(row, column, value.type.count), align=8)


def _operand(code: Code, kind: Any, value: Value) -> Any:
    if not isinstance(kind, types.Array):
        return value
    array = code.context.make_array(kind)(code.context, code.builder, value)
    shape, strides = cgutils.unpack_tuple(code.builder, array.shape), cgutils.unpack_tuple(code.builder, array.strides)
    rows, runs = shape[0] if kind.ndim == 2 else INDEX(1), RUNS if holds_packs(kind) else 1
    return Matrix(code, array.data, rows, shape[-1], strides[0], kind.layout == "C", runs)


def view_of_entries(layout: str) -> Callable[..., Any]:
    """The type of a matrix that is cut out of a step's first argument."""
    return lambda whole: types.Array(_PACK if holds_packs(whole) else types.float64, 2, layout)


def gives(step: Callable[..., Any], result: Any) -> None:
    """Tells Numba what `step` returns: a type, or a function of its first argument's. Numba wants names for all."""
    typed = (lambda *_: result) if isinstance(result, types.Type) else result
    extending.type_callable(step)(lambda _: lambda a, b=0, c=0, d=0, e=0, f=0, g=0, h=0, i=0: typed(a))


def written_as(step: Callable[..., Any], result: Any = types.none) -> Callable[[F], F]:
    """Where compiled code calls `step`, the decorated function writes the code. It gets each array as a Matrix."""

    def register(write: F) -> F:
        gives(step, result)

        @extending.lower_builtin(step, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Value:
            code = Code(context, builder, signature)
            made = write(code, *(_operand(code, *each) for each in zip(signature.args, arguments, strict=True)))
            return context.get_dummy_value() if made is None else made

        return write

    return register
