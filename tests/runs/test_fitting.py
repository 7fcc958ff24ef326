import json

import numpy as np
import pytest
from click.testing import CliRunner

import chalknet
from chalknet.cli import main

random = np.random.default_rng(1)


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]).encode()


AREA, ROOMS = random.uniform(25, 120, 80).round(1), random.integers(1, 5, 80)
PRICE = (1500 * AREA + 9000 * ROOMS + random.normal(0, 5000, 80)).round()
FLATS = csv("No,Area,Rooms,Price", range(1, 81), ["", *AREA[1:]], ROOMS, [*PRICE[:-1], ""])
OPEN = csv("survived,class,fare", ROOMS % 2, np.where(AREA > 70, "First", "Third"), AREA)


def test_a_short_noisy_table_is_not_overfitted():
    x = random.normal(size=(97, 8))
    y = 0.7 * x[:, 0] + 0.4 * x[:, 1] + random.normal(0, 0.6, 97)
    trained = chalknet.train(table=csv("a,b,c,d,e,f,g,h,target", *x.T, y))
    data = trained.setup.data
    slopes = np.linalg.solve(data.inputs.T @ data.inputs + np.eye(8), data.inputs.T @ data.targets)
    ridge = 1 - np.mean((data.test_inputs @ slopes - data.test_targets) ** 2) / data.test_targets.var()
    assert trained.test_r2 > ridge - 0.05 > 0.3


@pytest.mark.parametrize("name", ["xor", "parity", "circle", "iris"])
def test_a_spec_with_only_data_learns(name):
    trained = chalknet.train({"data": {"set": name}})
    assert (trained.test_accuracy or trained.accuracy) > 0.9


def test_the_test_rows_do_not_steer_the_choice_or_the_training():
    x = random.normal(size=(60, 2))
    rows = {"inputs": x[:40], "targets": x[:40, 0] * x[:40, 1], "test_inputs": x[40:]}
    first, second = (chalknet.train({"data": rows | {"test_targets": d}}).answer for d in (x[40:, 0], 9 - x[40:, 1]))
    assert (first.network, first.training, first.stop) == (second.network, second.training, second.stop)


def test_what_the_caller_gives_is_kept():
    trained = chalknet.train({"training": {"rate": 0.02, "momentum": 0.5}}, table=FLATS, error=1e-9)
    training, stop = trained.answer.training, trained.answer.stop
    assert (training.rate, training.momentum, training.optimizer, stop.error) == (0.02, 0.5, "sgd", 1e-9)
    assert trained.missed and trained.epochs == stop.epochs


def test_rest_python_and_the_command_choose_alike_and_say_what_they_did(server, tmp_path):
    (tmp_path / "flats.csv").write_bytes(FLATS)
    table = server.http.post("/api/tables", content=FLATS).json()
    answer = server.http.post("/api/train", json={"data": {"table": table["id"], **table["guess"]}}).json()
    trained = chalknet.train(table=FLATS)
    command = ["train", "--table", str(tmp_path / "flats.csv")]
    printed = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)
    assert answer["network"] == printed["network"] == trained.answer.model_dump(mode="json")["network"]
    assert printed["data"] == {
        **{"rows": 79, "test_rows": 19, "left_out": 1, "inputs": ["Area", "Rooms"], "targets": ["Price"]},
        **{"unused": {"No": "row_number"}, "filled": {"Area": 1}, "skipped_lines": []},
    }

    data = trained.setup.data
    wanted, got = np.array(data.decode(data.test_targets)), trained.predict(data.test_points)
    assert answer["test_r2"] == pytest.approx(1 - np.mean((got - wanted) ** 2) / wanted.var())
    mean = np.mean(data.decode(data.targets))
    assert answer["baseline"] == pytest.approx(1 - np.mean((mean - wanted) ** 2) / wanted.var())
    assert answer["test_r2"] > 0.9
    said = CliRunner().invoke(main, command).stdout
    for line in ("Target: Price.", "2 inputs: Area, Rooms.", "No (row numbers)", "79 rows used", "the mean gets R²"):
        assert line in said


def test_an_open_target_is_refused_with_its_candidates_until_one_is_named(tmp_path):
    (tmp_path / "open.csv").write_bytes(OPEN)
    command = ["train", "--table", str(tmp_path / "open.csv"), "--epochs", "1"]
    refused = CliRunner().invoke(main, command)
    assert (refused.exit_code, "survived, class" in refused.stderr, "--target" in refused.stderr) == (2, True, True)
    assert "Target: survived, with 2 classes" in CliRunner().invoke(main, [*command, "--target", "survived"]).stdout


@pytest.mark.parametrize("lesson", ["han-kamber", "large-rate", "fading"])
def test_an_import_gets_the_same_start_whatever_was_on_screen(server, lesson):
    table = server.http.post("/api/tables", content=FLATS).json()["id"]
    run = server.run(lesson)
    state = run.do("change", data={"table": table})
    fitted = chalknet.train(table=FLATS, epochs=0).answer.model_dump(mode="json")
    assert state["network"]["layers"] == fitted["network"]["layers"]
    assert (state["training"], state["network"]["layers"][-1]["activation"]) == (fitted["training"], "linear")
