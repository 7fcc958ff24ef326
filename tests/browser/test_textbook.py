import re
import subprocess

import deno
import numpy as np
import pytest
from playwright.sync_api import expect

from chalknet import folders
from chalknet.teach.formulas.numbers import show
from driving import PHONE

START = ["0.12", "0.35", "−0.5", "0.24", "−0.33", "0.27", "−0.08", "0.79", "0.062", "0.64"]
NEW = ["0.12", "0.350", "−0.5", "0.242", "−0.329", "0.271", "−0.073", "0.796", "0.096", "0.685"]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_keyboard_walks_the_three_figures(visit, language):
    def reads(place, text):
        expect(you.place(place)).to_have_text(text.replace(".", ",") if language == "ru" else text)

    you = visit(language=language)
    for p, weight in enumerate(START):
        reads(f"p{p}", weight)
    reads("p14", "b = 0.04")
    expect(you.place("y2")).to_have_count(0)

    you.press("ArrowRight").at(0, 1)
    reads("s2", "s = 0.37")
    expect(you.place("y3")).to_have_count(0)
    you.press("PageDown", 5).at(0, 6)
    for unit, output in enumerate(["0", "1", "0.591", "0.556", "0.468", "0.606", "0.612"]):
        reads(f"y{unit}", output)
    reads("E", "E = 0.075")
    expect(you("#figure")).to_have_attribute("data-direction", "forward")

    you.press("ArrowRight").at(0, 7)
    expect(you("#figure .delta")).to_have_count(1)
    you.press("ArrowRight", 4).at(0, 11)
    expect(you("#figure")).to_have_attribute("data-direction", "backward")
    for unit, delta in enumerate(["0.00039", "−0.003", "−0.001", "−0.014", "−0.092"], 2):
        reads(f"d{unit}", f"δ = {delta}")
    expect(you("#phases .current")).to_have_text({"en": "Backward", "ru": "Обратный проход"}[language])

    you.press("ArrowRight", 15).at(0, 26)
    for p, (old, new) in enumerate(zip(START, NEW, strict=True)):
        reads(f"p{p}", f"{old} → {new}")
    reads("p14", "b: 0.04 → 0.114")

    you.press("ArrowRight", 6).at(0, 32)
    reads("y6", "0.640")
    reads("E", "E: 0.075 → 0.065")
    you.press("ArrowRight").at(1, 0)
    expect(you("#samples .current th")).to_have_text("3")
    you.press("PageUp").at(0, 32).press("ArrowLeft").at(0, 31)
    expect(you("#board .note")).to_contain_text("641")


def test_steps_by_layer_phase_sample_and_epoch(visit):
    you = visit()
    for size, place in [("layer", (0, 2)), ("phase", (0, 5)), ("sample", (1, 0)), ("epoch", (4, 0))]:
        you("#step-size").select_option(size)
        you("#next").click()
        you.at(*place)
    you("#back").click()
    you.at(0, 0)


def test_an_operand_and_its_place_light_each_other(visit):
    you = visit().press("ArrowRight", 3).at(0, 3)
    you('#board .numbers [data-place="p5"]').hover()
    expect(you("#figure .label.lit")).to_have_text("0.27")
    you('#figure .node[data-place="y2"]').hover()
    expect(you("#board .numbers .lit")).to_have_text("0.591")
    you('#board .numbers [data-place="p12"]').focus()
    expect(you("#figure .label.lit")).to_have_text("b = −0.084")


def test_a_link_opens_its_chain_rule_and_a_neuron_its_curve(visit):
    you = visit()
    you.place("p8").click()
    expect(you("#detail .line .result")).to_have_text("=−0.043")
    you('#figure .node[data-place="y6"]').click()
    expect(you("#detail")).to_have_attribute("data-selected", "y6")
    expect(you("#detail .tangent")).to_be_attached()
    you.press("Escape")
    expect(you("#samples")).to_be_visible()


def test_the_signal_travels_unless_motion_is_reduced(visit):
    for motion, name in [("no-preference", "travel"), ("reduce", "none")]:
        you = visit(reduced_motion=motion).press("ArrowRight").at(0, 1)
        expect(you("#figure .signals path").first).to_have_css("animation-name", name)


