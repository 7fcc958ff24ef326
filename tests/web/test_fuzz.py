"""Seeded bad input for the API and the socket: no 500, no hang, no lost run."""

import json
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error, response_schema_conformance

from chalknet.web.app import create_app

QUICK = {"suppress_health_check": list(HealthCheck), "phases": [Phase.generate]}


def bounded(value):
    """Long training is not what is being tried."""
    if isinstance(value, dict):
        value = {
            key: min(each, 50) if key in ("updates", "epochs") and type(each) is int else bounded(each)
            for key, each in value.items()
        }
        return value | ({"updates": 50} if value.get("error") and value.get("updates") is None else {})
    return value


OPERATIONS = {
    found.ok().label: found.ok()
    for found in schemathesis.openapi.from_dict(create_app(Path()).openapi()).get_all_operations()
}
# It takes no input, and would open the server that all tests share to the machine's network.
del OPERATIONS["POST /api/host/lan"]


@pytest.mark.parametrize("label", OPERATIONS)
def test_the_api_answers_within_its_schema(server, label):
    run, operation = server.run(), OPERATIONS[label]

    @settings(max_examples=10, **QUICK)
    @given(st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)))
    def call(case):
        if case.path.startswith("/api/runs/{id}"):
            case.path_parameters["id"] = run.id
        case.body = bounded(case.body)
        case.call_and_validate(
            base_url=server.url, headers=run.auth, checks=[not_a_server_error, response_schema_conformance]
        )

    call()


ODD = st.one_of(
    st.none(), st.booleans(), st.integers(-2, 40), st.floats(), st.text(max_size=4),
    st.sampled_from([10**30, 1e308, "p3", "y4", "y999", "epoch", "all", "adam", "xor", [], {}, [[1, 2]], [0, 1]]),
)  # fmt: skip
KEYS = "rate batch loss set optimizer seed inputs layers layers.0.weights layers.2.biases.0 delta error row"
INNER = st.dictionaries(st.sampled_from(KEYS.split()), ODD, max_size=2)
FIELDS = {
    "train": "updates epochs", "seek": "updates beat", "step": "by back", "play": "by per_second until", "pause": "x",
    "edit": "updates weights training", "undo": "x", "change": "network data training rows features keep_weights",
    "describe": "name notation bookmarks", "select": "place go", "ask": "digits", "reveal": "x",
    "bookmark": "updates beat remove", "redo": "x", "remove_edit": "x", "open": "lesson run copy_of updates beat",
    "fork": "x", "compare": "run remove", "share": "x", "recall": "x",
}  # fmt: skip
VALUES = st.one_of(ODD, INNER, st.lists(INNER, max_size=2))
MESSAGES = (
    st.one_of(
        *(
            st.fixed_dictionaries({"do": st.just(verb)}, optional=dict.fromkeys(names.split(), VALUES))
            for verb, names in FIELDS.items()
        ),
        st.fixed_dictionaries(
            {"type": st.just("view")}, optional=dict.fromkeys(["digits", "size", "selected", "folded"], ODD)
        ),
        ODD,
    ).map(json.dumps)
    | st.text(max_size=8)
    | st.binary(max_size=8)
)


@settings(max_examples=60, **QUICK)
@given(st.sampled_from(["or", "recurrent-xor"]), st.booleans(), st.lists(MESSAGES, min_size=5, max_size=20))
def test_any_socket_messages_leave_the_run_usable(server, lesson, at_desk, messages):
    run = server.desk(lesson=lesson) if at_desk else server.run(lesson)
    with run.socket() as socket:
        last = {"do": "seek", "updates": 0, "seq": 777}
        for message in [json.dumps({"type": "key", "key": run.key}), *messages, json.dumps(last)]:
            socket.send(message)
        while isinstance(frame := socket.recv(20), bytes) or json.loads(frame) != {"type": "done", "seq": 777}:
            pass
    state = run.do("train", updates=1)
    assert state.get("run", state)["updates"] <= 1
    assert "Traceback" not in server.log()
