from fractions import Fraction

import pytest

from cases import random_rule, set_up


def on_paper(spec, epochs):
    """The same rule in exact fractions: each neuron's weights, with its bias last."""
    (layer,), training = spec["network"]["layers"], spec["training"]
    rows = [[Fraction(str(w)) for w in (*row, b)] for row, b in zip(layer["weights"], layer["biases"], strict=True)]
    samples = list(zip(spec["data"]["inputs"], spec["data"]["targets"], strict=True))
    for at in [*range(0, len(samples), training["batch"])] * epochs:
        for m, before in enumerate(list(rows)):
            for x, d in samples[at : at + training["batch"]]:
                fires = sum(w * each for w, each in zip(before, [*x, 1], strict=True)) >= 0
                y = 1 if fires else 0 if layer["activation"] == "step" else -1
                correction = d[m] - y if training["rule"] == "perceptron" else d[m]
                rows[m] = [w + Fraction(1, 10) * correction * each for w, each in zip(rows[m], [*x, 1], strict=True)]
    return [w for row in rows for w in row[:-1]] + [row[-1] for row in rows]


@pytest.mark.parametrize("seed", range(40))
def test_the_rules_agree_with_exact_fractions_where_sums_land_on_the_threshold(seed):
    spec = random_rule(seed)
    setup = set_up(spec)
    got, exact = setup.problem.run(setup.start, 30 * setup.problem.per_epoch)[0].weights, on_paper(spec, 30)
    assert got.tolist() == pytest.approx([*map(float, exact)], abs=1e-9)
    assert (got == 0).tolist() == [w == 0 for w in exact]
