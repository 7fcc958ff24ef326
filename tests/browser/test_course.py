"""The first week and the last, on the page: a perceptron, wiring, sequences and a forecast."""

import math

from playwright.sync_api import expect


def test_the_table_of_epochs_keeps_pace_with_the_board_and_the_border_moves(visit):
    you = visit("/?lesson=perceptron")
    line, border = you("#epochs tr.current td"), you("#borders .alone")
    you.press("ArrowRight", 12).at(2, 0)
    expect(line).to_have_text(["1", "0", "0", "", "", "", "", ""])
    before = border.get_attribute("style")
    you.press("ArrowRight", 5).at(2, 5)
    expect(line).to_have_text(["1", "0", "0", "0.1", "1", "−1", "0.2", "−0.1"])
    expect(border).not_to_have_attribute("style", before)
    expect(you("#figure .delta, #figure .error")).to_have_count(0)

    you("#train").click()
    expect(you("#outcome")).to_have_text("Every answer is right.")
    expect(you("#epochs tbody tr:last-child .weight")).to_have_text(["0.1", "0.1"])
    you("#open-setup").click()
    you(".builder .between button").click()
    expect(you("#figure .heading")).to_have_count(3)
    you("#train").click()
    expect(you("#notice")).to_contain_text("its derivative is 0")


def test_an_error_that_falls_to_zero_at_once_is_drawn_on_a_straight_scale(visit):
    you = visit("/?lesson=hebb")
    for kind in ("do", "continue", "do", "continue", "do"):
        you(f'#lesson-button[data-kind="{kind}"]').click()
    expect(you.at(20, 0)("#curve text", has_text="4").last).to_be_visible()
    expect(you("#log-scale")).to_have_attribute("aria-pressed", "false")


def test_only_weights_that_are_as_they_were_drawn_are_called_untrained(visit, server):
    desk = server.desk(lesson="circle")
    desk.do("change", keep_weights=False)
    desk.do("show", view="learn")
    outcome = visit(f"/d/{desk.id}")("#outcome")
    expect(outcome).to_have_text("The network has not been trained yet.")
    desk.do("edit", weights={"layers.0.weights.0.0": 1})
    expect(outcome).to_contain_text("These are the starting weights.")
    desk.do("train", updates=40)
    desk.do("change", wiring={"layers.0.weights.0.0": "absent"})
    expect(outcome).to_contain_text("keep their weights from update 40.")


def test_a_link_is_frozen_cut_and_typed_back(visit):
    you = visit("/?lesson=sparse")
    you.place("p5").click()
    you("#wiring-frozen").click()
    expect(you("#figure .padlock")).to_have_count(2)
    you("#wiring-absent").click()
    expect(you("#figure .cut")).to_have_count(3)
    expect(you.place("p5")).to_have_count(0)
    expect(you("#why")).to_have_count(0)
    you.type("#detail-value", "0.25")
    expect(you.place("p5")).to_have_text("0.25")
    expect(you("#wiring-trained")).to_have_attribute("aria-pressed", "true")
    you("#view-learn").click()
    expect(you("#figure.sketch .padlock")).to_have_count(1)


def test_a_large_network_shows_its_wiring_and_data_without_targets_no_error(visit, server):
    wiring = {"absent": ["layers.0.weights.0"], "frozen": ["layers.0.weights.9"]}
    run = server.run({"network": {"inputs": 20, "layers": [{"size": 10}], **wiring}, "data": {"inputs": [[1] * 20]}})
    assert (run.get().json()["error"], run.get("/history").json()) == (None, [])
    you = visit(f"/r/{run.id}#key={run.key}")
    weights = you(".matrix", has_text="W").locator(".cells")
    for y, state in ((3, "Cut"), (weights.bounding_box()["height"] - 3, "Frozen")):
        weights.hover(position={"x": 3, "y": y})
        expect(you(".readout")).to_contain_text(state)
    opacities = "canvas => [...canvas.getContext('2d').getImageData(0, 0, 1, 10).data].filter((_, n) => n % 4 === 3)"
    assert weights.locator("canvas").evaluate(opacities) == [0, *[255] * 8, 170]
    you("#view-learn").click()
    expect(you("#where")).to_have_text("sample 1")


def test_a_student_practises_on_the_same_wiring(visit, server):
    run = server.run("sparse")
    made = server.http.post(f"{run.path}/practice", json={"count": 1}, headers=run.auth).json()
    you = visit(None)
    you.page.goto(f"{server.url}/p/{made['id']}")
    expect(you(".figure .link")).to_have_count(4)
    expect(you(".figure .padlock")).to_have_count(1)


def test_held_rows_become_sequences_that_both_pictures_follow(visit):
    you = visit("/?lesson=two-ticks")
    you("#open-setup").click()
    for label in ("A new input on each tick", "A target on each tick"):
        you.page.get_by_label(label).check()
        expect(you(".sequence")).to_have_count(1)
    expect(you("#figure .label.target")).to_have_count(4)
    you.type(".sequence td.inputs input >> nth=1", "-0.5")
    expect(you("#figure .node.input .value")).to_have_text(["0.8", "−0.5"])
    you("#open-setup").click()
    you("#next").click(click_count=3)
    expect(you.at(0, 3)("#other-figure .node.input .value")).to_have_text("−0.5")


def test_a_column_is_imported_as_a_series_and_forecast(visit):
    you = visit("/?lesson=or")
    you("#open-setup").click()
    you.group("data")
    you("#import").click()
    rows = [f"{2000 + n // 12}-{n % 12 + 1:02},{100 + 20 * math.sin(n * math.pi / 6):.1f}" for n in range(96)]
    you("#table-file").set_input_files(
        {"name": "sales.csv", "mimeType": "text/csv", "buffer": "\n".join(["month,sales", *rows]).encode()}
    )
    you("#import-target").select_option(label="sales")
    you.page.get_by_label("It is a time series").check()
    you("#use-table").click()
    expect(you("#figure .node.input")).to_have_count(12)
    you("#train").click()
    expect(you("#forecast-miss")).to_contain_text("by 7.")
    expect(you("#test-r2 dd")).to_have_text("1.00")


def test_a_perceptrons_accuracy_keeps_up_with_its_error_while_it_learns(visit):
    you = visit("/?lesson=perceptron-xor")
    you.page.emulate_media(reduced_motion="no-preference")
    you("#view-learn").click()
    expect(you("#train-accuracy")).to_contain_text("%")
    you.page.evaluate(
        """() => {
            window.seen = [];
            const note = () => seen.push([...document.querySelectorAll("#result dd")].map((each) => each.innerText));
            new MutationObserver(note).observe(document.body, { subtree: true, characterData: true, childList: true });
        }"""
    )
    expect(you.press("n")('#lesson-strip[data-status="done"]')).to_be_visible()
    pairs = {(float(error), float(accuracy.rstrip("%"))) for _, error, accuracy in you.page.evaluate("seen")}
    assert len(pairs) > 1
    assert all(accuracy == 100 - 200 * error for error, accuracy in pairs)  # each of four wrong answers adds ½ · ¼
