from decimal import Decimal, localcontext

import numpy as np
import pytest

from chalknet.core.network import layered
from chalknet.core.predict import predict

EXACT = {
    "sigmoid": lambda z: 1 / (1 + (-z).exp()),
    "tanh": lambda z: 1 - 2 / (1 + (2 * z).exp()),
    "bipolar": lambda z: 2 / (1 + (-z).exp()) - 1,
}


def kernel_outputs(activation, sums):
    """One layer whose biases are these sums."""
    network = layered(1, [(len(sums), activation, 1.0)])
    return predict(network, np.concatenate([np.zeros(len(sums)), sums]), np.zeros((1, 1)))[0]


@pytest.mark.parametrize("activation", EXACT)
def test_curves_are_right_to_the_last_few_bits(activation):
    random = np.random.default_rng(0)
    small = 10 ** random.uniform(-30, 0, 200) * random.choice([-1, 1], 200)
    sums = np.concatenate([random.uniform(-3, 3, 800), random.uniform(-40, 40, 400), small, np.linspace(-700, 700, 99)])
    with localcontext(prec=60):
        exact = np.array([float(EXACT[activation](Decimal(z))) for z in sums])
    gaps = np.abs(kernel_outputs(activation, sums) - exact)
    assert gaps.max() <= 2 * np.spacing(1.0)
    # Tiny outputs keep their digits too: far out, as many as the last bit of z leaves them.
    assert (gaps <= (4 + np.abs(sums)) * np.spacing(np.abs(exact))).all()


@pytest.mark.parametrize("copies", [1, 9])
@pytest.mark.parametrize(("activation", "low", "middle"), [("sigmoid", 0, 0.5), ("tanh", -1, 0), ("bipolar", -1, 0)])
def test_curves_reach_their_limits_and_pass_nan_on(activation, low, middle, copies):
    sums, expected = [-np.inf, -1e300, -750, 0, 750, np.inf, np.nan], [low, low, low, middle, 1, 1, np.nan]
    np.testing.assert_array_equal(kernel_outputs(activation, sums * copies), expected * copies)
