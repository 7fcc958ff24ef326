import numpy as np
import pytest

from cases import ELEMENTWISE, random_layered, random_recurrent, set_up
from chalknet.core.network import layered, recurrent
from chalknet.core.predict import activate, predict
from chalknet.core.problem import Problem, at_rest
from chalknet.core.rule import Rule
from chalknet.core.trace import trace


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", [*ELEMENTWISE, "softmax", "recurrent"])
def test_predictions_equal_the_kernels_outputs(kind, seed):
    setup = set_up(random_recurrent(seed) if kind == "recurrent" else random_layered(seed, kind))
    network, w, found = setup.problem.network, setup.start.weights, trace(setup.problem, setup.start)
    x = setup.problem.x[found.samples]
    np.testing.assert_allclose(activate(network, w, x).T, found.y, rtol=0, atol=1e-14)
    np.testing.assert_allclose(predict(network, w, x), found.y[:, network.output_units], rtol=0, atol=1e-14)


def test_wide_layers_match_finite_differences():
    random = np.random.default_rng(0)
    network = layered(75, [(43, "tanh", 1.0), (37, "leaky_relu", 1.0), (35, "softmax", 1.0)])
    w, x = random.normal(0, 0.2, network.parameters), random.normal(size=(1, 75))
    problem = Problem(network, Rule(), x, np.eye(35)[:1])
    found = trace(problem, at_rest(w))
    np.testing.assert_allclose(found.after.weights, w - 0.1 * found.gradient, rtol=0, atol=1e-15)
    nudge = 1e-6 * random.normal(size=len(w))
    measured = (problem.error(w + nudge) - problem.error(w - nudge)) / 2
    assert found.gradient @ nudge == pytest.approx(measured, rel=1e-6, abs=0)


def test_many_inputs_are_answered_in_their_order():
    random = np.random.default_rng(0)
    network = recurrent(2, 10, 10, 3, "rational", 1.0, [1.0] * 50, "input")
    w, x = random.normal(0, 0.2, network.parameters), random.normal(size=(9000, 2))
    np.testing.assert_allclose(predict(network, w, x)[::1000], predict(network, w, x[::1000]), rtol=0, atol=1e-14)
