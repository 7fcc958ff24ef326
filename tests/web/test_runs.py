import json
import threading
import time
from contextlib import closing

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from cases import EXAMPLES, assert_matches
from chalknet import limits
from chalknet.store.database import Database
from servers import RemoteRun, Server, decoded

OR = EXAMPLES["or"]
LONG = {"do": "train", "updates": 10**11}


def text_frame(socket, kind):
    while True:
        frame = socket.recv(20)
        if isinstance(frame, str) and (message := json.loads(frame))["type"] == kind:
            return message


def until(condition):
    for _ in range(400):
        if result := condition():
            return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


def test_a_run_trains_and_seeks_as_the_reference_does(server):
    run = server.run(OR["spec"])
    assert_matches(run.do("train", updates=2612)["network"], OR["trained"]["network"])
    state = run.do("seek", updates=1)
    assert (state["updates"], state["head"], "key" in state) == (1, 2612, False)
    assert_matches(run.get().json()["network"], OR["trace"]["network"])
    assert run.do("train", updates=4)["updates"] == 5
    assert run.send("seek", updates=2613).json()["detail"][0]["type"] == "past_head"


def test_a_socket_gets_the_state_with_activations_and_deltas_after_each_command(server):
    run = server.run(OR["spec"])
    with run.socket() as socket:
        first = json.loads(socket.recv(20))
        assert (first["type"], first["updates"]) == ("state", 0)
        assert_matches(first["sample"], OR["trace"]["samples"][0])
        for updates in (3, 6):
            run.do("train", updates=3)
            assert json.loads(socket.recv(20))["updates"] == updates


def test_the_socket_takes_the_same_commands_as_rest(server):
    run = server.run()
    with run.socket() as socket:
        socket.send(json.dumps({"type": "key", "key": run.key}))
        socket.send(json.dumps({"do": "train", "updates": 9, "seq": 1}))
        assert text_frame(socket, "done") == {"type": "done", "seq": 1}
        socket.send(json.dumps({"do": "edit", "updates": 2, "training": {"rate": 0.1}, "seq": 2}))
        fork = text_frame(socket, "done")
    assert run.get().json()["head"] == 9
    assert server.http.get(f"/api/runs/{fork['id']}").json()["training"]["rate"] == 0.1


def test_a_page_gets_all_beats_of_an_update_unasked(server):
    with server.run().socket() as socket:
        socket.send(json.dumps({"type": "view"}))
        frame = next(frame for frame in socket if isinstance(frame, bytes))
    assert len(dict(decoded(frame))["beats/0"]["beats"]) == 33
    assert len(frame) < 10_000  # a whole class gets it over one Wi-Fi


def test_a_reader_that_stalls_is_sent_two_frames_and_delays_nobody(server):
    run = server.run()
    with run.socket() as stalled, run.socket() as lively:
        stalled.send(json.dumps({"type": "view"}))
        lively.recv(20)
        for updates in range(1, 21):
            run.do("train", updates=1)
            assert text_frame(lively, "state")["updates"] == updates
        stalled.send(json.dumps({"type": "ack"}))
        seen = []
        while seen[-1:] != [20]:
            seen += [state["updates"]] if "explained" in (state := text_frame(stalled, "state")) else []
    assert len(seen) == 3


def test_play_pauses_on_its_condition(server):
    run = server.run()
    for condition, updates, status in [({"epochs": 100}, 400, "limit"), ({"error": 0.01}, 2612, "converged")]:
        run.do("play", until=condition)
        state = until(lambda: not (state := run.get().json())["playing"] and state)
        assert (state["updates"], state["status"]) == (updates, status)


def test_pause_interrupts_a_long_command_which_answers_with_the_state_reached(server):
    run, answers = server.run(), []
    training = threading.Thread(target=lambda: answers.append(run.do(**LONG)))
    training.start()
    until(lambda: run.get().json()["busy"])
    assert server.run().do("step")["beat"] == 1
    paused = run.do("pause")
    training.join()
    assert (answers[0]["status"], answers[0]["updates"]) == ("timeout", paused["updates"])


