"""All the values that a formula can give when any result on the way may be rounded, or not."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from chalknet.teach.formulas.expression import Expression, Leaf, Operation, call, evaluate


class Span(NamedTuple):
    low: float
    high: float


def rounded(value: float, digits: int) -> float:
    """As on paper: a half goes away from 0, even where binary rounding has left it just short."""
    return round(value * (1 + 1e-14), digits) + 0.0


def _hull(values: Iterable[float]) -> Span:
    ends = list(values)
    return Span(min(ends), max(ends)) if all(map(math.isfinite, ends)) else Span(math.nan, math.nan)


def _or_rounded(span: Span, unit: float) -> Span:
    """The span, with all that its values round to. A half may go either way."""
    if not abs(span.low) + abs(span.high) < 1e15:
        return span
    down, up = math.ceil(span.low / unit - 0.500001), math.floor(span.high / unit + 0.500001)
    return Span(min(span.low, down * unit), max(span.high, up * unit))


@lru_cache(maxsize=4096)
def _product(factors: tuple[Span, ...], unit: float) -> Span:
    """The factors multiplied two at a time, in any order and grouping."""
    if len(factors) == 1:
        return factors[0]
    ends: list[float] = []
    others = range(1, len(factors))
    for right in (chosen for size in others for chosen in combinations(others, size)):
        a = _product(tuple(factor for n, factor in enumerate(factors) if n not in right), unit)
        b = _product(tuple(factors[n] for n in right), unit)
        ends += (a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)
    return _or_rounded(_hull(ends), unit)


def _sum(terms: list[Span], unit: float) -> Span:
    return _or_rounded(Span(sum(term.low for term in terms), sum(term.high for term in terms)), unit)


def span_of(expression: Expression, read: Callable[[Leaf], Span], unit: float) -> Span:
    """From the least to the greatest result, with rounding to multiples of `unit`. NaN where there is no result."""
    if isinstance(expression, Leaf):
        return read(expression)
    assert isinstance(expression, Operation)
    spans = [span_of(operand, read, unit) for operand in expression.operands]
    if expression.kind == "sum":
        return _sum(spans, unit)
    if expression.kind != "product":
        # The other functions are monotone on either side of 0.
        corners = product(*({*span, 0.0} if span.low < 0 < span.high else {*span} for span in spans))
        return _or_rounded(_hull(evaluate(call(expression.kind, *corner)) for corner in corners), unit)
    ends = [*_product(tuple(spans), unit)]
    for n, factor in enumerate(expression.operands):
        if isinstance(factor, Operation) and factor.kind == "sum" and not isinstance(factor.operands[0], Leaf):
            # With the brackets opened, η·(g₁ + g₂) has a rounding for each term.
            rest = (*spans[:n], *spans[n + 1 :])
            ends += _sum([_product((*rest, span_of(term, read, unit)), unit) for term in factor.operands], unit)
    return _hull(ends)
