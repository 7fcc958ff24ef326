import re

import pytest

from cases import EXAMPLES
from teach.exercises.samples import solved, textbook


def bearer(key):
    return {"authorization": f"Bearer {key}"}


class Practice:
    def __init__(self, server, run=None, **body):
        self.http, self.run = server.http, run or server.run()
        made = self.http.post(f"{self.run.path}/practice", json={"count": 2, "seed": 0, **body}, headers=self.run.auth)
        assert made.status_code == 200, made.text
        self.id, self.key = made.json()["id"], made.json()["key"]
        self.path = f"/api/practice/{self.id}"

    def get(self, tail="", **query):
        return self.http.get(self.path + tail, params=query, headers=bearer(self.key))

    def join(self, browser="a"):
        return "/api/seats/" + self.http.post(f"{self.path}/seats", json={"browser": browser * 32}).json()["token"]


@pytest.fixture(scope="module")
def made(server):
    return Practice(server)


def right_answers(number=1):
    exercise, variants = textbook()
    return solved(exercise, variants[number - 1], "answers")


def test_every_route_but_a_students_own_needs_its_key(server, made):
    token = made.join().rsplit("/", 1)[1]
    paths = server.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if "practice" in paths[path][method]["tags"]]
    for_students = [route for route in routes if "/seats" in route[1]]
    assert (len(routes), len(for_students)) == (14, 4)
    for method, path in set(routes) - set(for_students):
        own_id, others_key = (made.run.id, made.key) if "/runs/" in path else (made.id, made.run.key)
        for headers, status in (({}, 401), (bearer(others_key), 403), (bearer(token), 403)):
            answer = server.http.request(method, path.format(id=own_id), headers=headers, json={"count": 1})
            assert answer.status_code == status, (method, path)
    for method, path in for_students:
        body = {"answers": {}} if "token" in path else {"browser": "a" * 32}
        answer = server.http.request(method, path.format(id=token, token=made.id), json=body)
        assert answer.status_code == 404, (method, path)
    assert made.get().status_code == 200


def test_a_student_is_told_no_answer_no_key_and_no_other_link(server, made):
    seat = made.join("b")
    task = server.http.get(seat)
    marked = server.http.post(f"{seat}/answers", json={"answers": dict.fromkeys(right_answers(), 7)})
    assert {each["verdict"] for each in marked.json().values()} == {"wrong"}
    assert all(each.keys() == {"value", "verdict", "slips"} and each["value"] == 7 for each in marked.json().values())
    assert not task.json()["givens"].keys() & right_answers().keys()
    assert set(re.findall(r"\d\.\d{3,}", task.text)) == {"0.001"}
    tokens = [link.removeprefix("/v/") for link in made.get().json()["links"]]
    assert not any(secret in task.text for secret in (made.key, made.run.key, made.run.id, *tokens))


def test_answers_survive_a_kill_and_the_set_outlives_its_run(own_server):
    made = Practice(own_server)
    seat, right = made.join(), right_answers()
    own_server.http.post(f"{seat}/answers", json={"answers": right})
    listed = own_server.http.get(f"{made.run.path}/practice", headers=made.run.auth).json()
    assert listed == [{"id": made.id, "key": made.key, "count": 2}]
    assert own_server.http.delete(made.run.path, headers=made.run.auth).status_code == 204
    own_server.restart()
    assert made.join() == seat
    assert {name: each["value"] for name, each in own_server.http.get(seat).json()["answers"].items()} == right
    assert made.get("/progress").json()["students"] == [{"variant": 1, "marks": "r" * 25, "mistakes": 0, "score": 100}]
    assert own_server.http.delete(made.path, headers=bearer(made.key)).status_code == 204
    assert own_server.http.get(seat).status_code == 404
    assert made.key not in own_server.log()


