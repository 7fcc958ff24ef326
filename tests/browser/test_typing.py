"""Number fields, pasted matrices, and what the page says of a refused or a forced setting."""

import json
import re
import subprocess

import deno
import pytest
from playwright.sync_api import expect

# The text; then its value as an answer, in an English field, and in a field for whole numbers.
READINGS = [
    ("10,000", 10, 10_000, 10_000),
    ("10.000", 10, 10, 10_000),
    ("-1,234", -1.234, -1234, -1234),
    *((text, value, value, value) for text, value in {
        "10 000": 10_000, "10\xa0000": 10_000, "10\u202f000": 10_000, "1,000,000": 1e6, "1.000.000": 1e6,
        "1,000.5": 1000.5, "1 000,5": 1000.5, "1.000,5": 1000.5, "0,125": 0.125, "1,5": 1.5, "1234,567": 1234.567,
        "−1e-3": -0.001, "1,500e3": 1500, " .5 ": 0.5, "1 0": None, "1\t000": None, "1,00,0": None, "1,000,5": None,
        "1 000 00": None, "": None, "1e999": None,
    }.items()),
]  # fmt: skip


def test_a_number_is_read_as_it_was_meant(pytestconfig):
    script = f"""
        import {{ readNumber }} from "{(pytestconfig.rootpath / "static/page/typed.ts").as_uri()}";
        const texts = {json.dumps([text for text, *_ in READINGS])};
        console.log(JSON.stringify(texts.map((text) => [text, ...["", ",", ",."].map((m) => readNumber(text, m))])));
    """
    printed = subprocess.run([deno.find_deno_bin(), "eval", script], capture_output=True, encoding="utf-8", check=True)
    assert list(map(tuple, json.loads(printed.stdout))) == READINGS


def test_no_digit_is_dropped_after_esc(visit):
    you = visit("/?lesson=large-rate").press("KeyS")
    you.group("training")
    you("#rate").click()
    you.page.keyboard.type("7")
    you.press("Escape")
    expect(you("#rate")).to_have_value("1")
    you.page.keyboard.type("1.5\n", delay=30)
    expect(you(".last-edit")).to_contain_text("1.5")
    you("#rate").click()
    you.press("Escape", 2)
    expect(you("#rate")).not_to_be_focused()


@pytest.mark.parametrize(("language", "rate"), [("en", "1500"), ("ru", "1,5")])
def test_thousands_are_thousands(visit, language, rate):
    you = visit(language=language).press("KeyS")
    for text, epochs in (("10,000", "10000"), ("20 000", "20000")):
        you.type("#goal-epochs", text)
        expect(you("#goal-epochs")).to_have_value(epochs)
    you.group("training")
    you.type("#rate", "1,500")
    expect(you("#rate")).to_have_value(rate)


@pytest.mark.parametrize(("lesson", "language"), [("circle", "ru"), ("recurrent-xor", "en")])
def test_every_number_field_is_named_when_its_value_is_refused(visit, lesson, language):
    you = visit(f"/?lesson={lesson}", language=language).press("KeyS")
    for group in ("data", "training", "start"):
        you.group(group)
    expect(you("#data-bits, #data-test, #set optgroup").first).to_be_attached()
    fields = you("#setup input.number, #playing input.number").all()
    assert len(fields) > 12
    for field in fields:
        label = field.get_attribute("aria-label")
        field.focus()
        field.fill("-1e9")
        field.press("Enter")
        words = "[^a-z]{10,}(«all».*)?" if language == "ru" else "(Must|Give) .*"
        expect(you("#notice")).to_have_text(re.compile(rf"^{re.escape(label)}: {words}$"))
        field.press("Escape")


def test_a_refused_tick_is_named_and_goes_back(visit):
    you = visit("/?lesson=curve", language="ru").press("KeyS")
    you.group("data")
    you(".features input").first.click()
    expect(you("#notice")).to_contain_text("Входы сети: Нужен хотя бы 1 элемент.")
    expect(you(".features input").first).to_be_checked()


def test_a_matrix_is_laid_out_and_pasted_as_its_indices_say(visit, server):
    you = visit("/?lesson=han-kamber").press("KeyS")
    you.group("weights")
    cells = '.weight-grid[data-path="layers.0.weights"] input'
    you.paste(cells, "1 2 3\n4 5 6")
    expect(you("#notice")).to_contain_text("takes 3×2 numbers (rows × columns), and 2×3 were pasted")
    you.paste(cells, "1 2\n3 4\n5 6")
    expect(you(cells).nth(2)).to_have_value("3")
    you.paste(cells, "7 8")
    expect(you(cells).nth(1)).to_have_value("8")
    network = server.http.get(f"/api/runs/{you.run_id}").json()["network"]
    assert network["layers"][0]["weights"] == [[7, 3, 5], [8, 4, 6]]


def test_a_setting_that_forces_another_says_so(visit):
    you = visit("/?lesson=iris").press("KeyS")
    you.group("training")
    you("#loss").select_option("binary_cross_entropy")
    expect(you("#notice")).to_contain_text("with it. Output activation: sigmoid.")
    you(".layers select").last.select_option("tanh")
    expect(you("#notice")).to_contain_text("with it. Error function: half the sum of squares.")
    you.type("#momentum", "0.5")
    expect(you(".last-edit")).to_contain_text("0.5")
    you("#optimizer").select_option("adam")
    expect(you("#notice")).to_contain_text("with it. Momentum μ: 0.")
