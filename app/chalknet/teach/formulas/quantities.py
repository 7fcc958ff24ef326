"""The numbers of one update as leaves of formulas, in the reader's notation."""

from dataclasses import dataclass

import numpy as np

from chalknet.core.network import Block, Floats, Link
from chalknet.core.trace import Trace
from chalknet.spec.network import Decay
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, product
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import Markup, derivative, letter, row
from chalknet.teach.formulas.notation import Notation, Symbols


def derived(symbol: Markup, formula: Expression, name: str = "", place: str = "") -> Line:
    """A line for a quantity that the kernel does not keep: its value is its formula's."""
    return Line(Leaf(evaluate(formula), symbol, name, place), formula)


def setting(value: float, name: str, sub: object = "") -> Leaf:
    return Leaf(value, letter(name, sub), given=True)


class Update:
    """What all samples of an update share: the weights, the gradient and the settings."""

    def __init__(self, trace: Trace, notation: Notation, decay: Decay | None = None) -> None:
        self.trace, self.notation, self.decay = trace, notation, decay
        self.network, self.rule = trace.problem.network, trace.problem.rule
        self.symbols = Symbols(self.network, notation)
        self.batch = len(trace.samples)
        # Of its samples. To hold those themselves would make a cycle, which keeps a large trace alive.
        self.values: dict[tuple[int, bool], tuple[list[float], list[float]]] = {}

    def sample(self, slot: int, after: bool = False) -> "Sample":
        """The batch's sample number `slot`, with the weights before or after the update."""
        return Sample(self, slot, after)

    def sign(self, p: int) -> int:
        """−1 for a bias that is written as a threshold."""
        return self.notation.bias_sign if p >= self.network.weights else 1

    def weight(self, p: int, after: bool = False) -> Leaf:
        value = self.sign(p) * (self.trace.after if after else self.trace.before).numbers.item(0, p)
        return Leaf(value, self.symbols.parameter(p, after), f"new:{p}" if after else f"weight:{p}", f"p{p}")

    def gradient(self, p: int) -> Leaf:
        symbol = derivative(letter("E"), self.symbols.parameter(p))
        return Leaf(self.sign(p) * self.trace.gradient.item(p), symbol, f"gradient:{p}", f"g{p}")

    def slope(self, column: int) -> Leaf | None:
        slope = self.network.columns[column].slope
        return None if slope == 1 else setting(slope, self.symbols.letters["slope"])

    def gain(self, block: Block | None, column: int) -> Leaf | None:
        """α(k), where it multiplies this block and is not always 1."""
        if block is None or not block.decays or not (self.decay and self.decay.constant):
            return None
        return Leaf(block.gain, row(letter("α"), f"({column + 1})"), f"decay:{column}", f"a{column}")

    def error_symbol(self, slot: int, prime: bool = False) -> Markup:
        """E with the sample's number, counted from 1 as on the page."""
        return letter("E", self.trace.samples.item(slot) + 1 if len(self.trace.problem.x) > 1 else "", prime=prime)

    def tick_error_symbol(self, column: int, prime: bool = False) -> Markup:
        return row(letter("E", prime=prime), f"({column + 1})")

    def contributions(self, p: int) -> Floats:
        """∂E_e/∂p of each sample of the batch."""
        y, delta, parts = self.trace.y, self.trace.delta, np.zeros(self.batch)
        with np.errstate(all="ignore"):
            for link in self.network.copies(p):
                parts += delta[:, link.target] * (link.block.gain * y[:, link.source] if link.block else 1.0)
        return self.sign(p) * parts

    def contribution(self, p: int, slot: int, value: float) -> Leaf:
        symbol = derivative(self.error_symbol(slot), self.symbols.parameter(p))
        return Leaf(value, symbol, f"gradient:{p}:{slot}", f"g{p}")


@dataclass(frozen=True, eq=False)
class Sample:
    update: Update
    slot: int
    after: bool

    @property
    def values(self) -> tuple[list[float], list[float]]:
        known, key = self.update.values, (self.slot, self.after)
        if key not in known:
            known[key] = self._read_values()
        return known[key]

    def _read_values(self) -> tuple[list[float], list[float]]:
        """Sums and outputs by unit. A sum like 0.1 + 0.2 − 0.3, which binary rounding alone keeps from 0, is 0."""
        trace = self.update.trace
        s, y = (trace.s_after, trace.y_after) if self.after else (trace.s, trace.y)
        sums, outputs = s[self.slot].tolist(), y[self.slot].tolist()
        w = (trace.after if self.after else trace.before).weights
        for unit in [unit for unit, value in enumerate(sums) if 0 < abs(value) < 1e-13]:
            links = self.update.network.incoming(unit)
            terms = sum(abs(w[p] * (1 if source is None else outputs[source])) for p, source, *_ in links)
            if abs(sums[unit]) < 1e-15 * terms:
                sums[unit], outputs[unit] = 0.0, 0.0 if abs(outputs[unit]) < 1e-13 else outputs[unit]
        return sums, outputs

    def _name(self, quantity: str) -> str:
        return f"{quantity}_after" if self.after else quantity

    def sum(self, unit: int) -> Leaf:
        symbol = self.update.symbols.sum(unit, self.after)
        return Leaf(self.values[0][unit], symbol, f"{self._name('sum')}:{unit}", f"s{unit}")

    def output(self, unit: int) -> Leaf:
        symbol = self.update.symbols.output(unit, self.after)
        return Leaf(self.values[1][unit], symbol, f"{self._name('output')}:{unit}", f"y{unit}")

    def delta(self, unit: int) -> Leaf:
        value = self.update.notation.delta_sign * self.update.trace.delta.item(self.slot, unit)
        return Leaf(value, self.update.symbols.delta(unit), f"delta:{unit}", f"d{unit}")

    def target(self, m: int) -> Leaf:
        trace = self.update.trace
        value = trace.problem.d.item(trace.samples.item(self.slot), m)
        return Leaf(value, self.update.symbols.target(m), f"target:{m}", f"t{m}")

    def error(self) -> Leaf:
        trace = self.update.trace
        value = (trace.errors_after if self.after else trace.errors).item(self.slot)
        return Leaf(value, self.update.error_symbol(self.slot, self.after), self._name("error"), "E")

    def weight(self, p: int) -> Leaf:
        return self.update.weight(p, self.after)

    def gradient(self, p: int) -> Leaf:
        """This sample's ∂E/∂p."""
        update = self.update
        if update.batch == 1:
            return update.gradient(p)
        return update.contribution(p, self.slot, update.contributions(p).item(self.slot))

    def link_input(self, link: Link) -> Expression:
        """What the link's parameter multiplies: an output times any decay; 1 for a bias; −1 for a threshold."""
        if link.source is None:
            return Leaf(float(self.update.notation.bias_sign), given=True)
        return product(self.update.gain(link.block, link.column), self.output(link.source))
