"""Parts of a step, and the export to Moodle, which is read here by the rules of Moodle's docs."""

import base64
import re
from xml.etree import ElementTree

import pytest

from chalknet.teach.exercises.checker import Trees, judge, solution
from chalknet.teach.exercises.moodle import moodle_xml
from chalknet.teach.exercises.sheets import sheets
from teach.exercises.samples import OR, OTHER, RECURRENT, drawn, exercise_of, solved, textbook
from teach.exercises.test_checker import HABITS, assert_honest_work_is_accepted
from teach.exercises.test_variants import layered

NUMBER = r"-?\d+\.?\d*"


def exported(exercise, variants, title="OR", language="en"):
    content = moodle_xml(exercise, dict(enumerate(variants, 1)), title, "abc", language)
    assert content.startswith('<?xml version="1.0" encoding="UTF-8"?>\n<quiz>')
    return ElementTree.fromstring(content.encode())


def boxes_of(question):
    """Each box's alternatives, as (earns the mark, value, tolerance, feedback)."""
    text = question.findtext("questiontext/text")
    bodies = re.findall(r"\{1:NUMERICAL:(.*?)\}", text)
    assert text.count("{") == text.count("}") == len(bodies)
    form = re.compile(rf"(=|%0%)({NUMBER}):({NUMBER})(?:#(.+))?")
    alternatives = [[form.fullmatch(each).groups("") for each in body.split("~")] for body in bodies]
    return [[(a == "=", float(b), float(c), d) for a, b, c, d in box] for box in alternatives]


def marked(box, typed):
    """(the mark, the feedback) of the first alternative that fits."""
    return next(((earns, said) for earns, value, reach, said in box if abs(typed - value) <= reach), (False, ""))


def marks(question, answers):
    return {name: marked(box, typed) for box, (name, typed) in zip(boxes_of(question), answers.items(), strict=True)}


@pytest.mark.parametrize("asks", ["forward", "deltas"])
@pytest.mark.parametrize("spec", [OR, RECURRENT], ids=["or", "recurrent"])
def test_a_part_accepts_honest_work_and_names_its_own_slips(spec, asks):
    exercise = exercise_of(spec, asks=asks)
    variants, blurred = drawn(exercise, 3)
    assert blurred == []
    assert_honest_work_is_accepted(exercise, variants)
    slip = "no_bias" if asks == "forward" else "no_derivative"
    if slip == "no_derivative" or exercise.shape.bias != "none":
        judged = judge(exercise, variants[0], solved(exercise, variants[0], slip=slip))
        assert (slip,) in [each.slips for each in judged.values()]


def test_the_key_to_the_deltas_is_what_the_printed_outputs_give():
    exercise = exercise_of(OR, asks="deltas")
    (variant,) = drawn(exercise, 1).variants
    update = exercise.update(variant)
    y, (d,) = exercise.given_outputs(update)[-1].value, variant.targets
    assert y == round(y, 3)
    assert solution(Trees(exercise, variant), variant)[0].value == pytest.approx(y * (1 - y) * (y - d), rel=1e-12)


def test_a_forward_pass_can_be_set_on_a_network_too_large_or_too_deep_for_a_step():
    for spec, values in ((layered(6, 6, 6), 12), (layered(1, *[1] * 8), 8)):
        exercise = exercise_of(spec, asks="forward")
        assert len(solved(exercise, drawn(exercise, 1).variants[0])) == values


@pytest.mark.parametrize(("layers", "listed"), [(2, 0), (12, 12)])
def test_a_sheet_whose_diagram_is_too_small_to_write_on_lists_its_boxes(layers, listed):
    exercise = exercise_of(layered(1, *[1] * layers), asks="forward")
    page = sheets(exercise, {1: (drawn(exercise, 1).variants[0], "http://a/v/b")}, "", "en")
    assert page.count('class="box"') == listed


