import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from cases import EXAMPLES, assert_matches, set_up
from chalknet import limits
from chalknet.classroom.desks import stored
from chalknet.classroom.practice import sets_of
from chalknet.refusals import CannotStore, Refusal
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import finish
from chalknet.spec.faults import parse
from chalknet.store.backup import back_up
from chalknet.store.database import VERSION, Database
from chalknet.store.listing import every_run
from chalknet.store.run_file import RunFile, from_file
from chalknet.store.runs import Store
from servers import RemoteDesk, ServerInThread

FORMATS = Path(__file__).parent / "formats"
EXPECTED = json.loads((FORMATS / "expected-1.json").read_text("utf-8"))


def assert_whole(run):
    assert (run.updates, run.beat, run.timeline.head.updates) == (150, 4, 500)
    assert (run.about.name, run.about.notation.delta) == ("Ирисы <1>", "minus")
    assert [(mark.updates, mark.label) for mark in run.about.bookmarks] == [(150, "здесь")]
    assert [edit.updates for edit in run.timeline.edits] == [100]
    assert run.timeline.setup.data.classes == ("big", "small")
    assert run.moment.state.weights.tolist() == EXPECTED["150"]
    for updates in (500, 0):
        finish(run.seek(updates))
        assert run.moment.state.weights.tolist() == EXPECTED[str(updates)]
    # Between checkpoints the weights are replayed, which pins the shuffle, Adam and the edit as well.
    finish(run.seek(120))
    assert_matches(run.moment.state.weights.tolist(), EXPECTED["120"])


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_store_of_every_format_opens_whole(home, version):
    home.mkdir()
    shutil.copy(FORMATS / f"store-{version}.sqlite3", home / "chalknet.sqlite3")
    with closing(Database(home)) as database:
        store = Store(database)
        desk = stored.load(database, stored.with_code(database, EXPECTED["code"])).desk
        run = Run.restored(store.load(desk.run).snapshot)
        assert [(each.id, each.key) for each in every_run(store) if each.code] == [(run.id, run.identity.key)]
        assert desk.is_opened_by(run.identity.key)
        assert [each.count for each in sets_of(database, run.id)] == [2]
        assert store.table(EXPECTED["table"]).rows == 24
    assert_whole(run)


def test_a_format_2_desk_opens_with_its_trail_its_comparison_and_its_answers(home):
    home.mkdir()
    shutil.copy(FORMATS / "store-2.sqlite3", home / "chalknet.sqlite3")
    expected = json.loads((FORMATS / "expected-2.json").read_text("utf-8"))
    with ServerInThread(home) as server:
        desk = RemoteDesk(server, expected)
        now = desk.get().json()
        assert (now["undos"], now["redos"], len(now["compared"]), now["question"]["answers"]) == (2, 1, 1, 2)
        assert (now["run"]["about"]["name"], now["run"]["about"]["goal"]["epochs"]) == ("Понедельник", 50)
        assert desk.do("seek", updates=37)["run"]["network"] == expected["bookmarked"]
        desk.do("seek", updates=100)
        assert [desk.do(verb)["run"]["training"]["rate"] for verb in ("redo", "undo", "undo")] == [0.1, 0.3, 0.8]
        assert [bool(run["differences"]) for run in desk.listed()] == [True, False]


def opened(change=None):
    file = json.loads((FORMATS / "run-1.json").read_text("utf-8"))
    if change:
        change(file)
    return from_file(parse(TypeAdapter(RunFile), file))


def test_a_version_1_file_opens_whole():
    assert_whole(opened())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file.update(version=3, novelty=1), "file_too_new"),
        (lambda file: file.pop("format"), "not_a_run_file"),
        (lambda file: file["checkpoints"].pop("500"), "run_damaged"),
        (lambda file: file["checkpoints"].update({"500": "AAAA"}), "run_damaged"),
        (lambda file: file["checkpoints"].update({"500": "не base64"}), "run_damaged"),
        (lambda file: file["progress"]["edits"][0].update(weights={"999": 1}), "run_damaged"),
        (lambda file: file["progress"].update(updates=501), "run_damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(change, cause):
    with pytest.raises(Refusal) as refused:
        opened(change)
    assert refused.value.cause == cause


def test_a_store_from_a_newer_version_is_refused_and_left_untouched(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "chalknet.sqlite3")) as newer:
        newer.executescript("CREATE TABLE novelty (x); PRAGMA user_version = 99;")
    before = (home / "chalknet.sqlite3").read_bytes()
    with pytest.raises(CannotStore, match="format 99"), Database(home).write():
        pass
    assert (home / "chalknet.sqlite3").read_bytes() == before


def test_a_full_store_says_so_and_keeps_what_it_had(home, monkeypatch):
    monkeypatch.setattr(limits, "STORED_BYTES", 200_000)
    small = Run(Timeline(set_up(EXAMPLES["or"]["spec"])), About(name="kept"))
    small.kept = True
    large = Run(
        Timeline(
            set_up({"network": {"inputs": 64, "layers": [{"size": 99}, {"size": 10}]}, "data": {"set": "digits"}})
        ),
        About(),
    )
    with closing(Database(home)) as database:
        store = Store(database)
        store.save(small.snapshot(), None)
        with pytest.raises(CannotStore, match="disk is full"):
            store.save(large.snapshot(), None)
        assert [each.name for each in every_run(store)] == ["kept"]
        assert database.read("PRAGMA integrity_check") == [("ok",)]


def test_a_backup_leaves_an_older_store_and_its_copy_for_the_older_version(home, tmp_path):
    home.mkdir()
    shutil.copy(FORMATS / "store-1.sqlite3", home / "chalknet.sqlite3")
    back_up(home, tmp_path / "copy")
    dumps = []
    for folder in (home, tmp_path / "copy"):
        with closing(sqlite3.connect(folder / "chalknet.sqlite3")) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (1,)
            dumps.append(sorted(connection.iterdump()))
    assert dumps[0] == dumps[1]


def test_a_backup_that_would_be_no_backup_is_refused_and_leaves_no_store(home, tmp_path):
    def cause(folder):
        with pytest.raises(Refusal) as refused:
            back_up(home, folder)
        assert not (folder / "chalknet.sqlite3").exists()
        return refused.value.cause

    assert cause(home) == cause(tmp_path / "copy") == "nothing_to_back_up"
    (home / "lessons").mkdir(parents=True)
    assert cause(home / "lessons" / "copy") == "backup_in_lessons"
    (home / "chalknet.sqlite3").write_text("no database" * 100)
    assert cause(tmp_path / "copy") == "store_damaged"
