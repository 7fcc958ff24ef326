import itertools
import math
import re
from decimal import Decimal

import pytest

from cases import (
    EXAMPLES,
    OPTIMISERS,
    OUTPUTS_AND_LOSSES,
    random_layered,
    random_recurrent,
    random_rule,
    random_sequence,
    random_wiring,
)
from chalknet.messages import catalogue
from chalknet.teach import detail
from chalknet.teach.beats import beat_at, lines_at
from chalknet.teach.formulas import markup
from chalknet.teach.formulas.expression import evaluate
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.numbers import rounds_to
from chalknet.teach.lessons import lessons
from chalknet.teach.outline import outline
from reading import OTHER, PLAIN, WEIGHT, as_python, assert_comes_out, update_of


def beats_of(update, digits=3):
    return [
        beat_at(update, n, digits) for n in range(outline(update.network, update.batch, update.notation.route).beats)
    ]


def assert_right(update, digits=3):
    order = outline(update.network, update.batch, update.notation.route)
    for beat in beats_of(update, digits):
        assert beat.sentence in catalogue("en")
        for line in lines_at(update, order.spot(beat.index)):
            if line.formula is not None:
                assert evaluate(line.formula) == pytest.approx(line.result.value, rel=1e-9, abs=1e-12)
        for printed in beat.lines:
            assert_comes_out(printed, digits)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("digits", [1, 3, 6, 9])
def test_the_examples_come_out_on_a_calculator(name, digits):
    assert_right(update_of(EXAMPLES[name]["spec"]), digits)
    assert_right(update_of(EXAMPLES[name]["spec"], OTHER, after=2000), digits)


@pytest.mark.parametrize(("activation", "loss"), OUTPUTS_AND_LOSSES)
def test_every_formula_gives_the_kernels_value(activation, loss):
    choices = itertools.product(OPTIMISERS.values(), (PLAIN, OTHER))
    for n, (optimiser, notation) in enumerate(choices, 100 * OUTPUTS_AND_LOSSES.index((activation, loss))):
        update = update_of(random_layered(n, activation, loss, **optimiser), notation, after=2)
        assert_right(update)


@pytest.mark.parametrize("seed", range(20))
def test_recurrent_formulas_give_the_kernels_value_by_both_routes(seed):
    optimiser = list(OPTIMISERS.values())[seed % len(OPTIMISERS)]
    update = update_of(random_recurrent(seed, **optimiser), (PLAIN, OTHER)[seed % 2], after=2)
    assert_right(update)
    for p in range(update.network.parameters):
        routes = detail.parameter_detail(update.sample(0), p, 3).routes
        assert routes.forward_total.value == pytest.approx(routes.backward_total.value, rel=1e-9, abs=1e-13)
        for printed in [*itertools.chain(*routes.forward), routes.forward_total]:
            assert_comes_out(printed, 3)


@pytest.mark.parametrize("seed", range(6))
def test_the_forward_route_is_walked_to_the_kernels_gradient(seed):
    notation = (PLAIN, OTHER, WEIGHT)[seed % 3].model_copy(update={"route": "forward"})
    update = update_of(random_recurrent(seed, batch=1), notation, after=2)
    assert_right(update)
    arrivals = {beat.parameter: beat.lines[0].value for beat in beats_of(update) if beat.kind == "arrival"}
    assert arrivals == {p: update.gradient(p).value for p in range(update.network.parameters)}


