"""The formulas of learning with no derivative: a neuron's miss, and the perceptron's step or Hebb's."""

import numpy as np

from chalknet.core.corrections import CORRECTIONS
from chalknet.core.network import Link
from chalknet.teach.formulas.expression import Expression, product
from chalknet.teach.formulas.forward import MOST_TERMS, joined
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import row
from chalknet.teach.formulas.quantities import Sample, Update, derived, setting


def miss_line(sample: Sample, unit: int) -> Line:
    """e = d − y."""
    m = sample.update.network.answer_units.index(unit)
    return derived(sample.update.symbols.miss(m), sample.target(m) - sample.output(unit), f"miss:{unit}", f"y{unit}")


def _term(sample: Sample, link: Link) -> Expression:
    """correction·x."""
    network = sample.update.network
    target = sample.target(link.target - network.columns[0].first)
    return product(CORRECTIONS[network.learning](sample.output(link.target), target), sample.link_input(link))


def step_lines(update: Update, p: int) -> list[Line]:
    """Δw = η·correction·x, over the batch; then old + step = new."""
    (link,) = update.network.copies(p)
    terms = [_term(update.sample(slot), link) for slot in range(min(update.batch, MOST_TERMS))]
    together = joined(update, terms, np.negative(update.contributions(p)).tolist())
    symbol = row("Δ", update.symbols.parameter(p))
    change = derived(symbol, setting(update.rule.rate, "η") * together, f"step:{p}", f"g{p}")
    return [change, Line(update.weight(p, True), update.weight(p) + change.result)]
