"""Off the straight path: nothing is lost, and the class stays together."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from chalknet.core.problem import Problem, State
from chalknet.refusals import CannotStore
from chalknet.store.runs import Store
from chalknet.teach.lessons.lessons import gallery
from driving import PHONE
from relay import Relay
from servers import ServerInThread


def restart(server, *people):
    server.restart()
    for person in people:
        person.page.reload()
        person("#board[data-beat]").wait_for()


def shows(lesson, *people):
    for person in people:
        person.shows(lesson)


def test_undo_and_redo_are_exact_across_training_and_a_restart_by_key_and_by_button(visit, quick_server):
    you = visit(at=quick_server).press("KeyS")

    def network():
        state = quick_server.http.get(f"/api/runs/{you.page.evaluate('history.state.run')}").json()
        return [layer["activation"] for layer in state["network"]["layers"]], state["updates"]

    expect(you("#undo")).to_be_disabled()
    you("#remove-layer").click()
    expect(you("#figure .node.neuron")).to_have_count(3)
    you(".layers select").first.select_option("tanh")
    you("#train").click()
    expect(you("#outcome")).to_contain_text("The error is below")
    trained = network()
    assert trained[0] == ["tanh", "sigmoid"]
    restart(quick_server, you)

    you.press("KeyZ").at(0, 0).press("Control+KeyZ")
    expect(you("#undo")).to_be_disabled()
    expect(you.press("KeyZ", 3)("#notice")).to_contain_text("nothing to undo")
    assert network() == (["sigmoid"] * 3, 0)
    you.page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    you("#redo").dblclick()
    you.at(trained[1], 0).menu("runs")
    expect(you(".listed li")).to_have_count(1)
    assert network() == trained


def test_a_rewound_future_a_goal_a_name_and_a_bookmark_are_all_still_there(visit, quick_server):
    you = visit("/?lesson=overfitting", at=quick_server)
    you.type("#goal-epochs", "20")
    you("#train").click()
    expect(you("#where")).to_contain_text("20 epochs")
    head = you("#timeline input").get_attribute("max")
    you.press("Home").at(0, 0)
    restart(quick_server, you)
    expect(you("#timeline input")).to_have_attribute("max", head)
    expect(you("#goal-epochs")).to_have_value("20")

    you.open("/").press("ArrowRight", 2).at(0, 2).press("KeyM").menu("runs")
    you(".family:has(.current) > input").fill("Monday")
    you.press("Escape")
    expect(you("#lesson")).to_have_text("Monday")
    you.press("KeyS").settle().place("y0").click()
    you.type("#typing", "0.5")
    you.at(0, 0)
    expect(you("#lesson")).to_have_text("Monday")
    expect(you(".track .mark")).to_have_count(1)


def test_the_class_comes_along_however_the_lecturer_moves(visit, quick_server):
    lecturer = visit(at=quick_server)
    link, first_address = lecturer.share(), f"/r/{lecturer.run_id}"
    student, wanderer = visit(link, PHONE, at=quick_server), visit(link, PHONE, at=quick_server)
    wanderer.press("ArrowRight").at(0, 1)
    expect(wanderer("#rejoin")).to_be_visible()

    lecturer.choose("hmkcode")
    lecturer.choose("mazur")
    shows("mazur", student, lecturer)
    lecturer.page.go_back()
    shows("hmkcode", student, lecturer)

    quick_server.kill()
    expect(lecturer("#offline")).to_be_visible()
    quick_server.start()
    lecturer.choose("han-kamber")
    shows("han-kamber", student, lecturer)
    shows("or", wanderer.press("ArrowRight").at(0, 2))

    shows("xor-stall", lecturer.open("/?lesson=xor-stall"), student)
    with lecturer.context.new_page() as second_tab:
        for address in (first_address, link):
            second_tab.goto(quick_server.url + address)
            second_tab.locator("#board[data-beat]").wait_for()
    shows("xor-stall", wanderer.open(link))

    lecturer.press("KeyM").menu("runs")
    lecturer.page.once("dialog", lambda asked: asked.accept())
    lecturer(".current .delete").click()
    shows("or", student, lecturer)
    lecturer.press("Escape").press("KeyQ")
    student.type("#answer", "1")
    expect(lecturer("#answer-count")).to_contain_text("1 of")
    restart(quick_server, lecturer)
    lecturer("#next").dblclick()
    expect(student("#verdict")).to_be_visible()
    expect(lecturer.at(0, 1)(".spread tr")).to_have_count(1)


def test_phones_say_when_traffic_stops_and_catch_up_on_a_restart_and_a_recall(visit, quick_server, monkeypatch):
    lecturer = visit(at=quick_server)
    link = lecturer.share()
    with Relay(quick_server) as wifi:
        student, wanderer = visit(link, PHONE, at=wifi), visit(link, PHONE, at=wifi)
        wanderer.press("Digit5").press("ArrowRight").at(4, 0)
        wifi.fail()
        expect(student("#following")).to_contain_text("No connection")
        expect(wanderer("#offline")).to_be_visible()
        wanderer.press("l")('#gallery-dialog [data-lesson="mazur"]').click()
        expect(wanderer("#notice")).to_be_visible()
        shows("or", wanderer)
        quick_server.restart()
        lecturer.page.reload()
        lecturer("#open-share").click()
        lecturer("#recall").click()
        lecturer.press("Escape").press("ArrowRight", 2)
        wifi.recover()
        expect(wanderer("#notice")).to_contain_text("Your copy is in My runs")
        for phone in (student, wanderer):
            expect(phone.at(0, 2)("#following")).to_have_text("Following live")
        wanderer.menu("runs")
        expect(wanderer(".listed li")).to_contain_text("4 updates")

        wanderer.press("Escape").page.go_back()
        expect(wanderer.at(4, 0).press("ArrowRight").at(8, 0)("#rejoin")).to_be_visible()
        copy, writer = wanderer.run_id, Store.writer

        def failing_for_the_copy(store, run, before):
            if run.id == copy:
                raise CannotStore("", "store_full", limit=1)
            return writer(store, run, before)

        monkeypatch.setattr(Store, "writer", failing_for_the_copy)
        expect(wanderer.press("ArrowRight").at(12, 0)("#notice")).to_contain_text("Not saved")
        lecturer("#open-share").click()
        lecturer("#recall").click()
        expect(wanderer.at(0, 2)("#notice")).to_contain_text("called")
        expect(wanderer("#notice")).not_to_contain_text("My runs")


def test_an_answer_given_while_the_network_is_down_arrives_when_it_is_back(visit, server):
    lecturer = visit()
    with Relay(server) as wifi:
        student = visit(lecturer.share(), PHONE, at=wifi)
        lecturer.press("KeyQ")
        student("#answer").wait_for()
        wifi.fail()
        student.type("#answer", "0.591")
        expect(student("#following")).to_contain_text("No connection")
        expect(student("#answer-status")).to_contain_text("Sending 0.591")
        wifi.recover()
        expect(student("#answer-status")).to_contain_text("Sent: 0.591")
        expect(student("#following")).to_have_text("Following live")
        expect(lecturer("#answer-count")).to_contain_text("1 of 1")  # her old socket is still open at the server
        lecturer.press("KeyQ")
        expect(student("#verdict")).to_contain_text("right")

        # Keys pressed while her own desk is on its way act in their order.
        held = []
        student.page.route("**/api/desks", lambda route: held.append(route))
        student("#verdict").click()
        with student.page.expect_request("**/api/desks"):
            student.press("ArrowRight")
        student.press("ArrowRight", 2).press("KeyT")
        held[0].continue_()
        student.at(2612, 0)


def test_branches_are_told_apart_compared_and_found_without_keys(visit, quick_server):
    you = visit("/?lesson=iris", at=quick_server).press("Digit5").press("ArrowRight", 2)
    expect(you("#where")).to_contain_text("2 epochs")
    you.menu("runs")
    you("#fork").dblclick()
    expect(you("#curve .legend li")).to_have_text(["this run: copy 1", "original", "test"])
    expect(you("dialog")).to_have_count(0)
    you.press("KeyS").group("training")
    you.type("#rate", "0.01")
    label = f"η = 0.01 from update {you('#board').get_attribute('data-updates')}"
    expect(you("#curve .legend li")).to_have_text([f"this run: {label}", "original", "test"])
    restart(quick_server, you)
    expect(you("#curve .plot .tested")).to_have_count(2)
    you(".uncompare").click()
    expect(you(".uncompare")).to_have_count(0)
    you.menu("runs")
    expect(you(".family .differs")).to_have_text(["original", label])
    you(".listed input[type=checkbox]").click()
    expect(you.press("Escape")(".uncompare")).to_have_count(1)
    you.choose("or")
    expect(you("#curve .legend")).to_have_count(0)

    forgetful = visit(at=quick_server)
    forgetful.menu("runs")
    forgetful("#all-runs input").click()
    forgetful(".listed .open").last.click()
    expect(forgetful(".last-edit")).to_contain_text("0.01")
    expect(forgetful("#undo")).to_be_enabled()


def test_a_compared_run_that_is_renamed_and_trained_elsewhere_is_drawn_anew(visit, server):
    other, you = server.run("mazur"), visit().press("KeyT").at(2612, 0)
    other.do("train", updates=5)
    you.page.evaluate("(held) => localStorage['chalknet.runs'] = held", json.dumps({other.id: other.key}))
    you.menu("runs")
    you(f'[data-run="{other.id}"] input[type=checkbox]').click()
    line = you.press("Escape")("#curve .plot .line-2")
    before = line.get_attribute("d")
    other.do("describe", name="Tuesday")
    expect(you("#curve .legend")).to_contain_text("Tuesday")
    other.do("train", updates=50)
    expect(line).not_to_have_attribute("d", before)


def test_a_lesson_whose_words_are_still_on_their_way_has_its_own_digits_and_goal(visit):
    you = visit(None)
    you.page.route("**/api/lessons/*", lambda route: route.abort())
    expect(you.open("/?lesson=overfitting")("#goal-epochs")).to_have_value(str(gallery()["overfitting"].stop.epochs))
    expect(you.choose("mazur").press("ArrowRight").at(0, 1)("#board")).to_contain_text("0.593269992")
    you.choose("or").press("KeyQ").at(0, 1).press("KeyQ")
    expect(you("#question")).to_contain_text("0.591")
    expect(you("#question")).not_to_contain_text("0.5914")


def test_a_damaged_practice_set_is_deleted_from_its_page(visit, quick_server):
    run = quick_server.run()
    made = quick_server.http.post(f"{run.path}/practice", json={"count": 1}, headers=run.auth).json()
    with closing(sqlite3.connect(quick_server.home / "chalknet.sqlite3")) as database, database:
        database.execute("UPDATE practice_variants SET content = '{'")
    you = visit(None, at=quick_server)
    you.page.goto(f"{quick_server.url}/practice/{made['id']}#key={made['key']}")
    expect(you("[role=alert]")).to_contain_text("damaged")
    you.page.once("dialog", lambda asked: asked.accept())
    you.page.get_by_role("button", name="Delete").click()
    expect(you("[role=status]")).to_contain_text("deleted")


def test_a_class_shared_in_format_1_follows_its_lecturer_from_her_old_list_of_runs(visit, home):
    home.mkdir()
    shutil.copy(Path(__file__).parent.parent / "runs/formats/store-1.sqlite3", home / "chalknet.sqlite3")
    with closing(sqlite3.connect(home / "chalknet.sqlite3")) as old:
        [(run_id, key, code)] = old.execute("SELECT id, key, code FROM runs")
    with ServerInThread(home) as server:
        lecturer, student = visit(at=server), visit(f"/{code}", PHONE, at=server)
        lecturer.page.evaluate("(held) => localStorage['chalknet.runs'] = held", json.dumps({run_id: key}))
        lecturer.menu("runs")
        expect(lecturer(".listed li")).to_contain_text(f"shared as {code}")
        lecturer.open(f"/r/{run_id}").choose("mazur")
        shows("mazur", student)


def test_a_damaged_run_is_named_and_removed_and_a_stretch_that_cannot_be_retraced_is_explained(
    visit, quick_server, monkeypatch
):
    you = visit("/?lesson=mazur", at=quick_server).press("KeyM")
    bad = you.run_id
    you.open("/").press("KeyT").at(2612, 0)
    with closing(sqlite3.connect(quick_server.home / "chalknet.sqlite3")) as database, database:
        database.execute("UPDATE runs SET progress = '{' WHERE id = ?", (bad,))
    advance = Problem.advance

    def on_another_build(*arguments):
        state, outcome = advance(*arguments)
        return State(state.updates, state.numbers * 1.01), outcome

    monkeypatch.setattr(Problem, "advance", on_another_build)
    restart(quick_server, you)
    you("#timeline input").fill("2000")
    expect(you("#notice")).to_contain_text("another version or computer")
    you.menu("runs")
    expect(you(f'[data-run="{bad}"]')).to_contain_text("damaged")
    you.page.once("dialog", lambda asked: asked.accept())
    you(f'[data-run="{bad}"] .delete').click()
    expect(you(".listed li")).to_have_count(1)


def test_a_lesson_chosen_before_a_reloaded_page_has_connected_opens_for_the_class_too(visit):
    lecturer = visit()
    student = visit(lecturer.share())
    lecturer.page.add_init_script(
        """const send = WebSocket.prototype.send, held = [];
        WebSocket.prototype.send = function (text) { held.push([this, text]); };
        window.release = () => {
            WebSocket.prototype.send = send;
            for (const [socket, text] of held) socket.send(text);
        };"""
    )
    lecturer.page.reload()
    lecturer("#lesson").click()
    lecturer('#gallery-dialog [data-lesson="iris"]').click()
    lecturer.page.evaluate("release()")
    lecturer.shows("iris")
    student.shows("iris")
