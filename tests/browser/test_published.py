"""A published site in real browsers. Python takes seconds to start in one, so each test goes a long way."""

import base64
import gzip
import io
import json
import re
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from playwright.sync_api import expect

from cases import EXAMPLES
from chalknet.publishing.downloads import PINS
from chalknet.teach.lessons.lessons import BUILT_IN, files_in
from driving import PHONE, Visitor
from engines import ENGINES, RIGHT
from servers import ServerInThread
from sites import SUB_PATH, Site
from teach.exercises.samples import solved, textbook

LINE = {"inputs": 1, "layers": [{"size": 1, "activation": "linear"}]}
PYTHON = 120_000
# The page's own fetch, which on a site leads to the worker.
CALL = """async ([path, body]) => {
    const content = body && Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0));
    const answer = await fetch("." + path, body ? { method: "POST", body: content } : {});
    return [answer.status, await answer.text()];
}"""


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    """Her store holds a run, a table, two lessons, one of them with that table, and a practice set."""
    home = tmp_path_factory.mktemp("teacher")
    with pytest.MonkeyPatch.context() as patch, ServerInThread(home) as server:
        patch.setenv("CHALKNET_HOME", str(home))
        table = server.http.post("/api/tables", content="hours,SecretMarks\n1,2\n2,5\n3,7\n4,9\n").json()["id"]
        marks, run = server.run({"network": LINE, "data": {"table": table, "targets": [1]}}), server.run("or")
        for each, title in ((marks, "Marks"), (server.run("mazur"), "Мой пример")):
            assert server.http.post(f"{each.path}/lesson", json={"title": title}, headers=each.auth).is_success
        made = server.http.post(f"{run.path}/practice", json={"count": 3, "seed": 0}, headers=run.auth).json()
        run.do("describe", name="SecretLecture")
        seats = server.http.get(f"/api/practice/{made['id']}", headers={"authorization": f"Bearer {made['key']}"})
    tokens = [link.removeprefix("/v/") for link in seats.json()["links"]]
    secrets = ["SecretMarks", "SecretLecture", str(home), table, run.id, run.key, made["id"], made["key"], *tokens]
    return SimpleNamespace(home=home, practice=made["id"], secrets=secrets)


@pytest.fixture(scope="module")
def site(teacher, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("www")) as served:
        served.printed = served.publish(teacher.home, "--practice", teacher.practice)
        yield served
    assert [each for each in served.answered if each[1] >= 400 or not each[0].startswith(SUB_PATH)] == []


def call(page, path, body=None):
    content = body if isinstance(body, bytes) else body and json.dumps(body).encode()
    status, text = page.evaluate(CALL, [path, content and base64.b64encode(content).decode()])
    assert status == 200, (path, text)
    return text


def assert_close(found, expected, path=""):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for key in expected.keys() - {"id"}:
            assert_close(found[key], expected[key], f"{path}.{key}")
    elif isinstance(expected, list):
        for n, pair in enumerate(zip(found, expected, strict=True)):
            assert_close(*pair, f"{path}.{n}")
    else:
        assert found == (pytest.approx(expected, abs=1e-9, rel=1e-9) if isinstance(expected, float) else expected), path


def tab(you, path, script=""):
    """Another tab of the same browser."""
    page = you.context.new_page()
    page.add_init_script(script)
    page.on("pageerror", lambda error: you.faults.append(error.stack))
    page.goto(you.server.url + path)
    return page


def unpacked(folder):
    """Every file of the site, and every file inside those."""
    for path in filter(Path.is_file, folder.rglob("*")):
        content = path.read_bytes()
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from ((name, archive.read(name)) for name in archive.namelist())
        else:
            yield path.name, content


def test_a_site_is_small_has_its_licences_and_holds_nothing_that_she_did_not_choose(site, teacher):
    files = dict(unpacked(site.folder))
    everything = b"".join([*files.values(), *map(str.encode, files)])
    assert [secret for secret in teacher.secrets if secret.encode() in everything] == []
    assert "Мой пример".encode() in everything
    assert "--include my-marks" in site.printed
    large = [path.stat().st_size for path in site.folder.glob("parts/*.bin") if path.stat().st_size > 10**6]
    scripts = [path.read_bytes() for path in (*site.folder.glob("parts/*.js"), site.folder / "static" / "app.js")]
    assert sum(large) + len(gzip.compress(b"".join(scripts))) < 15e6
    licences = files["LICENSES.txt"].decode().lower().replace("_", "-")
    pinned = re.findall(r"^([\w-]+)==", (PINS / "requirements.txt").read_text(), re.MULTILINE)
    assert [name for name in (*pinned, "markupsafe", "pyodide", "cpython", "preact") if name not in licences] == []


