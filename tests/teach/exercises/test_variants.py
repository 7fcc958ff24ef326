import pytest

from cases import OPTIMISERS
from chalknet.refusals import Refusal
from chalknet.runs.work import finish
from chalknet.teach.exercises.variants import draw_variants
from teach.exercises.samples import OR, RECURRENT, drawn, exercise_of, solved, textbook


def layered(inputs, *sizes, **network):
    return {
        "network": {"inputs": inputs, "layers": [{"size": size} for size in sizes], **network},
        "data": {"inputs": [[1] * inputs], "targets": [[1] * sizes[-1]]},
    }


def test_a_seed_gives_the_same_variants_whatever_their_count():
    exercise, variants = textbook()
    assert drawn(exercise, 3).variants == variants[:3]
    assert drawn(exercise, 3, seed=1).variants != variants[:3]


def test_variants_have_tidy_numbers_and_different_answers():
    exercise, variants = textbook()
    assert len({tuple(solved(exercise, variant).values()) for variant in variants}) == len(variants)
    for variant in variants:
        assert all(round(n, 1) == n and abs(n) not in (0, 1) for n in (*variant.inputs, *variant.parameters))


def test_no_answer_vanishes_in_the_rounding():
    exercise, variants = textbook()
    for variant in variants:
        answers = solved(exercise, variant, "answers")
        assert all(0.07 < answers[f"output:{unit}"] < 0.93 for unit in range(2, 7))
        assert all(abs(answers[f"delta:{unit}"]) >= 0.004 for unit in range(2, 7))
        assert all(abs(answers[f"new:{p}"] - old) > 0.0029 for p, old in enumerate(variant.parameters))


@pytest.mark.parametrize(
    ("training", "simplified"),
    [
        ({}, []),
        ({"batch": "all"}, ["batch"]),
        ({"rate": 1}, ["rate"]),
        (OPTIMISERS["momentum"], ["momentum"]),
        (OPTIMISERS["adam_penalties"], ["adam", "penalties"]),
    ],
)
def test_any_training_becomes_one_plain_update_and_the_exercise_says_so(training, simplified):
    exercise = exercise_of({**OR, "training": {"rate": 0.8, **training}})
    assert exercise.simplified == simplified
    assert drawn(exercise, 1).variants == textbook()[1][:1]


def test_what_is_fixed_by_definition_is_not_asked():
    assert exercise_of(layered(1, 1, bias="frozen")).asked == ["output:1", "delta:1", "new:0"]
    exercise = exercise_of(RECURRENT)
    shape = exercise.shape
    last = [name for name in exercise.asked if name.startswith("delta") and int(name[6:]) >= shape.columns[-1].first]
    assert len(last) == shape.outputs < shape.columns[-1].size


def test_slips_that_the_digits_cannot_show_are_reported():
    assert "updated_weights" in drawn(exercise_of(layered(2, 2, 1), digits=2), 1).blurred


@pytest.mark.parametrize(
    ("spec", "digits", "cause"),
    [
        (layered(6, 6, 6), 3, "practice_too_many_values"),
        (layered(2, 7, 1), 3, "practice_too_wide"),
        (layered(1, *[1] * 8), 3, "practice_vanishes"),
        (OR, 1, "practice_vanishes"),
    ],
)
def test_a_network_that_makes_no_exercise_is_refused_with_the_cause(spec, digits, cause):
    with pytest.raises(Refusal) as refused:
        drawn(exercise_of(spec, digits=digits), 1)
    assert refused.value.cause == cause


def test_a_search_that_is_halted_is_refused_and_gives_no_part_of_a_set():
    with pytest.raises(Refusal) as refused:
        finish(draw_variants(exercise_of(OR), 300, 0, halt=iter([False] * 3 + [True]).__next__))
    assert refused.value.cause == "practice_too_slow"