def test_training_stops_when_its_caller_leaves(server):
    run = server.run()
    with pytest.raises(httpx.ReadTimeout):
        server.http.post(f"{run.path}/commands", json=LONG, headers=run.auth, timeout=0.5)
    # A command would wait for the training, were it still going on.
    state = server.http.post(
        f"{run.path}/commands", json={"do": "select"}, headers=run.auth, timeout=limits.CALL_SECONDS / 2
    ).json()
    assert state["status"] == "timeout"


def test_a_kill_during_writes_loses_nothing_that_was_answered(own_server):
    runs, answered = [own_server.run() for _ in range(3)], {}

    def write(run):
        try:
            while True:
                answered[run.id] = run.do("train", updates=700)
        except httpx.TransportError:
            pass

    for _ in range(2):
        answered.clear()
        writers = [threading.Thread(target=write, args=(run,)) for run in runs]
        for writer in writers:
            writer.start()
        until(lambda: len(answered) == 3 and time.sleep(0.3) is None)
        own_server.kill()
        for writer in writers:
            writer.join()
        own_server.start()
        for run in runs:
            assert run.get().json()["head"] >= answered[run.id]["updates"]
            assert run.do("seek", updates=answered[run.id]["updates"])["network"] == answered[run.id]["network"]


def test_play_is_stored_as_it_goes(own_server):
    run = own_server.run()
    run.do("play")
    seen = until(lambda: run.get().json()["updates"])
    time.sleep(1.5)
    own_server.restart()
    assert run.get().json()["updates"] > seen


def test_any_update_can_be_read_without_moving_the_cursor(server):
    run = server.run()
    run.do("train", updates=40)
    assert_matches(run.get("/trace", updates=0).json(), OR["trace"])
    beats = run.get("/explanation", updates=0, language="ru").json()["beats"]
    assert beats[7]["lines"][0].endswith("0,612·(1 − 0,612)·(0,612 − 1) = −0,092")
    assert run.get("/gradient-check", updates=7).json()["agrees"]
    history = run.get("/history").json()
    assert [point["updates"] for point in history] == list(range(41))
    assert run.get("/history.csv").text.splitlines()[1] == f"0,0.0,{history[0]['error']},"
    assert run.get("/history.csv", language="ru").text.splitlines()[2].startswith("1;0,25;0,")
    assert run.get().json()["updates"] == 40


def test_predictions_are_scaled_as_in_training(server):
    run = server.run("iris")
    run.do("train", epochs=100)
    answer = server.http.post(f"{run.path}/predictions", json={"inputs": [[5.1, 3.5, 1.4, 0.2], [7.7, 3.0, 6.1, 2.3]]})
    assert answer.json()["answers"] == [["setosa"], ["virginica"]]


def test_a_run_file_opens_on_another_server_without_its_table_or_its_key(server, own_server):
    table = server.http.post("/api/tables", content=b"x,secret,y\n1,a,0\n2,b,1\n3,c,1\n").json()["id"]
    run = server.run(
        {"network": {"inputs": 1, "layers": [{"size": 1}]}, "data": {"table": table, "inputs": [0], "targets": [2]}}
    )
    state, file = run.do("train", updates=50), run.get("/file").text
    assert not any(private in file for private in (run.key, table, "secret"))
    assert own_server.http.post("/api/runs/open", content=file).json()["network"] == state["network"]


@pytest.mark.parametrize("name", ["worksheet.html", "steps.html", "figures/forward.svg", "worksheet.tex", "network.py"])
def test_a_runs_name_stays_text_in_every_export(server, name):
    run = server.run()
    run.do("describe", name='<script>x</script>\\input{y}"""\r\nimport z')
    answer = run.get(f"/{name}")
    assert answer.status_code == 200
    assert {"html": "<script>x", "svg": "<script>x", "tex": "\\input{y}", "py": "\nimport z"}[
        name.rsplit(".")[-1]
    ] not in answer.text


def test_deleting_a_run_closes_its_sockets(server):
    run = server.run()
    with run.socket() as socket:
        socket.recv(20)
        assert server.http.delete(run.path, headers=run.auth).status_code == 204
        with pytest.raises(ConnectionClosed):
            socket.recv(20)
    with run.socket() as socket:
        assert text_frame(socket, "error")["status"] == 404
    assert run.get().status_code == 404