@pytest.mark.parametrize("asks", ["forward", "deltas", "step"])
@pytest.mark.parametrize(("spec", "notation"), [(OR, None), (OR, OTHER), (RECURRENT, None)])
def test_moodle_gives_the_mark_within_1_in_the_last_digit_and_no_further(spec, notation, asks):
    exercise = exercise_of(spec, notation, asks=asks)
    variants = drawn(exercise, 3).variants
    for variant, question in zip(variants, exported(exercise, variants, language="ru")[1:], strict=True):
        # Rounding on the way does no harm on the textbook's network. Over ticks it adds up, and the question says so.
        for habit in HABITS if spec is OR else ["answers", "spare_digit"]:
            assert set(marks(question, solved(exercise, variant, habit)).values()) == {(True, "")}
        for box, right in zip(boxes_of(question), solved(exercise, variant, "answers").values(), strict=True):
            key = box[0][1]
            assert abs(key - right) <= (0.0011 if asks == "deltas" else 0)
            assert [n for n in range(-40, 41) if marked(box, key + n / 1000)[0]] == [-1, 0, 1]
            assert marked(box, key + 0.002)[1]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("no_bias", "the bias was left out"),
        ("sign", "δ has the opposite sign"),
        ("no_derivative", "derivative was left out"),
        ("no_rate", "η was left out"),
    ],
)
def test_moodle_names_each_usual_slip(slip, words):
    exercise, variants = textbook()
    for variant, question in zip(variants[:10], exported(exercise, variants[:10])[1:], strict=True):
        found = marks(question, solved(exercise, variant, slip=slip)).values()
        assert any(words in said and not earns for earns, said in found), variant


def test_moodle_gives_nothing_for_copying_the_old_weights():
    exercise, variants = textbook()
    for variant, question in zip(variants, exported(exercise, variants)[1:], strict=True):
        copied = solved(exercise, variant) | {f"new:{p}": weight for p, weight in enumerate(variant.parameters)}
        assert [name for name, (earns, _) in marks(question, copied).items() if earns and "new" in name] == []


def test_a_cut_link_is_not_given_and_a_frozen_one_is_not_asked():
    spec = layered(2, 2, 1, frozen=["layers.0.weights.1.1"])
    spec["network"]["layers"][0]["weights"] = [[0.5, None], [0.5, 0.5]]
    exercise = exercise_of(spec)
    question = exported(exercise, drawn(exercise, 1).variants)[1]
    text = re.sub("<[^>]*>", "", question.findtext("questiontext/text")).partition("Given")[2]
    assert [text.count(symbol) for symbol in ("w12(1)", "w′12(1)", "w22(1)", "w′22(1)", "w′11(1)")] == [0, 0, 1, 0, 1]
    assert len(boxes_of(question)) == 3 + 3 + 7


def test_a_question_has_its_figure_and_no_answer_outside_the_boxes_and_the_title_stays_text():
    exercise, variants = textbook()
    category, *questions = exported(exercise, variants[:10], "<b>A/B</b> ]]> {1:SA:=x}\x00")
    assert category.get("type") == "category"
    assert category.findtext("category/text") == "$course$/top/Chalknet: <b>A//B<//b> ]]> {1:SA:=x} (abc)"
    assert [(each.get("type"), each.findtext("name/text")) for each in questions[::9]] == [
        ("cloze", "Variant 01"),
        ("cloze", "Variant 10"),
    ]
    text, file = questions[0].find("questiontext")
    assert f'src="@@PLUGINFILE@@{file.get("path")}{file.get("name")}"' in text.text
    figure = ElementTree.fromstring(base64.b64decode(file.text))
    shown = re.sub(r"\{.*?\}", "", text.text) + " ".join(figure.itertext())
    assert set(re.findall(r"\d\.\d{3,}", shown)) == {"0.001"}
    assert "1/(1 + e^−s" in re.sub("<[^>]*>", "", text.text.replace("<sup>−", "^−"))
