"""Each entry of the tables is whole. The tests of gradients, formulas and exports go through them all, too."""

import numpy as np
import pytest

from chalknet.core.activations import ACTIVATIONS, ELEMENTWISE
from chalknet.core.corrections import CORRECTIONS
from chalknet.core.losses import LOSSES
from chalknet.core.optimisers import OPTIMISERS
from chalknet.messages import LANGUAGES, say


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_an_activations_range_corner_and_written_form_are_true(name):
    activation, z = ACTIVATIONS[name], np.linspace(-20, 20, 401)
    with np.errstate(over="ignore"):
        ends = activation.f(np.array([-1e15, 1e15]))
    assert np.clip(ends, -1e9, 1e9) == pytest.approx(np.clip(activation.range, -1e9, 1e9))
    left, right = (activation.derivative(side, activation.f(side)) for side in (-1e-9, 1e-9))
    assert activation.corner == (abs(left - right) > 1e-6)
    assert (activation.written or activation.f)(z) == pytest.approx(activation.f(z), abs=1e-14)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_entry_has_its_words(language):
    keys = [f"activation.{name}" for name in ACTIVATIONS]
    keys += [key for name in LOSSES for key in (f"loss.{name}", f"beat.error_{name}")]
    keys += [key for name in CORRECTIONS for key in (f"rule.{name}", f"beat.update_{name}")]
    keys += [f"optimizer.{name}" for name in OPTIMISERS]
    keys += [
        f"{stem}{name}" for name in OPTIMISERS if name != "sgd" for stem in ("beat.update_", "practice.simplified.")
    ]
    assert [key for key in keys if say(language, key) in ("", key)] == []
