"""A neuron opened into its gates, ×, + and f, with values going forward and gradients coming back."""

from dataclasses import dataclass
from typing import Literal

from chalknet.core.network import Link
from chalknet.teach.formulas import backward, forward
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, total
from chalknet.teach.formulas.line import Line, Printed
from chalknet.teach.formulas.markup import Markup, at, derivative, letter, row
from chalknet.teach.formulas.numbers import show
from chalknet.teach.formulas.quantities import Sample, derived
from chalknet.teach.why.derivation import DerivationStep, decimals_for, print_briefly
from chalknet.teach.why.factors import Factors

_TERMS = 4
# Where the wires begin, the three kinds of gate stand, and the output leaves, as shares of the width.
_START, _TIMES, _PLUS, _ACTIVATION, _END = 0.0, 0.28, 0.57, 0.8, 1.0
Position = tuple[float, float]  # a share of the width, and a row
Stage = Literal["given", "times", "plus", "activation", "arrives", "through", "copied", "weights", "signals", "totals"]
_OF_TIMES: tuple[Stage, ...] = ("times", "weights", "signals")


@dataclass(frozen=True)
class Reading:
    text: Markup
    step: int  # at which it is found


@dataclass(frozen=True)
class GateWire:
    """It runs level from `start`, where its numbers stand, and then turns to `end`."""

    symbol: Markup
    start: Position
    end: Position
    value: Reading
    gradient: Reading | None
    opens: str | None  # the neuron or input that it comes from


@dataclass(frozen=True)
class Gate:
    symbol: Markup
    at: Position
    steps: list[int]  # those that it works in


@dataclass(frozen=True)
class Circuit:
    rows: int
    wires: list[GateWire]
    gates: list[Gate]


@dataclass
class _Wire:
    value: Leaf
    found: Stage
    start: Position
    end: Position
    opens: str | None = None
    gradient: tuple[Leaf, Stage] | None = None


def _term(sample: Sample, link: Link) -> Expression:
    return sample.weight(link.parameter) * sample.link_input(link)


