"""Compiles a step that treats every number alike, by running its NumPy line once on stand-ins for the arrays.

Arithmetic on a stand-in writes the instruction for it. So the line is the only definition, and has no twin here.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.lib.mixins import NDArrayOperatorsMixin

from chalknet.core import kernel
from chalknet.core.compiled.vectors import FLOAT, INDEX, Code, Matrix, Value, vector, written_as

_ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv", "negative": "fneg"}
_LLVM_FUNCTIONS = {"absolute": "fabs", "sqrt": "sqrt", "copysign": "copysign", "power": "pow"}
_C_FUNCTIONS = {"log": "log", "log1p": "log1p", "expm1": "expm1", "sin": "sin", "cos": "cos", "arctan": "atan"}
_ROUNDER = 1.5 * 2**52  # a sum with this is rounded to a whole number, which stands in its last bits
_TERMS = [1 / math.factorial(n) for n in range(14)]


class Lanes(NDArrayOperatorsMixin):
    """A few neighbouring numbers of an array. A setting, one number for the whole loop, knows where that begins."""

    def __init__(self, code: Code, value: Value, before_loop: Any = None) -> None:
        self.code, self.value, self.before_loop = code, value, before_loop
        self.factors: list[Value] = []  # of a product, which a sum then takes in one step

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any, out: Any = None) -> Any:
        name = function.__name__
        if name == "power" and isinstance(operands[1], int) and operands[1] == 2:
            return operands[0] * operands[0]
        if name == "power" and isinstance(operands[0], float):  # the C library's takes as long as a small update
            return np.exp(operands[1] * math.log(operands[0]))
        if all(map(_is_setting, operands)):  # worked out once, before the loop
            with self.code.builder.goto_block(self.before_loop):
                result = _apply(name, self.code, [Lanes(self.code, _value(self.code, each, 1)) for each in operands])
            return Lanes(self.code, result.value, self.before_loop)
        lanes = max(each.value.type.count for each in operands if isinstance(each, Lanes))
        if name == "divide" and _is_setting(operands[1]):
            result = operands[0] * (1 / operands[1])
        elif name in ("add", "subtract") and any(getattr(each, "factors", None) for each in operands):
            result = _sum_with_product(self.code, operands, name == "subtract", lanes)
        else:
            result = _apply(name, self.code, [Lanes(self.code, _value(self.code, each, lanes)) for each in operands])
        if out:
            out[0][:] = result
        return out[0] if out else result

    def where(self, comparison: str, other: Any, then: Any, otherwise: Any) -> "Lanes":
        """`then` in the lanes where the comparison with `other` holds, which it never does for a NaN."""
        other, then, otherwise = (_value(self.code, each, self.value.type.count) for each in (other, then, otherwise))
        builder = self.code.builder
        return Lanes(self.code, builder.select(builder.fcmp_ordered(comparison, self.value, other), then, otherwise))


class _InArray(Lanes):
    def __init__(self, matrix: Matrix, row: Value, column: Value, entries: int) -> None:
        super().__init__(matrix.code, matrix.load(row, column, entries))
        self._matrix, self._place = matrix, (row, column)

    def __setitem__(self, everything: slice, value: Any) -> None:
        self.value = _value(self.code, value, self.value.type.count)
        self._matrix.store(*self._place, self.value)


def _is_setting(operand: Any) -> bool:
    return not isinstance(operand, Lanes) or operand.before_loop is not None


def _value(code: Code, operand: Any, lanes: int) -> Value:
    return code.spread(operand.value, lanes) if isinstance(operand, Lanes) else vector(lanes)([float(operand)] * lanes)


def _sum_with_product(code: Code, terms: tuple[Any, ...], subtracts: bool, lanes: int) -> Lanes:
    negated = code.builder.fneg if subtracts else lambda value: value
    left, right = terms
    if getattr(right, "factors", None):
        a, b = (code.spread(factor, lanes) for factor in right.factors)
        return Lanes(code, code.multiply_add(negated(a), b, _value(code, left, lanes)))
    a, b = (code.spread(factor, lanes) for factor in left.factors)
    return Lanes(code, code.multiply_add(a, b, negated(_value(code, right, lanes))))


def _exp_in_parts(u: Lanes) -> tuple[Any, Any]:
    """2^k and e^r − 1, where u = k·ln 2 + r with a whole k. Then |r| < 0.35 needs only r + r²/2! + … + r¹³/13!."""
    builder, lanes = u.code.builder, u.value.type.count
    rounded = u * (1 / math.log(2)) + _ROUNDER
    r = u - (rounded - _ROUNDER) * math.log(2)
    r2 = r * r
    r4 = r2 * r2
    # Three parts, so that none waits for another.
    low, middle, high = ((c[0] + c[1] * r) + (c[2] + c[3] * r) * r2 for c in (_TERMS[2:], _TERMS[6:], _TERMS[10:]))
    series = (r + r2 * low) + (r2 * r4) * (middle + r4 * high)
    whole = ir.VectorType(INDEX, lanes)
    exponent = builder.add(builder.bitcast(rounded.value, whole), whole([1023] * lanes))
    return Lanes(u.code, builder.bitcast(builder.shl(exponent, whole([52] * lanes)), vector(lanes))), series


def _exp(u: Any) -> Any:
    """The C library's exp takes one number a call. The series takes a vector, and agrees to a few last bits."""
    power, series = _exp_in_parts(u)
    return np.abs(u).where(">", 708, u.where(">", 0, math.inf, 0), power * series + power)


