import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from chalknet import limits
from chalknet.classroom.desks import stored
from chalknet.store.database import Database
from chalknet.store.runs import Store
from servers import RemoteDesk, RemoteRun, ServerInThread

FORMATS = Path(__file__).parent.parent / "runs/formats"


def chalknet(*arguments):
    return subprocess.run([sys.executable, "-m", "chalknet", *arguments], capture_output=True, text=True, check=False)


def cause(answer):
    return answer.status_code, answer.json()["detail"][0]["type"]


def test_a_question_pauses_copying_and_its_answers_outlast_a_restart(quick_server):
    server = quick_server
    desk = server.desk(beat=6)
    question, copy = desk.do("ask")["question"], {"copy_of": desk.run["id"]}
    assert cause(server.http.post("/api/desks", json=copy)) == (403, "forking_paused")
    for token, value in [("a", 5), ("a", -0.092), ("b", -0.0921), ("c", 0.092), ("d", -0.388), ("e", 0.7)]:
        assert desk.answer(question, token, value).status_code == 204
    server.restart()
    assert desk.do("describe", name="still asking")["question"] == question | {"answers": 5, "tally": None}
    desk.do("reveal")
    server.restart()
    tally = desk.get().json()["question"]["tally"]
    assert [(group["count"], group["right"], group["slip"]) for group in tally["groups"]] == [
        (1, False, "no_derivative"), (2, True, None), (1, False, "sign"), (1, False, None),
    ]  # fmt: skip
    assert cause(desk.answer(question, "e", -0.092)) == (422, "question_closed")
    assert server.desk(**copy).run["beat"] == 7
    assert desk.do("step")["question"] is None
    assert desk.do("ask")["question"]["answers"] == 0


def test_undoing_and_redoing_across_training_lists_no_more_runs(server):
    desk = server.desk()
    for rate in (0.3, 0.2, 0.1):
        desk.do("edit", training={"rate": rate})
        desk.do("step", by="epoch")
    for _ in range(2):
        assert [desk.do("undo")["run"]["training"]["rate"] for _ in range(3)] == [0.2, 0.3, 0.8]
        assert [desk.do("redo")["run"]["updates"] for _ in range(3)] == [4, 8, 12]
    assert [run["head"] for run in desk.listed()] == [12]


def test_notation_is_not_undone_even_across_a_branch(server):
    desk = server.desk()
    desk.do("edit", training={"rate": 0.3})
    desk.do("train", updates=4)
    notation = desk.do("change", training={"batch": 2})["run"]["about"]["notation"] | {"delta": "minus"}
    desk.do("describe", notation=notation)
    assert [desk.do("undo")["run"]["about"]["notation"] for _ in range(2)] == [notation, notation]


def test_branches_are_listed_with_what_differs(server):
    desk = server.desk()
    first = desk.do("train", updates=1000)["run"]["id"]
    desk.do("edit", updates=896, training={"rate": 0.01})
    desk.do("undo")
    desk.do("change", data={"set": "xor"})
    changed, edited, original = sorted(desk.listed(), key=lambda run: -run["made"])
    assert {run["family"] for run in (changed, edited, original)} == {first}
    assert (original["differences"], edited["differences"]) == ([], [{"what": "rate", "value": 0.01, "updates": 896}])
    assert [(each["what"], each["value"]) for each in changed["differences"]] == [("set", "xor"), ("start", 1000)]
    desk.do("change", training={"seed": 5}, keep_weights=False)
    redrawn = max(desk.listed(), key=lambda run: run["made"])
    assert [each["what"] for each in redrawn["differences"]] == ["set", "seed"]


def test_a_change_after_divergence_starts_from_the_first_weights(server):
    desk = server.desk(lesson="hmkcode")
    start = desk.do("edit", training={"rate": 50})["run"]["network"]
    assert desk.do("train", updates=100)["run"]["status"] == "diverged"
    assert desk.do("change", training={"rate": 0.01})["run"]["network"] == start


def test_a_deleted_run_leaves_every_chart_and_trail_and_its_desk_goes_on(server):
    desk = server.desk(lesson="mazur")
    original = desk.run["id"]
    assert desk.do("fork")["compared"] == [original]
    server.http.delete(f"/api/runs/{original}", headers=desk.auth)
    now = desk.get().json()
    assert (now["compared"], now["undos"]) == ([], 0)
    with desk.socket() as follower:
        follower.recv(20)
        server.http.delete(f"/api/runs/{now['run']['id']}", headers=desk.auth)
        assert json.loads(follower.recv(20))["about"]["lesson"] == "or"


def test_without_the_original_each_branch_says_what_it_has_and_like_branches_are_numbered(server):
    desk = server.desk()
    original = desk.do("train", updates=4)["run"]["id"]
    for batch in (2, 4):
        desk.do("open", run=original)
        desk.do("change", training={"batch": batch})
    desk.do("fork")
    server.http.delete(f"/api/runs/{original}", headers=desk.auth)
    listed = sorted(desk.listed(), key=lambda run: run["made"])
    labels = [[(each["what"], each["value"]) for each in run["differences"]] for run in listed]
    assert labels == [[("batch", 2)], [("batch", 4)], [("batch", 4), ("copy", 1)]]