def test_training_stops_at_the_goal_and_resets(visit):
    you = visit()
    you("#train").click()
    you.at(2612, 0)
    expect(you("#outcome")).to_contain_text("below 0.01 after 653 epochs")
    expect(you("#where")).to_have_text("653 epochs · 2,612 updates · Eall = 0.00998")
    expect(you("#samples .answer")).to_have_text(["0.107", "0.942", "0.940", "0.962"])
    expect(you("#curve .line-0")).to_have_attribute("d", re.compile(r"^(?:[^L]+L){300}"))
    you("#reset").click()
    you.at(0, 0)("#view-work").click()
    expect(you.place("p0")).to_have_text("0.12")


def test_play_moves_by_beats_then_flat_out_until_paused(visit):
    you = visit()
    you("#speed").select_option("1")
    you("#play").click()
    expect(you("#board")).to_have_attribute("data-beat", re.compile(r"^([2-9]|\d\d)$"))
    you.type("#goal-error", "")
    you("#speed").select_option("6")
    expect(you("#outcome")).to_contain_text("Learning")
    you("#show-network").click()
    expect(you("#figure .delta")).to_have_count(5)
    you("#play").click()
    expect(you("#board")).to_have_attribute("data-updates", re.compile(r"\d{3}"))


def test_language_and_digits_change_in_mid_step(visit):
    you = visit().press("ArrowRight", 7).at(0, 7)
    you("#language").click()
    you("header .digits select").select_option("6")
    expect(you("#board .result")).to_have_text("=−0,092066")
    expect(you.at(0, 7).place("d6")).to_have_text("δ = −0,092066")
    expect(you("#board .sentence")).to_contain_text("выходного нейрона")
    expect(you("#announcer")).to_contain_text("−0,092066")


def test_the_worksheet_has_the_whole_update_and_the_books_slips(visit):
    you = visit(language="ru")
    you("#open-worksheet").click()
    sheet = you.page.frame_locator("iframe").locator("body")
    for text in ["0,685", "0,065", "описка"]:
        expect(sheet).to_contain_text(text)


def test_each_visitor_has_a_run_of_their_own_and_only_the_trained_one_is_listed(visit, own_server):
    first, second = visit(at=own_server), visit(at=own_server, size=PHONE)
    first.press("ArrowRight", 3).at(0, 3)
    second("#next").tap()
    second.at(0, 1)
    first.press("KeyT").at(2612, 0)
    assert [run["id"] for run in own_server.http.post("/api/runs/mine?host=true", json={}).json()] == [first.run_id]


def test_a_dropped_socket_says_so_and_comes_back_to_the_same_beat(visit, own_server):
    you = visit(at=own_server).press("ArrowRight", 36).at(1, 3)
    expect(you.page).to_have_url(re.compile(r"at=1\.3"))
    own_server.kill()
    expect(you("#offline")).to_be_visible()
    you.press("ArrowRight").at(1, 4)
    own_server.start()
    expect(you("#offline")).to_have_count(0)
    you.at(1, 4).press("Digit4").press("ArrowRight").at(2, 0)
    expect(you.page).to_have_url(re.compile(r"at=2\.0"))
    you.page.reload()
    you.at(2, 0)


def test_the_page_prints_numbers_as_python_does():
    random = np.random.default_rng(0)
    values = [0.0, -0.0, 0.125, 0.22499999999999998, 1e-8, 100.0, -4e-4, 999999.9999, 1e300, 0.0005, 0.99996]
    values += (random.normal(size=400) * 10.0 ** random.integers(-9, 8, 400)).tolist()
    script = f"""
        import {{ show }} from "./page/format.ts";
        for (const digits of [1, 3, 9]) for (const value of {values}) console.log(show(value, digits));
    """
    plain = {"LANG": "en_US.UTF-8", "NO_COLOR": "1", "HOME": str(folders.home())}
    command = [deno.find_deno_bin(), "eval", script]
    shown = subprocess.check_output(command, cwd=folders.STATIC.parent, encoding="utf-8", env=plain)
    assert shown.split()[4] == "1·10⁻⁸"
    with_exponents = shown.replace("·10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789"))
    assert with_exponents.split() == [show(value, digits) for digits in (1, 3, 9) for value in values]