def test_every_dependency_is_pinned_for_the_browser_or_only_serves():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    pinned = set(re.findall(r"^([\w-]+)==", (PINS / "requirements.txt").read_text(), re.MULTILINE))
    servers = {"click", "httptools", "ifaddr", "numba", "threadpoolctl", "tqdm", "uvicorn", "uvloop", "websockets"}
    assert needed - pinned - servers == set()


def first_seconds(you, site):
    """The first lesson is stepped before Python has come, and what was asked of it meanwhile is then done."""
    site.large_files.clear()
    you.page.goto(f"{site.url}/")
    you.at(0, 0).press("ArrowRight", 5).at(0, 5)
    expect(you("#board")).to_contain_text("0.612")
    expect(you("#python progress")).to_be_visible()
    you.press("KeyM").press("KeyT")
    site.large_files.set()
    expect(you("html")).to_have_attribute("data-python", "ready", timeout=PYTHON)
    you.at(2612, 0).press("BracketLeft").at(0, 5).press("End").at(2612, 0)
    you.page.wait_for_url("**/?r=*")
    return f"/api/runs/{you.page.url.rpartition('=')[2]}"


def same_as_on_a_server(page, path, server):
    run = server.run("or")
    run.do("train", error=0.01)
    for reading in ("/trace", "/history"):
        assert_close(json.loads(call(page, path + reading)), run.get(reading).json(), reading)
    for handout in ("worksheet.html", "worksheet.tex", "steps.html", "figures/backward.svg"):
        asked = {"updates": 0, "language": "ru"}
        assert call(page, f"{path}/{handout}?updates=0&language=ru") == run.get(f"/{handout}", **asked).text
    assert "def predict" in call(page, f"{path}/network.py")

    specs = {name: server.http.get(f"/api/lessons/{name}").json()["spec"] for name in files_in(BUILT_IN)}
    for name, spec in (specs | {name: example["spec"] for name, example in EXAMPLES.items()}).items():
        # Diverging blows up a difference in the last bit, as it does between any two processors.
        job = {**spec, "stop": {"updates": 3 if name == "large-rate" else 20}}
        assert_close(json.loads(call(page, "/api/train", job)), server.http.post("/api/train", json=job).json(), name)

    book, workbook = openpyxl.Workbook(), io.BytesIO()
    rows = [("рост", "ответ"), *((150.5 + n, "да" if n > 5 else "нет") for n in range(12))]
    for row in rows:
        book.active.append(row)
    book.save(workbook)
    for table in (workbook.getvalue(), "".join(f"{a};{b}\n" for a, b in rows).encode("cp866")):
        read = json.loads(call(page, "/api/tables", table))
        assert_close(read, server.http.post("/api/tables", content=table).json())


def slow_work_is_done_ahead_or_left_out(you, server):
    """In a browser, the gallery's trainings would be cut short, and the trials for a table would take minutes."""
    drawn = "/api/lessons/iris/thumbnail"
    assert json.loads(call(you.page, drawn)) == server.http.get(drawn).json()
    you.menu("import")
    you.paste("#table-file", "area;price\n" + "".join(f"{30 + 7 * k % 90};{5 * (7 * k % 90) + k}\n" for k in range(40)))
    you("#use-table").click()
    expect(you("#baseline")).to_contain_text("Always guessing the mean")