@pytest.mark.parametrize("make", [random_sequence, random_wiring, random_rule])
@pytest.mark.parametrize("seed", range(12))
def test_sequences_wirings_and_rules_give_the_kernels_value_by_both_routes(make, seed):
    update = update_of(make(seed), (PLAIN, OTHER)[seed // 3 % 2], after=3)
    assert_right(update)
    for p in range(update.network.trained):
        found = detail.parameter_detail(update.sample(0), p, 3)
        for printed in [*found.lines, *([found.routes.forward_total] if found.routes else [])]:
            assert_comes_out(printed, 3)


def test_the_forward_route_of_a_sequence_adds_a_part_from_every_tick():
    update = update_of(EXAMPLES["sequence"]["spec"], Notation(route="forward"))
    assert_right(update)
    assert [beat.kind for beat in beats_of(update)[7:12]] == ["error", "own", "own", "delta", "carry"]


def test_the_perceptron_reads_as_the_book_does():
    beats = beats_of(update_of(EXAMPLES["perceptron"]["spec"], Notation(bias="threshold"), after=2))
    assert [line.text() for beat in beats[1:4] for line in beat.lines] == [
        "s_1 = w_11·x_1 + w_12·x_2 − θ_1 = 0.3·1 + (−0.1)·0 − 0.2 = 0.1",
        "y_1 = step(s_1) = step(0.1) = 1",
        "e = d − y_1 = 0 − 1 = −1",
        "Δw_11 = η·(d − y_1)·x_1 = 0.1·(0 − 1)·1 = −0.1",
        "w′_11 = w_11 + Δw_11 = 0.3 + (−0.1) = 0.2",
    ]
    assert beats[-1].lines[1].text().endswith("step(0) = 1")  # 0.2 − 0.2, which is −3e−17 in binary


def test_the_forward_route_of_two_ticks_reads_as_it_is_worked_by_hand():
    beats = beats_of(update_of(lessons.lesson("two-ticks").spec, Notation(route="forward")))
    first, own, other, arrival = beats[8:12]
    assert [beat.kind for beat in beats[6:13]] == ["delta", "delta", "carry", "carry", "carry", "arrival", "carry"]
    assert first.lines[-1].text() == "∂s_1(1)/∂w_11 = α(1)·x_1 = 1·0.8 = 0.8"
    slope = 1 - math.tanh(0.6 * 0.8 + 0.1) ** 2
    assert arrival.carried == pytest.approx([0.8, 0, 0.5 * 0.8 + 0.3 * slope * 0.8, 0.7 * slope * 0.8])
    assert (own.carried, other.carried) == (arrival.carried[:3], arrival.carried)
    assert [beat.values["formula"] for beat in beats if beat.sentence == "beat.carry_first"] == [
        9,
        9,
        *[14] * 4,
        12,
        12,
    ]


@pytest.mark.parametrize("name", ["half-adder", "recurrent-xor", "fading"])
def test_the_table_of_both_routes_adds_up_as_printed(name):
    update = update_of(lessons.lesson(name).spec)
    for p in range(update.network.parameters):
        routes = detail.parameter_detail(update.sample(0), p, 3).routes
        column = sum(Decimal(as_python(line.result)) for line in routes.backward)
        assert rounds_to(float(column), markup.plain(routes.backward_total.result), 3)
        for line in routes.forward[-1][: update.network.outputs]:
            assert markup.plain(line.result) in markup.plain(routes.forward_total.numbers)
        for line in routes.backward:
            assert_comes_out(line, 3)


def test_a_bias_can_be_the_weight_of_an_input_that_is_always_1():
    update = update_of(EXAMPLES["or"]["spec"], WEIGHT)
    assert_right(update)
    assert beat_at(update, 1, 3).lines[0].text().endswith("+ w_1−^(1)·1 = 0.12·0 + 0.35·1 + 0.02·1 = 0.37")


def test_the_output_for_a_digit_goes_by_that_digit():
    update = update_of(lessons.lesson("digits").spec)
    digit = update.trace.problem.d[update.trace.samples[0]].argmax()
    assert f"d_{digit} = 1" in [line.text() for line in beat_at(update, 0, 3).lines]
    first_sum = beat_at(update, 33, 3)
    assert first_sum.lines[0].text().startswith("s_0^(2) = w_0,")
    assert first_sum.values["neuron"] == 0


@pytest.mark.parametrize(("activation", "loss"), OUTPUTS_AND_LOSSES[-2:])
@pytest.mark.parametrize("size", [30, 900])
def test_saturated_outputs_keep_finite_formulas(activation, loss, size):
    layer = {"size": 2, "activation": activation, "weights": [[size], [-size]], "biases": [0, 0]}
    data = {"inputs": [[1]], "targets": [[0, 1]]}
    update = update_of({"network": {"inputs": 1, "layers": [layer]}, "data": data, "training": {"loss": loss}})
    assert update.trace.errors[0] == pytest.approx(2 * size)
    assert_right(update)


def test_a_sum_of_hundreds_of_terms_folds_its_tail_and_still_comes_out():
    inputs = [[math.sin(j) for j in range(300)]]
    update = update_of(
        {"network": {"inputs": 300, "layers": [{"size": 1}]}, "data": {"inputs": inputs, "targets": [[1]]}}
    )
    printed = beat_at(update, 1, 3).lines[0]
    assert markup.plain(printed.numbers).count("·") == 20
    assert_comes_out(printed, 3)


def test_the_textbook_step_reads_as_the_book_does():
    beats = beats_of(update_of(EXAMPLES["or"]["spec"]))
    phases = [(phase, len(list(group))) for phase, group in itertools.groupby(beat.phase for beat in beats)]
    assert phases == [("forward", 6), ("error", 1), ("backward", 5), ("update", 15), ("check", 6)]
    assert beats[7].lines[0].text().endswith("= 0.612·(1 − 0.612)·(0.612 − 1) = −0.092")
    assert beats[12].lines[1].text().endswith("= 0.062 + 0.034 = 0.096")
    assert [markup.plain(beat.lines[-1].result) for beat in beats[12:18]] == [
        "0.096", "0.685", "0.114", "−0.329", "0.271", "−0.083",
    ]  # fmt: skip


def test_notation_changes_signs_and_letters_only():
    spec = EXAMPLES["negnevitsky"]["spec"]
    plain, other = beats_of(update_of(spec)), beats_of(update_of(spec, OTHER))
    assert other[1].lines[0].text() == "z_1^(1) = w_11^(1)·x_1 + w_21^(1)·x_2 − θ_1^(1) = 0.5·1 + 0.4·1 − 0.8 = 0.1"
    assert other[5].lines[0].value == -plain[5].lines[0].value == pytest.approx(-0.1274, abs=5e-5)
    assert other[8].lines[-1].value == plain[8].lines[-1].value


def test_a_sum_that_cancels_reads_as_zero():
    layer = {"size": 1, "activation": "tanh", "weights": [[0.1, 0.2]], "biases": [-0.3]}
    update = update_of({"network": {"inputs": 2, "layers": [layer]}, "data": {"inputs": [[1, 1]], "targets": [[1]]}})
    assert [markup.plain(line.result) for line in beat_at(update, 1, 3).lines] == ["0", "0"]


def test_no_value_reads_as_a_bare_zero():
    text = " ".join(line.text() for beat in beats_of(update_of(EXAMPLES["or"]["spec"])) for line in beat.lines)
    assert "0.00039" in text
    assert not re.search(r"0\.0+(?!\d)", text.replace("0.020", ""))


def test_steps_by_phase_land_on_finished_figures():
    order = outline(update_of(EXAMPLES["or"]["spec"]).network, 1)
    assert [order.after(beat, "phase") for beat in (0, 5, 6, 11, 26, 32)] == [5, 6, 11, 26, 32, None]
    assert [order.before(beat, "layer") for beat in (0, 1, 3, 12, 16)] == [None, 0, 2, 11, 14]
    assert (order.before(9, "sample"), order.after(9, "sample")) == (0, None)


def test_a_batch_can_be_skipped_sample_by_sample_to_its_totals():
    order = outline(update_of(EXAMPLES["recurrent"]["spec"]).network, 4)
    stops = [0]
    while (beat := order.after(stops[-1], "sample")) is not None:
        stops.append(beat)
    assert [order.spot(beat)[::3] for beat in stops] == [*(("forward", slot) for slot in range(4)), ("total", 0)]
    assert order.before(order.beats, "sample") == stops[-1]


@pytest.mark.parametrize(
    ("training", "sentence"),
    [({"rate": 0.1}, "batch_fell"), ({"rate": 3}, "batch_overshot"), ({"rate": 0.1, "l2": 5}, "batch_uphill")],
)
def test_a_step_is_said_to_overshoot_only_if_it_led_downhill(training, sentence):
    network = {"inputs": 1, "bias": "none", "layers": [{"size": 1, "activation": "linear", "weights": [[1]]}]}
    data = {"inputs": [[1], [1]], "targets": [[2], [2]]}
    update = update_of({"network": network, "data": data, "training": {"batch": 2, **training}})
    assert beats_of(update)[-1].sentence == f"beat.{sentence}"


@pytest.mark.parametrize("digits", [1, 3, 9])
@pytest.mark.parametrize("x", [5e-324, 3e-323, 1e-320, 1e-160, 1e154])
def test_numbers_at_the_ends_of_a_floats_range_are_printed(x, digits):
    network = {"inputs": 1, "layers": [{"size": 1, "activation": "linear", "weights": [[1]]}]}
    update = update_of({"network": network, "data": {"inputs": [[x]], "targets": [[0]]}, "training": {"momentum": 0.9}})
    assert beats_of(update, digits)[1].lines[0].value == x
