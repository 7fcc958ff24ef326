"""A careless guest is refused, while another student and the host go on."""

import contextlib
import gc
import json
import weakref
from dataclasses import replace

import pytest

from chalknet import limits
from chalknet.budgets import Caller, acting_for
from chalknet.runs import timeline
from chalknet.runs.commands import Change
from chalknet.runs.handlers import carry_out
from chalknet.runs.identity import Owner
from chalknet.runs.lesson_runs import run_of_lesson
from chalknet.runs.run import Run
from chalknet.runs.setups import no_tables
from chalknet.runs.work import finish
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.run_memory import RunMemory
from guests import cause, layered, spec, table, wait_until


def until_refused(call):
    """How many calls succeeded, and why the next did not."""
    for count in range(200):
        if not (answer := call(count)).is_success:
            return count, cause(answer)
    raise AssertionError("never refused")


def test_a_guest_who_fills_the_store_is_refused_and_the_host_clears_what_guests_hold(room):
    host, careless = room.host, room.careless
    hers, her_table = host.desk(), host.http.post("/api/tables", content=table(0)).json()["id"]
    her_run = host.run()
    her_set = host.http.post(f"{her_run.path}/practice", json={"count": 1}, headers=her_run.auth).json()
    borrowed, theirs = room.student.run(), careless.run()
    host.desk(run=borrowed.id, run_key=borrowed.key)
    careless.http.post(f"{theirs.path}/practice", json={"count": 1}, headers=theirs.auth).raise_for_status()

    count, why = until_refused(lambda n: careless.http.post("/api/tables", content=table(n)))
    assert why == (429, "stored_share")
    student = room.student.desk()
    for desk in (student, hers):
        desk.do("train", updates=5)
    held = host.http.get("/api/host/guests").json()
    assert (held["runs"], held["tables"], held["practice_sets"]) == (2, count - 1, 1)
    assert 1_300_000 < held["stored_bytes"] < 1_600_000

    room.restart()
    assert until_refused(lambda n: careless.http.post("/api/tables", content=table(100 + n)))[0] < count / 3
    assert student.run["updates"] == 5
    assert host.http.delete("/api/host/guests").json()["stored_bytes"] == 0
    assert [each.get().status_code for each in (student, theirs, borrowed, hers, her_run)] == [404, 404, 200, 200, 200]
    assert host.http.post("/api/tables/columns", json={"table": her_table}).is_success
    assert host.http.get(f"{her_run.path}/practice", headers=her_run.auth).json() == [her_set]
    assert careless.http.post("/api/tables", content=table(1000)).is_success


def test_a_class_can_answer_the_host_when_guests_have_no_room_left(room, monkeypatch):
    for name in ("PRACTICE_SEATS", "SOCKETS"):
        monkeypatch.setattr(limits, name, 200)
    run, desk, theirs = room.host.run(), room.host.desk(), room.careless.desk()
    practice = room.host.http.post(f"{run.path}/practice", json={"count": 1}, headers=run.auth).json()
    questions = {each: each.do("ask")["question"]["id"] for each in (desk, theirs)}
    monkeypatch.setattr(room.app.state.hub.store.database.for_guests, "for_guests", 0)

    def answer(at, n):
        given = {"question": questions[at], "token": f"{n:064}", "value": 1}
        return room.http.put(f"{at.path}/question/answer", json=given, headers={"x-visitor": str(n)})

    seats = []
    for n in range(60):  # enough for each table to need a new page of the store
        answer(desk, n).raise_for_status()
        seat = room.student.http.post(f"/api/practice/{practice['id']}/seats", json={"browser": f"{n:032}"})
        seats.append(f"/api/seats/{seat.raise_for_status().json()['token']}")
    answers = {blank["name"]: 0.5 for blank in room.student.http.get(seats[0]).json()["blanks"]}
    for own in seats[:6]:
        room.student.http.post(f"{own}/answers", json={"answers": answers}).raise_for_status()
    assert until_refused(lambda n: answer(theirs, n))[1] == (503, "stored_full")


def test_what_the_host_made_before_her_browser_had_the_key_is_not_cleared(room):
    unknown, key = room.student, "her-browser's-own-key"
    desk, theirs = unknown.desk(key), room.careless.desk()
    desk.do("share")
    desk.do("train", updates=5)
    sets = f"/api/runs/{unknown.desk(key).run['id']}/practice"
    made = unknown.http.post(sets, json={"count": 1}, headers=desk.auth).json()

    room.host.desk(key)  # as the page does, on opening the link with the host key
    desk.do("step")
    held = room.host.http.get("/api/host/guests").json()
    assert (held["runs"], held["practice_sets"]) == (1, 0)
    room.host.http.delete("/api/host/guests").raise_for_status()
    room.restart()
    assert (desk.run["updates"], desk.run["beat"], theirs.get().status_code) == (5, 1, 404)
    assert unknown.http.get(sets, headers=desk.auth).json() == [made]


