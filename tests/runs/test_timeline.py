import tempfile
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from cases import EXAMPLES, OPTIMISERS, random_layered, random_recurrent, set_up
from chalknet.core.problem import State
from chalknet.refusals import Refusal
from chalknet.runs import commands
from chalknet.runs.handlers import carry_out
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import HISTORY_POINTS, Timeline
from chalknet.runs.work import finish
from chalknet.spec import weights
from chalknet.store.database import Database
from chalknet.store.run_file import RunFile, from_file, to_file
from chalknet.store.runs import Store

COMMAND = TypeAdapter(commands.Command)


def run_of(spec):
    return Run(Timeline(set_up(spec)), About())


def do(run, verb, **fields):
    return finish(carry_out(run, COMMAND.validate_python({"do": verb, **fields})))


def straight_replay(setup, edits, updates):
    """From the start, with no checkpoint and nothing of the Timeline. An edit is (update, parameter, value, rate)."""
    state, problem = setup.start, setup.problem
    for at, p, value, rate in [edit for edit in edits if edit[0] <= updates]:
        numbers = problem.run(state, at)[0].numbers
        numbers[0, p] = value
        state, problem = State(at, numbers), setup.trained_by(setup.spec.training.model_copy(update={"rate": rate}))
    return problem.run(state, updates)[0].numbers


MOVES = st.one_of(
    st.tuples(st.just("step"), st.sampled_from(["beat", "phase", "sample", "update", "epoch"]), st.booleans()),
    st.tuples(st.just("train"), st.sampled_from([1, 7, 150, 3000])),
    st.tuples(st.just("seek"), st.floats(0, 1)),
    st.tuples(st.just("edit"), st.integers(0, 99), st.floats(-1, 1), st.sampled_from([0.01, 0.03])),
    st.tuples(st.sampled_from(["undo", "restart", "file"])),
)


@settings(max_examples=60)
@given(st.integers(0, 999), st.lists(MOVES, min_size=4, max_size=16))
def test_any_mix_of_step_train_seek_edit_and_restart_equals_a_straight_replay(seed, moves):
    optimiser = {**list(OPTIMISERS.values())[seed % len(OPTIMISERS)], "rate": 0.02}
    run, edits, saved = run_of((random_layered, random_recurrent)[seed % 2](seed, **optimiser)), [], None
    setup = run.timeline.setup
    # Few and close checkpoints, so that these short runs thin them many times.
    run.timeline.checkpoints.stride, run.timeline.checkpoints.most = 3, 5
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as database:
        store = Store(database)
        for move in moves:
            before, head = run, run.timeline.head
            match move:
                case "step", by, back:
                    do(run, "step", by=by, back=back)
                case "train", updates:
                    do(run, "train", updates=updates)
                case "seek", share:
                    do(run, "seek", updates=round(share * head.updates))
                case "edit", p, value, rate:
                    p %= setup.problem.network.weights
                    edits = [*(edit for edit in edits if edit[0] <= run.updates), (run.updates, p, value, rate)]
                    run = do(
                        run, "edit", weights={weights.path_to(setup.problem.network, p): value}, training={"rate": rate}
                    )
                case ("undo",) if edits:
                    edits.pop()
                    run = do(run, "undo")
                case ("restart",) if saved:
                    saved = store.load(run.id)
                    run = Run.restored(saved.snapshot)
                    assert run.beat == before.beat
                case ("file",):
                    run = from_file(RunFile.model_validate_json(to_file(run.snapshot()).model_dump_json()))
            if run.id != before.id:
                assert before.timeline.head is head
            else:
                assert run.timeline.head.updates >= head.updates
            saved = store.save(run.snapshot(), saved if saved and saved.snapshot.id == run.id else None)
            assert run.timeline.current.numbers.tobytes() == straight_replay(setup, edits, run.updates).tobytes()


def test_memory_is_flat_from_a_million_updates_to_ten_million():
    run, sizes = run_of(EXAMPLES["or"]["spec"]), []
    do(run, "train", updates=1)
    tracemalloc.start()
    for end in (10**6, 10**7):
        do(run, "train", updates=end - run.updates)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    line = run.timeline
    assert HISTORY_POINTS // 2 <= len(line.history.by_update) <= HISTORY_POINTS
    assert len(line.checkpoints.by_update) <= line.checkpoints.most
    assert sizes[1] - sizes[0] < 300_000


