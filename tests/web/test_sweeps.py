import contextlib
import json
import socket
import sys
import time

import pytest

from chalknet import limits
from chalknet.runs.calls import Result
from servers import Server

SPEC = {"network": {"inputs": 2, "layers": [{"size": 2}, {"size": 1}]}, "data": {"set": "xor"}}
SHORT = {**SPEC, "stop": {"epochs": 300}, "grid": {"training.rate": [0.5, 2]}, "seeds": 3}
ENDLESS = {**SPEC, "stop": {"epochs": 10**10}, "seeds": 100}


class Started:
    def __init__(self, server, request):
        answer = server.http.post("/api/sweeps", json=request)
        assert answer.status_code == 202, answer.text
        self.http, self.path = server.http, f"/api/sweeps/{answer.json()['id']}"
        self.auth = {"authorization": f"Bearer {answer.json()['key']}"}

    def look(self):
        return self.http.get(self.path, headers=self.auth).json()

    def cancel(self):
        return self.http.post(f"{self.path}/cancel", headers=self.auth).json()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cancel()


def eventually(found):
    for _ in range(1000):
        if result := found():
            return result
        time.sleep(0.02)
    pytest.fail("It never happened.")


def test_each_row_equals_a_call_to_train(server):
    table = server.http.post("/api/sweep", json=SHORT).json()
    assert (table["status"], table["total"], table["finished"], len(table["rows"])) == ("done", 6, 6, 6)
    for row in table["rows"]:
        training = {"rate": row.pop("settings")["training.rate"], "seed": row.pop("seed")}
        single = server.http.post("/api/train", json={**SPEC, "training": training, "stop": SHORT["stop"]}).json()
        assert row == {key: single[key] for key in Result.model_fields}


def test_a_started_sweep_ends_in_the_same_table(server):
    sweep = Started(server, SHORT)
    eventually(lambda: sweep.look()["status"] != "running")
    assert sweep.look() == sweep.cancel() == server.http.post("/api/sweep", json=SHORT).json()


def test_progress_shows_and_cancelling_keeps_the_rows_so_far(server):
    with Started(server, {**SPEC, "stop": {"epochs": 50_000}, "seeds": 10_000}) as sweep:
        eventually(lambda: sweep.look()["finished"] >= 2)
        assert (sweep.look()["status"], sweep.look()["rows"]) == ("running", [])
        table = sweep.cancel()
        assert table["status"] == "cancelled"
        assert 2 <= table["finished"] == sum(row["status"] == "limit" for row in table["rows"]) < 10_000
        assert sweep.look() == table


def test_only_its_starter_sees_or_cancels_a_sweep(server):
    with Started(server, ENDLESS) as sweep, Started(server, SHORT) as other:
        for headers, status in (({}, 401), (other.auth, 403)):
            assert server.http.get(sweep.path, headers=headers).status_code == status
            assert server.http.post(f"{sweep.path}/cancel", headers=headers).status_code == status
        assert sweep.look()["status"] == "running"
        assert server.http.get("/api/sweeps/none", headers=sweep.auth).status_code == 404


@pytest.mark.parametrize("path", ["/api/sweep", "/api/sweeps"])
def test_a_bad_grid_is_refused_with_its_field(server, path):
    for _ in range(limits.SWEEPS_AT_ONCE + 1):  # a refused sweep holds no place
        answer = server.http.post(path, json={**ENDLESS, "grid": {"training.momentum": [0.5, 1.5]}})
        (fault,) = answer.json()["detail"]
        assert (answer.status_code, fault["field"], fault["type"]) == (422, "grid.training.momentum", "less_than")
    assert "1.5" in fault["msg"]
    assert server.http.post(path, json={**ENDLESS, "seeds": limits.SWEEP_RUNS + 1}).status_code == 413


def test_other_work_goes_on_beside_an_endless_sweep(server):
    with Started(server, ENDLESS) as sweep:
        assert server.run().do("train", updates=100_000)["updates"] == 100_000
        assert server.http.post("/api/sweep", json=SHORT).json()["status"] == "done"
        assert sweep.look()["status"] == "running"


def test_a_full_server_refuses_until_a_caller_leaves(server):
    def status():
        return server.http.post("/api/sweep", json={**SHORT, "seeds": 1}).status_code

    def refused_while_a_caller_waits():
        """False if the probe got the last place before the caller did."""
        body = json.dumps(ENDLESS)
        head = f"POST /api/sweep HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n"
        with socket.create_connection(("127.0.0.1", server.port)) as caller:
            caller.sendall((head + body).encode())
            time.sleep(0.2)
            return status() == 503

    with contextlib.ExitStack() as stack:
        for _ in range(limits.SWEEPS_AT_ONCE - 1):
            stack.enter_context(Started(server, ENDLESS))
        eventually(refused_while_a_caller_waits)
        eventually(lambda: status() == 200)


def test_only_the_latest_tables_are_kept(server):
    sweeps = []
    for _ in range(limits.SWEEP_TABLES + 2):
        sweeps.append(Started(server, {**SHORT, "seeds": 1}))
        sweeps[-1].cancel()
    assert sweeps[0].look()["detail"][0]["type"] == "no_such_sweep"
    assert sweeps[2].look()["total"] == 2


def test_a_sweep_that_nobody_asks_after_stops(home):
    impatient = "from chalknet import cli, limits; limits.CALL_SECONDS = 0.3; cli.main()"
    with Server(home, command=(sys.executable, "-c", impatient)) as server:
        waited = server.http.post("/api/sweep", json=ENDLESS).json()
        assert (waited["status"], waited["finished"]) == ("timeout", 0)
        assert {row["status"] for row in waited["rows"]} == {"timeout"}
        sweep = Started(server, ENDLESS)
        eventually(lambda: time.sleep(0.6) or sweep.look()["status"] == "timeout")
