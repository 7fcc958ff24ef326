"""What `chalknet publish` chooses, refuses and replaces. tests/browser/test_published.py has the site itself."""

import json

import pytest
from click.testing import CliRunner

from chalknet.cli import main
from chalknet.publishing import chosen, site

LINE = {"inputs": 1, "layers": [{"size": 1, "activation": "linear"}]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--practice abc", "--url: The sheets"),
        ("--practice abc --url https://example.org/a", "no practice set abc"),
        ("--url example.org", "--url: "),
        ("--include nothing", "nothing"),
        ("", "its own index.html"),
    ],
)
def test_bad_input_is_refused_before_anything_is_downloaded_or_written(tmp_path, monkeypatch, options, words):
    monkeypatch.setenv("CHALKNET_CACHE", str(tmp_path / "cache"))
    (tmp_path / "index.html").write_text("hers")
    result = CliRunner().invoke(main, ["publish", str(tmp_path), *options.split()])
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_with_no_registry_it_says_that_it_needs_the_internet_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CHALKNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    result = CliRunner().invoke(main, ["publish", str(tmp_path / "site")])
    assert (result.exit_code, "needs the internet, for PyPI and npm" in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["cache"]


def test_a_lesson_with_a_table_goes_only_when_named_and_then_without_the_tables_id(quick_server, home):
    table = quick_server.http.post("/api/tables", content="hours,mark\n1,2\n2,5\n3,7\n").json()["id"]
    (home / "lessons").mkdir()
    for name, data in (("marks", {"table": table, "targets": [1]}), ("typed", {"inputs": [[1]], "targets": [[1]]})):
        lesson = {"title": {"en": name}, "spec": {"network": LINE, "data": data}}
        (home / "lessons" / f"{name}.json").write_text(json.dumps(lesson))
    (home / "lessons" / "broken.json").write_text("{")
    impossible = lesson | {"steps": [{"text": {"en": "Go"}, "change": {"training": {"rate": -1}}}]}
    (home / "lessons" / "impossible.json").write_text(json.dumps(impossible))
    assert list(map(list, chosen.own_lessons((), ()))) == [["typed"], ["marks"], ["broken", "impossible"]]
    (marks,) = chosen.own_lessons(["marks"], ["typed"]).published.values()
    assert marks.dataset.rows == 3
    assert table not in marks.model_dump_json()


def test_publishing_again_removes_only_its_own_outdated_files(tmp_path):
    folder = tmp_path / "site"
    site.write(folder, {"index.html": b"1", "parts/old.bin": b""}, {"practice/a/sheets.html": b""})
    for own in ("CNAME", "static/notes.pdf"):
        (folder / own).parent.mkdir(exist_ok=True)
        (folder / own).touch()
    site.check_folder(folder)
    site.write(folder, {"index.html": b"2", "parts/new.bin": b""}, {})
    left = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    kept = {"CNAME", "static/notes.pdf", "practice/a/sheets.html", "chalknet-files.json"}
    assert left == {"index.html", "parts/new.bin", *kept}
