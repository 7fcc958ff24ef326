from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from chalknet.teach.lessons import lessons
from driving import DESKTOP, HALL, PHONE
from servers import RemoteDesk

BLEMISHES = (Path(__file__).parent / "blemishes.js").read_text("utf-8")
INSPECTION = (Path(__file__).parent / "inspection.js").read_text("utf-8")
# Nothing needs painting to be measured, and painting is most of the cost.
PREPARE = f"""() => {{
    window.inspect = ({INSPECTION}).bind(null, {BLEMISHES});
    document.body.style.opacity = 0;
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


class Inspector:
    """One page, whose desk is moved from outside. At each place it is looked over in every size and both languages."""

    def __init__(self, you):
        self.you, self.sizes, self.found = you, [DESKTOP, HALL, PHONE], {}
        stored = "name => JSON.parse(localStorage[name] ?? sessionStorage[name])"
        own = {"id": you.page.evaluate(stored, "chalknet.desk"), "key": you.page.evaluate(stored, "chalknet.key")}
        self.desk = RemoteDesk(you.server, own)
        you.page.evaluate(PREPARE)

    def look(self, where, run, *shown, watch=None):
        shown = [f'#board[data-run="{run["id"]}"][data-updates="{run["updates"]}"][data-beat="{run["beat"]}"]', *shown]
        for width, height in self.sizes:
            if (size := {"width": width, "height": height}) != self.you.page.viewport_size:
                self.you.page.set_viewport_size(size)
            if blemishes := self.you.page.evaluate("asked => inspect(asked)", {"shown": shown, "watch": watch}):
                self.found[where, run["updates"], run["beat"], width] = blemishes
        self.sizes.reverse()  # the next place begins in the size that this one ended in

    def look_at_the_middles(self, where):
        """Of the phases in which the figure changes most. A lesson's steps stop at the phases' ends."""
        path = f"/api/runs/{self.desk.run['id']}/explanation"
        beats = self.you.server.http.get(path, params={"count": 300, "digits": 1}).json()["beats"]
        for phase in ("forward", "backward", "update"):
            if stretch := [n for n, beat in enumerate(beats) if beat["phase"] == phase]:
                self.look(where, self.desk.do("seek", updates=0, beat=stretch[len(stretch) // 2])["run"], "#run.work")

    def report(self):
        return "\n".join(f"{where}: {what}" for where, what in self.found.items())


def test_every_lesson_is_clean_in_both_views_and_shows_what_it_says_to_watch(visit):
    inspector = Inspector(visit())
    desk = inspector.desk
    for name, lesson in lessons.gallery().items():
        desk.do("open", lesson=name)
        inspector.look_at_the_middles(name)
        for n, step in enumerate(lesson.steps):
            run = desk.do("lesson_step", step=n)["run"]
            inspector.look(f"{name}, step {n}", run, f'#lesson-strip[data-step="{n}"]', watch=step.watch)
    assert inspector.found == {}, inspector.report()


def test_a_crowded_network_is_clean_with_each_plot_as_the_large_one(visit, server):
    inspector, crowded = Inspector(visit()), server.run(SIX_BY_EIGHT)
    inspector.desk.do("open", run=crowded.id, key=crowded.key)
    inspector.look_at_the_middles("six by eight")
    run = inspector.desk.do("train", epochs=20)["run"]
    for plot in ("map", "samples", "ticks", "deltas", "neurons", "network"):
        inspector.desk.do("show", large=plot)
        inspector.look(plot, run, f'#show-{plot}[aria-pressed="true"]')
    assert inspector.found == {}, inspector.report()


def test_an_updated_bias_keeps_its_old_value_only_where_the_figure_has_room_for_both(visit, server):
    hidden = {"size": 2, "weights": [[0.31, None], [None, 0.16]], "biases": [-0.36, -0.84]}
    network = {"inputs": 2, "layers": [hidden, {"size": 1, "weights": [[0.66, -0.05]], "biases": [0.39]}]}
    network["frozen"] = ["layers.1.weights.0.0"]
    run = server.run({"network": network, "data": {"inputs": [[0.68, 0.39]], "targets": [[0.51]]}})
    phases = [beat["phase"] for beat in run.get("/explanation").json()["beats"]]
    last = phases.index("check") - 1
    run.do("seek", updates=0, beat=last)
    you = visit(f"/r/{run.id}#key={run.key}", PHONE).at(0, last).settle()
    expect(you("#figure .label.active")).to_have_text("b = −0.840")
    you.page.set_viewport_size({"width": DESKTOP[0], "height": DESKTOP[1]})
    expect(you("#figure .label.active")).to_have_text("b: −0.84 → −0.840")


def test_planted_blemishes_are_found(visit):
    you = visit("/?lesson=half-adder")
    assert you.page.evaluate(BLEMISHES, "en") == []
    you.page.evaluate(
        """() => {
            const one = (selector) => document.querySelector(selector);
            one("#figure .data-name text").setAttribute("textLength", 2);
            one("#figure .data-name text").setAttribute("lengthAdjust", "spacingAndGlyphs");
            one("#figure .heading text").setAttribute("x", 0);
            one("#figure .label.weight").setAttribute("font-size", 9);
            one("#board .sentence").style.marginTop = "-1.5em";
            one("#next").append(" далее");
        }"""
    )
    kinds = {blemish.partition(":")[0] for blemish in you.page.evaluate(BLEMISHES, "en")}
    assert kinds >= {"squeezed", "clipped", "tiny", "overlap", "untranslated"}


@pytest.mark.parametrize(("size", "language", "theme"), [(DESKTOP, "en", "light"), (PHONE, "ru", "dark")], ids=str)
def test_every_panel_and_dialog_is_clean_and_passes_axe(visit, size, language, theme):
    def check(name):
        violations = (
            Axe()
            .run(you.settle().page, options={"iframes": False, "resultTypes": ["violations"]})
            .response["violations"]
        )
        found[name] = [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in violations]
        found[name] += you.page.evaluate(BLEMISHES, language)

    you, found = visit("/", size, language, color_scheme=theme), {}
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
    you("#view-learn").click()
    expect(you("#image-network")).to_be_visible()
    check("learning")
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


def test_a_diverging_networks_numbers_keep_to_their_spots(visit, server):
    layers = [{"size": 3, "activation": "linear"}, {"size": 2, "activation": "linear"}]
    data = {"inputs": [[3, -2], [1, 4], [-2, 2]], "targets": [[1, 2], [-3, 1], [2, 0]]}
    run = server.run({"network": {"inputs": 2, "layers": layers}, "data": data, "training": {"rate": 0.9}})
    inspector = Inspector(visit())
    inspector.desk.do("open", run=run.id, key=run.key)
    inspector.desk.do("train", updates=4)
    inspector.desk.do("show", view="work")
    for updates in (3, 4):
        inspector.look("diverging", inspector.desk.do("seek", updates=updates, beat=11)["run"], "#run.work")
    assert inspector.found == {}, inspector.report()
