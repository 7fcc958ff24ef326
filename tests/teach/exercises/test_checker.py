from itertools import product

import pytest

from cases import EXAMPLES, OUTPUTS_AND_LOSSES, random_layered, random_recurrent
from chalknet.teach.exercises.checker import judge
from teach.exercises.samples import OR, OTHER, RECURRENT, drawn, exercise_of, solved, textbook

HABITS = ["answers", "steps", "spare_digit", "products", "products_reversed"]
SLIPS = {"no_bias": "output", "sign": "delta", "no_derivative": "delta", "no_rate": "new"}
LAYERED_SLIPS, RECURRENT_SLIPS = {**SLIPS, "updated_weights": "delta"}, {**SLIPS, "missing_tick": "new"}


def not_right(exercise, variant, answers):
    return {name: each for name, each in judge(exercise, variant, answers).items() if each.verdict != "right"}


def assert_honest_work_is_accepted(exercise, variants):
    for variant in variants:
        for habit in HABITS:
            assert not_right(exercise, variant, solved(exercise, variant, habit)) == {}, (habit, variant)


@pytest.mark.parametrize("digits", [3, 5])
def test_honest_rounding_is_accepted_on_the_textbook_network(digits):
    assert_honest_work_is_accepted(*textbook(digits))


@pytest.mark.parametrize(("seed", "ends"), list(enumerate(OUTPUTS_AND_LOSSES)))
def test_honest_rounding_is_accepted_with_any_activation_loss_and_notation(seed, ends):
    exercise = exercise_of(random_layered(seed, *ends), OTHER if seed % 2 else None, 3 + seed % 3)
    assert_honest_work_is_accepted(exercise, drawn(exercise, 2, seed).variants)


@pytest.mark.parametrize("seed", range(10))
def test_honest_rounding_is_accepted_on_recurrent_networks(seed):
    exercise = exercise_of(random_recurrent(seed), OTHER if seed % 2 else None, 3 + seed % 2)
    assert_honest_work_is_accepted(exercise, drawn(exercise, 1, seed).variants)


@pytest.mark.parametrize("notation", [None, OTHER], ids=["plain", "other"])
@pytest.mark.parametrize(
    ("spec", "slips"),
    [(OR, LAYERED_SLIPS), (EXAMPLES["mazur"]["spec"], LAYERED_SLIPS), (RECURRENT, RECURRENT_SLIPS)],
    ids=["or", "mazur", "recurrent"],
)
def test_each_usual_slip_is_named_in_every_variant_and_only_where_it_was_made(spec, slips, notation):
    exercise = exercise_of(spec, notation, 4 if notation else 3)
    variants, blurred = drawn(exercise, 8)
    assert blurred == []
    for variant in variants:
        for slip, kind in slips.items():
            if slip == "no_bias" and exercise.shape.bias == "none":
                continue
            judged = judge(exercise, variant, solved(exercise, variant, slip=slip))
            wrong = {name: each.slips for name, each in judged.items() if each.verdict == "wrong"}
            assert (slip,) in wrong.values(), (slip, variant)
            assert all(name.startswith(kind) and slip in named for name, named in wrong.items()), (slip, wrong)


def test_a_wrong_value_is_counted_once_and_what_rests_on_it_follows():
    exercise, variants = textbook()
    for variant in variants:
        verdicts = not_right(exercise, variant, solved(exercise, variant, slip="sign"))
        assert verdicts.pop("delta:6") == ("wrong", ("sign",))
        assert {each.verdict for each in verdicts.values()} == {"follows"}
        assert {"delta:4", "delta:5", "new:8", "new:9"} <= verdicts.keys()


def test_true_values_after_a_mistyped_one_are_right():
    exercise, (variant, *_) = textbook()
    answers = solved(exercise, variant)
    answers["output:2"] += 0.1
    assert list(not_right(exercise, variant, answers)) == ["output:2"]


