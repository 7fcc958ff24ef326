import numpy as np
import pytest

from cases import EXAMPLES, assert_matches, set_up
from chalknet.core.trace import trace
from chalknet.runs.calls import trace_answer
from chalknet.spec.model import Stop
from chalknet.spec.weights import nest


def having(key):
    return [name for name, example in EXAMPLES.items() if key in example]


def first_update(name):
    """The example's first trace, in the shape of its file."""
    setup = set_up(EXAMPLES[name]["spec"])
    return trace_answer(setup, trace(setup.problem, setup.start)).model_dump()


@pytest.mark.parametrize("name", having("trace"))
def test_the_first_update_matches_autograd(name):
    assert_matches(first_update(name), EXAMPLES[name]["trace"])


@pytest.mark.parametrize("name", having("trained"))
def test_training_ends_where_autograd_does(name):
    setup, stop = set_up(EXAMPLES[name]["spec"]), Stop(**EXAMPLES[name]["stop"])
    problem = setup.problem
    state, status = problem.advance(setup.start, stop.last_update(problem.per_epoch), stop.error or 0.0)
    got = {
        "status": status,
        "updates": state.updates,
        "epochs": state.updates // problem.per_epoch,
        "error": problem.error(state.weights),
        "network": nest(problem.network, state.weights),
    }
    assert_matches(got, EXAMPLES[name]["trained"])


def misprints(printed, exact, digits, path):
    """The paths of the printed numbers that are not the exact ones rounded."""
    if isinstance(printed, list):
        for n, (inner, value) in enumerate(zip(printed, exact, strict=True)):
            yield from misprints(inner, value, digits, f"{path}.{n}")
    elif printed is not None:
        places = max(digits, len(np.format_float_positional(printed).partition(".")[2]))
        if abs(printed - exact) > 0.5 * 10**-places:
            yield path


@pytest.mark.parametrize(
    ("name", "digits", "delta_sign", "slips"),
    [
        ("or", 3, 1, ["deltas.0.0", "new_weights.1.0.1", "output_after"]),
        ("han_kamber", 3, -1, ["deltas.1.0"]),  # 0.1311 comes from the rounded output 0.474; it is 0.13117
        ("hmkcode", 2, 1, []),
        ("mazur", 8, 1, []),
        ("negnevitsky", 4, -1, []),
    ],
)
def test_the_sources_print_our_numbers_rounded_but_for_their_slips(name, digits, delta_sign, slips):
    update = first_update(name)
    (sample,), layers = update["samples"], update["network"]["layers"]
    exact = sample | {
        "deltas": [[delta_sign * delta for delta in layer] for layer in sample["deltas"]],
        "new_weights": [layer["weights"] for layer in layers],
        "new_biases": [layer.get("biases") for layer in layers],
        "output_after": sample["outputs_after"][-1][0],
    }
    printed = EXAMPLES[name]["printed"]
    assert [path for key in printed for path in misprints(printed[key], exact[key], digits, key)] == slips
