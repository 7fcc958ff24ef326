"""What is pressed before the last press has been answered builds on it, and the browser's Back retraces it all."""

from contextlib import contextmanager

from playwright.sync_api import expect

from driving import PHONE
from relay import Relay

# Holds back what the page sends while `window.held` is a list.
HOLDING = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        window.held ? held.push(() => send.call(this, text)) : send.call(this, text);
    };
}"""


@contextmanager
def unanswered(person):
    person.page.evaluate("window.held = []")
    yield person
    person.page.evaluate("held.forEach((send) => send()); window.held = null")


def test_keys_and_changes_build_on_those_that_are_still_on_their_way(visit):
    you = visit(None)
    you.page.add_init_script(HOLDING)
    you.open()("#lesson-strip").wait_for()
    with unanswered(you):
        you(".lesson-steps button").nth(2).click()
        you.press("n")
    expect(you('#lesson-strip[data-step="2"][data-status="done"]')).to_be_visible()

    with unanswered(you):
        you.press("Home").press("q").press("ArrowRight")
    expect(you.at(0, 1)("#question h2")).to_contain_text("0.591")

    with unanswered(you):
        you.press("ArrowRight").press("d").press("ArrowRight").press("Escape").press("ArrowRight")
    you.at(0, 3)

    with unanswered(you):
        you.press("5").press("ArrowRight").press("m").press("ArrowRight").press("m").press("ArrowRight")
        you.press("Home").press("End").press("BracketLeft", 2)
    expect(you(".track .mark")).to_have_count(2)
    you.at(4, 0).press("t").at(2612, 0)
    with unanswered(you):
        you.press("Home").press("t").press("1")
    expect(you("#outcome")).to_contain_text("653")
    expect(you("#notice")).to_have_count(0)

    with unanswered(you):
        you.press("l")('#gallery-dialog [data-lesson="hmkcode"]').click()
        you.press("n")
    expect(you.shows("hmkcode")("#lesson-words")).to_contain_text("0.191")

    you.choose("or").press("s")
    more, cells = you('.builder [data-column="1"] button').last, you("#samples tbody tr").first.locator("input")
    with unanswered(you):
        more.click()
        more.click()
        cells.nth(0).fill("0.25")
        cells.nth(1).fill("0.75")
        cells.nth(1).press("Enter")
        you.press("m")
    expect(you(".track .mark")).to_have_count(1)
    expect(you("#figure .node.neuron")).to_have_count(7)
    assert [cells.nth(n).input_value() for n in (0, 1)] == ["0.25", "0.75"]

    you.type("#knob-rate", "-1")
    expect(you("#notice")).to_contain_text("0 or more")
    expect(you("#knob-rate")).to_be_focused()
    expect(you.choose("or")("#knob-rate")).to_have_value("0.8")


def set_rate(person, rate):
    """Waits until the change has its entry in the browser's history."""
    before = person.page.evaluate("history.state.number")
    person.type("#knob-rate", rate)
    person.page.wait_for_function("(before) => history.state.number > before", arg=before)


def test_back_and_forward_go_through_lessons_and_changes(visit):
    you = visit().choose("mazur")
    set_rate(you, "0.1")
    set_rate(you, "0.2")
    you.page.go_back()
    expect(you("#knob-rate")).to_have_value("0.1")
    you.page.go_back()
    you.page.go_back()
    you.shows("or").page.go_forward()
    expect(you.shows("mazur")("#knob-rate")).to_have_value("0.5")
    you.page.go_forward()
    expect(you("#knob-rate")).to_have_value("0.1")

    you.press("5").press("ArrowRight").at(1, 0).page.go_back()
    expect(you.at(0, 0)("#knob-rate")).to_have_value("0.5")
    you.page.go_forward()
    expect(you.at(1, 0)("#knob-rate")).to_have_value("0.1")

    # What an undo and a new change have replaced is not on the way, in either direction.
    expect(you.choose("hebb").press("z").shows("mazur")("#knob-rate")).to_have_value("0.1")
    set_rate(you, "0.3")
    you.page.reload()
    expect(you("#knob-rate")).to_have_value("0.3")
    for go, rates in ((you.page.go_back, ["0.1", "0.5"]), (you.page.go_forward, ["0.1", "0.3"])):
        for rate in rates:
            go()
            expect(you("#knob-rate")).to_have_value(rate)


def test_what_the_network_lost_is_told_of_and_holds_nothing_up(visit, server):
    with Relay(server) as wifi:
        you = visit(at=wifi)
        student = visit(you.share(), PHONE, at=wifi)
        wifi.fail()
        student.press("ArrowRight", 2)
        you.type("#knob-rate", "0.3")
        expect(student("#notice")).to_contain_text("does not answer")
        expect(you("#offline")).to_be_visible()
        expect(you("#waiting")).to_have_count(0)
        wifi.recover()
        expect(you("#offline")).to_have_count(0)
        expect(you("#notice")).to_contain_text("may not have been done")
        expect(student("#following")).to_have_text("Following live")
        expect(student(".notices p")).to_have_count(0)


def test_train_says_why_a_network_with_no_targets_cannot_learn(visit, server):
    run = server.run({"network": {"inputs": 2, "layers": [{"size": 1}]}, "data": {"inputs": [[0, 1]]}})
    expect(visit(f"/r/{run.id}#key={run.key}").press("t")("#notice")).to_contain_text("no targets")


def test_a_phone_that_is_asked_a_question_offers_no_moves(visit):
    lecturer = visit()
    student = visit(lecturer.share(), PHONE)
    expect(student("#train")).to_be_visible()
    lecturer.press("q")
    student("#answer").wait_for()
    for control in ("#train", "#play", "#next", "#timeline"):
        expect(student(control)).to_be_hidden()
