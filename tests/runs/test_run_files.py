"""Run files of format 2, opened by the real server."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

from chalknet.store.run_file import VERSION
from servers import RemoteRun

FILES = Path(__file__).parent / "formats" / f"runs-{VERSION}"
# Of the runs that the files were saved from, 20 updates later.
ERRORS = json.loads((FILES / "errors.json").read_text("utf-8"))
# What each file holds that format 1 had no key for.
NOVELTIES = {
    "sequences": '"input_ticks":5',
    "cut-links": "null],[null",
    "filled-gaps": '"fill":',
    "pictures": '"image":[5,4]',
    "series": '"is_series":true',
    "perceptron": '"rule":"perceptron"',
}


def opened(server, file):
    answer = server.http.post("/api/runs/open", json=file)
    assert answer.status_code == 200, answer.text
    return RemoteRun(server, answer.json())


def stored_weights(file, updates):
    return np.frombuffer(base64.b64decode(file["checkpoints"][str(updates)]), "<f8").reshape(3, -1)[0].tolist()


def numbers_of(network):
    """Its weights and biases, sorted."""
    rows = [row for layer in network["layers"] for row in (*layer["weights"], layer["biases"])]
    return sorted(number for row in rows for number in row)


@pytest.mark.parametrize("name", NOVELTIES)
def test_a_file_with_a_newer_feature_says_so_and_is_saved_again_as_it_was(server, name):
    file = json.loads((FILES / f"{name}.json").read_text("utf-8"))
    run = opened(server, file)
    again = run.get("/file")
    assert NOVELTIES[name] in again.text
    assert again.json()["version"] == VERSION > 1
    for key in ("history", "checkpoints"):
        assert again.json()[key] == file[key]
    assert again.json()["dataset"]["encoding"] == file["dataset"]["encoding"]
    for each in (run, opened(server, again.json())):
        assert each.do("train", updates=20)["error"] == pytest.approx(ERRORS[name], rel=1e-9)


def test_a_file_from_another_cpu_keeps_its_bookmark_and_shows_no_number_that_its_curve_belies(server):
    """It is `spiral` at rate 0.1, which is chaotic, trained under NUMBA_CPU_NAME=generic."""
    file = json.loads((FILES / "generic-cpu.json").read_text("utf-8"))
    run = opened(server, file)
    for updates in (4095, 5000):
        assert numbers_of(run.do("seek", updates=updates)["network"]) == sorted(stored_weights(file, updates))
    for updates, error, _ in file["history"][1::40]:
        state = run.do("seek", updates=updates)
        if state["unretraced"] is None:
            assert (state["updates"], state["error"]) == (updates, pytest.approx(error, rel=1e-5))
        else:
            assert state["unretraced"] == updates
            assert (
                numbers_of(state["network"]) == sorted(stored_weights(file, state["updates"])) or not state["updates"]
            )


def test_a_file_and_a_link_remember_which_update_their_weights_came_from(server):
    desk = server.desk()
    desk.do("train", updates=8)
    path = f"/api/runs/{desk.do('change', training={'batch': 2})['run']['id']}"
    assert server.http.post("/api/runs/open", json=server.http.get(f"{path}/file").json()).json()["started_from"] == 8
    setup = server.http.get(f"{path}/link").json()["link"].split("#setup=")[1]
    assert server.desk(setup=setup).run["started_from"] == 8
