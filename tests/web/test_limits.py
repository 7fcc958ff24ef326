"""Input past a limit is refused by a server that has little memory to spare."""

import io
import json
import re
import sys
import time
import zipfile
from pathlib import Path

import pytest

from chalknet import limits
from servers import Server

SPARE_BYTES = 500_000_000
DOCS = Path(__file__).parent.parent.parent / "docs"


def layered(*sizes, inputs=2):
    return {"inputs": inputs, "layers": [{"size": size} for size in sizes]}


def spec(network=None, data='{"set": "or"}', **more):
    rest = json.dumps({"network": network or layered(1), **more})
    return f'{rest[:-1]}, "data": {data}}}'


def workbook_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        book.writestr("xl/worksheets/sheet1.xml", b" " * (limits.UNPACKED_BYTES + 1))
    return file.getvalue()


def recurrent(**sizes):
    return {"kind": "recurrent", "inputs": 2, "neurons": 2, "outputs": 1, "ticks": 2, **sizes}


CASES = {
    "rows": ("/api/trace", lambda: spec(data=f'{{"inputs": [{"[0]," * 7_000_000}[0]], "targets": []}}')),
    "cells": ("/api/trace", lambda: spec(data=f'{{"inputs": [[{"0," * 15_000_000}0]], "targets": [[0]]}}')),
    "bad cells": ("/api/trace", lambda: spec(data=f'{{"inputs": [[{"null," * 4_000_000}0]], "targets": [[0]]}}')),
    "unknown keys": ("/api/trace", lambda: spec(**{f"k{n}": 0 for n in range(1_500_000)})),
    "some unknown keys": ("/api/trace", lambda: spec(**{f"k{n}": 0 for n in range(240_000)})),
    "nesting": ("/api/trace", lambda: "[" * 200_000),
    "neurons": ("/api/trace", lambda: spec(layered(10**9, 1))),
    "layers": ("/api/trace", lambda: spec(layered(*[1] * 100_000))),
    "parameters": ("/api/runs", lambda: spec(layered(*[2000] * 31, 1))),
    "ticks": ("/api/trace", lambda: spec(recurrent(ticks=10**9))),
    "lateral weights": ("/api/trace", lambda: spec(recurrent(neurons=2000, ticks=200))),
    "samples": ("/api/trace", lambda: spec(data='{"set": "spiral", "samples": 1000000000}')),
    "batch": (
        "/api/trace",
        lambda: spec(layered(500, 1), '{"set": "spiral", "samples": 100000}', training={"batch": "all"}),
    ),
    "sweep": ("/api/sweep", lambda: spec(seeds=10**9, stop={"updates": 1})),
    "table rows": ("/api/tables", lambda: "1,2\n" * 7_000_000),
    "table columns": ("/api/tables", lambda: "1," * 15_000_000),
    "unpacked spreadsheet": ("/api/tables", workbook_bomb),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        server.run().do("train", updates=100_000)
        if sys.platform == "linux":  # elsewhere one process cannot cap another, and the refusals alone are checked
            import resource

            used = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (used + SPARE_BYTES,) * 2)
        yield server


@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_without_being_built(capped, name):
    path, body = CASES[name]
    answer = capped.http.post(path, content=body())
    assert answer.status_code in (413, 422)
    assert len(answer.content) < 5000
    assert capped.run().do("step")["beat"] == 1


def server_with(home, **lowered):
    script = f"from chalknet import cli, limits; vars(limits).update({lowered}); cli.main()"
    return Server(home, command=(sys.executable, "-c", script))


def test_a_time_limit_answers_with_the_state_reached(home):
    with server_with(home, CALL_SECONDS=0.3) as server:
        request = json.loads(spec(layered(1), '{"set": "xor"}'))
        reached = server.http.post("/api/train", json={**request, "stop": {"error": 1e-9}}).json()
        assert (reached["status"], reached["updates"] > 0) == ("timeout", True)
        stop = {"updates": 1000}
        assert server.http.post("/api/train", json={**request, "stop": stop}).json()["status"] == "limit"


def test_a_full_server_turns_newcomers_away_and_idle_runs_leave_memory(home):
    with server_with(home, SOCKETS=2, LIVE_RUNS=2, IDLE_SECONDS=0.5) as server:
        kept = server.run()
        other = server.desk()
        with kept.socket() as first, other.socket() as second:
            first.recv(20), second.recv(20)
            with kept.socket() as third:
                assert json.loads(third.recv(20))["detail"][0]["type"] == "sockets_full"
            assert server.http.post("/api/lessons/or/runs").status_code == 503
            kept.do("train", updates=7)
        time.sleep(2)
        assert (server.run().do("step")["beat"], kept.get().json()["updates"], other.run["beat"]) == (1, 7, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets one process cap another's files")
def test_a_disk_that_refuses_writes_refuses_work_and_allows_looking_which_is_saved_later(own_server):
    import resource

    desk = own_server.desk()
    before = desk.do("train", updates=2)
    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    for verb, fields in [("train", {"updates": 5}), ("edit", {"training": {"rate": 2}}), ("share", {}), ("fork", {})]:
        answer = desk.send(verb, **fields)
        assert (answer.status_code, "saved before is intact" in answer.text) == (507, True)
        assert desk.get().json() == before
    assert desk.do("open", lesson="mazur")["run"]["about"]["lesson"] == "mazur"
    with desk.socket() as socket:
        assert "saved before is intact" in json.loads(socket.recv(20))["trouble"]["msg"]
    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    desk.do("step")
    own_server.restart()
    assert (desk.run["about"]["lesson"], desk.run["beat"]) == ("mazur", 1)
    assert desk.do("undo")["run"] == before["run"] | {"status": "ready"}


def test_the_docs_state_every_limit():
    stated = dict(re.findall(r"\| `([A-Z_]+)` \| ([\d,]+) \|", (DOCS / "limits.md").read_text("utf-8")))
    assert stated == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
