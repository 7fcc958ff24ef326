"""Exercises that the tests share, and a simulated student's answers to them."""

from functools import cache

import numpy as np

from cases import EXAMPLES, set_up
from chalknet.runs.work import finish
from chalknet.spec.weights import with_weights
from chalknet.teach.exercises.exercise import exercise_from
from chalknet.teach.exercises.variants import draw_variants
from chalknet.teach.formulas.notation import Notation
from teach.exercises.simulated import Student

OR, RECURRENT = EXAMPLES["or"]["spec"], EXAMPLES["recurrent"]["spec"]
OTHER = Notation(delta="minus", bias="threshold", indices="from_to", letters="z,a,t")


def exercise_of(spec, notation=None, digits=3, asks="step"):
    setup = set_up(spec)
    return exercise_from(setup, setup.spec.training, notation or Notation(), digits, asks)


def drawn(exercise, count, seed=0):
    return finish(draw_variants(exercise, count, seed))


@cache
def textbook(digits=3, count=25):
    exercise = exercise_of(OR, digits=digits)
    return exercise, drawn(exercise, count).variants


def solved(exercise, variant, habit="steps", slip=None):
    """In the order in which they are asked for."""
    network = with_weights(exercise.network, exercise.shape, np.array(variant.parameters)).model_dump()
    student = Student(
        network, exercise.loss, exercise.rate, exercise.notation.model_dump(), exercise.digits, habit, slip
    )
    answers = student.solve(variant.inputs, variant.targets)
    kinds = {"forward": "output", "deltas": "delta", "step": ""}
    assert {name for name in answers if name.startswith(kinds[exercise.asks])} == set(exercise.asked)
    return {name: answers[name] for name in exercise.asked}