def test_a_call_is_admitted_by_the_memory_that_it_will_need(room):
    wide = {"network": layered(1999, inputs=1), "data": {"inputs": [[0]], "targets": [[0] * 1999]}}
    for person, why in ((room.careless, "guest_needs_too_much"), (room.host, "needs_too_much")):
        answer = person.http.post(f"{person.run(wide).path}/predictions", json={"inputs": [[0.5]] * 20_000})
        assert cause(answer) == (413, why)
    batch = {**spec(2, 1), "data": {"set": "spiral", "samples": 9000, "test": 0}, "training": {"batch": "all"}}
    assert cause(room.careless.http.post("/api/trace", json=batch)) == (413, "guest_needs_too_much")
    assert [each["index"] for each in room.host.http.post("/api/trace", json=batch).json()["samples"]] == [*range(9000)]
    assert cause(room.careless.desk().send("change", network=layered(700, 700, 1))) == (413, "guest_needs_too_much")


def test_runs_are_admitted_by_their_size_and_what_they_share_counts_once(room, monkeypatch):
    monkeypatch.setattr(room.app.state.hub.store.database.for_guests, "for_guests", 10**9)
    monkeypatch.setattr("chalknet.web.live.hub._IN_USE_SECONDS", 1000)
    digits = room.host.run("digits")  # its data alone is 1 MB
    assert all(room.student.http.post(f"{digits.path}/forks").is_success for _ in range(20))
    first = room.careless.run(spec(120, 120, 1))
    count, why = until_refused(lambda n: room.careless.http.post("/api/runs", json=spec(120, 120, 1, seed=n)))
    assert (count in range(2, 5), why) == (True, (429, "memory_share"))
    assert room.student.desk().do("train", updates=3)["run"]["updates"] == 3
    assert room.host.run(spec(300, 300, 1)).do("step")["beat"] == 1

    monkeypatch.setattr("chalknet.web.live.hub._IN_USE_SECONDS", 0)  # idle runs now give way, and come back when asked
    assert all(room.careless.run(spec(120, 120, 1)) for _ in range(8))
    assert first.id not in room.app.state.hub.lives
    assert (first.do("step")["beat"], digits.id in room.app.state.hub.lives) == (1, True)


def test_guests_who_play_on_a_full_store_leave_memory_for_the_next(room, monkeypatch):
    hub = room.app.state.hub
    monkeypatch.setattr(hub.store.database.for_guests, "for_guests", 0)
    monkeypatch.setattr(hub._memory._runs, "for_guests", 4)
    monkeypatch.setattr("chalknet.web.live.hub._IN_USE_SECONDS", 0)
    for _ in range(6):
        desk = room.student.desk()
        desk.do("play", by="update")
        wait_until(lambda desk=desk: not desk.run["playing"])
        assert desk.run["updates"] > 0


def test_sockets_and_plays_are_shared_out(room):
    desk = room.host.desk()
    with contextlib.ExitStack() as opened:

        def first_word(person):
            return json.loads(opened.enter_context(desk.socket(additional_headers=person.headers)).recv(20))

        assert [first_word(room.careless)["status"] for _ in range(7)] == ["ready"] * 6 + [429]
        assert [first_word(person)["type"] for person in (room.student, *[room.host] * 4)] == ["state"] * 5
    play = {"by": "update", "per_second": 1}
    assert until_refused(lambda _: room.careless.run().send("play", **play)) == (6, (429, "plays_share"))
    assert all(person.run().do("play", **play)["playing"] for person in (room.student, room.host))


