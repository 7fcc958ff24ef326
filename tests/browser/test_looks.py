from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from chalknet.teach.lessons import lessons
from driving import DESKTOP, HALL, PHONE

BLEMISHES = (Path(__file__).parent / "blemishes.js").read_text("utf-8")
IN_BOTH_LANGUAGES = f"""async () => {{
    const look = {BLEMISHES};
    const found = [];
    for (const _ of [1, 2]) {{
        const was = document.documentElement.lang;
        found.push(...look(was));
        document.querySelector("#language").click();
        do await new Promise((resolve) => setTimeout(resolve)); while (document.documentElement.lang === was);
    }}
    return found;
}}"""
SIX_BY_EIGHT = {
    "network": {
        "kind": "recurrent",
        "inputs": 2,
        "neurons": 6,
        "fed": 4,
        "outputs": 2,
        "ticks": 8,
        "decay": {"constant": 0.1},
    },
    "data": {"set": "half_adder", "coding": "-1/1"},
}


def telling_beats(run):
    """The opening, and the middle and the end of each phase's first stretch."""
    phases = [beat["phase"] for beat in run.get("/explanation", count=300, digits=1).json()["beats"]]
    ends = {}
    for n, phase in enumerate(phases):
        if phase not in ends or ends[phase][1] == n - 1:
            ends[phase] = (ends.get(phase, (n,))[0], n)
    last = run.get().json()["beats"] - 1
    return sorted({0, last, *(beat for first, end in ends.values() for beat in ((first + end) // 2, end))})


@pytest.fixture(scope="module")
def runs(server):
    made = {name: server.run(name) for name in lessons.gallery()} | {"six by eight": server.run(SIX_BY_EIGHT)}
    return {name: (run, telling_beats(run)) for name, run in made.items()}


@pytest.mark.parametrize("size", [DESKTOP, HALL, PHONE], ids=str)
def test_no_label_overlaps_clips_or_is_left_untranslated_in_any_lesson(visit, runs, size):
    you, found = visit(None, size), {}
    for name, (run, beats) in runs.items():
        run.do("seek", updates=0)
        you.open(f"/r/{run.id}#key={run.key}")
        trained = run.do("train", epochs=20)["updates"]
        for place in [*((0, beat) for beat in beats), (trained, beats[-2])]:
            run.do("seek", updates=place[0], beat=place[1])
            if blemishes := you.at(*place).settle().page.evaluate(IN_BOTH_LANGUAGES):
                found[name, *place] = sorted(set(blemishes))
    assert found == {}, "\n".join(f"{where}: {what}" for where, what in found.items())


@pytest.mark.parametrize(("size", "language"), [(DESKTOP, "en"), (PHONE, "ru")], ids=str)
def test_every_panel_and_dialog_is_clean_and_passes_axe(visit, size, language):
    def check(name):
        violations = (
            Axe()
            .run(you.settle().page, options={"iframes": False, "resultTypes": ["violations"]})
            .response["violations"]
        )
        found[name] = [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in violations]
        found[name] += you.page.evaluate(BLEMISHES, language)

    you, found = visit("/", size, language), {}
    check("opening")
    you.press("ArrowRight", 3).place("p4").click()
    expect(you("#detail")).to_be_visible()
    check("detail")
    you.press("Escape").press("KeyQ")
    expect(you("#question")).to_be_visible()
    check("question")
    you.press("ArrowLeft").press("KeyM").press("KeyS")
    for group in ("data", "training", "start", "weights", "notation"):
        you.group(group)
    check("set-up")
    you("#setup .titled button").click()
    for dialog in ("bookmarks", "runs", "export", "keys", "import", *(["share"] if size == PHONE else [])):
        you.menu(dialog)
        if dialog == "import":
            you.paste("#table-file", "1;2;3\n4;5;6\n7;8;9\n")
            expect(you("#preview")).to_be_visible()
        if dialog == "share":
            expect(you("#short-link")).to_be_visible()
        check(dialog)
        you.press("Escape")
    for lesson in ("recurrent-xor", "spiral", "digits"):
        you.open(f"/?lesson={lesson}&at=1.4")
        check(lesson)
    assert {name: each for name, each in found.items() if each} == {}


def test_the_question_mark_lists_the_keys_and_the_diagram_works_without_a_pointer(visit):
    you = visit().press("?")
    expect(you("#keys-dialog")).to_contain_text("PageDown")
    you.press("Escape")
    you('#figure [aria-label^="w 12 (1)"]').focus()
    you.press("Enter")
    expect(you("#detail")).to_have_attribute("data-selected", "p1")
    you.press("F2").page.keyboard.type("0.75\n")
    expect(you.place("p1")).to_have_text("0.75")


def test_a_phone_on_its_side_shows_the_figure_the_formula_and_the_steps_together(visit):
    you = visit(size=(800, 390)).press("ArrowRight", 8).at(0, 8).settle()
    for part in ("#figure", "#board .result", "#next"):
        expect(you(part)).to_be_in_viewport(ratio=0.99)


def test_nine_digits_leave_every_weight_on_the_figure(visit):
    you = visit()
    you("header .digits select").select_option("9")
    expect(you.press("ArrowRight", 12).at(0, 12)("#board .result").last).to_have_text("=0.096453248")
    expect(you("#figure .label.weight")).to_have_count(15)
