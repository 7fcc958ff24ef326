import copy
import json

import pytest
from pydantic import TypeAdapter

from cases import EXAMPLES
from chalknet import limits
from chalknet.data.resolve import resolve
from chalknet.messages import LANGUAGES
from chalknet.refusals import Refusal, TooLarge
from chalknet.spec.faults import fault, parse
from chalknet.spec.model import Spec, Stop
from chalknet.spec.setup import build

SPEC = TypeAdapter(Spec)
LAST = "network.layers.2"
SOFTMAX = {LAST: {"size": 2, "activation": "softmax"}, "training.loss": "cross_entropy"}


def changed(example, changes):
    spec = copy.deepcopy(EXAMPLES[example]["spec"])
    for path, value in changes.items():
        *parents, key = (int(part) if part.isdecimal() else part for part in path.split("."))
        holder = spec
        for parent in parents:
            holder = holder[parent]
        holder[key] = value
    return spec


def refusal(given):
    with pytest.raises(Refusal) as raised:
        spec = parse(SPEC, given)
        build(spec, resolve(spec.data, {}.__getitem__))
    return raised.value


def assert_refused(spec, field, cause):
    """As a value and as JSON, with a message in each language."""
    for given in spec, json.dumps(spec).encode():
        found = refusal(given)
        assert (found.field, found.cause) == (field, cause)
        assert len({found.reason(language) for language in LANGUAGES}) == len(LANGUAGES)


@pytest.mark.parametrize(
    ("example", "field", "value", "cause"),
    [
        ("or", "colour", 1, "extra_forbidden"),
        ("or", "network.layers.0.bais", [0, 0], "extra_forbidden"),
        ("or", "network.inputs", 0, "greater_than_equal"),
        ("or", "network.inputs", True, "int_type"),
        ("or", "network.layers.1.size", 2.5, "int_type"),
        ("or", "network.layers.1.size", limits.NEURONS + 1, "less_than_equal"),
        ("or", "network.layers.1.slope", 0, "greater_than"),
        ("or", "network.layers.1.activation", "swish", "literal_error"),
        ("or", "network.layers.1.activation", "softmax", "softmax_hidden"),
        ("or", "network.layers.2.activation", "softmax", "softmax_single"),
        ("or", "network.layers.0.weights", [[1, 2]], "matrix_rows"),
        ("or", "network.layers.0.weights.1", [1], "matrix_row_length"),
        ("or", "network.layers.0.weights.1.0", "0,5", "float_type"),
        ("or", "network.layers.0.weights.1.0", float("nan"), "finite_number"),
        ("or", "network.layers.0.biases", [1, 2, 3], "vector_length"),
        ("or", "training.rate", -1, "greater_than_equal"),
        ("or", "training.momentum", 1, "less_than"),
        ("or", "training.seed", 2**32, "less_than"),
        ("or", "training.first_sample", 4, "no_such_sample"),
        ("or", "training.loss", "cross_entropy", "loss_needs"),
        ("or", "data.inputs", [[0]] * 4, "inputs_mismatch"),
        ("or", "data.targets", [[0, 1]] * 4, "targets_mismatch"),
        ("recurrent", "network.fed", 4, "more_than_neurons"),
        ("recurrent", "network.outputs", 4, "more_than_neurons"),
        ("recurrent", "network.ticks", limits.TICKS + 1, "less_than_equal"),
        ("recurrent", "network.activation", "softmax", "literal_error"),
        ("recurrent", "network.decay.constant", -1, "greater_than_equal"),
        ("recurrent", "network.lateral", [[0, 0, 0]], "matrix_rows"),
        ("recurrent", "training.loss", "binary_cross_entropy", "loss_needs"),
    ],
)
def test_a_bad_value_is_refused_by_its_own_path(example, field, value, cause):
    assert_refused(changed(example, {field: value}), field, cause)


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({LAST: {}}, f"{LAST}.size", "missing"),
        ({"network.bias": "none"}, "network.layers.0.biases", "biases_unused"),
        ({"network.init": {"low": 1, "high": 0}}, "network.init.low", "range_order"),
        ({"training.optimizer": "adam", "training.momentum": 0.5}, "training.momentum", "adam_momentum"),
        ({"training.loss": "binary_cross_entropy", "data.targets.2": [-1]}, "data.targets.2", "not_probability"),
        ({**SOFTMAX, "data.targets": [[0, 1], [1, 1], [0, 1], [0, 1]]}, "data.targets.1", "not_distribution"),
        ({f"{LAST}.activation": "linear", f"{LAST}.biases": [1e200]}, "network", "overflow"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(changes, field, cause):
    assert_refused(changed("or", changes), field, cause)


@pytest.mark.parametrize(
    ("path", "value", "field", "words"),
    [
        ("training.batch", "some", "training.batch", '"all"'),
        ("training.batch", 0, "training.batch", '"all"'),
        ("network.kind", "convolutional", "network", '"recurrent"'),
    ],
)
def test_a_choice_between_shapes_says_what_it_takes(path, value, field, words):
    found = refusal(changed("or", {path: value}))
    assert found.field == field
    assert words in found.reason()


def test_too_many_parameters_are_refused_as_too_large():
    found = refusal(changed("or", {"network.layers": [{"size": 2000}, {"size": 2000}, {"size": 1}]}))
    assert isinstance(found, TooLarge)
    assert (found.cause, found.values) == ("too_many_parameters", {"count": 4_010_001, "limit": limits.PARAMETERS})


def test_broken_json_is_refused_as_such():
    assert refusal(b'{"network": ').cause == "json_invalid"


def test_a_fault_carries_the_place_and_the_values():
    found = fault(refusal(changed("or", {"network.layers.0.weights.1": [1]})))
    assert found.loc == ["body", "network", "layers", 0, "weights", 1]
    assert found.ctx == {"expected": 2, "got": 1}
    assert found.msg.startswith("Expected 2 weights")


def test_a_recurrent_network_defaults_to_the_summed_error_of_all_samples():
    recurrent, layered = (parse(SPEC, changed(name, {"training": {}})).training for name in ("recurrent", "or"))
    assert (recurrent.batch, recurrent.reduce) == ("all", "sum")
    assert (layered.batch, layered.reduce) == (1, "mean")


def test_a_stop_is_whichever_comes_first():
    stops = Stop(updates=10, epochs=2), Stop(updates=7, epochs=2), Stop(epochs=0), Stop(error=0.1)
    assert [stop.last_update(per_epoch=4) for stop in stops] == [8, 7, 0, limits.UPDATES]
