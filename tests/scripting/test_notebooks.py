import base64
import csv
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient
from playwright.sync_api import expect

import chalknet
from cases import EXAMPLES
from chalknet.cli import main
from chalknet.scripting import history

LAB = Path(__file__).parent.parent.parent / "docs" / "lab.ipynb"


def elements(plot, tag):
    return list(ElementTree.fromstring(str(plot)).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(plot):
    return [text.text for text in elements(plot, "text")]


def pictures(html):
    return [base64.b64decode(found).decode() for found in re.findall(r"svg\+xml;base64,([^\"]+)", html)]


def people(rows=60):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"height": random.normal(170, 10, rows), "town": random.choice(["Тверь", "Омск"], rows)})
    frame["age"] = pd.array([None, *random.integers(18, 70, rows - 1)], "Int64")
    frame["size"] = pd.Categorical(np.where(frame.height > 170, "L", "S"))
    return frame


def test_history_has_the_errors_that_training_to_each_epoch_gives():
    trained = chalknet.train("circle", updates=130)
    per_epoch = trained.setup.problem.per_epoch
    assert [row["updates"] for row in trained.history] == [*range(0, 130, per_epoch), 130]
    for row in trained.history:
        alone = chalknet.train("circle", updates=row["updates"])
        assert (row["error"], row["test_error"]) == (alone.error, alone.test_error)
        assert row["epochs"] == row["updates"] / per_epoch


@pytest.mark.parametrize(("lesson", "stop"), [("or", {"updates": 9_001}), ("or", {}), ("large-rate", {})])
def test_history_is_the_same_whether_it_was_watched_or_trained_again(monkeypatch, lesson, stop):
    monkeypatch.setattr(history, "_UNWATCHED_SECONDS", 1e9)
    unwatched = chalknet.train(lesson, **stop)
    monkeypatch.setattr(history, "_UNWATCHED_SECONDS", -1)
    monkeypatch.setattr(history, "_HELD_BYTES", 2_000)
    watched = chalknet.train(lesson, **stop)
    assert (watched.answer, watched.history) == (unwatched.answer, unwatched.history)
    assert (watched.history[-1]["updates"], watched.history[-1]["error"]) == (watched.updates, watched.error)
    assert len(watched.history) <= history.POINTS + 1
    assert len(set(np.diff([row["updates"] for row in watched.history[:-1]]))) == 1


def test_a_sweeps_history_ends_each_run_where_its_row_does():
    swept = chalknet.sweep("circle", {"training.rate": [0.01, 0.1]}, seeds=2, epochs=3)
    ends = [row for row in swept.history if row["epochs"] == 3]
    assert len(swept.history) == 4 * 4
    assert ends == [{key: row[key] for key in ends[0]} for row in swept.rows]
    assert {"rate = 0.01", "rate = 0.1"} < set(texts(swept.curves()))
    assert len([line for line in elements(swept.curves(), "polyline") if line.get("points").count(",") == 4]) == 8


@pytest.mark.parametrize(
    ("lesson", "titles"),
    [
        ("or", ["Error by epoch", "The network's answers", "Confusion matrix, training rows"]),
        ("half-adder", ["Error by epoch", "The network's answers"]),
        ("iris", ["Error by epoch", "Confusion matrix, test rows"]),
        ("curve", ["Error by epoch", "The fitted curve"]),
    ],
)
def test_a_result_draws_what_its_data_has(lesson, titles):
    for updates in (0, 50):
        assert [texts(each)[0] for each in pictures(chalknet.train(lesson, updates=updates)._repr_html_())] == titles


def test_a_diverged_run_and_an_empty_sweep_still_draw():
    stopped = chalknet.sweep("or", seeds=50, updates=10**9, progress=lambda *_: True)
    for result in (chalknet.train("large-rate"), stopped):
        assert not re.search(r"\bnan\b|\binf\b", pictures(result._repr_html_())[0])


