"""A fault in making a part of a frame costs the page that part, and is told to the user and the log."""

import pytest
from playwright.sync_api import expect

from chalknet.frames import explanation, failures, parts
from chalknet.web.live import state
from servers import ServerInThread

NEEDED = {"scene", "settings", "weights"}


@pytest.fixture(scope="module")
def inside(tmp_path_factory):
    with ServerInThread(tmp_path_factory.mktemp("home")) as server:
        yield server


def fail(*_):
    raise RuntimeError("planted")


def test_the_page_works_without_any_other_parts_and_the_fault_is_logged_once(visit, inside, monkeypatch, caplog):
    monkeypatch.setattr(failures, "_logged", set())
    monkeypatch.setattr(explanation, "beat_page", fail)
    for name in parts.MAKERS.keys() - NEEDED:
        monkeypatch.setitem(parts.MAKERS, name, fail)
    student = visit(None, at=inside)
    student.page.goto(f"{inside.url}/r/{inside.run('circle').id}")
    expect(student("#part-failed")).to_contain_text("Part of the page is missing")
    student("#view-learn").click()
    for plot in ("curve", "surface", "try", "network", "map"):
        student(f"#show-{plot}").click()
        expect(student(f"#show-{plot}")).to_have_attribute("aria-pressed", "true")
    student("#train").click()
    expect(student("#outcome")).to_contain_text("The error is below")
    assert [str(record.exc_info[1]) for record in caplog.records if record.exc_info] == ["planted"]

    monkeypatch.undo()
    student.choose("xor-stall").at(0, 0)
    expect(student("#part-failed")).to_have_count(0)


def test_a_part_that_fails_later_leaves_no_old_numbers(visit, inside, monkeypatch):
    student = visit(None, at=inside)
    student.page.goto(f"{inside.url}/r/{inside.run('circle').id}")
    student("#view-learn").click()
    expect(student("#test-accuracy")).to_contain_text("%")
    monkeypatch.setitem(parts.MAKERS, "scores", fail)
    student("#train").click()
    expect(student("#test-accuracy dd")).to_have_text("—")
    student("#part-failed button").click()
    expect(student("#part-failed")).to_have_count(0)


def test_a_run_that_cannot_be_drawn_at_all_says_so_and_offers_a_lesson(visit, inside, monkeypatch):
    student = visit(None, at=inside)
    for name in [*sorted(NEEDED), "state"]:
        if name == "state":
            monkeypatch.setattr(state, "page_state", fail)
        else:
            monkeypatch.setitem(parts.MAKERS, name, fail)
        student.page.goto(f"{inside.url}/r/{inside.run('mazur').id}")
        expect(student("#lost")).to_contain_text("This run cannot be shown")
        monkeypatch.undo()
        if name != "state":  # for that one, the page tries again by itself
            student(".lost button").click()
        student.at(0, 0)
