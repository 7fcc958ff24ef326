import copy
import itertools

import pytest
from pydantic import TypeAdapter

from cases import EXAMPLES, random_layered, random_recurrent
from chalknet import limits
from chalknet.refusals import Refusal
from chalknet.runs import calls, grids, setups, sweeps
from chalknet.runs.work import finish, never
from chalknet.spec.faults import parse

OR = {**EXAMPLES["or"]["spec"], "stop": {"epochs": 20}}
DRAWN = {"network": {"inputs": 2, "layers": [{"size": 2}, {"size": 1}]}, "data": {"set": "xor"}, "stop": {"epochs": 20}}
RATES = {"training.rate": [1, 2, 3]}
REQUEST = TypeAdapter(grids.SweepRequest)


def checked(spec, halt=never, **fields):
    sweep = sweeps.Sweep(parse(REQUEST, {**spec, **fields}), halt)
    finish(sweep.check())
    return sweep


def swept(spec, **fields):
    sweep = checked(spec, **fields)
    finish(sweep.lane())
    return sweep.table("timeout")


def alone(spec, row):
    """The row's run as a call of its own, with the settings written into the spec."""
    spec = copy.deepcopy(spec)
    for path, value in {**row.settings, "training.seed": row.seed}.items():
        *parents, last = [int(part) if part.isdigit() else part for part in path.split(".")]
        place = spec
        for part in parents:
            place = place[part] if isinstance(place, list) else place.setdefault(part, {})
        place[last] = value
    job = grids.Job.model_validate(spec)
    setup = setups.prepare(job)
    return calls.result(setup, *finish(calls.train(setup, job.stop))).model_dump()


def result_of(row):
    return row.model_dump(exclude={"settings", "seed"})


@pytest.mark.parametrize(
    ("spec", "grid"),
    [
        (DRAWN, {"training.rate": [0.5, 2], "network.layers.0.size": [1, 3], "stop.error": [0.1, 0.2]}),
        (DRAWN, {"network.init.low": [-2, -1], "training.order": ["fixed", "shuffled"]}),
        (DRAWN, {"network.layers": [[{"size": 1}], [{"size": 3, "activation": "relu"}, {"size": 1}]]}),
        ({**DRAWN, "data": {"set": "circle"}}, {"data.noise": [0, 0.3], "training.batch": [1, 10, "all"]}),
        ({**DRAWN, "data": {"set": "plane"}}, {"network.layers.1.activation": ["linear"], "training.rate": [0.01, 99]}),
        ({**EXAMPLES["recurrent"]["spec"], "stop": {"epochs": 9}}, {"network.decay.constant": [0, 1]}),
        *(({**random_layered(n), "stop": {"updates": 50}}, {"training.momentum": [0, 0.5]}) for n in range(5)),
        *(({**random_recurrent(n), "stop": {"updates": 50}}, {"network.ticks": [1, 4]}) for n in range(5)),
    ],
)
def test_a_row_equals_the_same_single_training(spec, grid):
    written = "weights" in spec["network"]
    table = swept(spec, grid=grid, seeds=None if written else [7, 2])
    seeds = [0] if written else [7, 2]
    assert [(*row.settings.values(), row.seed) for row in table.rows] == list(itertools.product(*grid.values(), seeds))
    assert [result_of(row) for row in table.rows] == [alone(spec, row) for row in table.rows]
    assert (table.status, table.finished) == ("done", table.total)


@pytest.mark.parametrize("seeds", [11, [5, 3, 5, 0]])
def test_rows_that_were_trained_in_packs_equal_single_trainings_too(seeds, monkeypatch):
    monkeypatch.setattr(sweeps, "_SAMPLES_WORTH_PACKS", 0)
    spec = {**DRAWN, "training": {"rate": 3}, "stop": {"epochs": 400, "error": 0.05}}
    table = swept(spec, grid={"training.order": ["fixed", "shuffled"]}, seeds=seeds)
    assert [row.seed for row in table.rows] == 2 * ([*range(11)] if seeds == 11 else seeds)
    assert [result_of(row) for row in table.rows] == [alone(spec, row) for row in table.rows]


def test_a_recurrent_network_keeps_its_own_defaults_at_every_point():
    network = {"kind": "recurrent", "inputs": 2, "neurons": 2, "outputs": 1, "ticks": 2}
    spec = {**DRAWN, "network": network}
    rows = swept(spec, grid={"training.rate": [0.1, 0.2], "network.neurons": [2, 4]}).rows
    assert [result_of(row) for row in rows] == [alone(spec, row) for row in rows]
    assert {row.updates for row in rows} == {20}


def test_seeds_set_written_out_weights_aside():
    table = swept(OR, seeds=4)
    bare = {**OR, "network": {"inputs": 2, "layers": [{"size": 2}, {"size": 2}, {"size": 1}]}}
    assert not table.keep_weights
    assert len({row.error for row in table.rows}) == 4
    assert [result_of(row) for row in table.rows] == [alone(bare, row) for row in table.rows]


