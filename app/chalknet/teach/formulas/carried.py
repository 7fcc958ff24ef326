"""The forward route to a recurrent gradient: how each sum depends on one parameter, carried from tick to tick."""

from chalknet.core.sensitivity import sensitivities
from chalknet.teach.formulas import backward
from chalknet.teach.formulas.expression import Leaf, product, total
from chalknet.teach.formulas.forward import folded
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import derivative
from chalknet.teach.formulas.quantities import Sample

# The source's numbers for the forward and the backward formula of each kind of parameter.
FORMULA_NUMBERS = {"weights": (9, 11), "biases": (12, 13), "lateral": (14, 15)}


class Carried:
    """∂s/∂p of every unit, for one sample and one parameter."""

    def __init__(self, sample: Sample, p: int) -> None:
        self.sample, self.p = sample, p
        update, trace = sample.update, sample.update.trace
        values = sensitivities(update.network, trace.before.weights, trace.s[sample.slot], trace.y[sample.slot], p)
        self.values: list[float] = (update.sign(p) * values).tolist()
        self.direct = {link.target: link for link in update.network.copies(p)}

    def leaf(self, unit: int) -> Leaf:
        symbols = self.sample.update.symbols
        symbol = derivative(symbols.sum(unit), symbols.parameter(self.p))
        return Leaf(self.values[unit], symbol, f"carried:{self.p}:{unit}", f"c{unit}")

    def line(self, unit: int) -> Line:
        """∂s_m(k)/∂p = the direct term + Σ_i v_mi·f′(s_i(k − 1))·∂s_i(k − 1)/∂p."""
        sample, network = self.sample, self.sample.update.network
        terms = [sample.link_input(self.direct[unit])] if unit in self.direct else []
        passed, gain = [], None
        for link in network.incoming(unit):
            if link.source is not None and link.source >= network.columns[0].first:
                slope = backward.activation_slope(sample, link.source)
                passed.append(product(sample.weight(link.parameter), slope, self.leaf(link.source)))
                gain = sample.update.gain(link.block, link.column)
        terms += [gain * total(passed)] if gain else passed
        return Line(self.leaf(unit), total(terms) if terms else None)

    def gradient_line(self) -> Line:
        """∂E/∂p = Σ_m δ_m(K)·∂s_m(K)/∂p over the outputs. Its result is the kernel's, which went backward.

        Each earlier tick with targets adds such terms, with its own ∂E(k)/∂s_m(k) in place of δ.
        """
        sample, network = self.sample, self.sample.update.network

        def by_sum(unit: int) -> Leaf:
            is_last = unit >= network.columns[-1].first
            return sample.delta(unit) if is_last else backward.own_delta_line(sample, unit).result

        formula = total(folded([by_sum(unit) * self.leaf(unit) for unit in network.answer_units]))
        return Line(sample.gradient(self.p), formula if sample.update.notation.delta == "plus" else -formula)
