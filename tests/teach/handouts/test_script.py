import json
import subprocess
import sys

import numpy as np
import pytest

from cases import ELEMENTWISE, random_layered, random_recurrent, random_rule, random_sequence, random_wiring, set_up
from chalknet.core.predict import predict
from chalknet.data.importing.table import read_table
from chalknet.data.resolve import resolve
from chalknet.refusals import Refusal
from chalknet.spec.model import Spec
from chalknet.spec.setup import build
from chalknet.teach.handouts.script import numpy_script
from teach.handouts.subjects import AWKWARD, IRIS, OR

DRIVER = """
import json, runpy, sys
script, rows = runpy.run_path("network.py"), json.load(sys.stdin)
assert "chalknet" not in sys.modules
print(json.dumps([script["predict"](rows).tolist(), script["answer"](rows), script.get("TITLE"), script["INPUTS"]]))
"""


@pytest.fixture
def python(tmp_path):
    def run(script, *arguments, given=""):
        (tmp_path / "network.py").write_text(script, "utf-8")
        command = [sys.executable, "-W", "error", *arguments]
        return subprocess.run(command, input=given, cwd=tmp_path, capture_output=True, text=True)

    return run


def assert_reproduces(python, setup, rows, title=""):
    weights = setup.problem.advance(setup.start, 20)[0].weights
    done = python(numpy_script(setup, weights, title), "-c", DRIVER, given=json.dumps(rows))
    assert done.returncode == 0, done.stderr
    outputs, answers, *names = json.loads(done.stdout)
    expected = predict(setup.problem.network, weights, setup.data.encode(rows))
    np.testing.assert_allclose(outputs, expected, rtol=1e-11, atol=1e-12)
    assert answers == [pytest.approx(row, abs=1e-9) for row in setup.data.decode(expected)]
    return names


@pytest.mark.parametrize(
    "spec",
    [
        *(random_layered(seed, activation) for seed, activation in enumerate([*ELEMENTWISE, "softmax"])),
        *map(random_recurrent, range(8)),
        *map(random_sequence, range(3)),
        random_wiring(1),
        random_rule(2),
        IRIS,
        {
            "network": {"inputs": 7, "layers": [{"size": 1}]},
            "data": {"set": "circle", "features": ["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]},
        },
        {"network": {"inputs": 2, "layers": [{"size": 1}]}, "data": {"set": "curve", "features": ["x1", "x1^2"]}},
    ],
)
def test_the_script_predicts_as_the_core_does(python, spec):
    setup = set_up(spec)
    rows = np.random.default_rng(0).uniform(-3, 3, (6, len(setup.data.encoding.inputs)))
    rows[-1] *= 1000
    assert_reproduces(python, setup, rows.tolist())


def table_setup():
    name = AWKWARD.replace('"', '""')
    lines = [f'"{name}",size,grade,lit,price,kind,sold']
    colours = ["red", "it's\\", "зелёный"]
    lines += [
        f"{colours[n % 3]},{n * 1.5},{n % 4},{'yn'[n % 2]},{n * n},{'abc'[n % 3]},{'ny'[n > 9]}" for n in range(24)
    ]
    data = {"table": "t", "inputs": [0, 1, 2, 3], "targets": [4, 5, 6], "kinds": {2: "text"}, "coding": "-1/1"}
    spec = Spec.model_validate({"network": {"inputs": 9, "layers": [{"size": 5, "activation": "tanh"}]}, "data": data})
    return build(spec, resolve(spec.data, lambda _: read_table("\n".join(lines).encode())))


def test_a_tables_columns_are_scaled_and_coded_and_their_names_stay_text(python):
    rows = [["red", 2.5, 1, "y"], ["it's\\", -40, 3.0, "n"], [" зелёный", 7, "0", "y"]]
    title, inputs = assert_reproduces(python, table_setup(), rows, AWKWARD + '\n"""\x00')
    assert (title, inputs[0]["name"]) == (AWKWARD + '\n"""\x00', AWKWARD)


def test_the_script_names_a_value_that_it_does_not_know(python):
    setup = table_setup()
    script = numpy_script(setup, setup.start.weights)
    assert "'blue' is not one of" in python(script, "network.py", "blue", "1", "1", "y").stderr
    assert "each of the 4 inputs" in python(script, "network.py", "red").stderr
    (complaint,) = python(script, "network.py", "red", "5,1", "1", "y").stderr.splitlines()
    assert "'5,1'" in complaint


def test_the_textbooks_network_answers_from_the_command_line(python):
    setup = set_up(OR)
    done = python(numpy_script(setup, setup.start.weights), "network.py", "0", "1")
    assert float(done.stdout) == pytest.approx(0.612, abs=5e-4)
    with pytest.raises(Refusal, match="15 parameters"):
        numpy_script(setup, np.zeros(3))


def test_the_script_fills_gaps_as_training_did_and_refuses_any_other(python):
    table = read_table(b"size,colour,age,sold\n1,red,3,y\n,blue,4,n\n4,,9,y\n7,red,1,n\n9,blue,2,y")
    data = {"table": "t", "inputs": [0, 1, 2], "targets": [3], "kinds": {2: "number"}}
    spec = Spec.model_validate({"network": {"inputs": 5, "layers": [{"size": 1}]}, "data": data})
    setup = build(spec, resolve(spec.data, lambda _: table))
    assert_reproduces(python, setup, [[None, "red", 1], [float("nan"), None, 2]])
    done = python(numpy_script(setup, setup.start.weights), "-c", DRIVER, given='[[1, "red", NaN]]')
    assert "age: a value is missing" in done.stderr
