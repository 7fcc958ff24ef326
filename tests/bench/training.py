"""Training speed beside FANN and JAX: the same networks, data, starting weights and updates, all in float64.

Run it as `python tests/bench/training.py [part of a row's name]`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

import chalknet
from bench.peers import fann, jax_scan
from cases import set_up
from servers import Server

SAMPLES, ROUNDS, SECONDS_A_TIMING = 250, 2, 0.5
SHAPES = (2, 2, 2, 1), (2, 8, 8, 1), (64, 32, 10), (784, 30, 10)
# Rates and momentum are exact in single precision, which is how FANN stores them.
VARIANTS = {
    "online": ("sigmoid", {}),
    "tanh": ("tanh", {}),
    "ReLU": ("relu", {}),
    "batch 10": ("sigmoid", {"batch": 10}),
    "momentum": ("sigmoid", {"momentum": 0.5}),
    "Adam": ("sigmoid", {"optimizer": "adam", "rate": 2**-10}),
}
# How far a peer's weights may be from ours after an epoch, as a share of the furthest that any weight moved.
# FANN clips outputs to 0.01 … 0.99 (tanh: ±0.98) when it takes f′, so it can only come close.
PEERS = {"FANN": (fann, 0.02), "JAX": (jax_scan, 1e-9)}


def through_python(spec, per_epoch):
    """The whole call is timed, with reading the spec and scoring the result."""
    data = {key: np.array(rows) for key, rows in spec["data"].items()}
    return lambda epochs: (
        chalknet.train({**spec, "data": data}, updates=epochs * per_epoch, progress=False).state.weights
    )


def through_rest(server, spec, per_epoch):
    opening = json.dumps(spec)[:-1]

    def train(epochs):
        answer = server.http.post("/api/train", content=f'{opening}, "stop": {{"updates": {epochs * per_epoch}}}}}')
        assert answer.content.startswith(b'{"status":"limit"'), answer.text[:300]

    return train


def with_data(network, outputs, samples, training):
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (samples, network["inputs"]))
    d = np.where(np.sin(3 * x @ random.normal(size=(network["inputs"], outputs))) > 0, 0.9, 0.1)
    data = {"inputs": x.tolist(), "targets": d.tolist()}
    return {"network": network, "data": data, "training": {"rate": 2**-5, **training}}


def rows():
    """(name, spec) of each row. The variants' activations are the hidden layers'; outputs are sigmoid."""
    for variant, (hidden, training) in VARIANTS.items():
        for shape in SHAPES:
            layers = [*({"size": size, "activation": hidden} for size in shape[1:-1]), {"size": shape[-1]}]
            spec = with_data({"inputs": shape[0], "layers": layers}, shape[-1], SAMPLES, training)
            yield f"{'-'.join(map(str, shape))}, {variant}", spec
    for inputs, neurons, ticks, samples in (2, 4, 4, 4), (8, 32, 16, 32):
        sizes = {"inputs": inputs, "neurons": neurons, "outputs": 2, "ticks": ticks}
        network = {"kind": "recurrent", **sizes, "decay": {"constant": 0.1}}
        spec = with_data(network, 2, samples, {"rate": 2**-5 / samples})
        yield f"recurrent, M = {neurons}, K = {ticks}, batch {samples}", spec


def timed(train):
    def side(epochs):
        began = time.perf_counter()
        parameters = train(epochs)
        return time.perf_counter() - began, parameters

    return side


def measure(server, name, spec):
    """Nanoseconds an update for each side that can do this work. Sides take turns, and each keeps its best round."""
    setup = set_up(spec)
    problem, start = setup.problem, setup.start.weights
    sides = {
        "Python": timed(through_python(spec, problem.per_epoch)),
        "REST": timed(through_rest(server, spec, problem.per_epoch)),
    }
    _, expected = sides["Python"](1)
    for peer, (module, tolerance) in PEERS.items():
        if module.supports(problem):
            sides[peer] = timed(module.trainer(problem, start))
            gap = np.abs(sides[peer](1)[1] - expected).max() / np.abs(expected - start).max()
            if not gap <= tolerance:
                raise AssertionError(f"{name}: {peer} is not doing the same work; its weights are off by {gap:.2g}")
    epochs = 1
    while (seconds := sides["Python"](epochs)[0]) < SECONDS_A_TIMING / 3:
        epochs *= 3
    epochs = max(1, round(epochs * SECONDS_A_TIMING / seconds))
    # The peers are called with no set-up at all, so a shorter timing costs them nothing.
    lengths = {side: max(1, epochs // 5) if side in PEERS else epochs for side in sides}
    rounds = [{side: run(lengths[side])[0] / lengths[side] for side, run in sides.items()} for _ in range(ROUNDS)]
    return {side: min(times[side] for times in rounds) * 1e9 / problem.per_epoch for side in sides}


def sweep(server, runs=1000, epochs=16):
    """The same for a sweep of small runs. FANN trains them in turn from a copy of one network, with no set-up."""
    spec = next(rows())[1]
    setup, request = set_up(spec), {**spec, "seeds": runs, "stop": {"epochs": epochs}}
    peer = fann.trainer(setup.problem, setup.start.weights)
    sides = {
        "Python": lambda _: chalknet.sweep(spec, seeds=runs, epochs=epochs, progress=False),
        "REST": lambda _: server.http.post("/api/sweep", json=request).raise_for_status(),
        "FANN": lambda _: [peer(epochs) for _ in range(runs)],
    }
    return {
        side: min(timed(run)(0)[0] for _ in range(3)) * 1e9 / (runs * epochs * SAMPLES) for side, run in sides.items()
    }


def without_numba(spec):
    """Nanoseconds an update through Python, in a process that cannot import Numba."""
    script = "import chalknet, json, sys, time; spec = json.load(sys.stdin)\n"
    script += "for updates in 100, 10_000:\n"
    script += "    began = time.perf_counter(); chalknet.train(spec, updates=updates, progress=False)\n"
    script += "print((time.perf_counter() - began) * 1e9 / updates)"
    path = os.pathsep.join([str(Path(__file__).parent.parent / "without_numba"), *sys.path])
    environment = {**os.environ, "PYTHONPATH": path}
    printed = subprocess.check_output([sys.executable, "-c", script], input=json.dumps(spec).encode(), env=environment)
    return float(printed)


def line(name, ns):
    times = [f"{ns[side]:,.0f}" if side in ns else "–" for side in ("Python", "REST", *PEERS)]
    ratios = [f"{ns[peer] / max(ns['Python'], ns['REST']):.1f}" if peer in ns else "–" for peer in PEERS]
    return f"| {' | '.join([name, *times, *ratios])} |"


def report(only=""):
    """A Markdown table of the rows whose name holds `only`. Ratios are for the slower of our two interfaces."""
    lines = ["| ns an update | Python | REST | FANN | JAX | × FANN | × JAX |", "|---|--:|--:|--:|--:|--:|--:|"]
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        lines += [line(name, measure(server, name, spec)) for name, spec in rows() if only in name]
        if only in (name := "sweep of 1,000 runs of 2-2-2-1, 4,000 updates each"):
            lines.append(line(name, sweep(server)))
    if only in (name := "2-8-8-1, batch 10, without Numba"):
        lines.append(f"| {name} | {without_numba(dict(rows())['2-8-8-1, batch 10']):,.0f} | – | – | – | – | – |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(report(*sys.argv[1:]))
