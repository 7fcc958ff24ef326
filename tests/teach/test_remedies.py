"""Each piece of advice is taken as the page would take it, on the real server, and the run is trained again."""

import pytest

from cases import set_up
from chalknet.messages import say
from chalknet.teach import trials
from chalknet.teach.diagnoses import Diagnosis, diagnose
from chalknet.teach.lessons import lessons
from chalknet.teach.remedies import with_remedies


@pytest.fixture(autouse=True)
def whole_trials(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 600.0)


def lesson_with(name, **training):
    spec = lessons.lesson(name).spec.model_dump(exclude_none=True)
    return spec | {"training": spec["training"] | training}


def small(layers, data, **training):
    return {"network": {"inputs": 2, "layers": layers}, "data": data, "training": training}


def told(spec, epochs):
    setup = set_up(spec)
    problem, levels = setup.problem, setup.data.levels
    half, _ = problem.advance(setup.start, epochs * problem.per_epoch // 2)
    state, outcome = problem.advance(half, epochs * problem.per_epoch)
    errors = problem.error(state.weights), problem.error(half.weights)
    gap = levels and levels[1] - levels[0]
    found = [Diagnosis("diverged")] if outcome == "diverged" else diagnose(problem, state, *errors, gap, 0.01)
    return with_remedies(found, setup, setup.spec.training, setup.start.weights, state, edited=False)


SIGNED_XOR = {"set": "xor", "coding": "-1/1"}
DEAD = {"size": 8, "activation": "relu", "biases": [-9] * 8}
CASES = {
    "rate 1000 on OR": (lesson_with("or", rate=1000), "overshoot", "smaller_rate"),
    "rate 10, recurrent": (lesson_with("recurrent-xor", rate=10), "overshoot", "smaller_rate"),
    "rate 0": (lesson_with("or", rate=0), "stall", "larger_rate"),
    "a heavy penalty": (lesson_with("or", l2=1), "stall", "no_penalty"),
    "overflow": (lesson_with("large-rate", rate=1000), "diverged", "smaller_rate"),
    "a local minimum": (lesson_with("xor-stall"), "stall", "new_weights"),
    "no hidden layer": (lesson_with("xor-needs-hidden"), "stall", "hidden_layer"),
    "vanishing deltas": (lesson_with("vanishing"), "stall", "hidden_tanh"),
    "twins": (lesson_with("zero-start"), "symmetric", "new_weights"),
    "twins and a penalty": (lesson_with("zero-start", l2=1), "symmetric", "afresh"),
    "dead ReLUs": (small([DEAD, {"size": 1}], {"set": "xor"}, rate=0.5), "stall", "new_weights"),
    "targets out of range": (
        small([{"size": 4, "activation": "tanh"}, {"size": 1}], SIGNED_XOR),
        "stall",
        "output_tanh",
    ),
}


@pytest.mark.parametrize(("spec", "kind", "first_remedy"), CASES.values(), ids=CASES)
def test_the_cause_is_named_and_each_remedy_halves_the_error(server, spec, kind, first_remedy):
    found, *_ = told(spec, 3000)
    assert (found.kind, found.remedies[0].kind) == (kind, first_remedy)
    for remedy in found.remedies:
        assert say("ru", f"remedy.{remedy.kind}", **remedy.values) and say("ru", f"diagnosis.{kind}", **found.values)
        run = server.run(spec)
        at_start = run.get().json()["error"]
        stuck = run.do("train", epochs=3000)["error"]
        branch = type(run)(server, run.do(**remedy.command))
        assert branch.do("train", epochs=3000, error=0.01)["error"] < 0.5 * (at_start if kind == "diverged" else stuck)


@pytest.mark.parametrize("case", ["no hidden layer", "vanishing deltas", "targets out of range", "rate 1000 on OR"])
def test_trials_as_short_as_those_without_numba_still_put_the_right_remedy_first(monkeypatch, case):
    monkeypatch.setattr(trials, "_length", lambda problem: 100)
    spec, _, first_remedy = CASES[case]
    assert told(spec, 1000)[0].remedies[0].kind == first_remedy


def test_nothing_is_advised_where_nothing_helps():
    contradiction = {"inputs": [[0, 1], [0, 1]], "targets": [[0], [1]]}
    (found,) = told(small([{"size": 1}], contradiction), 1000)
    assert (found.kind, found.remedies) == ("stall", [])


def test_twins_that_will_learn_all_the_same_raise_no_alarm():
    spec = small([{"size": 2}, {"size": 1}], {"set": "or"}, rate=0.8)
    spec["network"]["init"] = {"kind": "zeros"}
    assert [(each.kind, each.mild) for each in told(spec, 0)] == [("symmetric", True)]


def test_a_plateau_that_training_will_leave_is_no_stall():
    slow = lesson_with("or", rate=0.18)
    setup = set_up(slow)
    errors = [setup.problem.error(setup.problem.advance(setup.start, n)[0].weights) for n in (2000, 4000, 12_000)]
    assert errors[1] > 0.95 * errors[0] and errors[2] < 0.5 * errors[1]
    assert told(slow, 1000) == []


@pytest.mark.parametrize(("rate", "kind"), [(0.8, "saturated"), (1000, "overshoot")])
def test_the_rate_is_not_blamed_for_a_weight_that_was_typed(rate, kind):
    setup = set_up(lesson_with("or", rate=rate))
    state, _ = setup.problem.advance(setup.start, 400)
    state.weights[-1] = -900
    found = with_remedies([Diagnosis("saturated")], setup, setup.spec.training, setup.start.weights, state, edited=True)
    assert found[0].kind == kind
