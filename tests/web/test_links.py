"""Links that carry a run."""

import base64
import json
import zlib
from pathlib import Path

import pytest

# Made by the first version of the format. Links that have been posted must go on opening.
POSTED = (Path(__file__).parent.parent / "runs" / "formats" / "link-1.txt").read_text().strip()


def link_of(run):
    answer = run.get("/link")
    assert answer.status_code == 200, answer.text
    return answer.json()["link"]


def opened(server, link):
    return server.http.get(f"/api/runs/{server.desk(setup=link.removeprefix('/#setup=')).run['id']}").json()


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


def test_a_lesson_that_is_only_looked_at_is_linked_by_name(server):
    desk = server.desk(lesson="mazur", updates=1, beat=4)
    assert server.http.get(f"/api/runs/{desk.run['id']}/link").json() == {"link": "/?lesson=mazur&at=1.4"}


@pytest.mark.parametrize("lesson", ["or", "circle", "recurrent-xor", "iris"])
def test_a_link_opens_at_its_place_with_its_past_and_trains_on_alike(server, lesson):
    run = server.run(lesson)
    run.do("train", updates=300)
    run.do("edit", training={"rate": 0.011})
    run.do("train", updates=400)
    run.do("seek", updates=500, beat=3)
    link = link_of(run)
    assert run.id not in zlib.decompress(base64.urlsafe_b64decode(link[8:] + "==")).decode()
    desk = server.desk(setup=link.removeprefix("/#setup="))
    assert [desk.run[key] for key in ("updates", "beat", "head", "kept")] == [500, 3, 500, False]
    desk.do("train", updates=200)
    for updates in (0, 301, 500, 700):
        trace = server.http.get(f"/api/runs/{desk.run['id']}/trace", params={"updates": updates})
        assert trace.json() == run.get("/trace", updates=updates).json()


def test_a_link_carries_the_rows_of_a_small_table_and_not_its_id(server):
    table = server.http.post("/api/tables", content="hours,mark\n1,2\n2,5\n3,7\n4,9\n").json()["id"]
    run = server.run({"network": {"inputs": 1, "layers": [{"size": 1}]}, "data": {"table": table, "targets": [1]}})
    link = link_of(run)
    assert table not in zlib.decompress(base64.urlsafe_b64decode(link[8:] + "==")).decode()
    assert opened(server, link)["error"] == run.get().json()["error"]


def test_a_link_of_the_first_format_opens(server):
    found = opened(server, POSTED)
    assert (found["updates"], found["error"]) == (2612, pytest.approx(0.00997629))


def test_a_large_run_has_no_link(server):
    assert server.run("digits").get("/link").json()["detail"][0]["type"] == "link_too_long"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POSTED[:-9], "link_damaged"),
        ("", "link_damaged"),
        ("ссылка", "link_damaged"),
        (packed(b" " * 4_000_000), "link_damaged"),
        (packed(json.dumps({"version": 2}).encode()), "link_too_new"),
    ],
    ids=["cut", "empty", "words", "swelling", "newer"],
)
def test_a_bad_link_is_refused(server, text, cause):
    assert server.http.post("/api/desks", json={"setup": text}).json()["detail"][0]["type"] == cause
