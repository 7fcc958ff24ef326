import copy

import pytest

from cases import EXAMPLES, assert_matches

OR = EXAMPLES["or"]["spec"]


@pytest.mark.parametrize("name", [name for name, example in EXAMPLES.items() if "trace" in example])
def test_a_trace_matches_the_reference(server, name):
    assert_matches(server.http.post("/api/trace", json=EXAMPLES[name]["spec"]).json(), EXAMPLES[name]["trace"])


@pytest.mark.parametrize("name", [name for name, example in EXAMPLES.items() if "trained" in example])
def test_training_matches_the_reference(server, name):
    example = EXAMPLES[name]
    assert_matches(
        server.http.post("/api/train", json={**example["spec"], "stop": example["stop"]}).json(), example["trained"]
    )


def test_the_first_lesson_is_the_textbooks_example(server):
    spec = server.http.get("/api/lessons/or").json()["spec"]
    assert_matches(server.http.post("/api/trace", json=spec).json(), EXAMPLES["or"]["trace"])


@pytest.mark.parametrize("name", ["or", "hmkcode", "recurrent"])
def test_an_answers_network_can_be_sent_back_to_go_on(server, name):
    spec = EXAMPLES[name]["spec"]
    half = server.http.post("/api/train", json={**spec, "stop": {"epochs": 3}}).json()
    resumed = server.http.post("/api/train", json={**spec, "network": half["network"], "stop": {"epochs": 3}}).json()
    assert resumed["network"] == server.http.post("/api/train", json={**spec, "stop": {"epochs": 6}}).json()["network"]


def spoiled(path, value):
    spec = place = copy.deepcopy({**OR, "stop": {"updates": 1}})
    *parents, last = [int(part) if part.isdigit() else part for part in path.split(".")]
    for part in parents:
        place = place[part]
    place[last] = value
    return spec


@pytest.mark.parametrize(
    ("path", "value", "field", "cause"),
    [
        ("network.layers.0.weights", [[1, 2]], "network.layers.0.weights", "Expected 2 rows"),
        ("network.layers.1.weights.1", [1], "network.layers.1.weights.1", "Expected 2 weights"),
        ("network.layers.0.activation", "sigmod", "network.layers.0.activation", "'sigmoid'"),
        ("network.layers.0.activation", "softmax", "network.layers.0.activation", "last layer"),
        ("network.kind", "lstm", "network", "recurrent"),
        ("training.rat", 1, "training.rat", "no such field"),
        ("training.rate", -1, "training.rate", "0.0 or more"),
        ("training.rate", "fast", "training.rate", "a number"),
        ("training.batch", 0, "training.batch", '"all"'),
        ("training.loss", "cross_entropy", "training.loss", "needs softmax"),
        ("training.first_sample", 4, "training.first_sample", "no sample 4"),
        ("data.inputs.2", [1], "data.inputs.2", "2"),
        ("data.targets", [[0, 0]] * 4, "data.targets", "1 output,"),
        ("data", {"table": "gone"}, "data.table", "no such table"),
        ("stop", {}, "stop", "when to stop"),
    ],
)
def test_bad_input_names_the_field_and_the_cause(server, path, value, field, cause):
    answer = server.http.post("/api/train", json=spoiled(path, value))
    assert answer.status_code == 422
    (fault,) = answer.json()["detail"]
    assert fault["field"] == field
    assert cause.replace("0.0", "0") in fault["msg"].replace("0.0", "0")


@pytest.mark.parametrize(
    ("body", "cause"), [(b"{", "json_invalid"), (b"", "missing"), (b'{"a": "\\ud800"}', "json_invalid")]
)
def test_a_body_that_is_not_json_is_refused(server, body, cause):
    answer = server.http.post("/api/trace", content=body)
    assert (answer.status_code, answer.json()["detail"][0]["type"]) == (422, cause)


def test_nan_is_refused_where_it_stands(server):
    body = b'{"network": {"inputs": 1, "layers": [{"size": 1, "biases": [NaN]}]}, "data": {"set": "or"}}'
    assert server.http.post("/api/trace", content=body).json()["detail"][0]["field"] == "network.layers.0.biases.0"


def test_a_network_past_the_limit_is_too_large(server):
    network = {"inputs": 2, "layers": [{"size": 2000}, {"size": 2000}, {"size": 1}]}
    answer = server.http.post("/api/trace", json={"network": network, "data": {"set": "or"}})
    assert (answer.status_code, answer.json()["detail"][0]["type"]) == (413, "too_many_parameters")


@pytest.mark.parametrize("training", [{"rate": 1}, {"rate": 0.3, "l2": 10}])
def test_divergence_answers_with_the_last_finite_state(server, training):
    network = {"inputs": 2, "layers": [{"size": 8, "activation": "tanh"}, {"size": 1, "activation": "linear"}]}
    spec = {"network": network, "data": {"set": "circle"}, "training": training}
    answer = server.http.post("/api/train", json={**spec, "stop": {"epochs": 1000}})
    assert answer.json()["status"] == "diverged"
    assert isinstance(answer.json()["error"], float)
    again = server.http.post("/api/train", json={**spec, "stop": {"updates": answer.json()["updates"]}}).json()
    assert (again["status"], again["network"]) == ("limit", answer.json()["network"])


def test_an_imported_table_trains(server):
    rows = "".join(f"{n};{n % 7},5;{'да' if n % 7 > 3 else 'нет'}\r\n" for n in range(1, 41))
    table = server.http.post("/api/tables", content=f"id;x;ответ\r\n{rows}".encode("cp1251")).json()
    assert (table["rows"], table["columns"][2]["name"], table["preview"][0]) == (40, "ответ", [1, 1.5, "нет"])
    spec = {"network": {"inputs": 1, "layers": [{"size": 1}]}, "data": {"table": table["id"]}, "training": {"rate": 1}}
    assert server.http.post("/api/train", json={**spec, "stop": {"epochs": 200}}).json()["test_accuracy"] == 1


def test_the_gradient_check_agrees(server):
    check = server.http.post("/api/gradient-check", json=EXAMPLES["recurrent"]["spec"]).json()
    assert check["agrees"]
    assert check["parameters"][4]["path"] == "lateral.0.0"
    assert check["parameters"][4]["measured"] == pytest.approx(0.3970030364534792, abs=1e-7)


def test_the_calls_are_typed_in_openapi(server):
    api = server.http.get("/openapi.json").json()
    for path, answer in [("/api/trace", "TraceAnswer"), ("/api/train", "TrainAnswer")]:
        assert answer in api["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]["$ref"]
        assert len(api["components"]["schemas"][answer]["properties"]["network"]["oneOf"]) == 2