def test_the_confusion_matrix_counts_the_answers():
    frame = people().rename(columns={"size": "<b>"}).replace({"town": {"Омск": "</svg>&"}})
    trained = chalknet.train(frame[:12], target="town", epochs=3)
    assert trained.data.test_rows == 0
    counted = pd.crosstab(frame.town[:12], trained.predict(frame[:12])[:, 0]).reindex(columns=sorted(set(frame.town)))
    counts = [int(text) for text in texts(trained.confusion()) if text.isdecimal()]
    assert counts == counted.fillna(0).to_numpy().ravel().tolist()
    assert "</svg>&" in texts(trained.confusion())
    assert "<b>" not in trained._repr_html_()


def test_the_map_is_the_networks_answer_at_each_place(browser):
    network = {"inputs": 2, "layers": [{"size": 1, "weights": [[-9, 9]], "biases": [-4]}]}
    trained = chalknet.train({**chalknet.lesson("or"), "network": network}, updates=0)
    page = browser.new_page()
    bluish = page.evaluate(
        """async (source) => {
            const image = Object.assign(new Image(), { src: source });
            await image.decode();
            const pen = new OffscreenCanvas(40, 40).getContext("2d");
            pen.drawImage(image, 0, 0, 40, 40);
            const colours = [[5, 5], [35, 5], [5, 35], [35, 35]].map((at) => pen.getImageData(...at, 1, 1).data);
            return colours.map(([red, , blue]) => blue > red);
        }""",
        elements(trained.map(), "image")[0].get("href"),
    )
    page.close()
    assert bluish == [True, False, False, False]  # only the top left, where x1 = 0 and x2 = 1


