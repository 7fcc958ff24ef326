"""What thresholds, wiring and sequences cost: an update beside the same network's plain one, and the page's parts.

Run it as `python tests/bench/course.py`.
"""

import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from cases import EXAMPLES, set_up
from chalknet.runs.changes import changed
from chalknet.runs.commands import Change
from chalknet.runs.epochs import epochs_of
from chalknet.runs.run import Run
from chalknet.runs.setups import no_tables
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import finish
from chalknet.teach.forecast import forecast

RANDOM = np.random.default_rng(0)


def best(action, rounds=7):
    """CPU seconds."""
    times = []
    for _ in range(rounds):
        began = time.thread_time()
        action()
        times.append(time.thread_time() - began)
    return min(times)


def spec_of(network, inputs, targets, **training):
    data = {
        key: RANDOM.integers(0, 2, (64, *shape)).tolist() for key, shape in (("inputs", inputs), ("targets", targets))
    }
    return {"network": network, "data": data, "training": {"rate": 0.01, **training}}


def wide(inputs, cut):
    weights = np.where(RANDOM.uniform(size=(30, inputs)) < cut, None, RANDOM.normal(0, 0.1, (30, inputs))).tolist()
    return spec_of({"inputs": inputs, "layers": [{"size": 30, "weights": weights}, {"size": 10}]}, [inputs], [10])


def pairs():
    """(name, the plain spec, the new kind)"""
    ticks = {"kind": "recurrent", "inputs": 8, "neurons": 32, "outputs": 2, "ticks": 16}
    yield "M = 32, K = 16, batch 64: held, and by tick", spec_of(ticks, [8], [2]), spec_of(ticks, [16, 8], [16, 2])
    for inputs in 8, 784:
        yield f"{inputs}-30-10: whole, and half cut", wide(inputs, 0), wide(inputs, 0.5)
    smooth, step = ({"inputs": 20, "layers": [{"size": 4, "activation": name}]} for name in ("sigmoid", "step"))
    yield "20-4: sigmoid, and perceptron", spec_of(smooth, [20], [4]), spec_of(step, [20], [4], rule="perceptron")


def update_ns(spec):
    setup = set_up(spec)
    setup.problem.run(setup.start, 64)
    count = setup.problem.updates_in(0.02)
    return best(lambda: setup.problem.run(setup.start, count)) / count * 1e9


def actions():
    run = Run(Timeline(set_up(EXAMPLES["perceptron"]["spec"])), About())
    finish(run.go(100_000))
    yield "the table of epochs, at update 100,000", lambda: epochs_of(run.snapshot(), with_next=True)
    series = set_up(
        {
            "network": {"inputs": 12, "layers": [{"size": 16}, {"size": 1}]},
            "data": {"set": "seasons", "samples": 50_000},
        }
    )
    yield "a forecast of 50,000 values", lambda: forecast(series.problem.network, series.start.weights, series.data)
    for setup in set_up(EXAMPLES["sparse"]["spec"]), set_up(wide(784, 0.5)):
        cut = Change(do="change", wiring={"layers.1.weights.0.1": "absent"})
        arguments = setup, setup.start.weights, setup.spec.training, cut, no_tables, False
        yield f"cutting one of {setup.problem.network.weights:,} links", lambda given=arguments: changed(*given)


def report():
    lines = ["| ns an update | plain | new |", "|---|--:|--:|"]
    lines += [f"| {name} | {update_ns(plain):,.0f} | {update_ns(new):,.0f} |" for name, plain, new in pairs()]
    lines += ["", "| | ms |", "|---|--:|"]
    return "\n".join(lines + [f"| {name} | {best(action, 3) * 1e3:.1f} |" for name, action in actions()])


if __name__ == "__main__":
    print(report())
