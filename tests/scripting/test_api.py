import json
import runpy
import signal
import subprocess
import sys

import numpy as np
import pytest

import chalknet
from cases import EXAMPLES, assert_matches
from chalknet.teach.lessons.lessons import gallery

OR = EXAMPLES["or"]["spec"]
LINE = {"inputs": 1, "layers": [{"size": 1, "activation": "linear"}]}
PLANE = {"inputs": 2, "layers": [{"size": 3, "activation": "tanh"}, {"size": 1}]}
PEOPLE = "height;weight;size\n" + "".join(f"{150 + n};{50 + n % 7},5;{'SL'[n > 20]}\n" for n in range(40))


def refusal(call, *arguments, **options):
    with pytest.raises(chalknet.Refusal) as refused:
        call(*arguments, **options)
    return refused.value.field, refused.value.cause


def test_importing_the_package_and_its_command_loads_nothing_heavy():
    code = "import sys, chalknet.cli; print({'numpy', 'numba', 'pydantic', 'fastapi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_commands_that_train_nothing_leave_numba_alone(tmp_path, home):
    (home / "lessons").mkdir(parents=True)  # something to back up
    code = """
import sys
from chalknet.cli import main
for line, heavy in [
    ("backup copy", "numpy"), ("lessons", "numba"), ("runs", "numba"), ("delete", "numba"), ("trace or", "numba"),
    ("trace or --export a.html --export a.tex --export a.py --export after.svg --export steps.html", "numba"),
]:
    assert main(line.split(), standalone_mode=False) == 0 and heavy not in sys.modules, line
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_reference_examples_come_out(name):
    example = EXAMPLES[name]
    assert example.keys() & {"trace", "trained"}
    if "trace" in example:
        assert_matches(chalknet.trace(example["spec"]).answer.model_dump(), example["trace"])
    if "trained" in example:
        assert_matches(chalknet.train(example["spec"], **example["stop"]).answer.model_dump(), example["trained"])


@pytest.mark.parametrize("name", gallery())
def test_a_lesson_is_the_same_by_name_and_as_a_dict(name):
    whole = gallery()[name].spec.model_dump()
    trained = [chalknet.train(spec, updates=5).network for spec in (name, chalknet.lesson(name), whole)]
    assert trained[0] == trained[1] == trained[2]


@pytest.mark.parametrize("name", [name for name, lesson in gallery().items() if not lesson.stop.epochs])
def test_a_lesson_with_no_limit_of_its_own_reaches_its_goal(name):
    assert not chalknet.train(name).missed


def test_a_trained_network_can_be_trained_on():
    half = chalknet.train(OR, epochs=3)
    assert chalknet.train({**OR, "network": half.network}, epochs=3).network == chalknet.train(OR, epochs=6).network


def test_a_later_update_starts_from_the_weights_that_training_reached():
    assert chalknet.trace("or", update=7).network == chalknet.train("or", updates=7).network
    assert chalknet.check_gradient("recurrent-xor", update=7).agrees


def test_arrays_train_as_lists_do(tmp_path):
    x = np.random.default_rng(0).normal(size=(50, 2)).astype(np.float32)
    d = x[:, 0] > x[:, 1]
    arrays = {"inputs": np.asfortranarray(x[:40]), "targets": d[:40], "test_inputs": x[40:], "test_targets": d[40:]}
    lists = {key: rows.astype(float).reshape(len(rows), -1).tolist() for key, rows in arrays.items()}
    first, second = ({"network": PLANE, "data": data} for data in (arrays, lists))
    trained = chalknet.train(first, epochs=np.int64(30))
    assert trained.answer == chalknet.train(second, epochs=30).answer
    assert str(chalknet.trace(first)) == str(chalknet.trace(second))
    for grid in ({"training.rate": np.linspace(0.1, 1, 2)}, {"data.features": [("x1", "x2"), ("x1", "x1*x2")]}):
        swept = [chalknet.sweep(spec, grid, seeds=range(2), epochs=5).rows for spec in (first, second)]
        assert swept[0] == swept[1]
    trained.export(tmp_path / "network.py")
    assert "predict" in runpy.run_path(tmp_path / "network.py")


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        (np.array([[0.0], [np.nan]]), ("data.inputs.1.0", "finite_number")),
        (np.array([["1"], ["two"]]), ("data.inputs.1.0", "float_type")),
        (np.zeros((2, 1, 1)), ("data.inputs", "sequence_needs_recurrent")),
        (np.zeros((2, 1, 1, 1)), ("data.inputs.0.0.0", "float_type")),
        (np.zeros((0, 1)), ("data.inputs", "no_rows")),
        (np.zeros((3, 1)), ("data.targets", "unpaired_rows")),
        (np.zeros((2, 3)), ("data.inputs", "inputs_mismatch")),
        (np.broadcast_to(0.0, (10**9, 1)), ("data.inputs", "too_many_rows")),
    ],
)
def test_a_bad_array_is_refused_where_it_is_bad(inputs, expected):
    spec = {"network": LINE, "data": {"inputs": inputs, "targets": np.zeros(2)}}
    assert refusal(chalknet.train, spec, epochs=1) == expected


def test_predictions_are_in_the_targets_own_units():
    x = np.linspace(-1, 1, 20)
    trained = chalknet.train({"network": LINE, "data": {"inputs": x, "targets": 3 * x + 1}}, epochs=300)
    assert trained.predict([[2], [3]]) == pytest.approx(np.array([[7], [10]]))
    assert trained.predict(np.array([2, 3])) == pytest.approx(np.array([[7], [10]]))
    assert trained.predict([]).shape == (0, 1)
    assert refusal(trained.predict, [2, 3]) == ("inputs", "rows_shape")
    assert refusal(trained.predict, np.zeros((1, 2))) == ("inputs.0", "row_width")


def test_a_table_is_data_and_new_rows_are_scaled_like_it(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    trained = chalknet.train({"network": PLANE}, table=tmp_path / "people.csv", epochs=200)
    assert trained.predict([[152, 51], [188, "53,5"]]).tolist() == [["S"], ["L"]]
    assert trained.outputs(np.array([[152, 51]])).shape == (1, 1)
    table = chalknet.read_table(PEOPLE.encode(), separator="semicolon")
    assert chalknet.train({"network": PLANE}, table=table, epochs=200).answer == trained.answer
    assert refusal(chalknet.read_table, PEOPLE.encode(), sep=";") == ("sep", "extra_forbidden")
    spec = {"network": LINE, "data": {"table": "x", "inputs": [0], "targets": [1]}}
    assert chalknet.train(spec, table=table, epochs=1).accuracy is None
    assert refusal(chalknet.train, spec, epochs=1) == ("data.table", "table_not_given")


def test_a_table_or_a_lesson_that_the_server_keeps_needs_no_file(own_server):
    table = own_server.http.post("/api/tables", content=PEOPLE).json()["id"]
    spec = {"network": PLANE, "data": {"table": table}}
    expected = own_server.http.post("/api/train", json={**spec, "stop": {"epochs": 5}}).json()
    assert chalknet.train(spec, epochs=5).answer.model_dump() == expected
    run = own_server.run(spec)
    name = own_server.http.post(f"{run.path}/lesson", json={"title": "Рост"}, headers=run.auth).json()["name"]
    assert chalknet.train(name, epochs=5).error == chalknet.sweep(name, epochs=5).rows[0]["error"] == expected["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_spec_file_loads_as_editors_and_powershell_save_it(tmp_path, encoding):
    spec = {**OR, "data": {**OR["data"], "input_names": ["да", "нет"]}, "stop": {"updates": 3}, "seeds": 2}
    (tmp_path / "spec.json").write_text(json.dumps(spec, ensure_ascii=False, indent=1), encoding, newline="\r\n")
    assert (
        chalknet.train(tmp_path / "spec.json").network == chalknet.trace(str(tmp_path / "spec.json"), update=3).network
    )
    assert chalknet.sweep(tmp_path / "spec.json").total == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "json_invalid"), (b"\xe4\xe0", "json_invalid"), (b"[" * 10**5, "json_invalid"), (b"[]", "not_a_spec")],
    ids=["empty", "cp1251", "deep", "list"],
)
def test_a_file_that_is_no_spec_is_refused(tmp_path, content, cause):
    (tmp_path / "spec.json").write_bytes(content)
    assert refusal(chalknet.trace, tmp_path / "spec.json") == ("", cause)


def test_other_bad_input_names_its_field():
    assert refusal(chalknet.train, "nor") == ("lesson", "no_such_lesson")
    assert refusal(chalknet.train, "gone.json") == ("", "cannot_read_file")
    assert refusal(chalknet.train, OR) == ("stop", "no_stop")
    assert refusal(chalknet.train, OR, epochs=-1) == ("stop.epochs", "greater_than_equal")
    assert refusal(chalknet.train, {**OR, "trainig": {}}, epochs=1) == ("trainig", "extra_forbidden")
    assert refusal(chalknet.trace, OR, update=0) == ("update", "greater_than_equal")
    assert refusal(chalknet.trace, OR, language="de") == ("language", "literal_error")
    assert refusal(chalknet.trace, "large-rate", update=10**6) == ("training.rate", "diverged_before")
    assert refusal(chalknet.sweep, "or", seeds=range(10**12)) == ("seeds", "sweep_too_large")
    assert refusal(chalknet.sweep, "or", {"training.loss": ["\udc80"]})[0].startswith("grid.training.loss")


def test_a_notebook_shows_a_sweeps_settings_as_text():
    swept = chalknet.sweep("or", {"data.input_names": [["<script>", "b"]]}, seeds=100, epochs=1)
    assert "&lt;script&gt;" in swept._repr_html_()
    assert "<script>" not in swept._repr_html_()
    assert len(repr(swept).splitlines()) < 100 < len(str(swept).splitlines())


def test_a_progress_function_sees_the_work_and_may_stop_it():
    seen = []

    def enough(done, total):
        seen.append((done, total))
        return done > 0

    trained = chalknet.train("or", updates=10**11, progress=enough)
    assert (trained.status, seen[-1][1]) == ("timeout", 10**11)
    assert 0 < seen[-1][0] <= trained.updates
    assert trained.network == chalknet.train("or", updates=trained.updates).network
    swept = chalknet.sweep("or", seeds=10_000, updates=10**5, progress=enough)
    assert (swept.status, seen[-1][1]) == ("cancelled", 10_000)
    assert 0 < swept.finished < 10_000


def test_ctrl_c_ends_the_script_and_carries_the_state_reached():
    with pytest.raises(chalknet.Interrupted) as interrupted:
        chalknet.train("or", updates=10**11, progress=lambda done, _: done and signal.raise_signal(signal.SIGINT))
    assert isinstance(interrupted.value, KeyboardInterrupt)
    assert interrupted.value.reached.updates > 0


def test_no_export_is_written_over_a_table_that_was_read(tmp_path):
    (file := tmp_path / "people.csv").write_text(PEOPLE)
    table = chalknet.read_table(file)
    for result in (chalknet.train(table, updates=1), chalknet.sweep(table, seeds=2, updates=1)):
        assert refusal(result.export, tmp_path / "." / "people.csv") == ("export", "export_over_input")
        result.export(tmp_path / "own.csv")
    assert file.read_text() == PEOPLE


def test_the_trace_of_a_network_that_cannot_learn_numbers_no_update():
    lines = str(chalknet.trace({"network": LINE, "data": {"inputs": [[1]]}})).splitlines()
    assert "Update" not in lines[0]
    assert "Update 1" in str(chalknet.trace("or")).splitlines()[0]


def test_a_text_file_is_a_table_unless_it_holds_a_spec(tmp_path):
    (tmp_path / "people.txt").write_text(PEOPLE)
    (tmp_path / "spec.txt").write_text(json.dumps(OR), "utf-16")
    assert chalknet.train(tmp_path / "people.txt", target="size", updates=1).data.rows == 40
    assert chalknet.train(tmp_path / "spec.txt", updates=1).data.rows == 4


def test_a_choice_of_columns_or_a_window_applies_to_the_table_that_is_given():
    def inputs(data):
        return chalknet.train({"data": data}, table=PEOPLE.encode(), target="weight", updates=1).data.inputs

    assert inputs({"window": 2}) == ["t−2", "t−1"]
    assert inputs({"inputs": ["size"]}) == ["size"]
    assert inputs({"set": "or"}) == inputs(OR["data"]) == inputs({})


def test_the_exported_script_takes_the_frame_that_was_trained_on(tmp_path):
    import pandas as pd

    frame = pd.DataFrame({"price": [3.5, 9, 4, 7.5], "lift": [True, False, True, False], 7: [30, None, 41, 60]})
    trained = chalknet.train(frame.convert_dtypes(), target="price", updates=5)
    trained.export(tmp_path / "network.py")
    answer = runpy.run_path(str(tmp_path / "network.py"))["answer"]
    assert np.allclose(answer(frame.convert_dtypes().iloc[:, ::-1]), trained.predict(frame))
    with pytest.raises(ValueError, match="list of rows"):
        answer([True, 30])


def test_a_frame_with_unnamed_dates_for_its_index_is_forecast_oldest_first_and_says_what_gaps_cost():
    import pandas as pd

    frame = pd.DataFrame({"sales": np.arange(30.0) ** 2}, pd.date_range("2020-01-01", periods=30, freq="MS"))
    frame, spec = frame.drop(frame.index[10]), {"network": PLANE, "data": {"window": 2}}
    trained = chalknet.train(spec, table=frame, updates=5)
    assert "25 windows used, 6 of them for testing; 3 left out for touching a gap." in str(trained)
    for same in frame[::-1], frame.to_period("M")[::-1]:
        assert chalknet.train(spec, table=same, updates=5).error == trained.error


def test_what_only_looks_like_a_spec_is_refused_for_its_true_fault():
    answer = chalknet.train("or", updates=1).answer.model_dump()
    assert refusal(chalknet.train, answer) == ("", "answer_as_spec")
    assert refusal(chalknet.trace, {"format": "chalknet-run", "version": 2, "spec": OR}) == ("", "run_file_as_spec")
    unnamed = {"inputs": 2, "neurons": 3, "ticks": 2}
    assert refusal(chalknet.trace, {**OR, "network": unnamed}) == ("network.kind", "missing")
