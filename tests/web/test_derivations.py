"""Matrix form and derivations through REST, at a desk and in the handouts."""

import pytest


@pytest.fixture(scope="module")
def get(server):
    run = server.run("or").id
    return lambda path, **query: server.http.get(f"/api/runs/{run}/{path}", params=query)


def test_a_derivation_ends_at_the_traces_gradient(get):
    found, traced = get("derivation", place="p9", language="ru").json(), get("trace").json()
    assert found["chain"].endswith("= −0,388·0,237·0,606 = −0,056")
    assert (found["sample"], found["ways"], len(found["steps"])) == (1, ["chain", "nudge"], 5)
    assert found["steps"][0]["sentence"].startswith("Отсюда к ошибке ведёт один путь")
    by_input = get("derivation", place="y1").json()["steps"][-1]["values"]
    assert by_input == [traced["samples"][0]["input_gradient"][1]]


@pytest.mark.parametrize(
    ("path", "query", "cause"),
    [
        ("derivation", {"place": "p99"}, "nothing_to_derive"),
        ("derivation", {"place": "y2", "way": "nudge"}, "no_such_way"),
        ("derivation", {"place": "p0", "slot": 1}, "figure_slot"),
        ("worksheet.html", {"why": "y99"}, "nothing_to_derive"),
    ],
)
def test_what_cannot_be_derived_is_refused_with_the_cause(get, path, query, cause):
    answer = get(path, **query)
    assert (answer.status_code, answer.json()["detail"][0]["type"]) == (422, cause)


def test_the_explanation_and_the_handouts_can_be_had_in_matrices(get):
    beats = get("explanation", form="matrices").json()["beats"]
    assert beats[2]["matrices"][1] == "y^(1) = f(s^(1)) = f([0.37; 0.225]) = [0.591; 0.556]"
    assert get("explanation").json()["beats"][2]["matrices"] is None
    assert r"\begin{bmatrix}0.12 & 0.35 \\ -0.5 & 0.24\end{bmatrix}" in get("worksheet.tex", form="matrices").text
    for name in ("worksheet.html", "steps.html"):
        assert 'class="brackets"' in get(name, form="matrices").text
        assert 'class="brackets"' not in get(name).text


def test_a_worksheet_can_end_in_a_derivation(get):
    assert "The gradient check" in get("worksheet.html", why="p9").text
    assert "Inside the neuron" in get("worksheet.tex", why="y2").text
    assert "Why it is so" not in get("worksheet.html").text