def test_a_fork_keeps_the_run_that_it_leaves(own_server):
    run = own_server.run()
    run.do("train", updates=50)
    assert run.do("edit", updates=5, training={"rate": 0.1})["id"] != run.id
    own_server.restart()
    assert run.get().json()["head"] == 50


def test_a_change_that_would_lose_typed_weights_forks(server):
    run = server.run()
    run.do("edit", weights={"layers.1.weights.0.0": 0.777})
    assert run.do("change", training={"batch": 2})["id"] == run.id
    assert run.do("change", keep_weights=False)["id"] != run.id
    assert run.get().json()["network"]["layers"][1]["weights"][0][0] == 0.777


def test_two_servers_on_one_data_folder_cannot_damage_a_run(own_server):
    run = own_server.run()
    with Server(own_server.home) as second:
        same = RemoteRun(second, vars(run))
        same.get()
        run.do("train", updates=500)
        assert same.send("describe", name="other").status_code == 409
        assert same.do("describe", name="other")["head"] == 500
    own_server.restart()
    assert run.get().json()["about"]["name"] == "other"


def test_a_pause_also_cancels_a_play_that_was_waiting(server):
    run = server.run()
    calls = [threading.Thread(target=run.do, kwargs=command) for command in (LONG, {"do": "play"})]
    for call in calls:
        call.start()
        until(lambda: run.get().json()["busy"])
    time.sleep(0.2)
    assert run.do("pause")["playing"] is None
    for call in calls:
        call.join()
    assert run.get().json()["playing"] is None


def test_forks_share_one_stored_copy_of_their_data(own_server):
    run = own_server.run("digits")
    forks = [RemoteRun(own_server, own_server.http.post(f"{run.path}/forks").json()) for _ in range(3)]
    with closing(Database(own_server.home)) as database:
        for each in (run, *forks):
            assert database.read("SELECT count(*) FROM contents") == [(2,)]
            own_server.http.delete(each.path, headers=each.auth)
        assert database.read("SELECT count(*) FROM contents") == [(0,)]


@pytest.mark.parametrize(
    ("command", "field", "cause"),
    [
        ({"do": "edit", "weights": {"w": [[1, 2], [3, "a"]]}}, "weights.w.1.1", "float_type"),
        ({"do": "edit", "weights": {"w": [1, "a"]}}, "weights.w.1", "float_type"),
        ({"do": "change", "rows": [{"row": 0, "inputs": []}]}, "rows.0.inputs", "too_short"),
        ({"do": "change", "by_tick": {"inputs": True, "targets": False}}, "by_tick", "sequence_needs_recurrent"),
        ({"do": "share"}, "do", "command"),
    ],
)
def test_one_mistake_in_a_command_is_one_fault_at_its_own_place(server, command, field, cause):
    faults = server.run().send(**command).json()["detail"]
    assert [(fault["field"], fault["type"]) for fault in faults] == [(field, cause)]


def test_a_copy_goes_to_a_beat_of_the_cursor_s_update(server):
    run = server.run()
    run.do("train", updates=4)
    run.do("step")
    forks = [server.http.post(f"{run.path}/forks{query}").json() for query in ("", "?beat=3", "?beat=0", "?updates=2")]
    copies = [*forks, server.desk(copy_of=run.id).run, server.desk(copy_of=run.id, beat=3).run]
    assert [(each["updates"], each["beat"]) for each in copies] == [(4, 1), (4, 3), (4, 0), (2, 0), (4, 1), (4, 3)]


def test_a_desk_s_runs_are_listed_with_no_body(server):
    desk = server.desk()
    run = desk.do("train", updates=1)["run"]
    assert [each["id"] for each in server.http.post("/api/runs/mine", headers=desk.auth).json()] == [run["id"]]


def test_a_mistyped_query_key_is_refused_and_not_taken_for_the_default(server):
    run = server.run()
    for answer in (run.get("/trace", update=0), server.http.post("/api/tables?sep=;", content="a;b\n1;2")):
        assert (answer.status_code, answer.json()["detail"][0]["type"]) == (422, "no_such_query_key")
    assert run.get("/trace", updates=0).is_success
    assert server.http.post("/api/lessons/or/runs?keep=false").is_success