@pytest.mark.parametrize("grid", [{"network.layers.0.size": [2, 5]}, {"network.init.kind": ["xavier", "he"]}])
def test_a_new_shape_or_init_sets_them_aside_too(grid):
    table = swept(OR, grid=grid)
    assert (table.keep_weights, len({row.error for row in table.rows})) == (False, 2)


@pytest.mark.parametrize("grid", [{"training.rate": [0.8, 2]}, {"network.layers.0.weights.0.1": [0.35, -1]}])
def test_other_settings_start_from_the_written_out_weights(grid):
    table = swept(OR, grid=grid)
    assert table.keep_weights
    assert [result_of(row) for row in table.rows] == [alone(OR, row) for row in table.rows]


def test_seeds_may_change_only_the_order_of_samples():
    spec = {**OR, "training": {"rate": 0.8, "order": "shuffled"}}
    rows = swept(spec, seeds=3, keep_weights=True).rows
    assert len({row.error for row in rows}) == 3
    assert [result_of(row) for row in rows] == [alone(spec, row) for row in rows]


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"grid": {"training.rat": [1]}}, "grid.training.rat", "extra_forbidden"),
        ({"grid": {"training.rate": [1, 2, -1]}}, "grid.training.rate", "greater_than_equal"),
        ({"grid": {"training.rate": [float("nan")]}}, "grid.training.rate", "finite_number"),
        ({"grid": {"training.rate": []}}, "grid.training.rate", "grid_empty"),
        ({"grid": {"training.rate": 1}}, "grid.training.rate", "list_type"),
        ({"grid": {"training.rate.x": [1]}}, "grid.training.rate.x", "grid_no_such_part"),
        ({"grid": {"rate": [1]}}, "grid.rate", "grid_path"),
        ({"grid": {"training.seed": [1]}}, "grid.training.seed", "grid_seed"),
        ({"grid": {"network.layers.3.size": [1]}}, "grid.network.layers.3.size", "grid_no_such_part"),
        ({"grid": {"network.layers.2.size": [1, 2]}}, "data.targets", "targets_mismatch"),
        ({"grid": {"training.loss": ["sse", "cross_entropy"]}}, "grid.training.loss", "loss_needs"),
        ({"grid": {"network.init": [{}], "network.init.low": [0]}}, "grid.network.init.low", "grid_overlap"),
        ({"grid": {"network.layers.0.biases.0": [1]}, "seeds": 2}, "grid.network.layers.0.biases.0", "grid_weights"),
        ({"grid": {"network.layers.0.size": [3]}, "keep_weights": True}, "network.layers.0.weights", "matrix_rows"),
        ({"grid": {"data.input_names": [["x" * 3000]]}}, "grid.data.input_names", "grid_too_wide"),
        ({"grid": {"training.rate": [1] * 101}, "seeds": 100}, "grid", "sweep_too_large"),
        ({"seeds": 10**30}, "seeds", "sweep_too_large"),
        ({"seeds": 0}, "seeds", "greater_than_equal"),
        ({"seeds": [1, -1]}, "seeds.1", "greater_than_equal"),
        ({"seeds": 2, "keep_weights": True}, "seeds", "seeds_change_nothing"),
        ({"seeds": 2, "grid": {"network.init.kind": ["zeros"]}}, "seeds", "seeds_change_nothing"),
        ({"stop": {"error": 0.1}}, "stop", "sweep_no_end"),
    ],
)
def test_a_bad_grid_is_refused_before_any_training(fields, field, cause):
    with pytest.raises(Refusal) as refused:
        checked(OR, **fields)
    assert (refused.value.field, refused.value.cause) == (field, cause)
    assert refused.value.reason("en") != refused.value.reason("ru")


def test_a_refusal_names_the_value_at_fault():
    with pytest.raises(Refusal, match=r"This is with training\.rate = -3\.$"):
        checked(OR, grid={"training.l2": [0, 1], "training.rate": [1, -3]})


def test_the_limit_itself_is_allowed():
    assert checked(DRAWN, seeds=limits.SWEEP_RUNS).total == limits.SWEEP_RUNS


def test_a_grid_of_too_much_data_is_refused():
    spec = {**DRAWN, "data": {"set": "circle", "samples": 100_000}}
    with pytest.raises(Refusal) as refused:
        checked(spec, grid={"data.seed": list(range(10_000))})
    assert (refused.value.status, refused.value.cause) == (413, "sweep_too_heavy")


def test_a_sweep_cut_short_has_covered_the_grid_and_keeps_its_rows():
    sweep = sweeps.Sweep(parse(REQUEST, {**DRAWN, "seeds": 50, "grid": RATES}), lambda: sweep.finished >= 3)
    finish(sweep.check())
    finish(sweep.lane())
    table = sweep.table("cancelled")
    assert (table.status, table.finished, table.total) == ("cancelled", 3, 150)
    assert [(row.settings["training.rate"], row.seed) for row in table.rows] == [(1, 0), (2, 0), (3, 0)]


def test_lanes_share_the_runs_without_changing_them():
    sweep = checked(DRAWN, seeds=5, grid=RATES)
    for _ in itertools.zip_longest(sweep.lane(), sweep.lane(), sweep.lane()):
        pass
    assert sweep.table("timeout") == swept(DRAWN, seeds=5, grid=RATES)