class OpenedNeuron:
    """The lines of each stage, in order, and the wires that hold their results."""

    def __init__(self, sample: Sample, unit: int) -> None:
        self.lines: dict[Stage, list[Line]] = {"given": []}
        self.wires: list[_Wire] = []
        self.sample, self.unit, self.factors = sample, unit, Factors(sample, stacked=False)
        links = list(sample.update.network.incoming(unit))
        self.bias = next((link for link in links if link.source is None), None)
        self.links = [link for link in links if link.source is not None]
        self.others: list[Link] = []
        if len(self.links) > _TERMS:
            by_size = sorted(self.links, key=lambda link: -abs(evaluate(_term(sample, link))))
            self.links, self.others = sorted(by_size[: _TERMS - 1]), by_size[_TERMS - 1 :]
        self.rows = max(1, 2 * len(self.links) + bool(self.others) + bool(self.bias))
        self.middle = (self.rows - 1) / 2
        self._forward()
        if sample.update.network.backpropagates:
            self._backward()

    def add(self, stage: Stage, line: Line) -> Leaf:
        self.lines.setdefault(stage, []).append(line)
        return line.result

    def wire(self, value: Leaf, found: Stage, start: Position, end: Position) -> _Wire:
        self.wires.append(_Wire(value, found, start, end))
        return self.wires[-1]

    def _forward(self) -> None:
        sample, network, plus = self.sample, self.sample.update.network, (_PLUS, self.middle)
        self.inner: list[tuple[_Wire, _Wire, _Wire]] = []
        for n, link in enumerate(self.links):
            times, source = (_TIMES, 2 * n + 0.5), link.source or 0
            can_open = source >= network.columns[0].first or (source < network.inputs and network.backpropagates)
            term = self.add("times", derived(letter("q", n + 1), _term(sample, link)))
            weight = self.wire(sample.weight(link.parameter), "given", (_START, 2 * n), times)
            signal = self.wire(sample.output(source), "given", (_START, 2 * n + 1), times)
            signal.opens = f"y{source}" if can_open else None
            self.inner.append((weight, signal, self.wire(term, "times", times, plus)))
        self.added = [term for *_, term in self.inner]
        if self.others:
            rest = Leaf(sum(evaluate(_term(sample, link)) for link in self.others), "Σ(…)")
            self.added.append(self.wire(rest, "given", (_TIMES, 2 * len(self.links)), plus))
        terms: list[Expression] = [wire.value for wire in self.added]
        self.negated: _Wire | None = None
        if self.bias:
            bias, corner = sample.weight(self.bias.parameter), (_TIMES, self.rows - 1)
            if sample.update.notation.bias_sign > 0:
                self.bias_wire = self.wire(bias, "given", corner, plus)
            else:  # a threshold passes a gate that turns its sign
                self.bias_wire = self.wire(bias, "given", (_START, self.rows - 1), corner)
                self.negated = self.wire(Leaf(-bias.value, row("−", bias.symbol or "")), "given", corner, plus)
            terms.append(-bias if self.negated else bias)
        s = self.add("plus", Line(sample.sum(self.unit), total(terms or [forward.NOTHING])))
        y = self.add("activation", forward.output_line(sample, self.unit))
        self.sum = self.wire(s, "plus", plus, (_ACTIVATION, self.middle))
        self.output = self.wire(y, "activation", (_ACTIVATION, self.middle), (_END, self.middle))

    def _back(self, wire: _Wire, stage: Stage, formula: Expression, place: str = "", part: object = "") -> Leaf:
        """`part` marks a gradient that is only this neuron's share of the whole."""
        symbol = derivative(self.factors.error, wire.value.symbol or "")
        symbol = row("[", symbol, "]", ("sub", str(part))) if part else symbol
        wire.gradient = self.add(stage, derived(symbol, formula, place=place)), stage
        return wire.gradient[0]

    def _backward(self) -> None:
        factors, sample, unit, network = self.factors, self.sample, self.unit, self.sample.update.network
        by_sum, (column, place) = factors.by_sum(unit), network.locate(unit)
        if backward.is_direct(sample.update, unit):
            formula = backward.delta_line(sample, unit).formula or forward.NOTHING
            self.add("through", Line(by_sum, factors.signed(formula)))
        else:
            by_output = self.add("arrives", factors.by_output(unit))
            self.output.gradient = by_output, "arrives"
            self.add("through", Line(by_sum, by_output * self.add("through", factors.activation(unit).line)))
        self.sum.gradient = by_sum, "through"
        copies = [self._back(wire, "copied", by_sum, by_sum.place) for wire in self.added]
        tick = column + 1 if network.recurrent else ""
        if self.bias:
            if self.negated:
                self.negated.gradient = by_sum, "copied"
            copy = -by_sum if self.negated else by_sum
            self._back(self.bias_wire, "copied", copy, f"g{self.bias.parameter}", tick)
        for link, (weight, signal, _), copy in zip(self.links, self.inner, copies, strict=False):
            self._back(weight, "weights", copy * sample.link_input(link), f"g{link.parameter}", tick)
            self._back(signal, "signals", copy * factors.weight(link), part=network.number(column, place))
            if signal.opens:
                self.add("totals", factors.by_output(link.source or 0))

    def sentence(self, stage: Stage) -> str:
        network, update = self.sample.update.network, self.sample.update
        special = {
            "given": self.others and "given_some",
            "activation": not network.backpropagates and "activation_only",
            "arrives": network.target_of(self.unit) is not None and "arrives_output",
            "through": network.has_targets and backward.is_direct(update, self.unit) and "through_direct",
            "weights": network.recurrent and "weights_tick",
        }
        return f"why.gates.{special.get(stage) or stage}"


def gates(sample: Sample, unit: int, digits: int) -> tuple[Circuit, list[DerivationStep]]:
    neuron, update = OpenedNeuron(sample, unit), sample.update
    stages = list(neuron.lines)

    def decimals(stage: Stage) -> int:
        """Gradients are often small, and with one digit left they would not be seen to multiply."""
        is_back = stages.index(stage) > stages.index("activation")
        return decimals_for(sample.delta(unit).value, digits) if is_back else digits

    def reading(leaf: Leaf, stage: Stage) -> Reading:
        return Reading(at(leaf.place, show(leaf.value, decimals(stage))), stages.index(stage))

    def gate(symbol: Markup, spot: Position, *works_in: Stage) -> Gate:
        return Gate(symbol, spot, [stages.index(stage) for stage in works_in if stage in stages])

    def printed(stage: Stage) -> list[Printed]:
        return [print_briefly(line, decimals(stage)) for line in neuron.lines[stage]]

    wires = [
        GateWire(
            wire.value.symbol or "",
            wire.start,
            wire.end,
            reading(wire.value, wire.found),
            wire.gradient and reading(*wire.gradient),
            wire.opens,
        )
        for wire in neuron.wires
    ]
    drawn = [
        gate(row("×", letter("α")) if update.gain(link.block, link.column) else "×", term.start, *_OF_TIMES)
        for link, (*_, term) in zip(neuron.links, neuron.inner, strict=True)
    ]
    drawn += [gate("−", neuron.negated.start, "plus", "copied")] if neuron.negated else []
    drawn.append(gate("+", neuron.sum.start, "plus", "copied"))
    drawn.append(gate(letter("f"), neuron.output.start, "activation", "through"))
    values = {"others": len(neuron.others)}
    steps = [DerivationStep(neuron.sentence(stage), printed(stage), [f"y{unit}"], values) for stage in stages]
    return Circuit(neuron.rows, wires, drawn), steps
