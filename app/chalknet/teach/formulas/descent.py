"""The formulas of one parameter's update: penalties, the optimiser's step, and old + step = new."""

from chalknet.core.rule import BETA1, BETA2, EPSILON
from chalknet.teach.formulas.backward import gradient_lines
from chalknet.teach.formulas.expression import Expression, Leaf, call, total
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import letter, row
from chalknet.teach.formulas.quantities import Update, derived, setting


def _penalty_line(update: Update, p: int) -> Line:
    rule, w = update.rule, update.weight(p)
    terms: list[Expression] = [update.gradient(p)]
    terms += [setting(rule.l2, "λ", 2) * w] if rule.l2 else []
    terms += [setting(rule.l1, "λ", 1) * call("sign", w)] if rule.l1 else []
    return derived(letter("g"), total(terms), f"penalised:{p}", f"p{p}")


def _adam(update: Update, p: int, g: Leaf) -> tuple[list[Line], Expression]:
    """The lines of the two running means, and the step."""
    before, after = update.trace.before.numbers[:, p].tolist(), update.trace.after.numbers[:, p].tolist()
    second = "u" if update.network.recurrent else "v"  # there, v is a lateral weight
    m, v = Leaf(update.sign(p) * before[1], letter("m")), Leaf(before[2], letter(second))
    new_m = Leaf(update.sign(p) * after[1], letter("m", prime=True), f"mean:{p}")
    new_v = Leaf(after[2], letter(second, prime=True), f"square:{p}")
    beta1, beta2, t = setting(BETA1, "β", 1), setting(BETA2, "β", 2), setting(update.trace.after.updates + 0.0, "n")
    corrected_m = derived(letter("m", sup="*"), new_m / (1 - beta1**t), f"corrected_mean:{p}")
    corrected_v = derived(letter(second, sup="*"), new_v / (1 - beta2**t), f"corrected_square:{p}")
    squared = Leaf(g.value, row("(", g.symbol or "", ")"), g.name, g.place) if g.name.startswith("gradient") else g
    lines = [Line(new_m, beta1 * m + (1 - beta1) * g), Line(new_v, beta2 * v + (1 - beta2) * squared**2)]
    size = call("root", corrected_v.result) + setting(EPSILON, "ε")
    return [*lines, corrected_m, corrected_v], -(setting(update.rule.rate, "η") * (corrected_m.result / size))


def update_lines(update: Update, p: int) -> list[Line]:
    rule, rate, g = update.rule, setting(update.rule.rate, "η"), update.gradient(p)
    penalised = bool(rule.l1 or rule.l2) and p < update.network.weights
    # With one sample and one use of p there is no beat for the gradient, so it is worked out here.
    single = update.batch == 1 and not update.network.recurrent
    symbol = row("Δ", update.symbols.parameter(p))
    lines: list[Line] = []
    if single and not (penalised or rule.adam or rule.momentum):
        sample, (link,) = update.sample(0), update.network.copies(p)
        step = rate * sample.delta(link.target) * sample.link_input(link)
        step = -step if update.notation.delta == "plus" else step
    else:
        lines += gradient_lines(update.sample(0), p) if single else []
        if penalised:
            lines.append(_penalty_line(update, p))
            g = lines[-1].result
        if rule.adam:
            means, step = _adam(update, p, g)
            lines += means
        elif rule.momentum:
            last = Leaf(update.sign(p) * update.trace.before.numbers.item(1, p), row(symbol, "[", letter("n"), "−1]"))
            step = setting(rule.momentum, "μ") * last - rate * g
        else:
            step = -(rate * g)
    change = derived(symbol, step, f"step:{p}", f"p{p}")
    return [*lines, change, Line(update.weight(p, True), update.weight(p) + change.result)]