def test_a_setting_that_was_overruled_before_any_training_is_no_part_of_a_label(server):
    desk = server.desk()
    desk.do("train", updates=4)
    desk.do("change", training={"batch": 2, "rate": 50})
    desk.do("edit", training={"rate": 0.05})
    assert [each["value"] for each in desk.listed()[0]["differences"] if each["what"] == "rate"] == [0.05]


def test_runs_on_tables_are_listed_by_what_they_predict_and_not_as_branches_of_a_lesson(server):
    desk = server.desk()
    for target in ("price", "score"):
        desk.do("train", updates=4)
        table = server.http.post("/api/tables", content=f"a,{target}\n1,2.5\n3,5.5\n4,7.5\n").json()["id"]
        desk.do("change", data={"table": table})
    listed = [(run["predicts"], run["differences"]) for run in sorted(desk.listed(), key=lambda run: run["made"])]
    assert listed == [(None, []), (["price"], []), (["score"], [])]


def test_a_typed_goal_outlasts_an_undo_but_goes_with_its_data(server):
    desk = server.desk()
    desk.do("edit", training={"rate": 0.3})
    desk.do("train", updates=4)
    desk.do("describe", goal={"epochs": 7})
    assert desk.do("undo")["run"]["about"]["goal"]["epochs"] == 7
    desk.do("change", data={"set": "xor"})
    desk.do("describe", goal={"epochs": 9})
    assert [desk.do(verb)["run"]["about"]["goal"]["epochs"] for verb in ("undo", "redo")] == [7, 9]


def test_a_class_that_arrives_at_once_loads_the_run_once_while_its_owner_steps(quick_server, monkeypatch):
    desk, loads, load = quick_server.desk(lesson="digits"), [], Store.load
    run = RemoteRun(quick_server, desk.do("share")["run"] | {"key": desk.key})
    monkeypatch.setattr(Store, "load", lambda store, run_id: loads.append(run_id) or load(store, run_id))
    quick_server.restart()

    def follow(source):
        with source.socket() as socket:
            while json.loads(socket.recv(60))["beat"] < 5:
                pass

    with ThreadPoolExecutor(30) as pool:
        students = [pool.submit(follow, source) for source in [desk, run] * 15]
        assert [desk.do("step")["run"]["beat"] for _ in range(5)] == [1, 2, 3, 4, 5]
    assert ([each.exception() for each in students], loads) == ([None] * 30, [run.id])


def test_a_run_opens_where_no_class_is_left_behind(server):
    lecture = server.desk()
    run = lecture.do("share")["run"]["id"]
    aside = server.desk(lecture.key)
    assert server.desk(lecture.key, lesson="mazur", reuse=aside.id).id == aside.id
    assert server.desk(lecture.key, run=run, reuse=aside.id).id == lecture.id
    aside.do("share")
    assert server.desk(lecture.key, run=run, reuse=aside.id).id == aside.id
    assert server.desk(reuse=aside.id).id != aside.id
    assert server.desk(reuse="gone").run["about"]["lesson"] == "or"


def test_a_shared_desk_is_taken_up_another_day_by_its_owner_or_the_host_and_by_nobody_else(quick_server, monkeypatch):
    desk = quick_server.desk()
    desk.do("share")
    assert quick_server.desk(desk.key, run=desk.run["id"]).id == desk.id
    [found] = quick_server.http.post("/api/runs/mine?host=true", json={}).json()
    monkeypatch.setattr(quick_server.app.state.site, "is_open", True)
    assert quick_server.http.post("/api/runs/mine?host=true", json={}).status_code == 403
    assert quick_server.desk(run=found["id"], run_key=found["key"]).id != desk.id
    quick_server.desk().do("train", updates=1)
    monkeypatch.undo()
    assert len(quick_server.http.post("/api/runs/mine?host=true", json={}).json()) == 1
    again = quick_server.desk(run=found["id"], run_key=found["key"])
    assert (again.id, again.do("step")["code"]) == (desk.id, found["code"])


