"""The host waits for no guest, and a class's identical work is done once."""

import inspect
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from chalknet.core.problem import Problem
from chalknet.store.runs import Store
from chalknet.teach.exercises import moodle
from chalknet.teach.handouts import worksheet
from chalknet.web import admission, app
from chalknet.web.api import calls, practice
from chalknet.web.live import state
from guests import SMALL, Person, cause, spec, table, wait_until


def after(event, function, *args):
    event.wait(60)
    return function(*args)


def counting(monkeypatch, holder, name):
    made, real = [], getattr(holder, name)
    monkeypatch.setattr(holder, name, lambda *args, **more: made.append(args) or real(*args, **more))
    return made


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