def test_a_decimal_comma_and_the_true_minus_are_read(server):
    seat = Practice(server).join()
    typed = {name: str(value).replace(".", ",").replace("-", "−") for name, value in right_answers().items()}
    assert any(text.startswith("−") for text in typed.values())
    marked = server.http.post(f"{seat}/answers", json={"answers": typed}).json()
    assert [each["verdict"] for each in marked.values()] == ["right"] * 25


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"output:3": "=1+1"}, "not_a_number"),
        ({"output:3": 1e300}, "practice_answer_too_large"),
        ({"output:3": None}, "float_type"),
        ({"weight:0": 1}, "practice_not_asked"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause_and_nothing_is_stored(server, made, bad, cause):
    seat = made.join("c")
    refused = server.http.post(f"{seat}/answers", json={"answers": {"output:2": 0.5, **bad}})
    assert (refused.status_code, refused.json()["detail"][0]["type"]) == (422, cause)
    assert server.http.get(seat).json()["answers"] == {}


@pytest.mark.parametrize(
    ("lesson", "body", "status", "field"),
    [
        ("digits", {"count": 1}, 413, "network"),
        ("or", {"count": 301}, 422, "count"),
        ("or", {"count": 1, "asks": "all"}, 422, "asks"),
        ("or", {"count": 5, "numbers": "own"}, 422, "count"),
        ("or", {"count": 0}, 422, "count"),
        ("or", {"count": 1, "digits": 1}, 422, "digits"),
    ],
)
def test_a_set_that_cannot_be_made_is_refused(server, lesson, body, status, field):
    run = server.run(lesson)
    refused = server.http.post(f"{run.path}/practice", json=body, headers=run.auth)
    assert (refused.status_code, refused.json()["detail"][0]["field"]) == (status, field)
    assert server.http.get(f"{run.path}/practice", headers=run.auth).json() == []


def test_a_sheet_has_its_own_link_and_no_answer_and_the_key_has_them_all(made):
    links = made.get().json()["links"]
    sheet = made.get("/sheets.html", variant=2, origin="http://localhost:8000").text
    assert f"http://localhost:8000{links[1]}" in sheet and links[0] not in sheet and made.key not in sheet
    words = re.sub(r"<style>.*</style>|<[^>]*>", " ", sheet, flags=re.DOTALL)
    assert set(re.findall(r"\d\.\d{3,}", words)) == {"0.001"}
    key = re.findall(r"= (−?\d,\d+)<", made.get("/key.html", language="ru").text)
    expected = [*right_answers(1).values(), *right_answers(2).values()]
    assert [float(text.replace(",", ".").replace("−", "-")) for text in key] == expected
    assert made.get("/sheets.html", variant=3).status_code == 404
    assert made.get("/sheets.html", origin='http://a"><b>').status_code == 422


def test_a_sheet_says_how_it_differs_from_the_run_and_keeps_its_name_as_text(server):
    run = server.run("recurrent-xor")
    run.do("describe", name="<i>Группа</i> 7")
    made = Practice(server, run)
    sheet = made.get("/sheets.html").text
    assert "takes one sample, not a batch" in sheet
    assert all("&lt;i&gt;Группа&lt;/i&gt; 7" in page for page in (sheet, made.get("/key.html").text))
    assert "Группа" not in made.get("/results.csv").text


def test_her_own_numbers_give_the_published_answers(server):
    made = Practice(server, server.run("mazur"), count=1, numbers="own", digits=4)
    assert (made.get().json()["seed"], made.get().json()["simplified"]["en"]) == (None, "")
    seat = made.join()
    task = server.http.get(seat).json()
    assert (task["rate"], task["givens"]["output:0"][1], task["givens"]["weight:0"][1]) == (0.5, 0.05, 0.15)
    # As Mazur prints them: both outputs, the first output's δ, and the new w₁ and w₅.
    printed = {"output:4": 0.7514, "output:5": 0.7729, "delta:4": 0.1385, "new:0": 0.1498, "new:4": 0.3589}
    marked = server.http.post(f"{seat}/answers", json={"answers": printed}).json()
    assert [each["verdict"] for each in marked.values()] == ["right"] * 5


def test_own_variants_start_at_the_cursor_and_hold_only_the_digits_that_are_printed(server):
    run = server.run(EXAMPLES["or"]["spec"])
    run.do("train", updates=2)  # the example begins with its second sample
    made = Practice(server, run, count=4, numbers="own")
    assert "has its numbers rounded" in made.get().json()["simplified"]["en"]
    givens = [server.http.get(made.join(browser)).json()["givens"] for browser in "abcd"]
    rows = EXAMPLES["or"]["spec"]["data"]["inputs"]
    assert [[given["output:0"][1], given["output:1"][1]] for given in givens] == rows[3:] + rows[:3]
    digits = made.get().json()["digits"]
    assert all(round(value, digits) == value for given in givens for _, value in given.values())
    assert any(round(value, digits - 1) != value for _, value in givens[0].values())


def test_own_numbers_get_the_digits_at_which_zeros_earn_nothing(server):
    made = Practice(server, server.run("or"), count=1, numbers="own", asks="deltas")
    assert made.get().json()["digits"] == 4  # the first δ is 0.00039
    zeros = {f"delta:{unit}": 0 for unit in range(2, 7)}
    marked = server.http.post(f"{made.join()}/answers", json={"answers": zeros}).json()
    assert "right" not in [each["verdict"] for each in marked.values()]


def test_own_numbers_whose_answers_nobody_could_enter_are_refused(server):
    layer = {"size": 1, "activation": "linear", "weights": [[5000]], "biases": [0]}
    spec = {"network": {"inputs": 1, "layers": [layer]}, "data": {"inputs": [[5000]], "targets": [[1]]}}
    made = server.http.post("/api/runs", json=spec).json()
    body = {"count": 1, "numbers": "own", "asks": "forward"}
    refused = server.http.post(f"/api/runs/{made['id']}/practice", json=body, headers=bearer(made["key"]))
    assert refused.json()["detail"][0]["type"] == "practice_own_too_large"


@pytest.mark.parametrize(("asks", "kind", "unsaid"), [("forward", "output", "δ"), ("deltas", "delta", "η")])
def test_a_part_of_the_step_asks_for_that_part_alone_everywhere(server, asks, kind, unsaid):
    made = Practice(server, count=1, asks=asks)
    seat = made.join()
    task = server.http.get(seat).json()
    assert sorted(blank["name"] for blank in task["blanks"]) == [f"{kind}:{unit}" for unit in range(2, 7)]
    assert ("output:6" in task["givens"], "target:0" in task["givens"]) == (asks == "deltas",) * 2
    key = [float(text.replace("−", "-")) for text in re.findall(r"= (−?\d\.\d+)<", made.get("/key.html").text)]
    answers = {blank["name"]: value for blank, value in zip(task["blanks"], key, strict=True)}
    server.http.post(f"{seat}/answers", json={"answers": answers})
    assert made.get("/progress").json()["students"][0]["score"] == 100
    assert server.http.post(f"{seat}/answers", json={"answers": {"new:0": 1}}).status_code == 422
    for printed in (made.get("/sheets.html").text, made.get("/moodle.xml").text):
        assert unsaid not in printed and "ew weights" not in printed


def test_own_numbers_whose_steps_vanish_at_any_digits_are_refused(server):
    run = server.run({**EXAMPLES["or"]["spec"], "training": {"rate": 1e-9}})
    refused = server.http.post(
        f"/api/runs/{run.id}/practice", json={"count": 1, "numbers": "own"}, headers=bearer(run.key)
    )
    assert refused.json()["detail"][0]["type"] == "practice_own_vanishes"
