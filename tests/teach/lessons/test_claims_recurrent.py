"""What the steps of the recurrent lessons say."""

import numpy as np

from chalknet.teach.beats import beat_at
from chalknet.teach.scores import delta_sizes


def gradients_on_the_board(reached):
    """The results of the beats so far that end in a parameter's gradient, and the kind of the one at the cursor."""
    run = reached.run
    update = run.moment.update(run.about.notation)
    beats = [beat_at(update, n, 9) for n in range(run.beat + 1)]
    return [beat.lines[-1].value for beat in beats if beat.kind in ("gradient", "arrival")], beats[-1].kind


def test_two_ticks(walk):
    with walk("two-ticks") as (forward, backward, route, carry, train):
        assert forward.run.outline.beats == 31  # OR has 33
        forward.says(*forward.trace.y[0, -2:], *forward.setup.data.targets[0])
        (back, last_back), (ahead, last_ahead) = gradients_on_the_board(backward), gradients_on_the_board(carry)
        assert (len(back), last_back, last_ahead) == (8, "gradient", "arrival")
        np.testing.assert_allclose(ahead, back, atol=1e-12)
        backward.says(back[-1])
        assert route.run.beat == forward.run.beat + 2
        carry.says(ahead[-1], 12, 14)  # and the report's numbers for its formulas
        train.says_learnt(0.001)
        assert train.updates == 5


def test_the_half_adder(walk):
    with walk("half-adder") as (forward, train, one_tick):
        assert forward.network.outputs == forward.setup.spec.network.neurons
        forward.says(*forward.setup.data.targets[0], *forward.trace.y[0, -2:])
        train.says_learnt(0.01)
        assert one_tick.setup.spec.network.ticks == 1
        assert (abs(one_tick.answers - one_tick.setup.data.targets).max(axis=0) > 0.3).tolist() == [True, False]


def test_xor_with_hidden_neurons(walk):
    with walk("recurrent-xor") as (backward, train):
        ticks = backward.trace.delta[0, -9:].reshape(3, 3)
        assert (ticks != 0).tolist() == [[True] * 3, [True] * 3, [True, False, False]]
        train.says_learnt(0.01)


def test_fading(walk):
    with walk("fading") as (backward, train, three_ticks):
        sizes = delta_sizes(backward.trace, 0)
        assert sizes == sorted(sizes)
        backward.says(round(sizes[7] / sizes[0], -5))
        assert abs(backward.trace.gradient[:6]).max() < 1e-4
        train.says(train.error)
        assert np.ptp(train.answers) < 0.01
        assert "stall" in train.diagnoses
        three_ticks.says_learnt(0.01)
