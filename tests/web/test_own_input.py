"""An input of one's own, typed or drawn, and data that is pictures."""

from xml.etree import ElementTree

import numpy as np
import pytest

from handwriting import DIGITS, carelessly

SQUARE = {"inputs": [[0, 1, 1, 0, 0, 0], [1, 0, 0, 1, 1, 1]], "targets": [[0], [1]]}
NEURON = {"inputs": 6, "layers": [{"size": 1, "activation": "sigmoid", "weights": [[1, -2, 0, 0, 0, 0.5]]}]}


def forward(run, **given):
    return run.server.http.post(f"{run.path}/forward", json=given).json()


@pytest.fixture(scope="module")
def digits(server):
    run = server.run("digits")
    run.do("train", error=0.01, epochs=100)
    return run


def test_drawn_digits_are_usually_read_right_wherever_and_however_large_they_are(digits):
    random = np.random.default_rng(0)
    right = [
        [forward(digits, strokes=carelessly(strokes, random))["answers"] == [str(digit)] for _ in range(8)]
        for digit, strokes in DIGITS
    ]
    assert np.mean(right) > 0.8, np.mean(right, axis=1)


@pytest.mark.parametrize("strokes", [[], [[[0.5, 0.5]]], [[[0, 0.5], [1, 0.5]]], [[[1, 1], [1, 1]], [[0, 0]]]])
def test_any_scribble_makes_a_picture(digits, strokes):
    pixels = np.array(forward(digits, strokes=strokes)["inputs"])
    assert 0 <= pixels.min() <= pixels.max() <= 16
    assert pixels.any() == bool(strokes)


def test_a_typed_row_is_in_the_tables_own_units_and_every_sum_is_given(server):
    areas, prices = np.array([30.0, 50, 70, 90]), np.array([1e5, 2e5, 2.5e5, 4e5])
    rows = [f"{a},{'north' if a < 60 else 'south'},{p}" for a, p in zip(areas, prices, strict=True)]
    table = server.http.post("/api/tables", content="\n".join(["area,side,price", *rows])).json()["id"]
    network = {"inputs": 2, "layers": [{"size": 1, "activation": "linear", "weights": [[0.5, 0.25]], "biases": [0.1]}]}
    run = server.run({"network": network, "data": {"table": table, "inputs": [0, 1], "targets": [2]}})
    found = forward(run, inputs=[80, "south"])
    total = 0.5 * (80 - areas.mean()) / areas.std() + 0.25 + 0.1
    assert found["sums"] == [[pytest.approx(total)]]
    assert found["answers"] == [pytest.approx(total * prices.std() + prices.mean())]
    for given, cause in (
        ({"inputs": [80, "west"]}, "unknown_category"),
        ({"inputs": [80]}, "row_width"),
        ({"inputs": [1e308, "south"]}, "overflow"),
        ({"strokes": []}, "not_pictures"),
        ({}, "inputs_or_strokes"),
        ({"strokes": [[[0, 0]] * 400] * 2}, "too_many_points"),
    ):
        assert forward(run, **given)["detail"][0]["type"] == cause


def test_a_picture_keeps_its_shape_through_edits_and_files(server):
    def pixels(run):
        root = ElementTree.fromstring(run.get("/weight-images.svg").text)
        return {path.get("d").partition("h")[0]: float(path.get("opacity")) for path in root.findall(".//{*}path")}

    run = server.run({"network": NEURON, "data": SQUARE})
    assert run.get("/weight-images.svg").json()["detail"][0]["type"] == "not_pictures"
    assert run.send("change", image=[2, 2]).json()["detail"][0]["type"] == "image_size"
    run.do("change", image=[3, 2])
    run.do("change", rows=[{"row": 0, "inputs": [1, 1, 1, 0, 0, 0]}])
    assert pixels(run) == {"M0 0": 0.5, "M1 0": 1, "M0 1": 0, "M1 1": 0, "M0 2": 0, "M1 2": 0.25}
    opened = server.http.post("/api/runs/open", content=run.get("/file").content).json()
    assert pixels(type(run)(server, opened)) == pixels(run)
    run.do("change", image=None)
    assert "weight-images.svg" in run.get("/exports").json()["refused"]
