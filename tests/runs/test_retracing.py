"""A stored run on a build whose arithmetic differs from that of the one that trained it."""

import numpy as np
import pytest
from pydantic import TypeAdapter

from chalknet.core.problem import Problem, State
from chalknet.refusals import Refusal
from chalknet.runs import commands
from chalknet.runs.handlers import carry_out
from chalknet.runs.lesson_runs import run_of_lesson
from chalknet.runs.setups import no_tables
from chalknet.runs.work import finish
from chalknet.store.run_file import from_file, to_file

COMMAND = TypeAdapter(commands.Command)


def do(run, verb, **fields):
    return finish(carry_out(run, COMMAND.validate_python({"do": verb, **fields})))


def reopened_elsewhere(run, monkeypatch, drift):
    """On that build, each update moves every weight by `drift` more."""
    advance = Problem.advance

    def drifting(problem, state, *arguments):
        reached, outcome = advance(problem, state, *arguments)
        numbers = reached.numbers.copy()
        numbers[0] += drift * (reached.updates - state.updates)
        return State(reached.updates, numbers), outcome

    monkeypatch.setattr(Problem, "advance", drifting)
    return from_file(to_file(run.snapshot()))


@pytest.fixture
def trained():
    """With a bookmark at update 701 and an edit at 1,503; and the weights at some updates."""
    run = do(run_of_lesson("or", no_tables), "train", updates=1503)
    do(run, "edit", training={"rate": 0.5})
    do(run, "train", updates=1497)
    do(run, "bookmark", updates=701)
    return run, {n: do(run, "seek", updates=n).moment.state.weights for n in (701, 800, 1503, 3000)}


def test_bookmarks_edits_and_the_head_hold_their_exact_weights(trained, monkeypatch):
    run, weights = trained
    run = reopened_elsewhere(run, monkeypatch, 1e-3)
    for updates in (1503, 701, 3000, 701):
        assert np.array_equal(do(run, "seek", updates=updates).moment.state.weights, weights[updates])
        assert (run.updates, run.timeline.unretraced) == (updates, None)


def test_a_stretch_that_cannot_be_retraced_is_crossed_by_its_stored_states(trained, monkeypatch):
    run, weights = trained
    run = reopened_elsewhere(run, monkeypatch, 1e-3)
    curve = run.snapshot().curve()
    assert (do(run, "seek", updates=800).updates, run.timeline.unretraced) == (701, 800)
    assert np.array_equal(run.moment.state.weights, weights[701])
    assert do(run, "seek", updates=900).updates == 701
    assert [do(run, "step", by="update", back=True).updates, do(run, "seek", updates=701).updates] == [0, 701]
    assert do(run, "train", updates=50).updates in run.timeline.states.keys() - {701, 751}
    with pytest.raises(Refusal, match="another version"):
        do(run, "edit", updates=800, training={"rate": 0.1})
    assert do(run, "train", updates=5000).timeline.head.updates > 5000
    assert run.snapshot().curve()[0] == curve[0]


def test_a_replay_that_differs_only_in_its_last_bits_goes_anywhere(trained, monkeypatch):
    run, weights = trained
    run = do(reopened_elsewhere(run, monkeypatch, 1e-15), "seek", updates=800)
    assert (run.updates, run.timeline.unretraced) == (800, None)
    assert np.allclose(run.moment.state.weights, weights[800], rtol=1e-9)
