import math

import pytest

from cases import OPTIMISERS, random_layered, random_recurrent, set_up
from chalknet.core.trace import trace
from chalknet.messages import catalogue
from chalknet.teach.exercises.formulas import Formulas
from chalknet.teach.exercises.slips import slip_trees
from chalknet.teach.formulas.expression import evaluate
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from teach.exercises.samples import OTHER, RECURRENT, drawn, exercise_of, solved

# s = 0.4·0.5 + 0.3 = 0.5, and the target is 1.
NEURON = {
    "network": {"inputs": 1, "layers": [{"size": 1, "weights": [[0.4]], "biases": [0.3]}]},
    "data": {"inputs": [[0.5]], "targets": [[1]]},
    "training": {"rate": 0.8},
}
Y = 1 / (1 + math.exp(-0.5))
DELTA = Y * (1 - Y) * (Y - 1)


def update_of(spec, notation=None):
    setup = set_up(spec)
    return Update(trace(setup.problem, setup.start), notation or Notation(), getattr(setup.spec.network, "decay", None))


def slips_of(update, name):
    """Of a slip's forms, such as the ticks that might be left out, this takes the first."""
    return {slip: evaluate(tree) for slip, tree in reversed(slip_trees(Formulas(update), name))}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sum:1", {"no_bias": 0.2}),
        ("output:1", {"no_bias": 1 / (1 + math.exp(-0.2)), "no_activation": 0.5}),
        ("error", {"no_half": (Y - 1) ** 2}),
        ("delta:1", {"sign": -DELTA, "no_derivative": Y - 1}),
        ("gradient:0", {"sign": -DELTA * 0.5, "no_input": DELTA}),
        ("step:0", {"direction": 0.4 * DELTA, "no_rate": -0.5 * DELTA, "no_input": -0.8 * DELTA}),
        ("new:1", {"direction": 0.3 + 0.8 * DELTA, "no_rate": 0.3 - DELTA}),
        ("output:0", {}),
        ("target:0", {}),
    ],
)
def test_slips_of_one_neuron_are_those_worked_by_hand(name, expected):
    assert slips_of(update_of(NEURON), name) == pytest.approx(expected)


def test_a_threshold_may_be_added_and_cross_entropy_may_get_a_needless_derivative():
    assert slips_of(update_of(NEURON, OTHER), "sum:1") == pytest.approx({"no_bias": 0.2, "threshold_added": -0.1})
    entropic = update_of({**NEURON, "training": {"loss": "binary_cross_entropy"}})
    assert slips_of(entropic, "delta:1") == pytest.approx({"sign": 1 - Y, "extra_derivative": DELTA})


def test_a_tick_left_out_is_what_a_student_who_leaves_it_out_gets():
    exercise = exercise_of({**RECURRENT, "network": {**RECURRENT["network"], "ticks": 2}}, digits=9)
    (variant,) = drawn(exercise, 1).variants
    expected = solved(exercise, variant, "answers", "missing_tick")["new:0"]
    assert slips_of(exercise.update(variant), "new:0")["missing_tick"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_every_slip_of_any_update_is_finite_and_has_a_message(optimiser):
    for seed, make in enumerate([random_layered, random_recurrent] * 2):
        update = update_of(make(seed, **OPTIMISERS[optimiser]), OTHER if seed > 1 else None)
        unit = update.network.output_units.start
        for name in (f"output:{unit}", f"output_after:{unit}", f"delta:{unit}", "gradient:0", "step:0", "new:0"):
            slips = slips_of(update, name)
            assert all(math.isfinite(value) and f"slip.{slip}" in catalogue("ru") for slip, value in slips.items())
        assert "sign" in slips_of(update, f"delta:{unit}")
