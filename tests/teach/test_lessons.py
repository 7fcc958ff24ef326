"""Every lesson is trained as the page trains it, and held to what its summary says."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cases import EXAMPLES, set_up
from chalknet.core.problem import at_rest
from chalknet.core.trace import trace
from chalknet.messages import say
from chalknet.refusals import NotFound, Refusal
from chalknet.spec.model import Spec
from chalknet.spec.weights import carry_over
from chalknet.teach.beats import beat_at
from chalknet.teach.diagnoses import diagnose
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.lessons import lessons
from chalknet.teach.lessons.own import save
from chalknet.teach.outline import outline
from chalknet.teach.scores import delta_sizes, gradient_sizes, score

PUBLISHED = ["or", "mazur", "han-kamber", "negnevitsky", "hmkcode"]
RECURRENT = ["two-ticks", "half-adder", "recurrent-xor", "fading"]
LEARNING = ["xor-needs-hidden", "large-rate", "zero-start", "vanishing", "xor-stall", "overfitting"]
DATA = ["circle", "spiral", "curve", "iris", "digits"]
ALL = [*PUBLISHED, *RECURRENT, *LEARNING, *DATA]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CHALKNET_HOME", str(tmp_path))
    return tmp_path


@cache
def opened(name):
    return set_up(lessons.lesson(name).spec)


@pytest.fixture(params=range(4))
def start(request):
    """Opens a lesson as it is, then with its weights nudged as another CPU's rounding would, and much harder."""

    def nudged(name):
        setup, size = opened(name), [0, 1e-15, 1e-12, 1e-9][request.param]
        noise = np.random.default_rng(request.param).normal(0, size, setup.start.weights.shape)
        return replace(setup, start=at_rest(setup.start.weights * (1 + noise)))

    return nudged


def train(name, setup):
    stop = lessons.lesson(name).stop
    return setup.problem.advance(setup.start, stop.last_update(setup.problem.per_epoch), stop.error or 0)


def changed(setup, weights, network=None, training=None):
    """A change in the set-up panel: `weights` are kept where they still apply, and the seed draws the rest."""
    spec = setup.spec.model_copy(update={"network": setup.network_with(None)}).model_dump()
    new = set_up(spec | {"network": spec["network"] | (network or {}), "training": spec["training"] | (training or {})})
    if weights is None:
        return new
    kept = carry_over(setup.problem.network, weights, new.problem.network, new.start.weights)
    return replace(new, start=at_rest(kept))


def with_new_random_weights(setup):
    return changed(setup, None, training={"seed": setup.spec.training.seed + 1})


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


