import json
import re
import socket
import subprocess
import sys
from typing import get_args

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from chalknet import limits
from chalknet.classroom.desks.commands import DeskCommand
from chalknet.runs.commands import Command
from servers import Server

COMMANDS = [
    {"do": "train", "updates": 1},
    {"do": "seek", "updates": 0},
    {"do": "step"},
    {"do": "play"},
    {"do": "pause"},
    {"do": "edit", "training": {"rate": 1}},
    {"do": "undo"},
    {"do": "change", "data": {"set": "xor"}},
    {"do": "describe", "name": "mine"},
    {"do": "select", "place": "p0"},
    {"do": "bookmark", "updates": 0},
]
DESK_COMMANDS = [
    *COMMANDS,
    *({"do": verb} for verb in ("redo", "remove_edit", "open", "fork", "share", "recall", "ask", "reveal")),
    {"do": "compare", "run": "x"},
    {"do": "lesson_step", "step": 0},
    {"do": "show"},
    {"do": "surface"},
    {"do": "try"},
    {"do": "unfold", "derivation": None},
]
# What anyone with a run's link may do, besides reading it. None of it changes the run.
OPEN_TO_WATCHERS = {"post /forks", "post /predictions", "post /forward", "put /question/answer"}
OWNERS_READING = {"get /practice", "get /question/tally"}


@pytest.mark.parametrize(("union", "listed"), [(Command, COMMANDS), (DeskCommand, DESK_COMMANDS)])
def test_the_list_of_commands_here_is_complete(union, listed):
    verbs = {get_args(get_args(member)[0].model_fields["do"].annotation)[0] for member in get_args(get_args(union)[0])}
    assert verbs == {command["do"] for command in listed}


@pytest.mark.parametrize(("kind", "commands", "least"), [("runs", COMMANDS, 18), ("desks", DESK_COMMANDS, 4)])
def test_every_route_of_a_run_or_a_desk_is_tried_without_its_key(server, kind, commands, least):
    made, other = server.run(), server.desk()
    made.do("train", updates=3)
    practice = server.http.post(f"{made.path}/practice", json={"count": 2}, headers=made.auth).json()
    desk = server.desk(run=made.id, run_key=made.key)
    desk.do("ask")
    run = made if kind == "runs" else desk
    before, paths = run.get().json(), server.http.get("/openapi.json").json()["paths"]
    routes = [
        (method, path.removeprefix(f"/api/{kind}/{{id}}"))
        for path in paths
        if f"{kind}/{{id}}" in path
        for method in paths[path]
    ]
    assert len(routes) >= least
    for method, tail in routes:
        guarded = f"{method} {tail}" in OWNERS_READING or (
            method != "get" and f"{method} {tail}" not in OPEN_TO_WATCHERS
        )
        for body in commands if tail == "/commands" else [{}]:
            for headers, refusal in [({}, 401), (other.auth, 403)]:
                answer = server.http.request(
                    method, run.path + tail.replace("{which}", "forward"), json=body, headers=headers
                )
                assert answer.status_code == refusal if guarded else answer.status_code < 500, (method, tail)
                assert not any(key in answer.text + str(answer.headers) for key in (run.key, practice["key"]))
    assert run.get().json() == before
    assert run.key not in server.log()


@pytest.mark.parametrize("kind", ["run", "desk"])
def test_every_socket_command_is_tried_without_the_key(server, kind):
    run = getattr(server, kind)()
    before = run.get().json()
    with run.socket() as watcher:
        assert run.key not in watcher.recv(20)
        for message, status in [({"type": "key", "key": "ключ"}, 403), *((command, 401) for command in DESK_COMMANDS)]:
            watcher.send(json.dumps(message))
            assert json.loads(watcher.recv(20))["status"] == status
    assert run.get().json() == before


def test_nobody_lists_runs_or_opens_them_without_their_keys(server):
    mine, theirs = server.run(), server.run()
    assert server.http.get("/api/runs").status_code in (404, 405)
    listed = server.http.post("/api/runs/mine", json={mine.id: mine.key, theirs.id: mine.key}).json()
    assert [run["id"] for run in listed] == [mine.id]
    desk = server.desk()
    assert desk.send("open", run=theirs.id, key=mine.key).status_code == 403
    assert desk.listed() == []


def test_guessing_short_links_is_rate_limited(own_server):
    code = own_server.desk().do("share")["code"]
    assert {own_server.http.get(f"/{code}").status_code for _ in range(100)} == {307}
    guesses = [
        own_server.http.get(f"/{n}", headers={"x-forwarded-for": f"192.0.2.{n - 1000}"}).status_code
        for n in range(1000, 1050)
    ]
    assert (guesses[0], guesses[-1], own_server.http.get(f"/{code}").status_code) == (404, 429, 429)


def test_other_sites_and_other_host_names_are_refused(server):
    run = server.run()
    for headers in ({"host": "rebound.test"}, {"origin": "http://elsewhere.test"}, {"origin": "null"}):
        assert server.http.get(run.path, headers=headers).status_code == 403
    assert server.http.get(run.path, headers={"host": f"localhost:{server.port}"}).status_code == 200
    with pytest.raises(InvalidStatus, match="403"), run.socket(origin="http://elsewhere.test"):
        pass


def test_pages_carry_a_content_security_policy_and_name_no_other_host(server):
    for path in ("/", "/docs", "/r/any"):
        page = server.http.get(path)
        assert "default-src 'none'; script-src 'self';" in page.headers["content-security-policy"]
        assert not re.search(r'(src|href)="(https?:)?//', page.text)


def test_a_body_past_the_limit_is_refused_before_it_is_read(server):
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        line.sendall(
            f"POST /api/tables HTTP/1.1\r\nHost: localhost\r\nContent-Length: {limits.BODY_BYTES + 1}\r\n\r\n".encode()
        )
        assert line.recv(100).startswith(b"HTTP/1.1 413")
    chunks = (b" " * 10**6 for _ in range(limits.BODY_BYTES // 10**6 + 1))
    assert server.http.post("/api/trace", content=chunks).status_code == 413


def test_a_flood_of_messages_closes_only_that_socket(server):
    run = server.run()
    with run.socket() as flooding, pytest.raises(ConnectionClosed, match="1008"):
        for _ in range(5 * limits.SOCKET_MESSAGES_PER_SECOND):
            flooding.send('{"type": "view", "away": true}')
        while True:
            flooding.recv(20)
    assert run.do("step")["beat"] == 1


def test_only_the_lan_option_opens_the_server_to_other_addresses(server, home):
    with Server(home, "--lan") as shared:
        addresses = shared.http.get("/reach", headers=shared.as_host).json()["addresses"]
        assert re.search(addresses[0] if addresses else "no network", shared.process.stdout.readline())
        listening = {each.port: listeners(each) for each in (server, shared)}
    assert listening == {server.port: ["127.0.0.1"], shared.port: ["0.0.0.0"]}
    assert server.http.get("/reach").json()["addresses"] == []


def listeners(server):
    return [each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]


def test_a_busy_port_gets_a_clear_message(server):
    command = [sys.executable, "-m", "chalknet", "--no-browser", "--port", str(server.port)]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode != 0
    assert f"Port {server.port} is in use" in second.stderr
    assert "Traceback" not in second.stderr