def _tanh(z: Any) -> Any:
    """With m = e^(−2·|z|) − 1, |tanh z| is |m| / (2 + m)."""
    power, series = _exp_in_parts(-2 * np.abs(z))
    size = (power * series + (power - 1)) / (power * series + (power + 1))
    return np.copysign(np.abs(z).where(">", 20, 1, size), z)


_BUILT_UP: dict[str, Callable[..., Lanes]] = {
    "exp": _exp,
    "tanh": _tanh,
    "maximum": lambda a, b: a.where(">", b, a, a.where("==", a, b, a)),
    "minimum": lambda a, b: -np.maximum(-a, -b),
    "sign": lambda a: a.where(">", 0, 1, a.where("<", 0, -1, a)),
    "heaviside": lambda a, at_zero: a.where(">", 0, 1, a.where("==", 0, at_zero, a.where("<", 0, 0, a))),
}


def _apply(name: str, code: Code, operands: list[Lanes]) -> Lanes:
    builder, values = code.builder, [operand.value for operand in operands]
    lanes = values[0].type.count
    if name in _BUILT_UP:
        return _BUILT_UP[name](*operands)
    if name in _ARITHMETIC:
        result = Lanes(code, getattr(builder, _ARITHMETIC[name])(*values))
        result.factors = values if name == "multiply" else []
        return result
    if name in _LLVM_FUNCTIONS:
        return Lanes(code, code.call(f"llvm.{_LLVM_FUNCTIONS[name]}.v{lanes}f64", *values))
    if name not in _C_FUNCTIONS:  # machine code that calls a function which does not exist ends the process
        raise NotImplementedError(f"np.{name} cannot be compiled yet: add it to a table in {__file__}")
    value = values[0]
    for lane in map(INDEX, range(lanes)):
        got = code.call(_C_FUNCTIONS[name], *(builder.extract_element(each, lane) for each in values))
        value = builder.insert_element(value, got, lane)
    return Lanes(code, value)


def _write_loop(code: Code, line: Callable[..., None], arguments: Iterable[Any]) -> None:
    builder = code.builder
    arguments = [builder.sitofp(each, FLOAT) if getattr(each, "type", None) == INDEX else each for each in arguments]
    arguments = [each if isinstance(each, Matrix) else code.spread(each, 1) for each in arguments]
    arrays, before_loop = [each for each in arguments if isinstance(each, Matrix)], builder.block
    rows, width = arrays[0].rows, arrays[0].width
    if all(array.contiguous for array in arrays):
        rows, width = INDEX(1), builder.mul(rows, width)
    with code.loop(rows) as row:
        for column, entries in code.pieces(width, code.at_once):
            line(
                *(
                    _InArray(each, row, column, entries) if isinstance(each, Matrix) else Lanes(code, each, before_loop)
                    for each in arguments
                )
            )


def elementwise(line: Callable[..., None], names: Iterable[str] | None = None) -> None:
    """The line's arrays have one shape. With `names`, its first argument is one of them, and each gets its own loop."""

    @written_as(line)
    def write(code: Code, *arguments: Any) -> None:
        if names is None:
            return _write_loop(code, line, arguments)
        builder, after = code.builder, code.builder.append_basic_block()
        choice = builder.switch(arguments[0], after)
        for number, name in enumerate(names):
            choice.add_case(INDEX(number), case := builder.append_basic_block())
            builder.position_at_end(case)
            _write_loop(code, partial(line, name), arguments[1:])
            builder.branch(after)
        builder.position_at_end(after)
        return None


@written_as(kernel.repeat_row)
def _repeat_row(code: Code, S: Matrix, b: Matrix) -> None:
    _write_loop(code, kernel.repeat_row, [S, replace(b, stride=INDEX(0), contiguous=False)])
