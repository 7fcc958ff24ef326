"""A spec and its data, checked against each other and turned into the core's terms."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chalknet import budgets, limits
from chalknet.core import network as core
from chalknet.core import starts
from chalknet.core.network import Floats, Network
from chalknet.core.problem import Problem, State, at_rest
from chalknet.core.rule import Rule
from chalknet.data.dataset import Dataset
from chalknet.data.sequences import Rows, flat, ticks_in
from chalknet.data.sources import InlineData
from chalknet.refusals import Refusal, TooLarge
from chalknet.spec import weights, wiring
from chalknet.spec.learning import learning_of
from chalknet.spec.model import OUTPUT_FOR_LOSS, Spec, Training
from chalknet.spec.network import Layered, Recurrent

Errors = tuple[float, float | None]  # over the training rows, and over the test rows


@dataclass(frozen=True, eq=False)
class Setup:
    spec: Spec
    data: Dataset
    problem: Problem
    start: State

    @cached_property
    def data_bytes(self) -> int:
        return _bytes_of(self.data)

    @cached_property
    def spec_bytes(self) -> int:
        """Roughly. Rows and weights that it writes out are Python's lists of floats."""
        rows = 4 * self.data_bytes + 150 * len(self.data.inputs) if isinstance(self.spec.data, InlineData) else 0
        return rows + 32 * self.problem.network.parameters

    @property
    def starts_at_random(self) -> bool:
        """Whether its weights are just those that the seed draws, and not ones that were trained or typed."""
        network, seed = self.problem.network, self.spec.training.seed
        return np.array_equal(self.start.weights, _drawn(self.spec.network, network, seed))

    def network_with(self, parameters: Floats | None) -> Layered | Recurrent:
        """The spec's `network`, holding these weights."""
        return weights.with_weights(self.spec.network, self.problem.network, parameters)

    def trained_by(self, training: Training) -> Problem:
        return replace(self.problem, rule=_rule(training, len(self.data.inputs)))

    def flat_rows(self, rows: Rows) -> Rows:
        """New raw rows, with a sequence's ticks end to end, whether it was given so or as [tick][value]."""
        if not any(ticks_in([row]) for row in rows):
            return rows
        network = self.problem.network
        return flat(rows, input_ticks(network), network.input_width, "inputs")

    def test_error(self, parameters: Floats) -> float | None:
        data = self.data
        return self.problem.error(parameters, data.test_inputs, data.test_targets) if len(data.test_inputs) else None

    def errors(self, parameters: Floats) -> Errors:
        return self.problem.error(parameters), self.test_error(parameters)


def input_ticks(network: Network) -> int:
    """How many ticks have an input of their own; 0 if a sample's input is one plain row."""
    return len(network.columns) if network.inputs_by_tick else 0


def _rule(training: Training, samples: int) -> Rule:
    return Rule(
        rate=float(training.rate),
        loss=training.loss,
        batch=samples if training.batch == "all" else min(training.batch, samples),
        mean=training.reduce == "mean",
        momentum=float(training.momentum),
        l1=float(training.l1),
        l2=float(training.l2),
        optimiser=training.optimizer,
        shuffled=training.order == "shuffled",
        first_sample=training.first_sample,
        seed=training.seed,
    )


def _check_size(network: Network, rule: Rule, rows: int) -> None:
    for field, cause, count, limit in (
        ("network", "too_many_parameters", network.parameters, limits.PARAMETERS),
        ("training.batch", "batch_too_large", rule.batch * network.units, limits.BATCH_VALUES),
        ("data", "epoch_too_long", rows * network.links, limits.EPOCH_WORK),
    ):
        if count > limit:
            raise TooLarge(field, cause, count=count, limit=limit)


def _for_sequences(network: Network, data: Dataset) -> Network:
    """With an input and a target on each tick, if the data has them so."""
    encoding = data.encoding
    for key, ticks in (("inputs", encoding.input_ticks), ("targets", encoding.target_ticks)):
        if ticks and not network.recurrent:
            raise Refusal(f"data.{key}", "sequence_needs_recurrent")
        if ticks and ticks != len(network.columns):
            raise Refusal(f"data.{key}", "ticks_mismatch", network=len(network.columns), data=ticks)
    # A recurrent network with one input takes a window of a series a value at a time.
    takes_values = encoding.is_series and network.recurrent and network.inputs == 1
    if takes_values and len(encoding.inputs) != len(network.columns):
        raise Refusal("network.ticks", "ticks_mismatch", network=len(network.columns), data=len(encoding.inputs))
    network = core.with_inputs_by_tick(network) if encoding.input_ticks or takes_values else network
    return core.with_targets_by_tick(network) if encoding.target_ticks else network


