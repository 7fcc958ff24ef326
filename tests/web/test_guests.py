"""A careless guest is refused, while another student and the host go on. The budgets are made small."""

import contextlib
import gc
import inspect
import json
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import httpx
import numpy as np
import pytest

from chalknet import limits
from chalknet.budgets import Caller, acting_for
from chalknet.core.problem import Problem
from chalknet.runs import timeline
from chalknet.runs.commands import Change
from chalknet.runs.handlers import carry_out
from chalknet.runs.identity import Owner
from chalknet.runs.lesson_runs import run_of_lesson
from chalknet.runs.run import Run
from chalknet.runs.setups import no_tables
from chalknet.runs.work import finish
from chalknet.store.runs import Store
from chalknet.teach.exercises import moodle
from chalknet.teach.handouts import worksheet
from chalknet.web import admission, app
from chalknet.web.api import bodies, calls, practice
from chalknet.web.live import state
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.run_memory import RunMemory
from chalknet.web.site import Site
from servers import Server, ServerInThread

KEY = "the-host's-key"
SMALL = {
    "GUEST_STORED_BYTES": 2_000_000,
    "GUEST_CALL_BYTES": 20_000_000,
    "GUEST_RUN_BYTES": 20_000_000,
    "GUEST_SOCKETS": 8,
    "GUEST_PLAYS": 8,
    "PRACTICE_SEATS": 8,
    "SOCKETS": 12,
}


class Person(Server):
    """The server as one visitor sees it."""

    def __init__(self, server, headers):
        self.port, self.headers = server.port, headers
        self.http = httpx.Client(base_url=server.url, headers=headers, timeout=90, trust_env=False, verify=False)


@pytest.fixture
def room(home, monkeypatch):
    for name, value in SMALL.items():
        monkeypatch.setattr(limits, name, value)
    with ServerInThread(home, Site(is_open=True, host_key=KEY)) as server:
        server.host = Person(server, {"x-host-key": KEY})
        server.careless, server.student = (Person(server, {"x-visitor": name}) for name in ("careless", "student"))
        with server.host.http, server.careless.http, server.student.http:
            yield server


def layered(*sizes, inputs=2):
    return {"inputs": inputs, "layers": [{"size": size} for size in sizes]}


def spec(*sizes, seed=0):
    return {"network": layered(*sizes), "data": {"set": "or"}, "training": {"seed": seed}}


def table(seed):
    rows = np.random.default_rng(seed).random((2000, 5))
    return "\n".join(",".join(f"{value:.6f}" for value in row) for row in rows)


def cause(answer):
    return answer.status_code, answer.json()["detail"][0]["type"]


def until_refused(call):
    """How many calls succeeded, and why the next did not."""
    for count in range(200):
        if not (answer := call(count)).is_success:
            return count, cause(answer)
    raise AssertionError("never refused")


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def after(event, function, *args):
    event.wait(60)
    return function(*args)


def counting(monkeypatch, holder, name):
    made, real = [], getattr(holder, name)
    monkeypatch.setattr(holder, name, lambda *args, **more: made.append(args) or real(*args, **more))
    return made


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


def test_nothing_of_the_host_s_waits_while_guests_hold_all_of_their_threads(room, monkeypatch):
    held, release = threading.Semaphore(0), threading.Event()

    def stuck(real):
        def work(*args):
            if "guests" in threading.current_thread().name:
                held.release()
                release.wait(60)
            return real(*args)

        return work

    run, others = room.student.run(), [Person(room, {"x-visitor": name}) for name in "ab"]
    monkeypatch.setattr(calls, "read_table", stuck(calls.read_table))
    monkeypatch.setattr(Store, "writer", stuck(Store.writer))
    with others[0].http, others[1].http, ThreadPoolExecutor(3) as guests:
        waiting = [guests.submit(each.http.post, "/api/tables", content=table(n)) for n, each in enumerate(others)]
        waiting.append(guests.submit(run.send, "train", updates=1))
        try:
            assert all(held.acquire(timeout=30) for _ in waiting)
            assert room.host.desk().do("train", updates=9)["run"]["kept"]
            assert room.host.http.post("/api/tables", content=table(0)).is_success
            assert room.careless.http.get("/static/app.js").is_success
            assert not any(each.done() for each in waiting)
        finally:
            release.set()
    assert all(each.result().is_success for each in waiting)


def test_steps_are_shown_while_the_store_is_busy_and_are_answered_once_they_are_stored(room):
    desk = room.host.desk()
    with desk.socket(additional_headers=room.host.headers) as socket:
        socket.send(json.dumps({"type": "key", "key": desk.key}))
        messages = (json.loads(socket.recv(30)) for _ in range(100))
        with room.app.state.hub.store.database.write():
            for seq in (1, 2, 3):
                socket.send(json.dumps({"do": "step", "seq": seq}))
                state = next(each for each in messages if each["seq"] == seq or each["type"] != "state")
                assert (state["type"], state["beat"]) == ("state", seq)
        assert [next(each["seq"] for each in messages if each["type"] == "done") for _ in range(3)] == [1, 2, 3]
        room.restart()
    assert desk.run["beat"] == 3


