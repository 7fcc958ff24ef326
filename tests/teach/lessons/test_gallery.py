"""What holds for every lesson. The claims of each one's steps are tested beside this file."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from cases import EXAMPLES, set_up
from chalknet.core.trace import trace
from chalknet.messages import say
from chalknet.refusals import NotFound, Refusal
from chalknet.spec.model import Spec
from chalknet.teach.beats import beat_at
from chalknet.teach.diagnoses import diagnose
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.lessons import lessons
from chalknet.teach.lessons.own import save

PUBLISHED = ["or", "mazur", "han-kamber", "negnevitsky", "hmkcode"]
RECURRENT = ["two-ticks", "half-adder", "recurrent-xor", "fading"]
DATA = ["circle", "spiral", "curve", "iris", "digits"]
ALL = sorted(lessons.files_in(lessons.BUILT_IN))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHALKNET_HOME", str(tmp_path))
    return tmp_path


@cache
def opened(name):
    return set_up(lessons.lesson(name).spec)


def train(name, setup):
    stop = lessons.lesson(name).stop
    return setup.problem.advance(setup.start, stop.last_update(setup.problem.per_epoch), stop.error or 0)


def along(setup, updates):
    states, state = {}, setup.start
    for update in sorted(updates):
        states[update] = state = setup.problem.advance(state, update)[0]
    return states


def diagnoses(name, setup, updates):
    """The kinds that are named at any of these updates, whether or not the lesson's goal is given."""
    states, levels = along(setup, {*updates, *(update // 2 for update in updates)}), setup.data.levels
    errors = {update: setup.problem.error(state.weights) for update, state in states.items()}
    gap = levels and levels[1] - levels[0]
    return {
        found.kind
        for u in updates
        for goal in {None, lessons.lesson(name).stop.error}
        for found in diagnose(setup.problem, states[u], errors[u], errors[u // 2], gap, goal)
    }


def test_the_course_has_one_order_and_the_docs_list_it(pytestconfig):
    course = lessons.gallery()
    assert sorted(course) == ALL
    assert len({(lesson.group, lesson.rank) for lesson in course.values()}) == len(ALL)
    docs = (pytestconfig.rootpath / "docs" / "lessons.md").read_text("utf-8")
    table = docs.partition("### Credits")[0]
    assert re.findall(r"^\| `([\w-]+)` \|", table, re.MULTILINE) == list(course)


def test_every_lesson_has_its_claims_tested():
    tests = "".join(file.read_text("utf-8") for file in Path(__file__).parent.glob("test_claims*.py"))
    assert [name for name in ALL if f'walk("{name}")' not in tests] == []


@pytest.mark.parametrize("name", ALL)
def test_a_lesson_is_short_and_in_both_languages(name):
    lesson = lessons.lesson(name)
    assert len(lesson.steps) >= 2
    for language in ("en", "ru"):
        assert 0 < len(lesson.title[language]) < 30
        assert 0 < len(lesson.summary[language]) <= 120
        assert all(note.text[language] for note in lesson.notes)
        for step in lesson.steps:
            assert 0 < len(step.text[language]) <= 160
            if step.train or step.change or step.walk is not None:
                assert 0 < len(step.button[language]) <= 26
                assert 0 < len(step.seen[language]) <= 160


def test_borrowed_examples_and_data_are_credited():
    for language, author in (("en", "Koposov"), ("ru", "Копосов")):
        assert all(author in lessons.lesson(name).credit[language] for name in RECURRENT)
        assert all(lessons.lesson(name).credit[language] for name in PUBLISHED[1:])
        assert all(lessons.lesson(n).credit[language] == say(language, f"credit.{n}") for n in ("iris", "digits"))


@pytest.mark.parametrize("name", [*PUBLISHED, "two-ticks", "half-adder", "recurrent-xor", "overfitting", *DATA])
def test_healthy_training_raises_no_alarm_at_any_point(name):
    end = train(name, opened(name))[0].updates
    updates = {round(u) for u in (*np.linspace(0, end, 60), *np.geomspace(1, end, 20))}
    assert diagnoses(name, opened(name), updates) == set()


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_lesson_is_the_reference_example(name):
    assert lessons.lesson(name).spec == Spec.model_validate(EXAMPLES[name.replace("-", "_")]["spec"])


def result_at(name, beat):
    update = Update(trace(opened(name).problem, opened(name).start), lessons.lesson(name).notation, None)
    shown = beat_at(update, beat, lessons.lesson(name).digits)
    return shown.lines[0 if shown.kind == "error" else -1].value  # an error is followed by its change


@pytest.mark.parametrize(
    ("name", "beat", "exact"),
    [
        ("or", 16, "0.270632"),
        ("or", 31, "0.640292"),
        ("mazur", 22, "0.291027774"),
        ("han-kamber", 5, "0.131169"),
        ("hmkcode", 8, "0.17"),
        ("hmkcode", 16, "0.255746"),
    ],
)
def test_a_note_stands_on_the_beat_whose_number_it_gives(name, beat, exact):
    (note,) = (note for note in lessons.lesson(name).notes if note.beat == beat)
    assert exact in note.text["en"]
    assert exact.replace(".", ",") in note.text["ru"]
    assert f"{result_at(name, beat):.{len(exact) - 2}f}" == exact


def test_deltas_and_thresholds_have_their_books_signs():
    assert result_at("han-kamber", 6) == pytest.approx(-0.0087, abs=5e-5)
    assert [result_at("negnevitsky", beat) for beat in (5, 6, 10)] == pytest.approx([-0.1274, 0.0381, 0.3127], abs=5e-5)


def test_mazurs_printed_error_comes_from_hidden_deltas_through_the_updated_weights():
    problem = opened("mazur").problem
    step = trace(problem, opened("mazur").start)
    w, hidden = step.after.weights.copy(), step.y[0, 2:4]
    deltas = hidden * (1 - hidden) * (step.delta[0, 4:] @ w[4:8].reshape(2, 2))
    w[:4] = step.before.weights[:4] - 0.5 * np.outer(deltas, problem.x[0]).ravel()
    assert round(problem.error(w), 9) == 0.291027924


def test_the_unlucky_start_is_the_reference_one():
    assert opened("xor-stall").start.weights == pytest.approx(set_up(EXAMPLES["xor-stall"]["spec"]).start.weights)


def test_a_saved_lesson_joins_the_gallery_and_replaces_no_other():
    own = lessons.Lesson(title={"ru": "Мой ../урок"}, spec=lessons.lesson("half-adder").spec)
    names = [save(own), save(own)]
    assert names == ["my-мой-урок", "my-мой-урок-2"] == list(lessons.gallery())[-2:]
    assert lessons.lesson(names[1]) == own


def test_a_damaged_lesson_is_named_and_hides_no_other(home):
    (home / "lessons").mkdir()
    (home / "lessons" / "broken.json").write_text(json.dumps({"title": {"en": "No spec"}}))
    assert sorted(lessons.gallery()) == ALL
    with pytest.raises(Refusal, match=r"broken\.json.*spec"):
        lessons.lesson("broken")
    with pytest.raises(NotFound, match="spiral"):
        lessons.lesson("absent")
