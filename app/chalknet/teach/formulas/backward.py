"""The formulas of the backward pass: deltas, and the gradients that they give."""

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.losses import LOSSES
from chalknet.core.network import Link
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, product, total
from chalknet.teach.formulas.forward import MOST_TERMS, NOTHING, argument, folded, joined
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import derivative, letter, row
from chalknet.teach.formulas.quantities import Sample, Update, derived


def activation_slope(sample: Sample, unit: int) -> Expression | None:
    """∂y/∂s; None where it is simply 1."""
    update = sample.update
    c, _ = update.network.locate(unit)
    activation = ACTIVATIONS[update.network.columns[c].activation]
    z, y = argument(sample, unit), sample.output(unit)
    if activation.threshold:
        return NOTHING
    if activation.corner:
        value = activation.derivative(evaluate(z), update.trace.y.item(sample.slot, unit))
        symbol = row(letter("f", prime=True), "(", update.symbols.sum(unit), ")")
        formula: Expression | None = Leaf(float(value), symbol, f"slope:{unit}", f"s{unit}", given=True)
    else:
        formula = activation.derivative(z, y)
        formula = None if formula == 1 else formula
    slope = update.slope(c)
    return product(slope, formula) if slope or formula else None


def _miss(sample: Sample, m: int) -> Expression:
    """y − d; or d − y, where the book's δ has the other sign."""
    y, d = sample.output(sample.update.network.answer_units[m]), sample.target(m)
    return y - d if sample.update.notation.delta == "plus" else d - y


def loss_derivative(sample: Sample, m: int) -> Expression:
    outputs = Leaf(sample.update.network.outputs, given=True) if sample.update.network.outputs > 1 else 1
    return LOSSES[sample.update.rule.loss].derivative(_miss(sample, m), outputs)  # type: ignore[no-any-return]


def is_direct(update: Update, unit: int) -> bool:
    """Whether the unit's δ comes from the loss in one piece, and not as ∂E/∂y times ∂y/∂s."""
    is_output = update.network.target_of(unit) is not None
    return is_output and (update.rule.cancels_derivative or update.network.columns[-1].softmax)


def _sent_back(sample: Sample, unit: int) -> Expression:
    """The next column's deltas, back along the unit's links."""
    links = list(sample.update.network.outgoing(unit))
    if not links:
        return NOTHING
    sent = total(folded([sample.delta(link.target) * sample.weight(link.parameter) for link in links]))
    return product(sample.update.gain(links[0].block, links[0].column), sent)


def error_by_output(sample: Sample, unit: int) -> Expression:
    """∂E/∂y, with δ's sign: the miss of an output, or what the next column sends back; in a sequence, both."""
    network = sample.update.network
    m = network.target_of(unit)
    if m is None:
        return _sent_back(sample, unit)
    if unit >= network.columns[-1].first:
        return loss_derivative(sample, m)
    return total([loss_derivative(sample, m), _sent_back(sample, unit)])


def own_delta_line(sample: Sample, unit: int) -> Line:
    """∂E(k)/∂s: the part of an output's δ that comes from its own tick's error, with δ's sign."""
    update, m = sample.update, sample.update.network.answer_units.index(unit)
    column = update.network.locate(unit)[0]
    factor = update.slope(column) if update.rule.cancels_derivative else activation_slope(sample, unit)
    symbol = derivative(update.tick_error_symbol(column), update.symbols.sum(unit))
    symbol = symbol if update.notation.delta == "plus" else row("(−", symbol, ")")
    return derived(symbol, product(factor, loss_derivative(sample, m)), f"own:{unit}", f"d{unit}")


def delta_line(sample: Sample, unit: int) -> Line:
    update, network = sample.update, sample.update.network
    m, slope = unit - network.columns[-1].first, update.slope(len(network.columns) - 1)
    if m >= network.outputs:
        return Line(sample.delta(unit))
    if not is_direct(update, unit):
        return Line(sample.delta(unit), product(activation_slope(sample, unit), error_by_output(sample, unit)))
    if update.rule.cancels_derivative:
        own = product(slope, loss_derivative(sample, network.answer_units.index(unit)))
        later = [product(activation_slope(sample, unit), _sent_back(sample, unit))] if m < 0 else []
        return Line(sample.delta(unit), total([own, *later]))
    by_output = [loss_derivative(sample, j) for j in range(network.outputs)]
    shared = total(folded([sample.output(unit - m + j) * each for j, each in enumerate(by_output)]))
    return Line(sample.delta(unit), product(slope, sample.output(unit), by_output[m] - shared))


def link_gradient(sample: Sample, link: Link) -> Expression:
    """δ·input: what one use of a parameter adds to ∂E/∂p."""
    formula = sample.delta(link.target) * sample.link_input(link)
    return formula if sample.update.notation.delta == "plus" else -formula


def gradient_lines(sample: Sample, p: int) -> list[Line]:
    """One sample's ∂E/∂p. Where the ticks share p, each has a line for its part, and the last line adds them."""
    result, links = sample.gradient(p), list(sample.update.network.copies(p))
    if len(links) == 1:
        return [Line(result, link_gradient(sample, links[0]))]
    ticks = [
        derived(
            row(letter("g"), f"({link.column + 1})"), link_gradient(sample, link), f"part:{p}:{link.column}", f"g{p}"
        )
        for link in links
    ]
    return [*ticks, Line(result, total(line.result for line in ticks))]


def total_line(update: Update, p: int) -> Line:
    """The batch's ∂E/∂p from its samples'."""
    values = update.contributions(p).tolist()
    parts = [update.contribution(p, slot, value) for slot, value in enumerate(values[:MOST_TERMS])]
    return Line(update.gradient(p), joined(update, parts, values))