def test_a_table_and_a_worksheet_are_made_once_for_a_class(room, monkeypatch):
    read, written = counting(monkeypatch, calls, "read_table"), counting(monkeypatch, worksheet, "worksheet")
    with ThreadPoolExecutor(8) as pool:
        imports = list(pool.map(lambda _: room.student.http.post("/api/tables", content=table(0)).text, range(8)))
    assert (len(read), len(set(imports))) == (1, 1)
    runs = [room.student.run("mazur") for _ in range(3)]
    assert (len({run.get("/worksheet.html").text for run in runs}), len(written)) == (1, 1)
    runs[1].do("edit", weights={"layers.0.weights.0.0": 0.9})
    runs[2].do("describe", name="Mine")
    queries = [(runs[0], {"language": "ru"}), (runs[0], {"digits": 5}), *((run, {}) for run in runs)]
    assert len({run.get("/worksheet.html", **query).text for run, query in queries}) == 5


@pytest.mark.parametrize("lesson", ["or", "xor-stall"])
def test_guests_who_train_one_lesson_share_the_work_and_each_get_what_they_would_alone(room, monkeypatch, lesson):
    def trained(person, stops):
        run = person.run(lesson)
        for stop in stops:
            state = run.do("train", **stop)
        seen = [state[name] for name in ("updates", "status", "error", "network")]
        return seen, run.get("/history").json(), run.do("seek", updates=7)["network"]

    goal = {"error": 0.01, "epochs": 3000}
    for stops in (
        [{"epochs": 2000}, goal],  # it may pass the goal before it is set
        [{**goal, "epochs": 100}],
        [goal],
        [{**goal, "epochs": 50}],
        [{"updates": 11}, goal],
        [goal, goal],
        [{**goal, "error": 0.05}],
    ):
        assert trained(room.student, stops) == trained(room.host, stops), stops
    stop = {"error": 0.02, "epochs": 3000}
    first, second = room.student.run(lesson).do("train", **stop), room.careless.run(lesson)
    trainings = counting(monkeypatch, Problem, "advance")
    assert (second.do("train", **stop)["network"], trainings) == (first["network"], [])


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


def test_no_route_works_in_the_threads_of_static_files():
    def calls_of(dependant):
        return [dependant.call, *(call for each in dependant.dependencies for call in calls_of(each))]

    routers = [module.router for module in vars(app).values() if hasattr(module, "router")]
    routes = [route for router in (*routers, practice._api) for route in router.routes if hasattr(route, "dependant")]
    functions = [call for route in routes for call in calls_of(route.dependant) if inspect.isfunction(call)]
    assert len(routes) > 70
    assert [
        each for each in functions if not (inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each))
    ] == []


def test_guests_long_exports_hold_up_no_frame_and_are_admitted_by_their_size(room, monkeypatch):
    held, release = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr(moodle, "moodle_xml", lambda *_: held.release() or str(release.wait(60)))
    run = room.careless.run()

    def export(person, variants):
        made = room.careless.http.post(f"{run.path}/practice", json={"count": variants}, headers=run.auth).json()
        owner = {"authorization": f"Bearer {made['key']}"}
        return person.http.get(f"/api/practice/{made['id']}/moodle.xml", headers=owner)

    with ThreadPoolExecutor(2) as guests:
        waiting = [guests.submit(export, person, 1) for person in (room.careless, room.student)]
        try:
            assert all(held.acquire(timeout=30) for _ in waiting)
            assert room.student.desk().do("step")["run"]["beat"] == 1
            assert not any(each.done() for each in waiting)
        finally:
            release.set()
    monkeypatch.setattr(practice, "_PRINTED_VARIANT_BYTES", SMALL["GUEST_CALL_BYTES"] // 2)
    assert cause(export(room.careless, 2)) == (413, "guest_needs_too_much")


def test_a_large_socket_message_is_admitted_and_read_as_a_body_is(room):
    run = room.student.run()
    with run.socket() as socket:

        def reply(message):
            socket.send(json.dumps(message) + " " * bodies.LARGE_BYTES)
            return next(each for each in map(json.loads, socket) if each["type"] != "state")

        socket.send(json.dumps({"type": "key", "key": run.key}))
        assert reply({"do": "step", "seq": 3}) == {"type": "done", "seq": 3}
        assert reply({"do": "edit", "weights": [[]] * 100_000})["detail"][0]["type"] == "guest_needs_too_much"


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


def test_the_host_s_socket_gets_a_state_that_a_guest_is_still_waiting_for(room, monkeypatch):
    held, release, real = threading.Event(), threading.Event(), state.settings

    def stuck(*args):
        if "guests" in threading.current_thread().name:
            held.set()
            release.wait(60)
        return real(*args)

    run = room.host.run(spec(80, 80, 1))  # too large for its state to be made on the event loop
    monkeypatch.setattr(state, "settings", stuck)
    with run.socket() as guests:
        try:
            assert held.wait(30)
            with run.socket(additional_headers=room.host.headers) as hers:
                assert json.loads(hers.recv(30))["id"] == run.id
        finally:
            release.set()
        assert json.loads(guests.recv(30))["id"] == run.id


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


def test_all_who_wait_for_one_piece_of_work_get_its_refusal(room, monkeypatch):
    all_are_waiting = threading.Event()
    monkeypatch.setattr(calls, "read_table", partial(after, all_are_waiting, calls.read_table))
    monkeypatch.setattr(Store, "load", lambda *args, real=Store.load: after(all_are_waiting, real, *args))
    memory = room.app.state.hub.call_memory
    with ThreadPoolExecutor(8) as pool:
        imports = [pool.submit(room.student.http.post, "/api/tables", content=b"\0\1\2") for _ in range(4)]
        readings = [pool.submit(room.student.http.get, "/api/runs/gone") for _ in range(4)]
        wait_until(lambda: memory.used >= 8 * admission._REQUEST_BYTES)
        all_are_waiting.set()
    assert [each.result().status_code for each in (*imports, *readings)] == [422] * 4 + [404] * 4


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
