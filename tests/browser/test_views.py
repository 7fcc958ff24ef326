import re

from playwright.sync_api import expect

from driving import HALL, PHONE


def test_a_step_gives_nothing_away_and_its_table_keeps_up_with_the_diagram(visit):
    you = visit().press("ArrowRight", 4).at(0, 4)
    expect(you("#samples .answer")).to_have_text(["", "?", "", ""])
    assert not re.search(r"0\.612|0\.075|0\.416", you("#run").text_content())
    expect(you.press("ArrowRight")("#samples .current .answer")).to_have_text("0.612")
    expect(you.press("ArrowRight", 27).at(0, 32)("#samples .current .answer")).to_have_text("0.640")

    you.choose("circle")
    you("#view-work").click()
    expect(you("#plane .worked-point")).to_be_visible()
    expect(you("#run canvas")).to_have_count(0)


def test_followers_get_the_view_and_the_large_plot_and_may_choose_their_own(visit):
    lecturer = visit()
    student = visit(lecturer.share(), PHONE)
    lecturer.press("KeyT")
    expect(student.at(2612, 0)("#outcome")).to_contain_text("653 epochs")
    expect(student(".neuron-maps canvas")).to_have_count(7)
    lecturer("#samples .enlarge").click()
    expect(student("#samples.large .answer").first).to_have_text("0.107")

    student("#show-map").tap()
    expect(student("#map.large canvas")).to_be_visible()
    expect(lecturer("#samples.large")).to_be_visible()
    lecturer("#show-gradients").click()
    expect(student("#gradients.large")).to_be_visible()
    lecturer.press("ArrowRight")
    expect(student.at(2612, 1)("#board .line").first).to_be_in_viewport()

    lecturer.press("KeyQ")
    student.menu("setup")
    expect(student("#answer")).to_be_in_viewport(ratio=1)
    givens = student("#board .givens").bounding_box()
    assert givens["y"] + givens["height"] <= student("#question").bounding_box()["y"]


def test_the_projector_keeps_a_large_map_the_settings_and_the_steps(visit):
    you = visit("/?lesson=circle", language="ru").press("KeyF").press("KeyT")
    expect(you("#outcome")).to_contain_text("Ошибка стала меньше")
    expect(you("#test-error dd")).to_have_text(re.compile(r"^0,0\d\d$"))
    you.page.wait_for_function("() => document.querySelector('#plane').offsetWidth >= 400")
    for part in ("#curve .plot", "#knob-rate", "#next", "#back"):
        expect(you(part)).to_be_in_viewport(ratio=1)


def test_the_projector_shows_a_worked_step_with_its_lesson(visit):
    you = visit().press("KeyF")
    you("#lesson-button").click()
    expect(you("#lesson-words")).to_contain_text("0.612")
    for part in ("#lesson-words", "#figure", "#board .result"):
        expect(you(part)).to_be_in_viewport(ratio=0.99)
    expect(you.settle()("#figure .label.weight")).to_have_count(15)
    expect(you.press("KeyQ")("#lesson-words")).to_have_count(0)


def test_a_lessons_button_brings_its_words_and_the_formula_onto_a_phones_screen(visit):
    you = visit(size=(390, 700))
    for kind in ("do", "continue", "do"):
        you(f'#lesson-button[data-kind="{kind}"]').click()
    expect(you.at(0, 11).settle()("#figure .label.weight")).to_have_count(15)
    expect(you.place("d5")).to_have_text("δ = −0.014")  # the key to the bare numbers
    expect(you("#lesson-words")).to_be_in_viewport(ratio=0.99)
    formula, steps = (you(part).bounding_box() for part in ("#board .result", "#steps"))
    assert formula["y"] + formula["height"] <= steps["y"]


def test_the_other_language_is_fetched_ahead_so_that_the_switch_needs_no_server(visit):
    you = visit(None)
    you.page.clock.install()
    you.open()
    with you.page.expect_request_finished(lambda request: request.url.endswith("/messages/ru")):
        you.page.clock.fast_forward(30_000)
    you.page.route("**/messages/*", lambda route: route.abort())
    you("#language").click()
    expect(you("#next")).to_have_text("Далее")


def test_the_rate_the_activation_and_the_loss_are_changed_where_they_stand(visit):
    you = visit()
    you.type("#knob-rate", "0,25")
    you("#knob-activation").select_option("tanh")
    expect(you("#knobs")).to_contain_text("Hidden activation")
    you("#knob-loss").select_option("mse")
    expect(you("#knobs .knob > span")).to_have_text(["tanh", "mean squared error"])
    run = you.server.http.get(f"/api/runs/{you.run_id}").json()
    assert [layer["activation"] for layer in run["network"]["layers"]] == ["tanh", "tanh", "sigmoid"]
    assert (run["training"]["rate"], run["training"]["loss"]) == (0.25, "mse")


def test_an_epoch_is_typed_a_bookmark_and_the_curve_are_clicked_and_the_slider_keeps_its_size(visit):
    you = visit(size=HALL)
    slider = you("#timeline .track").bounding_box()
    for epoch in (500, 120):
        you("#where button").click()
        you.type("#epoch", str(epoch))
        you.at(4 * epoch, 0).press("KeyM")
    expect(you(".track .mark")).to_have_count(2)
    you(".track .mark").last.click()
    assert you.at(2000, 0)("#timeline .track").bounding_box() == slider

    you("#show-curve").click()
    tick = you("#curve.large text").get_by_text("300", exact=True).bounding_box()
    you.page.mouse.click(tick["x"] + tick["width"] / 2, tick["y"] - 100)
    expect(you("#where")).to_contain_text(re.compile(r"^(299|300) epochs"))


def test_digits_go_back_to_the_lessons_and_the_theme_follows_the_system_until_one_is_chosen(visit):
    you = visit("/?lesson=mazur&at=0.1", color_scheme="dark")
    for choice, output in [("2", "=0.59"), ("", "=0.593269992")]:
        you("header .digits select").select_option(choice)
        expect(you("#board .result").last).to_have_text(output)
    expect(you("#centre")).to_have_css("background-color", "rgb(29, 42, 40)")
    you("#open-menu").click()
    you("#theme").select_option("paper")
    you.page.reload()
    expect(you("#centre")).to_have_css("background-color", "rgb(255, 254, 251)")


def test_the_first_load_is_within_its_budget(visit):
    you = visit(language="ru").press("ArrowRight", 7).at(0, 7).settle()
    sizes = you.page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 100_000 < sum(sizes) <= 250_000


def test_a_layers_gradient_waits_for_its_deltas(visit):
    you = visit("/?lesson=vanishing")
    sizes = you("#gradients .of-delta")
    expect(sizes).to_have_text(["?"] * 6)
    you('[data-phase="backward"]').click()
    expect(sizes).to_have_text([*["?"] * 5, "0.038"])
