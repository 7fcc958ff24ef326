"""The usual slips, each as a change to the right formula's tree. The message `slip.<key>` names each."""

import math
from collections.abc import Callable, Iterator

from chalknet.teach.exercises.formulas import Formulas, kind_of, subject_of
from chalknet.teach.formulas import backward
from chalknet.teach.formulas.expression import Expression, Leaf, evaluate, product
from chalknet.teach.formulas.markup import letter

Slipped = Iterator[tuple[str, Expression | None]]
_ZERO, _ONE = Leaf(0.0, given=True), Leaf(1.0, given=True)
_RATE = letter("η")


def _with(formulas: Formulas, name: str, chosen: Callable[[Leaf], bool], instead: Leaf) -> Expression | None:
    return formulas.tree(name, lambda leaf: instead if chosen(leaf) else None)


def _without(formulas: Formulas, name: str, dropped: list[str]) -> Expression | None:
    return _with(formulas, name, lambda leaf: leaf.name in dropped, _ZERO)


def _forward(formulas: Formulas, name: str) -> Slipped:
    update = formulas.update

    def is_bias(leaf: Leaf) -> bool:
        return kind_of(leaf.name) in ("weight", "new") and subject_of(leaf.name) >= update.network.weights

    yield "no_bias", _with(formulas, name, is_bias, _ZERO)
    if update.notation.bias == "threshold":
        yield "threshold_added", formulas.tree(name, lambda leaf: -leaf if is_bias(leaf) else None)
    if name.startswith("output"):
        yield "no_activation", formulas.tree(name.replace("output", "sum"))


def _delta(formulas: Formulas, name: str, right: Expression) -> Slipped:
    update, unit = formulas.update, subject_of(name)
    sample = update.sample(formulas.slot)
    yield "sign", -right
    if backward.is_direct(update, unit) and update.rule.cancels_derivative:
        twice_sloped, slope = product(backward.activation_slope(sample, unit), right), update.slope(-1)
        yield "extra_derivative", twice_sloped / slope if slope else twice_sloped
    else:
        yield "no_derivative", formulas.expand(backward.error_by_output(sample, unit), lambda _: None)
    # Ticks share their weights, so none of them can be updated before every delta is known.
    if not update.network.recurrent:

        def updated(leaf: Leaf) -> Expression | None:
            return formulas.tree(f"new:{subject_of(leaf.name)}") if kind_of(leaf.name) == "weight" else None

        yield "updated_weights", formulas.tree(name, updated)


def _descent(formulas: Formulas, name: str, right: Expression) -> Slipped:
    update, p = formulas.update, subject_of(name)
    if kind_of(name) == "new":
        step = formulas.tree(f"step:{p}")
        yield "direction", step and update.weight(p) - step
    else:
        yield "direction" if kind_of(name) == "step" else "sign", -right
    yield "no_rate", _with(formulas, name, lambda leaf: leaf.symbol == _RATE, _ONE)
    if not update.network.recurrent:
        yield "no_input", _with(formulas, name, lambda leaf: kind_of(leaf.name) == "output", _ONE)
        return
    parts = [f"part:{p}:{link.column}" for link in update.network.copies(p)]
    # Any one tick is dropped, or all but the last.
    for dropped in (*([part] for part in parts), parts[:-1]):
        yield "missing_tick", _without(formulas, name, dropped)


def _slipped(formulas: Formulas, name: str, right: Expression) -> Slipped:
    match kind_of(name).removesuffix("_after"):
        case "sum" | "output":
            yield from _forward(formulas, name)
        case "error":
            yield "no_half", _with(formulas, name, lambda leaf: leaf.symbol == "½", _ONE)
        case "delta":
            yield from _delta(formulas, name, right)
        case "part" | "gradient" | "step" | "new":
            yield from _descent(formulas, name, right)
    if formulas.update.network.recurrent:
        yield "no_decay", _with(formulas, name, lambda leaf: kind_of(leaf.name) == "decay", _ONE)
    if kind_of(name).endswith("_after"):
        yield "old_weights", formulas.tree(name.replace("_after", ""))


def slipped_trees(formulas: Formulas, name: str) -> list[tuple[str, Expression]]:
    """(slip, the formula as it would make it). A slip may have several forms, or change nothing."""
    right = formulas.tree(name)
    return [] if right is None else [(slip, tree) for slip, tree in _slipped(formulas, name, right) if tree]


def changes_result(slipped: float, right: float) -> bool:
    return math.isfinite(slipped) and not math.isclose(slipped, right, rel_tol=1e-12)


def slip_trees(formulas: Formulas, name: str) -> list[tuple[str, Expression]]:
    """Those that change the result, with the update's own numbers."""
    right = formulas.tree(name)
    value = evaluate(right) if right else math.nan
    return [(slip, tree) for slip, tree in slipped_trees(formulas, name) if changes_result(evaluate(tree), value)]