def test_stepping_back_crosses_samples_and_epochs_to_the_very_start():
    run, seen = run_of(EXAMPLES["or"]["spec"]), []
    for _ in range(5 * 33):
        seen.append((run.updates, run.beat, run.moment.state.numbers.tobytes()))
        do(run, "step")
    for place in reversed(seen):
        do(run, "step", back=True)
        assert (run.updates, run.beat, run.moment.state.numbers.tobytes()) == place
    assert do(run, "step", back=True).updates == 0


def test_training_to_a_goal_stops_at_the_same_update_when_replayed():
    run = do(run_of(EXAMPLES["or"]["spec"]), "train", updates=9000)
    do(do(run, "seek", updates=17), "train", error=0.01)
    assert (run.updates, run.status, run.timeline.head.updates) == (2612, "converged", 9000)


def test_stored_checkpoints_rule_over_a_replay_that_differs():
    run = do(run_of(EXAMPLES["or"]["spec"]), "train", updates=200_000)
    at = run.timeline.checkpoints.stride
    run.timeline.checkpoints.by_update[at] = stored = State(at, run.timeline.checkpoints.by_update[at].numbers + 1e-13)
    do(do(run, "seek", updates=at - 2), "train", updates=2, error=1e-30)
    assert np.array_equal(run.timeline.cursor.numbers, stored.numbers)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"weights": {"layers.0.weights.2.0": 1}}, "weights.layers.0.weights.2.0"),
        ({"weights": {"layers.0.weights": [[1, 2], [3]]}}, "weights.layers.0.weights"),
        ({"weights": {"layers.0.weights.0.0": 1, "layers.0.biases": [1]}}, "weights.layers.0.biases"),
        ({"weights": {"layers.0.weights.0.0": 1}, "updates": 11}, "updates"),
        ({}, "weights"),
    ],
)
def test_a_refused_edit_changes_nothing(fields, field):
    run = do(run_of(EXAMPLES["or"]["spec"]), "train", updates=10)
    before = run.moment
    with pytest.raises(Refusal) as refused:
        do(run, "edit", **fields)
    assert refused.value.field == field
    assert (run.moment, run.timeline.edits) == (before, ())


def test_a_change_keeps_the_weights_that_still_apply_and_forks_a_trained_run():
    run = do(run_of(EXAMPLES["or"]["spec"]), "train", updates=10)
    other = do(run, "change", training={"loss": "binary_cross_entropy", "batch": "all"})
    assert (other is run, run.updates, other.updates) == (False, 10, 0)
    assert np.array_equal(other.moment.state.weights, run.moment.state.weights)
    assert do(other, "change", training={"optimizer": "adam"}) is other


def test_derived_inputs_keep_their_weights_by_name():
    run = do(run_of(EXAMPLES["or"]["spec"]), "change", features=["x2", "x1*x2"])
    first = run.timeline.setup.network_with(run.moment.state.weights).layers[0]
    assert [row[0] for row in first.weights] == [0.35, 0.24]


@pytest.mark.parametrize(("name", "output"), [("iris", "softmax"), ("plane", "linear"), ("clusters", "sigmoid")])
def test_new_data_gets_an_output_that_suits_it_and_trains(name, output):
    run = do(run_of(EXAMPLES["or"]["spec"]), "change", data={"set": name})
    assert run.timeline.setup.problem.network.columns[-1].activation == output
    start = run.moment.errors[0]
    assert do(run, "train", epochs=500).moment.errors[0] < start / 5


def test_the_curve_starts_from_weights_typed_before_training():
    run = run_of(EXAMPLES["or"]["spec"])
    start = run.moment.errors[0]
    do(run, "edit", weights={"layers.2.biases.0": -5})
    assert run.snapshot().curve()[0][1] == run.moment.errors[0] > 3 * start
    assert do(run, "undo").snapshot().curve()[0][1] == start
