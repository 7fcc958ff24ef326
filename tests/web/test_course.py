"""Threshold neurons, sequences and any wiring, through the real server."""

import pytest

from cases import EXAMPLES, assert_matches
from servers import RemoteRun

SEQUENCE, SPARSE, PERCEPTRON = (EXAMPLES[name]["spec"] for name in ("sequence", "sparse", "perceptron"))
BY_HAND = {
    "inputs": 2,
    "layers": [
        {"size": 2, "activation": "step", "weights": [[1, 1], [1, 1]], "biases": [-0.5, -1.5]},
        {"size": 1, "activation": "step", "weights": [[1, -1]], "biases": [-0.5]},
    ],
}
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def cause(answer):
    assert answer.status_code == 422, answer.text
    return answer.json()["detail"][0]["type"]


def changed(spec, **parts):
    return spec | {name: spec.get(name, {}) | fields for name, fields in parts.items()}


def start(server, spec):
    return RemoteRun(server, server.http.post("/api/runs", json=spec).json())


def network_of(run):
    return run.get("").json()["network"]


@pytest.mark.parametrize("name", ["sequence", "sparse", "perceptron"])
def test_the_examples_train_to_their_numbers_and_the_answer_is_a_spec(server, name):
    example = EXAMPLES[name]
    answer = server.http.post("/api/train", json=example["spec"] | {"stop": example["stop"]}).json()
    assert_matches(answer, example["trained"])
    again = server.http.post("/api/train", json=example["spec"] | {"network": answer["network"], "stop": {"epochs": 0}})
    assert (again.json()["network"], again.json()["error"]) == (answer["network"], answer["error"])


def test_a_network_is_walked_forward_with_no_targets(server):
    spec = {"network": BY_HAND, "data": {"inputs": CORNERS}, "training": {"batch": "all"}}
    traced = server.http.post("/api/trace", json=spec).json()
    assert [sample["outputs"][-1] for sample in traced["samples"]] == [[0], [1], [1], [0]]
    assert traced["gradient"] is traced["samples"][0]["error"] is None
    assert cause(server.http.post("/api/train", json=spec | {"stop": {"epochs": 1}})) == "no_targets"


@pytest.mark.parametrize("call", ["trace", "train", "gradient-check", "sweep"])
def test_backpropagation_through_a_threshold_is_refused_with_the_reason(server, call):
    spec = {"network": BY_HAND, "data": {"set": "xor"}} | (
        {"stop": {"epochs": 1}} if call in ("train", "sweep") else {}
    )
    assert cause(server.http.post(f"/api/{call}", json=spec)) == "threshold_has_no_derivative"


@pytest.mark.parametrize(
    ("spec", "refused"),
    [
        (changed(PERCEPTRON, network=BY_HAND), "rule_needs_one_layer"),
        (changed(PERCEPTRON, training={"momentum": 0.5}), "rule_is_plain"),
        (PERCEPTRON, "rule_has_no_gradient"),
        (changed(SEQUENCE, network={"ticks": 4}), "ticks_mismatch"),
        (SEQUENCE | {"network": {"inputs": 3, "layers": [{"size": 3}]}}, "sequence_needs_recurrent"),
        (changed(SEQUENCE, data={"inputs": [[[1], [2], [3]], [[1], [2]]]}), "row_ticks"),
        (changed(SEQUENCE, data={"inputs": [[[1], [2], [3]], [[1], [2, 2], [3]]]}), "tick_width"),
        (changed(SEQUENCE, data={"inputs": [[[1], [2], [3]], [1, 2, 3]]}), "list_type"),
        (changed(SEQUENCE, data={"inputs": [[[1, 1]] * 3] * 2}), "inputs_mismatch"),
        (changed(SEQUENCE, data={"features": ["x1"]}), "not_for_sequences"),
        (changed(SPARSE, network={"frozen": ["layers.2.weights"]}), "no_such_weight"),
        (changed(SPARSE, network={"absent": ["layers.0.biases.0"]}), "absent_bias"),
    ],
)
def test_what_does_not_fit_is_refused_by_its_cause(server, spec, refused):
    assert cause(server.http.post("/api/gradient-check", json=spec)) == refused


def test_a_sweep_draws_new_weights_on_the_same_wiring(server):
    stop = {"stop": {"epochs": 5}}
    (row,) = server.http.post("/api/sweep", json=SPARSE | stop | {"seeds": [3]}).json()["rows"]
    absent = ["layers.0.weights.0.1", "layers.0.weights.1.0"]
    drawn = changed(SPARSE, network={"layers": [{"size": 2}, {"size": 1}], "absent": absent}, training={"seed": 3})
    assert row["error"] == server.http.post("/api/train", json=drawn | stop).json()["error"]


def test_a_sweep_can_compare_the_rules(server):
    request = PERCEPTRON | {"stop": {"epochs": 5}, "grid": {"training.rule": ["perceptron", "hebb"]}}
    assert [row["accuracy"] for row in server.http.post("/api/sweep", json=request).json()["rows"]] == [1, 0.5]


def test_links_are_cut_frozen_and_restored_and_follow_a_change_of_shape(server):
    run = start(server, SPARSE)
    run.do("change", wiring={"layers.0.weights.0.1": "trained", "layers.1.weights.0.1": "absent"})
    run.do("change", wiring={"layers.0.biases": "frozen"})
    assert [layer["weights"] for layer in network_of(run)["layers"]] == [[[0.31, 0], [None, 0.16]], [[0.66, None]]]
    wiring = {"frozen": network_of(run)["frozen"], "absent": ["layers.0.weights.1.0", "layers.1.weights.0.1"]}
    state = run.do("change", network={"inputs": 2, "layers": [{"size": 1}, {"size": 1}], **wiring})
    assert state["network"]["frozen"] == ["layers.1.weights.0.0", "layers.0.biases.0"]