def assert_learns(name, setup):
    state, outcome = train(name, setup)
    assert outcome == "converged"
    assert score(setup.problem.network, state.weights, setup.data, False).accuracy == 1
    assert diagnoses(name, setup, range(0, state.updates, 1 + state.updates // 20)) == set()


def stalled(name, setup):
    state, outcome = train(name, setup)
    assert outcome == "limit"
    assert "stall" in diagnoses(name, setup, [state.updates])
    return state


def test_the_gallery_lists_every_lesson_in_order_and_the_docs_list_them_too(pytestconfig):
    assert list(lessons.gallery()) == ALL
    docs = (pytestconfig.rootpath / "docs" / "lessons.md").read_text("utf-8")
    assert [name for name in ALL if f"| `{name}` |" not in docs] == []


@pytest.mark.parametrize("name", ALL)
def test_a_lesson_is_short_and_in_both_languages(name):
    lesson = lessons.lesson(name)
    for language in ("en", "ru"):
        assert 0 < len(lesson.title[language]) < 30
        assert 0 < len(lesson.summary[language]) <= 200
        assert all(note.text[language] for note in lesson.notes)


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


def test_the_published_examples_train_as_their_summaries_say(start):
    assert_learns("or", start("or"))
    assert [train(name, start(name))[1] for name in ("han-kamber", "negnevitsky", "hmkcode")] == ["converged"] * 3
    assert train("hmkcode", start("hmkcode"))[0].updates == 12
    assert round(start("mazur").problem.error(train("mazur", start("mazur"))[0].weights), 6) == 0.000035


def test_two_ticks_are_about_as_long_as_or_and_are_learnt(start):
    setup = start("two-ticks")
    assert outline(setup.problem.network, 1).beats == 31
    assert_learns("two-ticks", setup)


def test_three_ticks_learn_the_half_adder_and_one_cannot(start):
    setup = start("half-adder")
    assert setup.problem.network.outputs == setup.spec.network.neurons
    assert_learns("half-adder", setup)
    one = changed(setup, setup.start.weights, {"ticks": 1})
    answers = trace(one.problem, stalled("half-adder", one)).y[:, one.problem.network.output_units]
    assert (np.abs(answers - one.data.targets).max(axis=0) > 0.3).tolist() == [True, False]


def test_hidden_neurons_get_deltas_by_the_lateral_links_and_learn_xor(start):
    setup = start("recurrent-xor")
    ticks = trace(setup.problem, setup.start).delta[0, -9:].reshape(3, 3)
    assert (ticks != 0).tolist() == [[True] * 3, [True] * 3, [True, False, False]]
    assert_learns("recurrent-xor", setup)


def test_deltas_fade_over_eight_ticks_and_three_ticks_learn(start):
    setup = start("fading")
    for sample in range(4):
        sizes = delta_sizes(trace(setup.problem, setup.start), sample)
        assert sizes == sorted(sizes)
        assert 50_000 < sizes[7] / sizes[0] < 200_000
    stalled("fading", setup)
    assert_learns("fading", changed(setup, setup.start.weights, {"ticks": 3}))


def test_xor_stalls_until_a_hidden_layer_is_added(start):
    setup = start("xor-needs-hidden")
    end = stalled("xor-needs-hidden", setup)
    assert setup.problem.error(end.weights) == pytest.approx(0.5, abs=0.02)
    for on_screen in (end, setup.start):
        assert_learns("xor-needs-hidden", changed(setup, on_screen.weights, {"layers": [{"size": 2}, {"size": 1}]}))


def test_a_large_rate_overflows_and_a_small_one_fits(start):
    setup = start("large-rate")
    state, outcome = train("large-rate", setup)
    assert outcome == "diverged"
    assert state.updates < 15 * setup.problem.per_epoch
    slower = changed(setup, setup.start.weights, training={"rate": 0.05})
    state, _ = train("large-rate", slower)
    assert slower.problem.error(state.weights) < 0.01
    assert diagnoses("large-rate", slower, range(0, state.updates, 450)) == set()


def test_a_zero_start_keeps_twins_and_random_weights_part_them():
    setup = opened("zero-start")
    end = stalled("zero-start", setup)
    assert setup.problem.error(end.weights) > 0.3
    assert all("symmetric" in diagnoses("zero-start", setup, [update]) for update in (0, 100, end.updates))
    assert_learns("zero-start", with_new_random_weights(setup))


def test_gradients_vanish_through_sigmoids_but_not_through_tanh(start):
    setup = start("vanishing")
    sizes = gradient_sizes(trace(setup.problem, setup.start))
    assert sizes[-1] > 2000 * sizes[0] > 0
    stalled("vanishing", setup)
    layers = [{"size": 2, "activation": "tanh"}] * 5 + [{"size": 1}]
    assert_learns("vanishing", changed(setup, setup.start.weights, {"layers": layers}))


def test_an_unlucky_start_stalls_and_the_next_seed_does_not(start):
    setup = start("xor-stall")
    assert setup.start.weights == pytest.approx(set_up(EXAMPLES["xor-stall"]["spec"]).start.weights)
    assert setup.problem.error(stalled("xor-stall", setup).weights) == pytest.approx(0.25, abs=0.005)
    assert_learns("xor-stall", with_new_random_weights(setup))


def test_the_test_error_falls_and_then_rises_while_the_training_error_falls(start):
    setup = start("overfitting")
    assert (setup.problem.network.parameters, len(setup.data.inputs)) == (31, 12)
    first, best, last = along(setup, [0, 1000, lessons.lesson("overfitting").stop.epochs]).values()
    assert min(setup.test_error(first.weights), setup.test_error(last.weights)) > 5 * setup.test_error(best.weights)
    assert setup.problem.error(last.weights) < setup.problem.error(best.weights) / 2


@pytest.mark.parametrize(("name", "accuracy"), [("circle", 0.95), ("spiral", 0.95), ("iris", 0.9), ("digits", 0.95)])
def test_a_classifier_reaches_its_test_accuracy(start, name, accuracy):
    setup = start(name)
    state, outcome = train(name, setup)
    result = score(setup.problem.network, state.weights, setup.data, True)
    assert outcome == "converged"
    assert result.accuracy > accuracy
    if name == "iris":
        assert result.confusion[0][1:] == [row[0] for row in result.confusion[1:]] == [0, 0]


def test_the_curve_is_fitted_on_test_points_too(start):
    setup = start("curve")
    weights = train("curve", setup)[0].weights
    assert max(setup.problem.error(weights), setup.test_error(weights)) < 0.01


def test_a_saved_lesson_joins_the_gallery_and_replaces_no_other():
    own = lessons.Lesson(title={"ru": "Мой ../урок"}, spec=lessons.lesson("half-adder").spec)
    names = [save(own), save(own)]
    assert names == ["my-мой-урок", "my-мой-урок-2"] == list(lessons.gallery())[-2:]
    assert lessons.lesson(names[1]) == own


def test_a_damaged_lesson_is_named_and_hides_no_other(home):
    (home / "lessons").mkdir()
    (home / "lessons" / "broken.json").write_text(json.dumps({"title": {"en": "No spec"}}))
    assert list(lessons.gallery()) == ALL
    with pytest.raises(Refusal, match=r"broken\.json.*spec"):
        lessons.lesson("broken")
    with pytest.raises(NotFound, match="spiral"):
        lessons.lesson("absent")
