"""The local derivatives that the chain rule multiplies. They are true derivatives, whichever sign the book's δ has."""

from functools import cached_property
from typing import NamedTuple

from chalknet.core.network import Link
from chalknet.teach.formulas import backward
from chalknet.teach.formulas.expression import Expression, Leaf, total
from chalknet.teach.formulas.forward import NOTHING, folded
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import Markup, derivative, letter
from chalknet.teach.formulas.quantities import Sample, Update, derived

ONE = Leaf(1.0, given=True)


class Factor(NamedTuple):
    kind: str  # names its sentence
    line: Line
    trail: tuple[str, ...]  # as in DerivationStep
    opens: str | None = None  # the place whose own derivation it stands for


def use_of(link: Link) -> str:
    return f"p{link.parameter}>{link.target}"


class Factors:
    """Of one sample's error."""

    def __init__(self, sample: Sample, stacked: bool = True) -> None:
        self.stacked = stacked
        self.sample, self.update = sample, sample.update
        self.network, self.symbols = sample.update.network, sample.update.symbols
        self.error = self.update.error_symbol(sample.slot) if self.update.batch > 1 else letter("E")

    @cached_property
    def _plus(self) -> Sample:
        """The sample as a book with δ = +∂E/∂s has it."""
        notation = self.update.notation.model_copy(update={"delta": "plus"})
        return Update(self.update.trace, notation, self.update.decay).sample(self.sample.slot)

    def signed(self, formula: Expression) -> Expression:
        """Turns what has δ's sign into a derivative of E, and back."""
        return formula if self.update.notation.delta == "plus" else -formula

    def by(self, symbol: Markup) -> Markup:
        return derivative(self.error, symbol, self.stacked)

    def by_sum(self, unit: int) -> Leaf:
        value = self.update.trace.delta.item(self.sample.slot, unit)
        return Leaf(value, self.by(self.symbols.sum(unit)), f"by_sum:{unit}", f"d{unit}")

    def by_parameter(self, p: int) -> Leaf:
        value = self.update.contributions(p).item(self.sample.slot)
        return Leaf(value, self.by(self.symbols.parameter(p)), f"by_parameter:{p}", f"g{p}")

    def by_output(self, unit: int) -> Line:
        """∂E/∂y, from the deltas that it feeds. For an input this is the kernel's ∂E/∂x."""
        symbol, place = self.by(self.symbols.output(unit)), f"d{unit}"
        if unit >= self.network.inputs:
            return derived(symbol, self.signed(backward.error_by_output(self.sample, unit)), f"by_output:{unit}", place)
        terms = [self.sample.delta(link.target) * self.weight(link) for link in self.network.outgoing(unit)]
        value = self.update.trace.input_gradient.item(self.sample.slot, unit)
        return Line(Leaf(value, symbol, f"by_output:{unit}", place), self.signed(total(folded(terms or [NOTHING]))))

    def weight(self, link: Link) -> Expression:
        gain, weight = self.update.gain(link.block, link.column), self.sample.weight(link.parameter)
        return gain * weight if gain else weight

    def loss(self, unit: int) -> Factor:
        """From the error to an output; or right to its sum, where the loss and f are differentiated together."""
        network, column = self.network, self.network.locate(unit)[0]
        error = self.update.tick_error_symbol(column) if network.targets_by_tick else self.error
        if not backward.is_direct(self.update, unit):
            kind, by = "loss", self.symbols.output(unit)
            formula = backward.loss_derivative(self._plus, network.answer_units.index(unit))
        else:
            kind, by = "cancelled" if self.update.rule.cancels_derivative else "softmax", self.symbols.sum(unit)
            own = backward.own_delta_line if self.update.rule.cancels_derivative else backward.delta_line
            formula = own(self._plus, unit).formula or NOTHING
        return Factor(kind, derived(derivative(error, by, True), formula, f"loss:{unit}", "E"), (f"y{unit}",))

    def activation(self, unit: int) -> Factor:
        symbol = derivative(self.symbols.output(unit), self.symbols.sum(unit), self.stacked)
        line = derived(symbol, backward.activation_slope(self.sample, unit) or ONE, f"activation:{unit}", f"s{unit}")
        return Factor("activation", line, (f"y{unit}",))

    def link(self, link: Link) -> Factor:
        symbol = derivative(self.symbols.sum(link.target), self.symbols.output(link.source or 0), True)
        line = derived(symbol, self.weight(link), f"link:{use_of(link)}", f"p{link.parameter}")
        return Factor("link", line, (use_of(link),))

    def parameter(self, link: Link) -> Factor:
        symbol = derivative(self.symbols.sum(link.target), self.symbols.parameter(link.parameter), True)
        place = "" if link.source is None else f"y{link.source}"
        line = derived(symbol, self.sample.link_input(link), f"parameter:{use_of(link)}", place)
        return Factor("weight" if place else "bias", line, (use_of(link), *filter(None, [place])))

    def delta(self, unit: int) -> Factor:
        """All the paths from the error to a sum, as backpropagation has gathered them."""
        return Factor("delta", Line(self.by_sum(unit), self.signed(self.sample.delta(unit))), (f"y{unit}",), f"y{unit}")