def test_seats_answers_and_sweeps_are_shared_out_and_unused_seats_can_be_freed(room):
    run, desk = room.host.run(), room.host.desk()
    practice = room.host.http.post(f"{run.path}/practice", json={"count": 2}, headers=run.auth).json()
    path, teacher = f"/api/practice/{practice['id']}", {"authorization": f"Bearer {practice['key']}"}
    question = desk.do("ask")["question"]["id"]
    sweep = {**spec(2, 1), "data": {"set": "xor"}, "stop": {"updates": 10**11}}

    def seat(person, n):
        return person.http.post(f"{path}/seats", json={"browser": f"{n:032}"})

    def answer(person, n):
        given = {"question": question, "token": f"{n:016}", "value": 1}
        return person.http.put(f"{desk.path}/question/answer", json=given)

    assert until_refused(lambda n: seat(room.careless, n)) == (6, (429, "seats_share"))
    assert until_refused(lambda n: answer(room.careless, n)) == (1, (429, "answers_share"))
    assert all(each.is_success for each in (answer(room.careless, 0), answer(room.student, 99)))
    own = f"/api/seats/{seat(room.student, 99).json()['token']}"
    blank = room.student.http.get(own).json()["blanks"][0]["name"]
    room.student.http.post(f"{own}/answers", json={"answers": {blank: 0.5}}).raise_for_status()
    assert room.host.http.delete(f"{path}/unused-seats", headers=teacher).status_code == 204
    assert len(room.host.http.get(f"{path}/progress", headers=teacher).json()["students"]) == 1
    assert (seat(room.careless, 50).is_success, blank in room.student.http.get(own).json()["answers"]) == (True, True)

    assert until_refused(lambda _: room.careless.http.post("/api/sweeps", json=sweep)) == (6, (429, "sweeps_share"))
    assert all(person.http.post("/api/sweeps", json=sweep).is_success for person in (room.student, room.host))


def test_a_long_series_of_edits_is_stored_in_blocks_and_comes_back_whole(room):
    run, path = room.student.run(), "layers.0.weights.0.0"
    answers = [run.do("edit", weights={path: n}) for n in range(101)]
    assert [edit["weights"][path] for edit in answers[-1]["edits"]] == list(range(51, 101))
    for _ in range(3):
        run.do("undo")
    for n in range(3):
        run.do("edit", weights={path: -n})
    room.restart()
    assert [edit["weights"][path] for edit in run.get().json()["edits"]] == [*range(98), 0, -1, -2]
    assert run.do("undo")["network"]["layers"][0]["weights"][0][0] == -1


def test_a_class_at_one_address_has_room_for_a_well_trained_network_of_digits_each(monkeypatch):
    monkeypatch.setattr(timeline, "_REPLAY_SECONDS", 0)  # so that a short training has the checkpoints of a long one
    memory, lesson = RunMemory(), run_of_lesson("digits", no_tables)
    for student in range(150):
        own_start = Change(do="change", training={"seed": student})
        run = finish(carry_out(Run.of(lesson.snapshot()), own_start, at_desk=True))
        run.identity = replace(run.identity, owner=Owner(is_host=False))
        run.timeline.keep_within(limits.GUEST_STATE_BYTES)
        while len(run.timeline.states) < run.timeline.checkpoints.most:
            finish(run.go(run.updates + 1))
        with acting_for(Caller("192.0.2.1", str(student))):
            live = LiveRun(run, store=None)
        assert memory.refusal(live, live.shown) is None
        memory.count(live, live.shown)


def test_a_stored_run_that_there_is_no_memory_to_open_is_not_taken_for_damaged(room, monkeypatch):
    run = room.student.run(spec(40, 40, 1))
    desk = room.student.desk(run=run.id, run_key=run.key)
    monkeypatch.setattr(limits, "GUEST_CALL_BYTES", 600_000)
    room.restart()
    assert {cause(each.get()) for each in (run, desk)} == {(413, "guest_needs_too_much")}
    assert room.host.http.get(desk.path).json()["run"]["id"] == run.id


@pytest.fixture
def no_cycle_collector():
    gc.disable()
    yield
    gc.enable()


def test_nothing_of_a_run_outlives_it_even_until_the_next_collection(room, no_cycle_collector):
    cut = {"network": layered(3, 1), "data": {"set": "circle"}}
    cut["network"]["layers"][0]["weights"] = [[None, 1], [1, 1], [1, None]]
    run = room.student.run(cut)
    run.do("train", updates=5)
    readings = ("/explanation", 3), ("/surface", 5), ("/trace", 6)
    assert [run.get(each, updates=n).status_code for each, n in readings] == [200, 200, 422]
    with run.socket() as socket:
        socket.send(json.dumps({"type": "view", "plots": ["map", "surface", "try"], "sketch": True}))
        next(frame for frame in socket if isinstance(frame, str) and "explained" in frame)
    setup = room.app.state.hub.lives[run.id].shown.setup
    parts = [weakref.ref(each) for each in (setup, setup.data, setup.data.inputs, setup.problem.network)]
    del setup
    room.student.http.delete(run.path, headers=run.auth).raise_for_status()
    wait_until(lambda: not any(part() is not None for part in parts))