def test_the_command_exports_history_and_plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "train iris --epochs 4 --language ru --export map.svg --export h.csv --export curve.svg"
    result = CliRunner().invoke(main, line.split())
    assert (result.exit_code, "Для карты" in result.stderr) == (2, True)
    read = pd.read_csv("h.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(read, pd.DataFrame(chalknet.train("iris", epochs=4).history), rtol=1e-12)
    assert "Ошибка по эпохам" in texts(Path("curve.svg").read_text("utf-8"))

    line = "sweep - --vary data.input_names.0==A1,б --epochs 2 --export runs.csv --export history.csv --export c.svg"
    data = {"inputs": [[1]], "targets": [[1]], "input_names": ["x"]}
    spec = json.dumps({"network": {"inputs": 1, "layers": [{"size": 1}]}, "data": data})
    assert CliRunner().invoke(main, line.split(), spec).exit_code == 0
    runs, rows = (
        list(csv.reader(Path(name).read_text("utf-8-sig").splitlines())) for name in ("runs.csv", "history.csv")
    )
    assert [row[:3] for row in runs] == [
        ["data.input_names.0", "seed", "status"],
        ["'=A1", "0", "limit"],
        ["б", "0", "limit"],
    ]
    assert len(rows) == 1 + 2 * 3


def test_a_dataframe_trains_as_its_file_does_and_is_read_by_column_name():
    frame = people()
    trained = chalknet.train(frame, target="size", epochs=30)
    assert trained.answer == chalknet.train(table=frame.to_csv(index=False).encode(), target="size", epochs=30).answer
    assert trained.data.filled == {"age": 1}
    answers = trained.predict(frame[["size", "age", "town", "height"]])[:, 0]
    assert (answers == frame["size"]).mean() > 0.9
    assert (trained.predict(frame.set_index("town"))[:, 0] == answers).all()
    for call, cause in [
        (lambda: trained.predict(frame.drop(columns="age")), "frame_lacks_column"),
        (lambda: chalknet.train(frame[:0]), "no_rows"),
        (lambda: chalknet.train(table=frame.height), "not_a_table_source"),
    ]:
        with pytest.raises(chalknet.Refusal) as refused:
            call()
        assert refused.value.cause == cause


def test_a_dataframes_truth_values_and_categories_stay_what_they_are():
    frame = pd.DataFrame({"lift": [True, False] * 3, "zone": pd.Categorical([10, 20, 30] * 2), "y": [1, 0] * 3})
    trained = chalknet.train(chalknet.read_table(frame), target=frame.columns[-1:], epochs=2)
    assert trained.setup.data.input_names == ("lift=TRUE", "zone=10", "zone=20", "zone=30")
    rows = zip(frame.lift, frame.zone, strict=True)
    assert (trained.outputs(rows) == trained.outputs(frame)).all()
    assert repr(chalknet.read_table(frame)) == "Table(rows=6, columns=['lift', 'zone', 'y'])"


def test_a_dataframe_loses_no_row_to_guesses_about_files():
    frame = pd.DataFrame({0: ["a", "b", "total"], 1: [1.0, np.inf, 3.0], 2: [True, False, True]})
    cells = [column.cells for column in chalknet.read_table(frame).columns]
    assert cells == [["a", "b", "total"], [1.0, None, 3.0], ["TRUE", "FALSE", "TRUE"]]


def test_a_trace_of_too_many_lines_says_so():
    assert re.fullmatch(r"<p>.*\d.*</p>", chalknet.trace("digits")._repr_html_())


def test_the_example_lab_runs_in_a_real_kernel(tmp_path):
    lab = nbformat.read(LAB, as_version=4)
    NotebookClient(lab, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in lab.cells for output in cell.get("outputs", ())]
    html = [output["data"].get("text/html", "") for output in outputs if "data" in output]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert sum(len(pictures(each)) for each in html) >= 6
    assert sum("<iframe" in each for each in html) == 2
    assert {"history.csv", "curve.svg"} <= {path.name for path in tmp_path.iterdir()}


def test_a_trace_and_the_live_page_can_be_stepped_in_a_cell(browser, tmp_path):
    example = EXAMPLES["or"]
    trained = chalknet.train(example["spec"], **example["stop"])
    (tmp_path / "cells.html").write_text(chalknet.trace("or")._repr_html_() + chalknet.show(trained)._repr_html_())
    page = browser.new_page()
    page.goto((tmp_path / "cells.html").as_uri())
    stepper, live = (page.frame_locator("iframe").nth(n) for n in (0, 1))
    stepper.locator("#next").click()
    expect(stepper.locator("#count")).to_contain_text("2 /")
    board = f'#board[data-updates="{example["trained"]["updates"]}"]'
    live.locator(board).click(timeout=30_000)
    page.keyboard.press("ArrowRight")
    expect(live.locator(board)).to_have_attribute("data-beat", "1")
    page.close()


def test_a_process_ends_quietly_while_its_live_page_plays(tmp_path):
    code = """
import chalknet, httpx
page, key = chalknet.show("spiral").url.split("#key=")
commands = page.replace("/r/", "/api/runs/") + "/commands"
httpx.post(commands, json={"do": "play"}, headers={"authorization": f"Bearer {key}"}).raise_for_status()
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr, list(tmp_path.iterdir())) == (0, "", [])


def test_long_numbers_on_a_plots_axes_overlap_nothing(browser):
    prices = np.linspace(5e6, 3e7, 40)
    table = pd.DataFrame({"asked": prices, "paid": 0.9 * prices + 1e6 * np.sin(prices)})
    with browser.new_page() as page:
        for columns in table, table.assign(year=np.arange(40) * 7 % 40):
            page.set_content(str(chalknet.train(columns, target="paid", epochs=1, progress=False).map()))
            boxes = [text.bounding_box() for text in page.locator("text").all()]
            sides = [(box["x"], box["x"] + box["width"], box["y"], box["y"] + box["height"]) for box in boxes]
            for a, b in itertools.combinations(sides, 2):
                assert min(a[1], b[1]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[2], b[2])
            assert "e+" not in page.content().partition("</image>")[2]
