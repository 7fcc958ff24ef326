"""The chain rule along every path from the error to a neuron, an input or a parameter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chalknet.core.network import Floats, Network
from chalknet.teach.formulas import backward
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, product, total
from chalknet.teach.formulas.forward import NOTHING
from chalknet.teach.formulas.line import Line, Printed, print_line, print_steps
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.quantities import Sample
from chalknet.teach.why.derivation import DerivationStep, print_briefly
from chalknet.teach.why.factors import Factor, Factors

# With more paths or longer ones, they are gathered into the deltas one link away.
_ROWS, _LONGEST = 3, 9
_COUNTED = 1_000_000
Path = list[Factor]


@dataclass(frozen=True)
class PrintedFactor:
    symbol: Markup
    value: Markup
    step: int  # at which it gets its value
    opens: str | None  # the place whose own derivation it stands for


@dataclass(frozen=True)
class ChainRow:
    factors: list[PrintedFactor]
    trail: list[str]


@dataclass(frozen=True)
class Chain:
    """total = (the sum of the rows' products) · the factors that all of them end in."""

    rows: list[ChainRow]
    common: list[PrintedFactor]
    total: Printed


def path_counts(network: Network) -> Floats:
    """[unit]: how many paths lead from it to the error."""
    counts, exists = np.zeros(network.units), np.ones(network.parameters)
    counts[network.answer_units] = 1
    exists[list(network.absent)] = 0
    for column in reversed(network.columns):
        for block in column.blocks:
            sent = counts[column.units][: block.rows] @ block.matrix(exists)
            counts[block.source : block.source + block.width] += np.minimum(sent, _COUNTED)
    return counts


class _Paths:
    def __init__(self, factors: Factors, place: str) -> None:
        self.factors, self.network, self.counts = factors, factors.network, path_counts(factors.network)
        self.place, number = place, int(place[1:])
        self.copies = list(self.network.copies(number)) if place[0] == "p" else []
        self.units = [link.target for link in self.copies] or [number]
        self.count = int(self.counts[self.units].sum())

    def _to_output(self, unit: int, beyond: Callable[[int], list[Path]]) -> list[Path]:
        links = [link for link in self.network.outgoing(unit) if self.counts[link.target]]
        return [[*path, self.factors.link(link)] for link in links for path in beyond(link.target)]

    def _to_sum(self, unit: int, beyond: Callable[[int], list[Path]]) -> list[Path]:
        factors, paths = self.factors, self._to_output(unit, beyond)
        own = [[factors.loss(unit)]] if self.network.target_of(unit) is not None else []
        direct, passed = (own, paths) if backward.is_direct(factors.update, unit) else ([], own + paths)
        activation = factors.activation(unit)
        return [*direct, *([*path, activation] for path in passed)]

    def _whole(self, unit: int) -> list[Path]:
        return self._to_sum(unit, self._whole)

    def _gathered(self, unit: int) -> list[Path]:
        return [[self.factors.delta(unit)]] if self.counts[unit] else []

    def _to_place(self, beyond: Callable[[int], list[Path]]) -> list[Path]:
        def to_copy(unit: int) -> list[Path]:
            return beyond(unit) if len(self.copies) > 1 else self._to_sum(unit, beyond)

        if self.copies:
            return [[*path, self.factors.parameter(link)] for link in self.copies for path in to_copy(link.target)]
        return (self._to_output if self.units[0] < self.network.inputs else self._to_sum)(self.units[0], beyond)

    def listed(self) -> tuple[list[Path], bool]:
        """The paths, and whether each is written out in full."""
        paths = self._to_place(self._whole) if self.count <= _ROWS else None
        if paths is not None and all(len(path) <= _LONGEST for path in paths):
            return paths, True
        return self._to_place(self._gathered), False


def _product(path: Sequence[Factor]) -> Expression:
    return product(*(factor.line.result for factor in path))


def _parted(paths: list[Path]) -> tuple[list[Path], Path]:
    """The paths' own beginnings, and their common end."""
    common: Path = []
    while len(paths) > 1 and min(map(len, paths)) > 1 and len({path[-1].line.result.name for path in paths}) == 1:
        common.insert(0, paths[0][-1])
        paths = [path[:-1] for path in paths]
    return paths, common


def _largest(rows: list[Path]) -> list[Path]:
    """Of too many rows, those that matter most, and then the others added up into one."""
    if len(rows) <= _ROWS:
        return rows
    values = [evaluate(_product(row)) for row in rows]
    order = sorted(range(len(rows)), key=lambda n: -abs(values[n]))
    kept, others = sorted(order[: _ROWS - 1]), order[_ROWS - 1 :]
    rest = Line(Leaf(sum(values[n] for n in others), "Σ(…)", "rest"))
    return [*(rows[n] for n in kept), [Factor("rest", rest, tuple(_trail([f for n in others for f in rows[n]])))]]


def _trail(path: Sequence[Factor]) -> list[str]:
    return list(dict.fromkeys(place for factor in path for place in factor.trail))


def _ends(factors: Factors, place: str) -> tuple[str, Leaf, list[Line]]:
    """The kind of subject, the kernel's value for it, and how backpropagation gets that."""
    sample, number = factors.sample, int(place[1:])
    if place[0] == "p":
        result = factors.by_parameter(number)
        uses = [backward.link_gradient(sample, link) for link in factors.network.copies(number)]
        batch = [backward.total_line(factors.update, number)] if factors.update.batch > 1 else []
        return "parameter", result, [*([Line(result, total(uses))] if len(uses) <= _ROWS else []), *batch]
    if number < factors.network.inputs:
        line = factors.by_output(number)
        return "input", line.result, [line]
    kind = "delta" if factors.update.notation.delta == "plus" else "delta_minus"
    return kind, factors.by_sum(number), [backward.delta_line(sample, number)]


class WorkedChain:
    """`lines` has each factor once, and last the line that puts them together."""

    def __init__(self, sample: Sample, place: str) -> None:
        factors = Factors(sample)
        self.found = _Paths(factors, place)
        self.paths, self.is_whole = self.found.listed()
        rows, self.common = _parted(self.paths)
        self.rows = _largest(rows)
        self.kind, result, self.shortcuts = _ends(factors, place)
        in_order = [factor for path in (*self.rows, self.common) for factor in path]
        self.factors = list({factor.line.result.name: factor for factor in in_order}.values())
        added = total(map(_product, self.rows)) if self.rows else NOTHING
        whole = Line(result, product(added, *(factor.line.result for factor in self.common)))
        self.lines = [*(factor.line for factor in self.factors), whole]

    def opening(self) -> str:
        if not self.rows:
            return "none"
        if len(self.found.copies) > 1:
            return "ticks" if self.is_whole else "ticks_gathered"
        if self.is_whole:
            return "one" if self.found.count == 1 else "few"
        return "long" if self.found.count <= _ROWS else "many" if self.found.count < _COUNTED else "countless"


def chain(sample: Sample, place: str, digits: int) -> tuple[Chain, list[DerivationStep]]:
    worked = WorkedChain(sample, place)
    *lines, whole = worked.lines
    printed = print_steps(lines, whole, digits)
    steps_by_name = {line.result.name: n for n, line in enumerate(lines)}

    def cell(factor: Factor) -> PrintedFactor:
        n = steps_by_name[factor.line.result.name]
        return PrintedFactor(printed[n].symbol, printed[n].result, n + 1, factor.opens)

    everything, others = _trail(worked.factors), len(worked.paths) - _ROWS + 1
    steps = [DerivationStep(f"why.paths.{worked.opening()}", [], everything, {"paths": worked.found.count})]
    for n, (factor, line) in enumerate(zip(worked.factors, printed, strict=True)):
        own = next((row for row in worked.rows if factor in row), None)
        so_far = own[: own.index(factor) + 1] if own else worked.factors[: n + 1]
        steps.append(DerivationStep(f"why.factor.{factor.kind}", [line], _trail(so_far), {"others": others}))
    if worked.rows:
        shortcuts = [print_briefly(line, digits) for line in worked.shortcuts]
        steps.append(DerivationStep(f"why.total.{worked.kind}", shortcuts, everything))
    rows = [ChainRow([*map(cell, row)], _trail([*row, *worked.common])) for row in worked.rows]
    together = print_line(whole, digits)
    return Chain(rows, [*map(cell, worked.common)], together if rows else replace(together, formula=None)), steps
