import math
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from cases import (
    EXAMPLES,
    OUTPUTS_AND_LOSSES,
    random_layered,
    random_recurrent,
    random_rule,
    random_sequence,
    random_wiring,
)
from chalknet.core.differences import measured_slope
from chalknet.messages import LANGUAGES, say
from chalknet.refusals import Refusal
from chalknet.teach.formulas.expression import evaluate
from chalknet.teach.formulas.markup import plain
from chalknet.teach.formulas.numbers import read, rounds_to
from chalknet.teach.lessons import lessons
from chalknet.teach.why.chain import WorkedChain, path_counts
from chalknet.teach.why.derivation import Topic
from chalknet.teach.why.gates import OpenedNeuron
from chalknet.teach.why.ways import derive, ways_of
from reading import NOTATIONS, as_python, assert_comes_out, update_of


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-12)


def assert_exact(printed):
    """In decimals, as a calculator works: a difference of near numbers is too noisy in binary."""
    if printed.numbers:
        got = eval(re.sub(r"[\d.]+(e-?\d+)?", r'Decimal("\g<0>")', as_python(printed.numbers)))
        shown = Decimal(as_python(printed.result))
        assert not printed.approximate and got.quantize(shown, ROUND_HALF_UP) == shown, printed.text()


def assert_table_multiplies_out(chain, digits):
    """From the numbers that stand under the factors."""

    def product(factors):
        return math.prod(read(plain(factor.value)) for factor in factors)

    got = sum(product(row.factors) for row in chain.rows) * product(chain.common)
    assert rounds_to(got, plain(chain.total.result), digits), chain.total.text()


def assert_gates_meet_the_kernel(sample, unit):
    stages, network = OpenedNeuron(sample, unit).lines, sample.update.network
    for line in (line for lines in stages.values() for line in lines):
        assert evaluate(line.formula) == close(line.result.value)
    for line in stages.get("weights", ()) if not network.recurrent else ():
        assert line.result.value == close(sample.gradient(int(line.result.place[1:])).value)


def assert_right(update, digits=3, every=1):
    network, sample = update.network, update.sample(update.batch - 1)
    for place in [*(f"y{n}" for n in range(network.units)), *(f"p{n}" for n in range(network.parameters))][::every]:
        for way in ways_of(network, place):
            found = derive(sample, Topic(place=place, way=way), digits)
            for step in found.steps:
                assert all(say(language, step.sentence, **step.values) for language in LANGUAGES)
                for printed in step.lines:
                    assert_exact(printed) if way == "nudge" else assert_comes_out(printed, digits)
            if way == "chain":
                for line in filter(lambda line: line.formula, WorkedChain(sample, place).lines):
                    assert evaluate(line.formula) == close(line.result.value)
                assert_table_multiplies_out(found.chain, digits)
            elif way == "gates":
                assert_gates_meet_the_kernel(sample, int(place[1:]))
            else:
                assert found.steps[-1].sentence in ("why.nudging.agrees", "why.nudging.corner")


@pytest.mark.parametrize(("activation", "loss"), OUTPUTS_AND_LOSSES)
def test_every_derivation_gives_the_kernels_value_and_comes_out_on_a_calculator(activation, loss):
    for seed, notation in enumerate(NOTATIONS[:2], 10 * OUTPUTS_AND_LOSSES.index((activation, loss))):
        assert_right(update_of(random_layered(seed, activation, loss), notation, after=2), 2 + seed % 4, every=2)


@pytest.mark.parametrize("make", [random_recurrent, random_sequence, random_wiring, random_rule])
def test_so_do_those_of_other_networks(make):
    for seed in range(9):
        assert_right(update_of(make(seed), NOTATIONS[seed // 3], after=1), every=3)


def derived(name, place, way="chain"):
    update = update_of(EXAMPLES[name]["spec"] if name in EXAMPLES else lessons.lesson(name).spec)
    return derive(update.sample(0), Topic(place=place, way=way), 3)


def test_a_first_layer_weight_reaches_the_error_along_two_paths():
    found = derived("or", "p1")
    first, second, common = (
        [plain(factor.symbol).split("/")[1].replace("(", "").replace(")", "") for factor in factors]
        for factors in (*(row.factors for row in found.chain.rows), found.chain.common)
    )
    assert first == ["∂y_1^3", "∂s_1^3", "∂y_1^2", "∂s_1^2", "∂y_1^1"]
    assert second == ["∂y_1^3", "∂s_1^3", "∂y_2^2", "∂s_2^2", "∂y_1^1"]
    assert common == ["∂s_1^1", "∂w_12^1"]
    assert found.chain.total.value == pytest.approx(0.000385, abs=1e-6)
    assert [factor.step for factor in found.chain.rows[1].factors] == [1, 2, 6, 7, 8]
    assert found.steps[7].trail == ["y6", "p9>6", "y5"]


def test_paths_are_counted_and_too_many_are_gathered_into_deltas():
    assert path_counts(update_of(EXAMPLES["or"]["spec"]).network).tolist() == [4, 4, 2, 2, 1, 1, 1]
    found = derived("digits", "p20")
    assert found.steps[0].values == {"paths": 10}
    assert [len(row.factors) for row in found.chain.rows] == [2, 2, 1]
    assert all(row.factors[0].opens for row in found.chain.rows[:2])
    assert_table_multiplies_out(found.chain, 3)


def test_the_gradient_of_an_input_is_what_a_nudge_of_it_measures():
    def error(x):
        spec = EXAMPLES["or"]["spec"]
        return update_of(spec | {"data": {"inputs": [[0, x]] * 2, "targets": [[1]] * 2}}).trace.errors[0]

    slope = (error(1 + 1e-5) - error(1 - 1e-5)) / 2e-5
    assert derived("or", "y1").chain.total.value == pytest.approx(slope, rel=1e-6)
    assert derived("or", "y2", "gates").steps[-1].lines[1].value == pytest.approx(slope, rel=1e-6)


def test_smaller_nudges_come_closer_to_the_prediction():
    update = update_of(EXAMPLES["or"]["spec"])
    found = derived("or", "p9", "nudge")
    misses = [abs(read(nudge.ratio) - 1) for nudge in found.nudges]
    assert misses == sorted(misses, reverse=True) and misses[0] > 0.1 and misses[-1] <= 0.001
    assert found.steps[-1].lines[0].value == pytest.approx(measured_slope(update.trace, 9), rel=1e-6)
    assert found.nudges[0].moved.keys() == {"p9", "s6", "y6", "E"}
    assert found.nudges[0].moved["p9"] == pytest.approx(1.64)


def test_a_threshold_neuron_opens_but_has_no_gradient():
    sample = update_of(random_rule(0)).sample(0)
    place = f"y{sample.update.network.inputs}"
    assert not any(wire.gradient for wire in derive(sample, Topic(place=place, way="gates"), 3).circuit.wires)
    with pytest.raises(Refusal, match="does not learn by backpropagation"):
        derive(sample, Topic(place="p0"), 3)
