"""An exercise: one plain update on one sample, the quantities that it asks for, and its variants' numbers."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from chalknet import limits
from chalknet.core.network import Network
from chalknet.core.problem import Problem, at_rest
from chalknet.core.rule import Rule
from chalknet.core.trace import trace
from chalknet.model import Model
from chalknet.refusals import Refusal, TooLarge
from chalknet.spec import weights
from chalknet.spec.model import Loss, Optimiser, Training
from chalknet.spec.network import NetworkSpec, Recurrent
from chalknet.spec.setup import Setup
from chalknet.spec.wiring import wired
from chalknet.teach.exercises.formulas import kind_of, subject_of
from chalknet.teach.exercises.rounding import rounded
from chalknet.teach.formulas.expression import Leaf
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import parameter_groups

# A smaller rate hides the steps in the rounding, and a rate of 1 hides whether it was used.
_RATES, _RATE = (0.3, 0.9), 0.8
Simplification = Literal["batch", "momentum", "penalties", "rate", "rounded"] | Optimiser
Part = Literal["forward", "deltas", "step"]
_KINDS: dict[Part, tuple[str, ...]] = {"forward": ("output",), "deltas": ("delta",), "step": ("output", "delta", "new")}


class Variant(Model):
    inputs: list[float]
    targets: list[float]
    parameters: list[float]  # in the core's order, with biases as biases


class Exercise(Model):
    """What all variants share. `simplified` lists what the run does and the exercise leaves out."""

    network: NetworkSpec
    loss: Loss
    rate: float
    notation: Notation
    digits: int
    simplified: list[Simplification]
    asks: Part = "step"

    @cached_property
    def shape(self) -> Network:
        return wired(self.network, self.network.shape())

    @cached_property
    def asked(self) -> list[str]:
        """The leaves that a student works out, in order. A hidden neuron's δ at the last tick is 0, and is given."""
        shape, units = self.shape, range(self.shape.units)
        deltas = [unit for column in reversed(shape.columns) for unit in units[column.units]]
        subjects = {
            "output": units[shape.columns[0].first :],
            "delta": [unit for unit in deltas if unit < shape.output_units.stop],
            "new": (p for group in parameter_groups(shape) for p in group),
        }
        return [f"{kind}:{subject}" for kind in _KINDS[self.asks] for subject in subjects[kind]]

    def leaves(self, update: Update) -> list[Leaf]:
        """What is asked for, with the kernel's values."""
        sample = update.sample(0)
        makers = {"output": sample.output, "delta": sample.delta, "new": update.sample(0, after=True).weight}
        return [makers[kind_of(name)](subject_of(name)) for name in self.asked]

    def given_outputs(self, update: Update) -> list[Leaf]:
        """The neurons' outputs as printed, where the deltas alone are asked for."""
        units = range(self.shape.columns[0].first, self.shape.units) if self.asks == "deltas" else ()
        outputs = map(update.sample(0).output, units)
        return [replace(leaf, value=rounded(leaf.value, self.digits)) for leaf in outputs]

    @property
    def unit(self) -> float:
        """One in the last digit asked for."""
        return 10.0**-self.digits

    def numbers(self, variant: Variant) -> dict[str, float]:
        """The variant's numbers by their leaves' names, in the reader's notation."""
        weights = self.notation.parameters(self.shape, np.array(variant.parameters)).tolist()
        return dict(zip(self._given_names, (*variant.inputs, *variant.targets, *weights), strict=True))

    @cached_property
    def _given_names(self) -> list[str]:
        counts = {"output": self.shape.inputs, "target": self.shape.outputs, "weight": self.shape.parameters}
        return [f"{kind}:{n}" for kind, count in counts.items() for n in range(count)]

    def problem(self, inputs: list[float], targets: list[float]) -> Problem:
        rule = Rule(self.rate, self.loss)
        return Problem(self.shape, rule, np.array([inputs], float), np.array([targets], float))

    def update(self, variant: Variant) -> Update:
        traced = trace(self.problem(variant.inputs, variant.targets), at_rest(np.array(variant.parameters)))
        return Update(traced, self.notation, self.network.decay if isinstance(self.network, Recurrent) else None)


def rows_of(shape: Network) -> int:
    """How many nodes the diagram's tallest column has."""
    return max(max(column.size, sum(block.width for block in column.blocks)) for column in shape.columns)


def _check_size(shape: Network, asks: Part) -> None:
    rows, first = rows_of(shape), shape.columns[0].first
    counts = {"output": shape.units - first, "delta": shape.output_units.stop - first, "new": shape.trained}
    values = sum(counts[kind] for kind in _KINDS[asks])
    if values > limits.PRACTICE_VALUES:
        raise TooLarge("network", "practice_too_many_values", count=values, limit=limits.PRACTICE_VALUES)
    if rows > limits.PRACTICE_COLUMN:
        raise TooLarge("network", "practice_too_wide", count=rows, limit=limits.PRACTICE_COLUMN)


def exercise_from(
    setup: Setup, training: Training, notation: Notation, digits: int, asks: Part = "step", own_rate: bool = False
) -> Exercise:
    """The exercise on a run's shape, activations, loss and notation."""
    shape = setup.problem.network
    if not shape.backpropagates or shape.inputs_by_tick or shape.targets_by_tick:
        raise Refusal("network", "practice_needs_backprop")
    _check_size(shape, asks)
    keeps_rate = own_rate or (_RATES[0] <= training.rate <= _RATES[1] and round(training.rate, 2) == training.rate)
    differs: dict[Simplification, object] = {
        "batch": setup.trained_by(training).rule.batch > 1,
        training.optimizer: training.optimizer != "sgd",
        "momentum": training.momentum,
        "penalties": training.l1 or training.l2,
        "rate": not keeps_rate,
    }
    return Exercise(
        network=weights.with_weights(setup.spec.network, shape, None),
        loss=training.loss,
        rate=training.rate if keeps_rate else _RATE,
        notation=notation,
        digits=digits,
        simplified=[name for name, differing in differs.items() if differing and asks == "step"],
        asks=asks,
    )
