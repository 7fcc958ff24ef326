"""Whether a variant shows each slip: that is, whether the checker would name it, alone, at one value or more."""

from collections import defaultdict
from collections.abc import Iterator

from chalknet.teach.exercises.checker import Reading, solution
from chalknet.teach.exercises.exercise import Exercise, Variant
from chalknet.teach.exercises.formulas import Formulas
from chalknet.teach.formulas.expression import evaluate

# For each slip, the values at which it can be made.
Places = dict[str, list[str]]


def slip_places(exercise: Exercise, variant: Variant) -> Places:
    reading, places = Reading(exercise, Formulas(exercise.update(variant)), {}), defaultdict(list)
    for name in exercise.asked:
        for slip in dict(reading.slip_trees(name)):
            places[slip].append(name)
    return dict(places)


def hidden_slips(exercise: Exercise, variant: Variant, places: Places) -> Iterator[str]:
    """The slips that show at none of their places, in the order of `places`."""
    formulas = Formulas(exercise.update(variant))
    exact = {leaf.name: leaf.value for leaf in solution(exercise, formulas)}
    reading = Reading(exercise, formulas, {name: round(value, exercise.digits) for name, value in exact.items()})

    def shows(slip: str, name: str, value: float) -> bool:
        if abs(value - exact[name]) < 2 * exercise.unit:
            return False
        typed, right = round(value, exercise.digits), formulas.tree(name)
        return right is not None and not reading.gives(right, typed) and reading.slips(name, right, typed) == (slip,)

    def is_hidden(slip: str) -> bool:
        possible = False  # a leaky ReLU's derivative, for one, matters in some variants only
        for name in places[slip]:
            for tree in (tree for made, tree in reading.slip_trees(name) if made == slip):
                possible = True
                if shows(slip, name, evaluate(tree)):
                    return False
        return possible

    return filter(is_hidden, places)
