"""Large JSON is read in a lane and by another parser, to the same effect."""

import json

import pytest

from chalknet.web.api import bodies
from guests import spec


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/trace", json.dumps({**spec(1), "data": {"inputs": [[0, 1e-3]], "targets": [[1]]}})),
        ("/api/train", json.dumps({"data": {"set": "or"}, "stop": {"updates": 3}})),
        ("/api/train", json.dumps({**spec(1), "stop": {"updates": 3}})),
        ("/api/trace", "\ufeff" + json.dumps(spec(1))),
        ("/api/trace", json.dumps({**spec(1), "data": {"inputs": [[0, float("nan")]], "targets": [[1]]}})),
        ("/api/trace", json.dumps({**spec(0), "extra": 1})),
        ("/api/trace", '{"network": ?}'),
    ],
)
def test_a_large_body_is_read_as_a_small_one_is(server, path, body):
    small, large = (server.http.post(path, content=body + padding) for padding in ("", " " * bodies.LARGE_BYTES))
    assert (large.status_code, large.json()) == (small.status_code, small.json())


@pytest.mark.parametrize(
    "body", ['{"\\ud800": 1}', '{"data": {"table": "\\ud800"}}', "[" * 900 + "]" * 900, "1" * 5000]
)
def test_what_only_a_large_body_s_parser_lets_through_is_still_refused(server, body):
    for path in ("/api/train", "/api/runs/mine"):
        assert server.http.post(path, content=body + " " * bodies.LARGE_BYTES).status_code == 422


def test_a_large_socket_message_is_admitted_and_read_as_a_body_is(room):
    run = room.student.run()
    with run.socket() as socket:

        def reply(message):
            socket.send(json.dumps(message) + " " * bodies.LARGE_BYTES)
            return next(each for each in map(json.loads, socket) if each["type"] != "state")

        socket.send(json.dumps({"type": "key", "key": run.key}))
        assert reply({"do": "step", "seq": 3}) == {"type": "done", "seq": 3}
        assert reply({"do": "edit", "weights": [[]] * 100_000})["detail"][0]["type"] == "guest_needs_too_much"
