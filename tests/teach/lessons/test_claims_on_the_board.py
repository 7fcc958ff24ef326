"""What the lessons on the chain rule and on matrices say."""

from chalknet.teach.formulas.numbers import read
from chalknet.teach.why.ways import derive


def unfolded(reached):
    return derive(reached.run.moment.update(reached.run.about.notation).sample(0), reached.step.unfold, 3)


def test_chain_rule(walk):
    with walk("chain-rule") as (output, hidden, gates, weight, nudge):
        chains = [unfolded(each).chain for each in (output, hidden, weight)]
        assert [[len(row.factors) for row in chain.rows] for chain in chains] == [[2], [3, 3], [3, 3]]
        assert [len(chain.common) for chain in chains] == [0, 1, 2]
        assert chains[2].common[-1].value == ("at", "y0", "2")
        output.says(chains[0].total.value)
        hidden.says(chains[1].total.value)
        weight.says(chains[2].total.value)
        gates.says(unfolded(gates).steps[-1].lines[0].value)
        ratios = [read(each.ratio) for each in unfolded(nudge).nudges]
        assert ratios == sorted(ratios) and ratios[-1] == 1
        nudge.says(0.01, 0.01 * nudge.trace.gradient[0], ratios[0])


def test_matrix_form(walk):
    with walk("matrix-form") as (layer, output, back, update, check):
        step = layer.trace
        assert layer.run.about.notation.form == "matrices"
        layer.says(step.s[0, 3])
        assert step.y[0, 3] == back.trace.delta[0, 3] == 0
        output.says(*step.y[0, -2:])
        assert (update.trace.after.weights != step.before.weights)[:6].tolist() == [1, 1, 0, 0, 1, 1]
        check.says(step.errors[0], step.errors_after[0])