def test_an_edit_takes_null_for_an_absent_link_and_only_for_that(server):
    run = start(server, SPARSE)
    run.do("edit", weights={"layers.0.weights": [[1, None], [None, 2]]})
    assert network_of(run)["layers"][0]["weights"] == [[1, None], [None, 2]]
    assert cause(run.send("edit", weights={"layers.0.weights.0.1": 1})) == "link_is_absent"
    assert cause(run.send("edit", weights={"layers.0.weights.0": [None, None]})) == "link_is_present"


def test_the_table_of_epochs_has_the_misses_worked_by_hand_and_takes_edits_in(server):
    run = start(server, PERCEPTRON)
    run.do("train", epochs=5)
    table = run.get("/epochs").json()
    assert table["columns"] == ["x_1", "x_2", "d", "s_1", "y_1", "e", "w_11", "w_12"]
    assert [line["values"][5] for line in table["lines"]] == [0, 0, -1, 1, 0, 0, -1, 0] * 2 + [0] * 4
    run.do("edit", weights={"layers.0.weights.0.0": 5})
    run.do("train", updates=1)
    assert run.get("/epochs").json()["lines"][-1]["values"][-2] == 5
    assert cause(start(server, SPARSE).get("/epochs")) == "no_table_of_epochs"


def test_walking_a_network_that_cannot_learn_is_no_training(server):
    desk = server.desk(copy_of=start(server, {"network": BY_HAND, "data": {"set": "xor"}}).id)
    for _ in range(3):
        desk.do("step", by="sample")
    walked = desk.do("seek", updates=1, beat=2)["run"]
    edited = desk.do("edit", weights={"layers.1.biases.0": -0.25})["run"]
    assert [edited[key] for key in ("id", "updates", "beat")] == [walked["id"], 1, 2]
    assert desk.do("seek", updates=0)["run"]["network"]["layers"][1]["biases"] == [-0.25]
    desk.do("step", by="epoch")
    assert [(run["id"], run["head"]) for run in desk.listed()] == [(walked["id"], 0)]
    cut = desk.do("change", wiring={"layers.1.weights.0.1": "frozen"})["run"]
    assert (cut["id"], cut["started_from"]) == (walked["id"], 0)


def test_the_rule_follows_the_network(server):
    run, rules = start(server, SPARSE | {"network": {"inputs": 2, "layers": [{"size": 1}]}}), []
    for layers in (["step"], ["step", "step"], ["sign"], ["tanh"]):
        run.do("change", network={"inputs": 2, "layers": [{"size": 1, "activation": name} for name in layers]})
        rules.append(run.get("").json()["training"]["rule"])
    assert rules == ["perceptron", "backprop", "perceptron", "backprop"]


def test_sequences_are_edited_lengthened_and_predicted_by_tick(server):
    run = start(server, SEQUENCE)
    traced = run.get("/trace").json()["samples"][1]
    answer = server.http.post(f"/api/runs/{run.id}/predictions", json={"inputs": SEQUENCE["data"]["inputs"][1:]})
    assert_matches(answer.json()["outputs"], [[tick[:1] for tick in traced["outputs"]]])
    nested = SEQUENCE["data"]["inputs"][1]
    for row in nested, [value for (value,) in nested]:
        passed = server.http.post(f"{run.path}/forward", json={"inputs": row}).json()
        assert_matches(passed["answers"], answer.json()["answers"][0])
    assert cause(server.http.post(f"{run.path}/forward", json={"inputs": nested[1:]})) == "row_ticks"
    assert cause(run.send("change", rows=[{"row": 0, "inputs": [[1, 2], [], [3]]}])) == "tick_width"
    run.do("change", rows=[{"row": 0, "inputs": [9, 9, 9]}, {"row": 0, "inputs": [[1], [2], [3]]}])
    run.do("change", network=network_of(run) | {"ticks": 4})
    run.do("change", by_tick={"inputs": True, "targets": False})
    data = run.get("/file").json()["spec"]["data"]
    assert (data["inputs"][0], data["targets"]) == ([[1], [2], [3], [3]], [[0.24], [0.43]])


@pytest.mark.parametrize(
    "spec",
    [
        SEQUENCE,
        SPARSE,
        PERCEPTRON,
        changed(PERCEPTRON, training={"rule": "hebb", "batch": "all"}),
        {"network": BY_HAND, "data": {"set": "xor"}},
        {"network": BY_HAND, "data": {"inputs": CORNERS}},
        SEQUENCE | {"data": {"inputs": SEQUENCE["data"]["inputs"]}},
        changed(SPARSE, network={"absent": ["layers.0.weights", "layers.1.weights"], "frozen": ["layers.0.biases"]}),
    ],
)
def test_every_reading_and_file_of_such_a_run_is_made(server, spec):
    run = start(server, spec)
    run.do("step", by="epoch")
    for path in ("explanation", "exports", "worksheet.html", "worksheet.tex", "steps.html", "figures/forward.svg"):
        assert run.get(f"/{path}").status_code == 200, path
    opened = server.http.post("/api/runs/open", json=run.get("/file").json())
    assert opened.json()["network"] == network_of(run)