def test_the_links_and_keys_of_a_format_1_store_still_work(home):
    home.mkdir()
    shutil.copy(FORMATS / "store-1.sqlite3", home / "chalknet.sqlite3")
    with closing(sqlite3.connect(home / "chalknet.sqlite3")) as old:
        [(run_id, key, code)] = old.execute("SELECT id, key, code FROM runs")
    with ServerInThread(home) as server:
        assert server.http.get(f"/{code}").headers["location"] == f"/d/{run_id}"
        assert RemoteRun(server, {"id": run_id, "key": key}).do("step")["beat"] == 5
        desk = server.desk(run=run_id, run_key=key)
        assert (desk.id, desk.do("open", lesson="mazur")["code"]) == (run_id, code)
        assert RemoteDesk(server, {"id": run_id, "key": key}).do("undo")["run"]["about"]["name"] == "Ирисы <1>"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE runs SET progress = CAST(x'7bff' AS TEXT) || progress WHERE id = ?",
        "UPDATE run_histories SET points = '[[' WHERE run = ?",
        "UPDATE contents SET content = x'00' || content WHERE id IN (SELECT content FROM run_parts WHERE run = ?)",
    ],
)
def test_damage_stays_with_its_run_is_named_and_can_be_removed(quick_server, damage):
    server = quick_server
    desk = server.desk()
    sound = desk.do("train", updates=5)["run"]
    desk.do("open", lesson="mazur")
    bad = desk.do("train", updates=5)["run"]["id"]
    server.kill()
    with closing(sqlite3.connect(server.home / "chalknet.sqlite3")) as database, database:
        database.execute(damage, (bad,))
    server.start()
    assert cause(server.http.get(f"/api/runs/{bad}")) == (410, "stored_run_damaged")
    assert {run["id"]: run["damaged"] for run in desk.listed()} == {sound["id"]: False, bad: True}
    with desk.socket() as socket:
        assert json.loads(socket.recv(20))["trouble"]["ctx"] == {"id": bad}
    assert desk.do("undo")["run"]["network"] == sound["network"]
    again = server.run("mazur")
    assert server.http.delete(f"/api/runs/{bad}", headers=desk.auth).status_code == 204
    server.restart()
    assert ([run["id"] for run in desk.listed()], again.get().status_code) == ([sound["id"]], 200)


def test_the_command_line_names_a_damaged_run_and_deletes_it(quick_server):
    bad, sound = quick_server.run(), quick_server.run()
    practice = quick_server.http.post(f"{sound.path}/practice", json={"count": 1}, headers=sound.auth).json()
    with closing(Database(quick_server.home)) as database:
        with database.write() as db:
            db.execute("UPDATE runs SET progress = '{' WHERE id = ?", (bad.id,))
            db.execute("UPDATE practice_sets SET content = '{'")
        lines = chalknet("runs").stdout.splitlines()[1:]
        assert sorted((sound.id in line, "damaged" in line) for line in lines) == [(False, True)] * 2 + [(True, False)]
        path, auth = f"/api/practice/{practice['id']}", {"authorization": f"Bearer {practice['key']}"}
        assert cause(quick_server.http.get(path, headers=auth)) == (410, "practice_damaged")
        assert chalknet("delete", bad.id, practice["id"]).returncode == 0
        assert quick_server.http.get(path, headers=auth).status_code == 404
        assert database.read("SELECT id FROM runs") == [(sound.id,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_a_backup_while_serving_and_the_bare_file_after_closing_the_terminal_are_both_whole(own_server, tmp_path):
    run = own_server.run()
    run.do("train", updates=9)
    own_server.http.post(f"{run.path}/lesson", json={"title": "Mine"}, headers=run.auth)
    assert chalknet("backup", str(tmp_path / "backup")).returncode == 0
    assert [path.name for path in (tmp_path / "backup/lessons").iterdir()] == ["my-mine.json"]
    run.do("train", updates=1)
    own_server.process.send_signal(signal.SIGHUP)
    assert own_server.process.wait(20) == 0
    (tmp_path / "copy").mkdir()
    shutil.copy(own_server.home / "chalknet.sqlite3", tmp_path / "copy")
    for folder, head in [("backup", 9), ("copy", 10)]:
        with closing(Database(tmp_path / folder)) as database:
            assert Store(database).load(run.id).snapshot.head.updates == head


def test_only_what_was_merely_looked_at_is_ever_forgotten(quick_server, monkeypatch):
    looker, worker = quick_server.desk(), quick_server.desk()
    looker.do("step")
    worker.do("edit", training={"rate": 0.3})
    worker.do("open", lesson="mazur")
    monkeypatch.setattr(limits, "LOOKED_AT_DAYS", 0)
    stored.forget_unused(quick_server.app.state.hub.store.database)
    quick_server.restart()
    assert looker.get().status_code == 404
    assert [worker.do("undo")["run"]["training"]["rate"] for _ in range(2)] == [0.3, 0.8]


def test_a_branch_with_the_same_activations_in_other_layers_is_not_called_a_copy(server):
    def network(*activations):
        return {"inputs": 2, "layers": [{"size": 1, "activation": name} for name in activations]}

    desk = server.desk(lesson="or")
    desk.do("change", network=network("tanh", "sigmoid", "sigmoid"))
    desk.do("train", updates=1)
    desk.do("seek", updates=0)
    desk.do("change", network=network("tanh", "tanh", "sigmoid"))
    assert desk.listed()[0]["differences"] == [{"what": "activation", "value": "tanh sigmoid", "updates": 0}]


@pytest.mark.parametrize("work", [None, ("train", {"updates": 1}), ("describe", {"name": "Mine"})])
def test_a_copy_that_a_change_leaves_behind_stays_listed_only_if_it_was_worked_on(server, work):
    desk = server.desk()
    original = desk.do("train", updates=4)["run"]["id"]
    copy = desk.do("fork")["run"]["id"]
    if work:
        desk.do(work[0], **work[1])
    changed = desk.do("change", training={"batch": 2})["run"]["id"]
    assert {run["id"] for run in desk.listed()} == {original, changed, *([copy] if work else [])}
    assert desk.do("undo")["run"]["id"] == copy
