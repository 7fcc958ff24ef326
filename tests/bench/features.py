"""Features by themselves, in CPU time: `python tests/bench/features.py`.

An update with thresholds, cut links or sequences beside a plain one, and the parts that a page is sent.
"""

import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from cases import EXAMPLES, set_up
from chalknet.frames import own_input, parts, surface
from chalknet.frames.view import Screen, View
from chalknet.runs.changes import changed
from chalknet.runs.commands import Change
from chalknet.runs.epochs import epochs_of
from chalknet.runs.run import Run
from chalknet.runs.setups import no_tables, prepare_lesson
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import finish
from chalknet.teach.forecast import forecast
from chalknet.teach.lessons import lessons
from chalknet.teach.probes import OwnInput
from handwriting import DIGITS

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


def sent(make, screen):
    began = time.process_time()
    size = len(parts.encode("", make(screen)))
    return f"{1000 * (time.process_time() - began):.1f} ms, {size / 1000:.1f} kB"


def exploring(name):
    """The error surface and a tried input, of a trained lesson."""
    lesson = lessons.lesson(name)
    run = Run(Timeline(prepare_lesson(lesson)), About(lesson=name))
    finish(run.go(lesson.stop.last_update(run.timeline.setup.problem.per_epoch), lesson.stop.error or 0))
    view = View(plots={"surface", "try"}, tried=OwnInput(strokes=dict(DIGITS)[8]) if name == "digits" else None)
    still, playing = (Screen(run.snapshot(), view, racing) for racing in (False, True))
    yield sent(surface.descent, still)
    yield sent(surface.error_surface, still)
    yield sent(surface.error_surface, playing)
    yield sent(surface.descent, still)
    yield sent(own_input.tried, still)


if __name__ == "__main__":
    print("| ns an update | plain | new |\n|---|--:|--:|")
    for name, plain, new in pairs():
        print(f"| {name} | {update_ns(plain):,.0f} | {update_ns(new):,.0f} |")
    print("\n| | ms |\n|---|--:|")
    for name, action in actions():
        print(f"| {name} | {best(action, 3) * 1e3:.1f} |")
    print("\n| Lesson, trained | First path | Surface | Surface while playing | Path again | Tried input |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in ("valley", "or", "spiral", "digits"):
        print(f"| `{name}` | {' | '.join(exploring(name))} |")
