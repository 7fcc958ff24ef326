"""A lesson's steps at a desk, the steps of one's own lessons, and thumbnails."""

import json
import shutil
from pathlib import Path

import pytest

from chalknet.teach.lessons import lessons

FORMATS = Path(__file__).parent.parent / "runs" / "formats"


def place(state):
    return state["lesson"] and (state["lesson"]["step"], state["lesson"]["status"])


def cause(answer):
    return answer.status_code, answer.json()["detail"][0]["type"]


def with_ticks(desk, ticks):
    return desk.do("change", network=desk.run["network"] | {"ticks": ticks})


def test_the_steps_keep_up_with_a_teacher_who_never_presses_their_button(server):
    desk = server.desk(lesson="or")
    places = [place(desk.do("seek", updates=0, beat=beat)) for beat in (5, 6, 7, 11, 32, 3)]
    assert places == [(0, "ready"), (0, "done"), (1, "ready"), (1, "done"), (3, "done"), (0, "ready")]
    assert place(desk.do("train", epochs=100)) == (4, "ready")
    assert place(desk.do("train", error=0.01)) == (4, "done")
    assert place(desk.do("step")) == (4, "done")

    desk.do("open", lesson="fading")
    assert place(desk.do("train", epochs=2000)) == (1, "done")
    desk.do("seek", updates=0)
    assert place(with_ticks(desk, 3)) == (2, "ready")
    assert place(desk.do("train", error=0.01)) == (2, "done")


def test_a_step_outlasts_its_change_undo_and_a_restart_and_a_wanderer_takes_it_along(quick_server):
    desk = quick_server.desk(lesson="half-adder")
    three = desk.do("lesson_step", step=1)["run"]
    assert place(desk.do("lesson_step", step=2, move="stay")) == (2, "ready")
    one = desk.do("lesson_step", step=2)
    assert (place(one), one["run"]["network"]["ticks"], one["compared"]) == ((2, "done"), 1, [three["id"]])
    assert [[each["what"] for each in run["differences"]] for run in desk.listed() if run["id"] != three["id"]] == [
        ["shape"]
    ]
    quick_server.restart()
    assert place(desk.get().json()) == (2, "done")
    undone = desk.do("undo")
    assert (place(undone), undone["run"]["id"], undone["run"]["error"]) == ((2, "ready"), three["id"], three["error"])
    wanderer = quick_server.desk(copy_of=three["id"], left_desk=desk.id)
    assert place(wanderer.get().json()) == (2, "ready")
    assert place(desk.do("redo")) == (2, "done")
    assert place(desk.do("open", lesson="or")) == (0, "ready")
    assert place(desk.do("undo")) == (2, "done")


def test_nothing_is_called_seen_on_another_set_up_and_the_button_loses_none_of_it(server):
    desk = server.desk(lesson="or")
    desk.do("seek", updates=0, beat=11)
    assert place(desk.do("edit", weights={"layers.2.weights.0.0": 3})) == (1, "astray")
    own = desk.do("train", error=0.01)
    assert place(own) == (1, "astray")
    back = desk.do("lesson_step", step=4)
    assert (place(back), back["run"]["updates"], back["run"]["about"]["altered"]) == ((4, "done"), 2612, False)
    assert desk.do("undo")["run"] | {"status": ""} == own["run"] | {"status": ""}
    assert place(desk.do("change", data={"set": "xor"})) is None


def test_a_step_is_played_at_its_pace_begun_again_and_put_away(server):
    desk = server.desk(lesson="two-ticks")
    playing = desk.do("lesson_step", step=4, move="play")["run"]["playing"]
    assert (playing["per_second"], playing["until"]["error"]) == (2, 0.001)
    begun = desk.do("lesson_step", step=1, move="begin")
    assert (place(begun), begun["run"]["playing"], begun["run"]["beat"]) == ((1, "ready"), None, 5)
    assert begun["run"]["about"]["notation"]["route"] == "backward"
    assert place(desk.do("lesson_step", step=None)) is None
    assert place(desk.do("step")) is None
    assert place(desk.do("lesson_step", step=0, move="stay")) == (1, "ready")
    answer = server.http.post(f"{desk.path}/commands", json={"do": "lesson_step", "step": 5}, headers=desk.auth)
    assert cause(answer) == (422, "no_such_step")


