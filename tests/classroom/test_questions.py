"""Questions are answered by a calculator that reads their printed text, rightly and with each usual slip."""

import math

import pytest

from cases import OPTIMISERS, OUTPUTS_AND_LOSSES, random_layered, random_recurrent, set_up
from chalknet.classroom.questions import judge, question_on, tally
from chalknet.core.trace import trace
from chalknet.teach.beats import works_out
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.lessons import lessons
from chalknet.teach.outline import outline
from classroom.calculator import Paper

LESSONS = {name: lesson for name, lesson in lessons.gallery().items() if lesson.group != "own"}
OTHER = Notation(delta="minus", bias="threshold", indices="from_to", letters="z,a,t")


def update_of(spec, notation, updates=0):
    setup = set_up(spec)
    state = setup.problem.advance(setup.start, updates, 0)[0] if updates else setup.start
    return Update(trace(setup.problem, state), notation, getattr(setup.spec.network, "decay", None))


def questions(update, digits, most=math.inf):
    """Those of every askable beat, or of about `most` evenly spread ones."""
    order = outline(update.network, update.batch)
    spots = map(order.spot, range(0, order.beats, 1 + int(order.beats // most)))
    return [question_on(update, spot, "", digits) for spot in spots if works_out(update, spot)]


def paper_of(question):
    return Paper([line.text() for line in question.formulas], [line.text() for line in question.givens])


def assert_judged_rightly(question):
    paper = paper_of(question)
    worked, digits = paper.work()[paper.asked], question.digits
    for answer in (worked, round(worked, digits), question.right.value):
        assert judge(question, answer).right, (paper.formulas, paper.givens, digits, answer)
    for slip, value in paper.slips():
        # A calculator has ten digits, and nothing that cancels to less than these is anything but 0.
        # Near 0, tanh(s) differs from s by less than the last of those digits in the terms of s.
        blur = 1e-10 * max(map(abs, paper.givens.values())) if slip == "no_activation" else 0
        if abs(value - worked) > max(3e-9 * abs(worked), blur) and abs(question.right.value) > 1e-15:
            for answer in (value, round(value, digits)):
                verdict = judge(question, answer)
                assert not verdict.right and verdict.slip, (slip, paper.formulas, paper.givens, digits, answer)


@pytest.mark.parametrize("name", LESSONS)
def test_every_askable_beat_of_a_lessons_first_update_is_judged_rightly(name):
    lesson = LESSONS[name]
    asked = questions(update_of(lesson.spec, lesson.notation), lesson.digits)
    assert asked
    for question in asked:
        assert lesson.digits <= question.digits and len(question.givens) <= 16
        assert_judged_rightly(question)


@pytest.mark.parametrize("name", LESSONS)
def test_so_are_beats_after_training_when_one_digit_is_requested(name):
    for question in questions(update_of(LESSONS[name].spec, OTHER, 200), 1, most=40):
        assert_judged_rightly(question)


def test_so_are_those_of_every_activation_loss_and_optimiser():
    settings = list(OPTIMISERS.values())
    specs = [random_layered(n, *pair, **settings[n % 5]) for n, pair in enumerate(OUTPUTS_AND_LOSSES)]
    specs += [random_recurrent(n, **settings[n % 5]) for n in range(10)]
    for n, spec in enumerate(specs):
        for question in questions(update_of(spec, OTHER if n % 2 else Notation(), 2), 3, most=30):
            assert_judged_rightly(question)


def textbook(beat):
    update = update_of(LESSONS["or"].spec, Notation())
    return question_on(update, outline(update.network, 1).spot(beat), "", 3)


def test_a_small_delta_is_asked_to_the_digit_where_it_shows():
    question = textbook(10)
    assert question.digits == 5
    assert judge(question, 0.00039).right
    assert [judge(question, answer).slip for answer in (0, -0.00039)] == ["few_digits", "sign"]


def test_a_weight_that_stayed_or_went_the_wrong_way_is_named_as_such():
    question = textbook(16)
    spread = tally(question, [0.27063, 0.270632, 0.27, 0.26937, 0.271, 0.5])
    assert [(group.count, group.right, group.slip) for group in spread.groups] == [
        (1, False, "direction"), (1, False, "unchanged"), (2, True, None), (1, False, "few_digits"), (1, False, None),
    ]  # fmt: skip
    assert not judge(question, 0.2694).right


def test_a_step_too_small_to_show_in_the_weight_is_asked_for_by_itself():
    layer = {"size": 1, "activation": "sigmoid", "weights": [[25]], "biases": [0]}
    spec = {"network": {"kind": "layered", "inputs": 1, "layers": [layer]}, "data": {"inputs": [[1]], "targets": [[0]]}}
    asked = questions(update_of(spec, Notation()), 3)
    assert [paper_of(question).asked for question in asked[3:5]] == ["Δw_11", "Δb_1"]
    for question in asked[3:5]:
        assert_judged_rightly(question)
        assert not judge(question, 0).right


def test_a_scattered_class_is_told_in_a_few_groups_and_nobody_is_lost():
    question = textbook(7)
    spread = tally(question, [*range(1, 101), -0.092, 0.092])
    assert len(spread.groups) == 8 and spread.others == 94
    assert [(group.right, group.slip) for group in spread.groups[:2]] == [(True, None), (False, "sign")]