def working_bytes(network: Network, rule: Rule) -> int:
    """Roughly the memory that it takes to train or trace the network, and to write out its weights."""
    return 200 * network.parameters + 100 * rule.batch * network.units


def _bytes_of(data: Dataset) -> int:
    return sum(array.nbytes for array in vars(data).values() if isinstance(array, np.ndarray))


def _check_data(network: Network, training: Training, data: Dataset) -> None:
    inputs = data.inputs.shape[1] * network.input_width // network.inputs
    targets = data.targets.shape[1] // len(network.answering)
    if data.inputs.shape[1] != network.inputs:
        raise Refusal("data.inputs", "inputs_mismatch", network=network.input_width, data=inputs)
    if targets != network.outputs:
        raise Refusal("data.targets", "targets_mismatch", network=network.outputs, data=targets)
    if training.first_sample >= len(data.inputs):
        raise Refusal("training.first_sample", "no_such_sample", index=training.first_sample, rows=len(data.inputs))


def _check_loss(network: Network, loss: str, data: Dataset) -> None:
    needs = OUTPUT_FOR_LOSS.get(loss)
    if needs is None or not network.has_targets:
        return
    if network.columns[-1].activation != needs:
        raise Refusal("training.loss", "loss_needs", loss=loss, needs=needs, got=network.columns[-1].activation)
    for field, d in (("targets", data.targets), ("test_targets", data.test_targets)):
        out_of_range = ((d < 0) | (d > 1)).any(axis=1)
        if out_of_range.any():
            row = int(out_of_range.argmax())
            raise Refusal(f"data.{field}.{row}", "not_probability", loss=loss, row=row + 1)
        not_summing = abs(d.sum(axis=1) - 1) > 1e-9
        if needs == "softmax" and not_summing.any():
            row = int(not_summing.argmax())
            raise Refusal(f"data.{field}.{row}", "not_distribution", row=row + 1, total=float(d[row].sum()))


def _drawn(spec: Layered | Recurrent, network: Network, seed: int) -> Floats:
    init = spec.init
    parameters = starts.draw(network, init.kind, seed, init.low, init.high, init.value)
    parameters[list(network.absent)] = 0
    return parameters


def start_of(spec: Layered | Recurrent, network: Network, seed: int) -> State:
    """The weights that the spec writes out, and the rest drawn from the seed."""
    return at_rest(weights.flatten(spec, network, _drawn(spec, network, seed)))


def _numbered(network: Network, data: Dataset) -> Network:
    """Outputs whose classes are whole numbers go by those numbers."""
    numbers = tuple(int(name) for name in data.classes if name.isdecimal() and len(name) <= 4)
    is_numbered = not network.recurrent and len(set(numbers)) == len(data.classes) == network.outputs
    return replace(network, output_numbers=numbers) if is_numbered else network


def build(spec: Spec, data: Dataset) -> Setup:
    network, rule = _for_sequences(spec.network.shape(), data), _rule(spec.training, len(data.inputs))
    if not data.encoding.has_targets:
        network, data = core.without_targets(network), data.with_blank_targets(network.outputs)
    network = replace(network, learning=learning_of(network, spec.training.rule))
    _check_size(network, rule, len(data.inputs) + len(data.test_inputs))
    budgets.need("setup", working_bytes(network, rule) + 2 * _bytes_of(data))
    _check_data(network, spec.training, data)
    _check_loss(network, spec.training.loss, data)
    network = wiring.wired(spec.network, _numbered(network, data))
    problem = Problem(network, rule, data.inputs, data.targets)
    start = start_of(spec.network, network, spec.training.seed)
    if not problem.is_finite(start):
        raise Refusal("network", "overflow")
    return Setup(spec, data, problem, start)
