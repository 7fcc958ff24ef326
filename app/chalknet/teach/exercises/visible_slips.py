"""Whether a variant shows each slip: that is, whether the checker would name it, alone, at one value or more."""

from collections import defaultdict
from collections.abc import Iterator

from chalknet.teach.exercises.checker import Reading, Trees
from chalknet.teach.exercises.exercise import Variant
from chalknet.teach.exercises.formulas import kind_of
from chalknet.teach.exercises.slips import changes_result

# For each slip, the values at which it can be made.
Places = dict[str, list[str]]
# In the last digit. With a variant's small numbers, one formula's rounding never reaches so far.
_CLEARLY_APART = 12


def slip_places(trees: Trees, variant: Variant) -> Places:
    reading, places = Reading(trees, variant, {}), defaultdict(list)
    for name in trees.exercise.asked:
        for slip in dict(reading.slipped(name)):
            places[slip].append(name)
    return dict(places)


def hidden_slips(trees: Trees, variant: Variant, places: Places) -> Iterator[str]:
    """The slips that show at none of their places, in the order of `places`."""
    exercise, exact = trees.exercise, Reading(trees, variant, {})
    operands = [name for name in exercise.asked if kind_of(name) != "new"]
    student = Reading(trees, variant, {name: round(exact.result(name), exercise.digits) for name in operands})

    def shows(slip: str, name: str, value: float) -> bool:
        if abs(value - exact.result(name)) < 2 * exercise.unit:
            return False
        rivals = [trees.right(name), *(tree for other, tree in exact.slipped(name) if other != slip)]
        near = [tree for tree in rivals if tree and abs(exact.value(tree) - value) < _CLEARLY_APART * exercise.unit]
        return not any(student.gives(tree, round(value, exercise.digits)) for tree in near)

    def is_hidden(slip: str) -> bool:
        possible = False  # a leaky ReLU's derivative, for one, matters in some variants only
        for name in places[slip]:
            for made, tree in trees.slipped(name):
                if made == slip and changes_result(exact.value(tree), exact.result(name)):
                    possible = True
                    if shows(slip, name, exact.value(tree)):
                        return False
        return possible

    return filter(is_hidden, places)
