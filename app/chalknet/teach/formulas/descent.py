"""The formulas of one parameter's update: penalties, the optimiser's step, and old + step = new."""

from chalknet.core.optimisers import OPTIMISERS, Given
from chalknet.teach.formulas.backward import gradient_lines
from chalknet.teach.formulas.expression import Expression, Leaf, Operand, call, total
from chalknet.teach.formulas.line import Line
from chalknet.teach.formulas.markup import Markup, letter, row
from chalknet.teach.formulas.quantities import Update, derived, setting


def _penalty_line(update: Update, p: int) -> Line:
    rule, w = update.rule, update.weight(p)
    terms: list[Expression] = [update.gradient(p)]
    terms += [setting(rule.l2, "λ", 2) * w] if rule.l2 else []
    terms += [setting(rule.l1, "λ", 1) * call("sign", w)] if rule.l1 else []
    return derived(letter("g"), total(terms), f"penalised:{p}", f"g{p}")


def _optimiser_step(update: Update, p: int, g: Leaf) -> tuple[list[Line], Expression]:
    """The lines that the optimiser names on its way, and its step."""
    optimiser, lines = OPTIMISERS[update.rule.optimiser], []

    def symbol(name: str) -> Markup:
        """From a letter and its mark, such as m′, v* or β1."""
        if name == "Δw":
            return row("Δ", update.symbols.parameter(p), "[", letter("n"), "−1]")
        base = "u" if name[0] == "v" and update.network.recurrent else name[0]  # there, v is a lateral weight
        mark = name[1:]
        return letter(base, mark if mark.isdigit() else "", sup="*" if mark == "*" else "", prime=mark == "′")

    def let(name: str, value: Operand) -> Leaf:
        if not isinstance(value, Expression):
            return Leaf(value, symbol(name), given=True)
        lines.append(derived(symbol(name), value, f"{name}:{p}"))
        return lines[-1].result

    _, first, second = update.trace.before.numbers[:, p].tolist()
    memories = [
        Leaf(value, symbol(name))
        for name, value in zip(optimiser.memories, (update.sign(p) * first, second), strict=False)
    ]
    rate, momentum = setting(update.rule.rate, "η"), setting(update.rule.momentum, "μ")
    given = Given(g, memories[0], memories[-1], rate, momentum, setting(float(update.trace.after.updates), "n"))
    step, *_ = optimiser.step(given, let)
    return lines, step


def update_lines(update: Update, p: int) -> list[Line]:
    rule, rate, g = update.rule, setting(update.rule.rate, "η"), update.gradient(p)
    penalised = rule.penalised and p < update.network.weights
    # With one sample and one use of p there is no beat for the gradient, so it is worked out here.
    single = update.batch == 1 and not update.network.recurrent
    symbol = row("Δ", update.symbols.parameter(p))
    lines: list[Line] = []
    if single and rule.plain and not penalised:
        sample, (link,) = update.sample(0), update.network.copies(p)
        step = rate * sample.delta(link.target) * sample.link_input(link)
        step = -step if update.notation.delta == "plus" else step
    else:
        lines += gradient_lines(update.sample(0), p) if single else []
        if penalised:
            lines.append(_penalty_line(update, p))
            g = lines[-1].result
        named, step = ([], -(rate * g)) if rule.plain else _optimiser_step(update, p, g)
        lines += named
    change = derived(symbol, step, f"step:{p}", f"g{p}")
    return [*lines, change, Line(update.weight(p, True), update.weight(p) + change.result)]