def test_recorded_steps_lead_to_where_they_were_recorded_in_any_order(quick_server):
    http, run = quick_server.http, quick_server.run("half-adder")
    name = http.post(f"{run.path}/lesson", json={"title": "Mine"}, headers=run.auth).json()["name"]
    desk, steps, recorded_at = quick_server.desk(lesson=name), [], []

    def record():
        return http.get(f"/api/runs/{desk.run['id']}/lesson-step", headers=desk.auth)

    def shown(state):
        return [state["run"][key] for key in ("updates", "beat", "network", "training", "error")]

    for move in (
        lambda: desk.do("seek", updates=0, beat=9),
        lambda: desk.do("edit", training={"rate": 0.03}, weights={"biases.0": 1}),
        lambda: desk.do("train", updates=30),
        lambda: with_ticks(desk, 2),
        lambda: desk.do("train", updates=7),
    ):
        recorded_at.append(shown(move()))
        steps.append(record().json() | {"text": {"en": "Look."}})
    desk.do("edit", training={"rate": 1})
    assert cause(record()) == (422, "step_edited_midway")
    path = f"/api/lessons/{name}/steps"
    assert http.put(path, json=steps).status_code == 200
    for n in (4, 0, 2, 3, 1):
        state = desk.do("lesson_step", step=n)
        assert (shown(state), place(state)) == (recorded_at[n], (n, "done"))

    impossible = {"text": {"en": "No."}, "change": {"network": {"ticks": 0}}}
    assert cause(http.put(path, json=[*steps, impossible])) == (422, "step_damaged")
    assert len(http.get(f"/api/lessons/{name}").json()["steps"]) == 5
    assert cause(http.put("/api/lessons/or/steps", json=[])) == (403, "lesson_built_in")


def test_lesson_files_of_both_formats_open_and_a_step_that_cannot_be_done_is_named(quick_server, home):
    folder = home / "lessons"
    shutil.copytree(FORMATS / "lessons-2", folder)
    shutil.copy(FORMATS / "lessons-1" / "my-thresholds.json", folder)
    desk = quick_server.desk(lesson="my-thresholds")
    assert place(desk.get().json()) == (0, "done")

    desk.do("open", lesson="my-steps")
    runs = [desk.do("lesson_step", step=n)["run"] for n in range(4)]
    assert [(run["updates"], run["beat"]) for run in runs] == [(0, 2), (40, 0), (8, 0), (8, 0)]
    # One sigmoid neuron with no weights answers 1/2 four times, and the second run never leaves them.
    assert [runs[n]["error"] for n in (0, 2)] == [0.5, 0.5]
    assert runs[1]["error"] < 0.3

    written = json.loads((folder / "my-steps.json").read_bytes())
    written["steps"][0]["walk"] = "total"
    (folder / "my-steps.json").write_text(json.dumps(written))
    assert place(desk.do("step")) is None
    problem = quick_server.http.get("/api/own-lessons").json()[0]["problem"]
    assert (problem["type"], problem["because"]["type"]) == ("step_damaged", "step_no_phase")


def test_every_lesson_has_a_thumbnail_of_its_own_numbers(server):
    drawn = {name: server.http.get(f"/api/lessons/{name}/thumbnail").json() for name in lessons.gallery()}
    assert len({json.dumps(each) for each in drawn.values()}) == len(drawn)
    assert all(each["pixels"] or each["strokes"] for each in drawn.values())
    assert (len(drawn["or"]["neurons"]), [each["shade"] for each in drawn["or"]["strokes"]].count(0)) == (7, 3)
    disc = drawn["circle"]["pixels"]
    assert abs(disc[20 * 40 + 20] - disc[0]) == pytest.approx(255, abs=10)