def homework_is_checked(you, site):
    (sheets,) = site.folder.glob("practice/*/sheets.html")
    link = re.findall(rf"{re.escape(site.url)}(/practice\.html\?v=[\w-]+)", sheets.read_text("utf-8"))[-1]
    student = tab(you, link)
    student.set_viewport_size(dict(zip(("width", "height"), PHONE, strict=True)))
    expect(student.locator("h1")).to_have_text("Variant 3")
    exercise, variants = textbook()
    slipped = solved(exercise, variants[2], slip="sign")
    for name in exercise.asked[:6]:
        expect(student.locator(".box.active input")).to_have_attribute("name", name)
        student.locator(".box.active input").press_sequentially(f"{slipped[name]:.3f}")
        student.keyboard.press("Enter")
    expect(student.locator(".box.wrong")).to_have_count(1)
    expect(student.locator("body")).to_contain_text("sign")
    return link


def test_one_person_can_do_everything_with_the_servers_numbers_and_keeps_it(browser, site, server, visit):
    you = Visitor(browser, site)
    path = first_seconds(you, site)
    same_as_on_a_server(you.page, path, server)

    slow_work_is_done_ahead_or_left_out(you, server)

    you("#open-menu").click()
    expect(you("#menu-runs")).to_be_visible()
    expect(you("#open-practice, #menu-practice, #menu-ask, a[href$='/docs']")).to_have_count(0)
    you.press("Escape").choose("my-мой-пример").press("ArrowRight", 3).at(0, 3)
    you("#lesson").click()
    expect(you("#gallery-dialog section:has([data-lesson='my-мой-пример']) h3")).to_have_text("From your teacher")
    you.press("Escape")
    you("#open-share").click()
    link = you("#step-link").input_value().removeprefix(site.url)
    board = you("#board").text_content()
    expect(visit(link).at(0, 3)("#board")).to_have_text(board)
    second = tab(you, link)
    expect(second.locator("#board")).to_have_text(board)
    seat = homework_is_checked(you, site)

    # A browser that cannot share a worker starts another, which takes over all that was kept.
    alone = tab(you, f"/?r={path.rpartition('/')[2]}", "delete window.SharedWorker")
    expect(alone.locator('#board[data-updates="2612"]')).to_be_attached(timeout=PYTHON)
    second.keyboard.press("KeyT")
    expect(second.locator("#python")).to_contain_text("another tab")
    answers = json.loads(call(alone, f"/api/seats/{seat.rpartition('=')[2]}"))["answers"]
    assert sorted(answer["slips"] for answer in answers.values()) == [[]] * 5 + [["sign"]]
    assert sorted(run["head"] for run in json.loads(call(alone, "/api/runs/mine?host=true", b"{}"))) == [0, 2612]
    alone.evaluate("() => (history.pushState(null, '', '?r=0123456789abcdef'), dispatchEvent(new Event('popstate')))")
    expect(alone.locator("#notice")).to_contain_text("use Share")
    you.context.close()
    assert you.faults == []


def test_the_worker_starts_inside_another_sites_page(browser, site):
    page = browser.new_page()
    (site.folder / "outer.html").write_text(f'<link rel="icon" href="data:,"><iframe src="{site.url}/?embed"></iframe>')
    page.goto(f"{site.url}/outer.html".replace("127.0.0.1", "localhost"))
    expect(page.frame_locator("iframe").locator("html")).to_have_attribute("data-python", re.compile("starting|ready"))
    page.close()


@pytest.mark.parametrize("engine", ENGINES)
def test_a_short_walk_in_another_engine(site, server, engine):
    """With no graphics card, whatever moves on the page is costly, so the training is not watched."""
    job = {**EXAMPLES["or"]["spec"], "stop": {"error": 0.01}}
    with ENGINES[engine]() as window:
        window.open(f"{site.url}/")
        window.wait("!!$('#board[data-beat]')")
        window.press(RIGHT * 5)
        window.wait("$('#board').textContent.includes('0.612')")
        train = f"window.fetch('./api/train', {{ method: 'POST', body: {json.dumps(json.dumps(job))} }})"
        window.value(f"void {train}.then(async (answer) => window.found = await answer.text())")
        while not (found := window.value("new Promise((done) => setTimeout(() => done(window.found), 500))")):
            assert window.value("document.documentElement.dataset.python") != "failed"
            assert window.value("performance.now()") < PYTHON
        window.press(f"5{RIGHT}")
        window.wait("""!!$('#board[data-updates="4"]')""")
        assert window.value("[document.documentElement.dataset.python, ...faults]") == ["ready"]
    assert_close(json.loads(found), server.http.post("/api/train", json=job).json())
