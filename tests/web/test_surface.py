"""The error surface and the path of descent, against arithmetic written out here."""

from xml.etree import ElementTree

import numpy as np
import pytest

from cases import random_layered, random_recurrent, random_sequence, random_wiring, set_up
from chalknet.core.trace import trace
from chalknet.runs import surface
from chalknet.runs.work import finish
from chalknet.teach.probes import SurfaceChoice

X, D = np.arange(5.0), np.array([1.1, 1.3, 2.2, 2.3, 3.1])
W, B = "layers.0.weights.0.0", "layers.0.biases.0"


def descended(at, rate, updates):
    path = [np.array(at)]
    for _ in range(updates):
        miss = path[-1][0] * X + path[-1][1] - D
        path.append(path[-1] - rate * np.array([(miss * X).mean(), miss.mean()]))
    return np.array(path)


def test_the_surface_of_a_hidden_weight_and_an_output_bias_holds_the_others_at_the_update_asked_for(server):
    run = server.run("or")
    network = run.do("train", updates=40)["network"]
    run.do("train", updates=40)
    found = run.get("/surface", weights=["layers.0.weights.1.0", "layers.2.biases.0"], side=5, updates=40).json()
    layers = [[np.array(layer["weights"]), np.array(layer["biases"])] for layer in network["layers"]]
    for (i, j), error in np.ndenumerate(found["errors"]):
        layers[0][0][1, 0], layers[2][1][0] = found["across"][j], found["up"][i]
        y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
        for w, b in layers:
            y = 1 / (1 + np.exp(-(y @ w.T + b)))
        assert error == pytest.approx(0.5 * ((y[:, 0] - [0, 1, 1, 1]) ** 2).sum(), abs=1e-12)
    assert [point["updates"] for point in found["path"]] == list(range(81))


@pytest.mark.parametrize("make", [random_layered, random_recurrent, random_sequence, random_wiring])
@pytest.mark.parametrize("seed", range(3))
def test_the_slope_of_the_surface_is_the_gradient(make, seed):
    setup = set_up(make(seed, batch="all"))
    problem, w = setup.problem, setup.start.weights
    pair = surface.pair_of(problem.network, SurfaceChoice())
    bounds = [(w[p] - 1e-6, w[p] + 1e-6) for p in pair]
    errors = finish(surface.Slice(problem, w, pair, len(problem.x)).errors(bounds, 3))
    slopes = np.array([errors[1, 2] - errors[1, 0], errors[2, 1] - errors[0, 1]]) / 2e-6
    assert slopes == pytest.approx(trace(problem, setup.start).gradient[list(pair)], abs=1e-6)


def test_the_path_is_the_descent_through_an_edit_and_a_new_rate(server):
    run = server.run("valley")
    run.do("train", updates=10)
    run.get("/surface", side=2)
    run.do("edit", weights={W: 2}, training={"rate": 0.01})
    run.do("train", updates=1000)
    run.do("seek", updates=3)
    path = run.get("/surface", side=2).json()["path"]
    before = descended([-0.5, -2], 0.27, 10)
    after = descended([2, before[-1][1]], 0.01, 1000)
    assert [point["weights"] for point in path[:11]] == pytest.approx(before, abs=1e-9)
    later = [point["updates"] - 10 for point in path[11:]]
    assert (later[0], later[-1]) == (0, 1000)
    assert 300 < len(later) < 600
    assert [point["weights"] for point in path[11:]] == pytest.approx(after[later], abs=1e-9)


def test_a_run_that_diverges_keeps_its_start_in_view(server):
    line = {"inputs": 1, "layers": [{"size": 1, "activation": "linear"}]}
    run = server.run({"network": line, "data": {"set": "curve"}, "training": {"rate": 30}})
    assert run.do("train", epochs=500)["status"] == "diverged"
    found = run.get("/surface", side=3).json()
    assert found["across"][0] < found["path"][0]["weights"][0] < found["across"][2] < 100
    assert "nan" not in run.get("/surface.svg").text.rpartition("</style>")[2]


def test_the_file_has_the_paths_of_compared_runs_and_says_what_is_held(server):
    run, other, unlike = server.run("or"), server.run("or"), server.run("valley")
    other.do("describe", name="<b>&")
    run.do("train", updates=21)
    root = ElementTree.fromstring(run.get("/surface.svg", compare=[other.id, unlike.id], language="ru").text)
    lines = [len(line.get("points").split()) // 2 for line in root.findall(".//{*}polyline")]
    assert lines == [1, 22]
    words = " ".join("".join(text.itertext()) for text in root.findall(".//{*}text"))
    assert "Ещё 13 параметров закреплены на значениях после 21 шага" in words
    assert "<b>&: градиентный спуск, η = 0,8" in words


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"weights": [W, W]}, "surface_same_weight"),
        ({"weights": [W, "layers.0.weights"]}, "surface_no_weight"),
        ({"weights": [W, "layers.4.biases.0"]}, "no_such_weight"),
        ({"bounds": [1, 0, 0, 1]}, "surface_bounds"),
        ({"bounds": [0, 1, 0]}, "missing"),
    ],
)
def test_a_bad_choice_is_refused_by_its_cause(server, query, cause):
    assert server.run("valley").get("/surface", **query).json()["detail"][0]["type"] == cause


def test_it_steps_aside_for_cut_links_thresholds_and_too_much_work(server):
    def cause(run, **query):
        return run.get("/surface", **query).json()["detail"][0]["type"]

    network = {"inputs": 2, "layers": [{"size": 1, "activation": "sigmoid", "weights": [[None, 1]]}]}
    cut = server.run({"network": network, "data": {"set": "or"}})
    assert cut.get("/surface", side=2).json()["weights"] == ["layers.0.weights.0.1", B]
    assert cause(cut, weights=[W, B]) == "link_is_absent"
    assert cause(server.run("perceptron")) == "surface_needs_gradient"
    assert cause(server.run("digits"), side=201) == "surface_too_large"


def test_a_lesson_step_can_keep_the_runs_already_compared(server):
    desk = server.desk(lesson="valley")
    runs = [desk.do("lesson_step", step=n)["run"]["id"] for n in range(5)]
    assert desk.get().json()["compared"] == runs[2:4]