def test_a_value_is_judged_without_the_ones_before_it():
    exercise, (variant, *_) = textbook()
    for name, value in solved(exercise, variant, "products").items():
        assert judge(exercise, variant, {name: value}) == {name: ("right", ())}
        assert judge(exercise, variant, {name: value + 0.01})[name].verdict == "wrong"


def test_skipping_the_values_before_one_does_not_let_a_wrong_one_in():
    exercise = exercise_of(RECURRENT)
    for variant in drawn(exercise, 4).variants:
        for name, value in solved(exercise, variant, "answers").items():
            verdicts = [judge(exercise, variant, {name: value + off})[name].verdict for off in (-0.01, 0, 0.01)]
            assert verdicts[1] == "right", name
            assert {verdicts[0], verdicts[2]} <= {"wrong", "unsure"}, name
            assert judge(exercise, variant, {name: value + 0.1})[name].verdict == "wrong", name


def test_honest_work_is_never_called_wrong_whatever_is_skipped():
    exercise, verdicts = exercise_of(RECURRENT, digits=2), set()
    for variant in drawn(exercise, 12).variants:
        for habit, skipped in product(["answers", "products", "products_reversed"], ["delta", ("output", "delta")]):
            answers = solved(exercise, variant, habit)
            judged = not_right(exercise, variant, {k: v for k, v in answers.items() if not k.startswith(skipped)})
            assert not (judged and habit == "answers")
            verdicts |= {each.verdict for each in judged.values()}
    assert verdicts == {"unsure"}


def test_the_stated_tolerance_is_accepted_and_three_times_it_is_not():
    exercise, variants = textbook()
    for variant in variants[:3]:
        answers = solved(exercise, variant)
        for name, value in answers.items():
            for off in (-0.0004, 0.0004, -0.003, 0.003):
                verdict = judge(exercise, variant, {**answers, name: value + off})[name].verdict
                assert verdict == ("right" if abs(off) < 0.001 else "wrong"), (name, off)


def test_an_unchanged_weight_and_a_zero_delta_are_wrong():
    exercise, variants = textbook()
    for variant in variants:
        answers = solved(exercise, variant)
        lazy = {f"new:{p}": old for p, old in enumerate(variant.parameters)}
        assert not_right(exercise, variant, answers | lazy).keys() == lazy.keys()
        assert judge(exercise, variant, answers | {"delta:2": 0})["delta:2"].verdict == "wrong"


def test_too_few_digits_are_named_as_that():
    exercise, variants = textbook()
    variant, value = next(
        (each, y) for each in variants if 0.02 < (y := solved(exercise, each)["output:2"]) % 0.1 < 0.04
    )
    assert judge(exercise, variant, {"output:2": round(value, 1)})["output:2"] == ("wrong", ("few_digits",))


def test_a_relu_that_the_student_found_dead_passes_no_delta():
    layers = [{"size": 1, "activation": "relu"}, {"size": 1, "activation": "linear"}]
    exercise = exercise_of({"network": {"inputs": 1, "layers": layers}, "data": {"inputs": [[1]], "targets": [[1]]}})
    (variant,) = drawn(exercise, 1).variants
    judged = judge(exercise, variant, {"output:1": 0, "delta:1": 0})
    assert [each.verdict for each in judged.values()] == ["wrong", "follows"]


@pytest.mark.parametrize("value", [1e6, -1e6, 0, 1e-300])
@pytest.mark.parametrize("ends", [("softmax", "cross_entropy"), ("sigmoid", "sse"), ("linear", "mse")])
def test_absurd_numbers_get_verdicts(ends, value):
    exercise = exercise_of(random_layered(4, *ends))
    (variant,) = drawn(exercise, 1).variants
    judged = judge(exercise, variant, dict.fromkeys(exercise.asked, value))
    assert list(judged) == exercise.asked
    assert judged[exercise.asked[0]].verdict == "wrong"
    assert judge(exercise, variant, {exercise.asked[0]: value, "new:0": 77.0})["new:0"].verdict == "wrong"
