"""Own lessons, and the files that a run is saved as."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest

from servers import Server

FORMAT_1 = Path(__file__).parent.parent / "runs" / "formats" / "lessons-1"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A server whose lessons may be changed."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        (running.home / "lessons").mkdir(exist_ok=True)
        yield running


def save(run, **fields):
    answer = run.server.http.post(f"{run.path}/lesson", json={"title": "Mine", **fields}, headers=run.auth)
    assert answer.status_code == 200, answer.text
    return answer.json()["name"]


def own(host):
    return {each["name"]: each for each in host.http.get("/api/own-lessons").json()}


def test_a_saved_lesson_begins_as_its_run_did_or_at_the_update_on_screen(host):
    run = host.run("or")
    first = run.get("/trace").json()
    run.do("train", updates=6)
    shown = run.get("/trace").json()
    for weights, expected in (({}, first), ({"weights": "current"}, shown)):
        name = save(run, **weights)
        trace = host.run(name).get("/trace").json()
        assert (trace["network"], trace["samples"]) == (expected["network"], expected["samples"])
        assert host.http.get(f"/api/lessons/{name}").json()["stop"] == {"error": 0.01}
    name = save(run, stop={"epochs": 7})
    assert host.http.get(f"/api/lessons/{name}").json()["stop"] == {"epochs": 7}
    assert run.get().json()["updates"] == 6


def test_an_own_lesson_is_renamed_and_deleted_and_its_runs_stay(host):
    name = save(host.run("or"), title="Before")
    run, path = host.run(name), f"/api/lessons/{name}"
    assert host.http.patch(path, json={"title": " "}).status_code == 422
    assert host.http.patch(path, json={"title": "После", "language": "ru"}).status_code == 200
    assert own(host)[name]["title"] == {"en": "После"}
    assert [host.http.delete(path).status_code for _ in range(2)] == [204, 404]
    assert name not in own(host) and run.get("/worksheet.html").status_code == 200
    assert host.http.delete("/api/lessons/or").status_code == 403
    assert host.http.patch("/api/lessons/or", json={"title": "Mine"}).status_code == 403


def test_each_unreadable_file_is_named_hides_no_lesson_and_can_be_removed(host):
    folder, menu = host.home / "lessons", host.http.get("/api/lessons").json()
    lesson = host.http.get("/api/lessons/mazur").text
    contents = {"empty": b"", "cut": b'{"title": \xff', "deep": b"[" * 100_000, "list": b"[]", "or": lesson.encode()}
    for name, content in contents.items():
        (folder / f"{name}.json").write_bytes(content)
    (folder / "folder.json").mkdir()
    (folder / "gone.json").symlink_to(folder / "nothing")
    assert host.http.get("/api/lessons").json() == menu
    damaged = [name for name, each in own(host).items() if "problem" in each]
    assert set(damaged) == {*contents, "folder", "gone"}
    assert "cut.json" in host.http.post("/api/lessons/cut/runs").json()["detail"][0]["msg"]
    assert {host.http.delete(f"/api/lessons/{name}").status_code for name in damaged} == {204}
    assert not own(host).keys() & damaged and host.http.get("/api/lessons").json() == menu


@pytest.mark.parametrize("file", sorted(FORMAT_1.glob("my-*.json")), ids=lambda file: file.stem)
def test_a_lesson_file_of_format_1_opens_with_the_same_numbers(host, file):
    shutil.copy(file, host.home / "lessons")
    expected = json.loads((FORMAT_1 / "errors.json").read_text("utf-8"))[file.stem]
    assert host.run(file.stem).do("train", updates=5)["error"] == pytest.approx(expected, rel=1e-9)


def test_a_lesson_file_of_a_newer_format_asks_for_an_update(quick_server, home):
    (home / "lessons").mkdir(parents=True, exist_ok=True)
    (home / "lessons" / "later.json").write_text('{"format": 3, "novelty": 1}')
    assert "format 3, and this Chalknet reads up to 2" in quick_server.http.post("/api/lessons/later/runs").text


@pytest.mark.parametrize(
    "change", [{"do": "edit", "training": {"rate": 0.1}}, {"do": "change", "data": {"set": "xor"}}], ids=str
)
def test_a_changed_lesson_loses_its_authors_title_and_credit(host, change):
    run = host.run("mazur")
    files = ("/worksheet.html", "/worksheet.tex", "/steps.html")
    assert all("Mazur" in run.get(file).text for file in files)
    assert "credit" in host.http.get(f"/api/lessons/{save(run)}").json()
    assert run.do(**change)["id"] == run.id
    for answer in map(run.get, files):
        assert "Mazur" not in answer.text + answer.headers["content-disposition"]
    assert "credit" not in host.http.get(f"/api/lessons/{save(run)}").json()


def test_public_data_keeps_its_credit_in_a_changed_lesson(host):
    run = host.run("iris")
    run.do("edit", training={"rate": 0.5})
    assert "Fisher" in run.get("/worksheet.html").text


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("Лекция 3", "Лекция 3-run.json"),
        ('../a"b\r\nx: y', "a b x y-run.json"),
        ("...", "chalknet-run.json"),
        ("я" * 200, "я" * 80 + "-run.json"),
    ],
)
def test_a_file_is_named_after_its_run(host, name, saved):
    run = host.run("or")
    run.do("describe", name=name)
    assert unquote(run.get("/file").headers["content-disposition"].split("UTF-8''")[1]) == saved


def test_a_figure_is_of_the_sample_at_the_cursor(host):
    run = host.run("recurrent-xor")
    by_slot = [run.get("/figures/forward.svg", slot=slot).text for slot in range(4)]
    run.do("seek", updates=0, beat=run.get().json()["beats"] // 2)
    assert len(set(by_slot)) == 4 and run.get("/figures/forward.svg").text in by_slot[1:]
    assert run.get("/figures/forward.svg", slot=4).status_code == 422


@pytest.mark.parametrize("lesson", ["or", "recurrent-xor", "spiral", "digits", "large-rate"])
def test_the_offer_is_exactly_what_is_not_refused(host, lesson):
    run = host.run(lesson)
    if lesson == "large-rate":
        assert run.do("train", epochs=100)["status"] == "diverged"
    offer = run.get("/exports").json()
    for name in [*offer["possible"], *offer["refused"]]:
        if name.startswith("practice"):
            body = {"count": 1, "seed": 0, "asks": name.partition("=")[2] or "step"}
            answer = host.http.post(f"{run.path}/practice", json=body, headers=run.auth)
        else:
            answer = run.get(f"/{name}")
        refused = None if answer.is_success else answer.json()["detail"][0]
        assert refused == offer["refused"].get(name), name
