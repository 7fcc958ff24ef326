"""A spec's `network`, and the core's Network that it describes."""

import operator
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from chalknet import limits
from chalknet.core import network as core
from chalknet.core.activations import ACTIVATIONS, ELEMENTWISE
from chalknet.model import GivingWay, Model, one_of
from chalknet.refusals import Refusal

Activation = Annotated[str, one_of(ACTIVATIONS)]
Elementwise = Annotated[str, one_of(ELEMENTWISE)]
Size = Annotated[int, Field(ge=1, le=limits.NEURONS, strict=True)]
Number = Annotated[float, Field(strict=True)]
Slope = Annotated[Number, Field(gt=0, le=1e6, description="The activation is applied to slope·s.")]
Vector = Annotated[list[Number], Field(max_length=limits.NEURONS, fail_fast=True)]
WeightRow = Annotated[list[Number | None], Field(max_length=limits.NEURONS, fail_fast=True)]
Weights = Annotated[
    list[GivingWay[WeightRow]],
    Field(max_length=limits.NEURONS, fail_fast=True, description="Rows are [to][from]; null is a link that is absent."),
]
Paths = Annotated[
    list[Annotated[str, Field(max_length=limits.NAME_LENGTH)]], Field(max_length=limits.PARAMETERS, fail_fast=True)
]
_FROZEN = "Parameters that never move, by path: layers.0.weights is a matrix, layers.0.weights.1.0 one weight."
_ABSENT = "Links that do not exist, by path. It says what null does, for weights that are not written out."
Bound = Annotated[Number, Field(ge=-1e6, le=1e6)]


class Init(Model):
    """How the weights and biases that a spec leaves out are drawn, from `training.seed`."""

    kind: Literal["xavier", "he", "uniform", "zeros", "constant"] = "xavier"
    low: Bound = -0.5
    high: Bound = 0.5
    value: Bound = Field(0.5, description="Every weight and bias, when `kind` is `constant`.")

    @model_validator(mode="before")
    @classmethod
    def _a_range_means_uniform(cls, given: Any) -> Any:
        return {"kind": "uniform", **given} if isinstance(given, dict) and given.keys() & {"low", "high"} else given

    @model_validator(mode="after")
    def _range_is_in_order(self) -> Self:
        if self.low > self.high:
            raise Refusal("low", "range_order", low=self.low, high=self.high)
        return self


class Layer(Model):
    size: Size
    activation: Activation = "sigmoid"
    slope: Slope = 1.0
    weights: Weights | None = None
    biases: Vector | None = None


class Layered(Model):
    kind: Literal["layered"] = "layered"
    inputs: Size
    layers: list[Layer] = Field(min_length=1, max_length=limits.LAYERS)
    bias: core.Bias = "trained"
    init: Init = Init()
    frozen: Paths = Field([], description=_FROZEN, exclude_if=operator.not_)
    absent: Paths = Field([], description=_ABSENT, exclude_if=operator.not_)

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        for c, layer in enumerate(self.layers):
            if layer.activation == "softmax" and c < len(self.layers) - 1:
                raise Refusal(f"layers.{c}.activation", "softmax_hidden")
            if layer.activation == "softmax" and layer.size < 2:
                raise Refusal(f"layers.{c}.activation", "softmax_single")
            if self.bias == "none" and any(layer.biases or ()):
                raise Refusal(f"layers.{c}.biases", "biases_unused")
        return self

    def shape(self) -> core.Network:
        layers = [(layer.size, layer.activation, _slope(layer)) for layer in self.layers]
        return core.layered(self.inputs, layers, self.bias)


class Decay(Model):
    """α(k) = exp(−constant·(k − 1)), or 1 / (1 + constant·(k − 1)), times the term that `on` names."""

    law: Literal["exponential", "hyperbolic"] = "exponential"
    constant: Number = Field(0.0, ge=0, le=1e6)
    on: Literal["input", "lateral"] = "input"


class Recurrent(Model):
    kind: Literal["recurrent"]
    inputs: Size = Field(description="N")
    neurons: Size = Field(description="M")
    fed: Size | None = Field(None, description="T: the first so many neurons receive the input. All, by default.")
    outputs: Size | None = Field(None, description="L: the first so many neurons are outputs. All, by default.")
    ticks: int = Field(ge=1, le=limits.TICKS, strict=True, description="K")
    activation: Elementwise = "tanh"
    slope: Slope = 1.0
    decay: Decay = Decay()
    weights: Weights | None = None
    lateral: Weights | None = None
    biases: Vector | None = None
    init: Init = Init()
    frozen: Paths = Field([], description=_FROZEN, exclude_if=operator.not_)
    absent: Paths = Field([], description=_ABSENT, exclude_if=operator.not_)

    @model_validator(mode="after")
    def _parts_fit_the_whole(self) -> Self:
        for field, count in (("fed", self.fed), ("outputs", self.outputs)):
            if count and count > self.neurons:
                raise Refusal(field, "more_than_neurons", count=count, neurons=self.neurons)
        return self

    def shape(self) -> core.Network:
        alpha = core.decay(self.decay.law, self.decay.constant, self.ticks)
        fed, outputs = self.fed or self.neurons, self.outputs or self.neurons
        return core.recurrent(
            self.inputs, self.neurons, fed, outputs, self.activation, _slope(self), alpha, self.decay.on
        )


def _slope(neurons: Layer | Recurrent) -> float:
    """A threshold has no slope to stretch."""
    return 1.0 if ACTIVATIONS[neurons.activation].threshold else neurons.slope


def _kind(network: Any) -> str:
    if not isinstance(network, dict):
        return f"<{getattr(network, 'kind', '')}>"
    # So a recurrent network that does not say so is asked for its kind, and not for layers.
    likely = "recurrent" if "ticks" in network and "layers" not in network else "layered"
    return f"<{network.get('kind', likely)}>"


NetworkSpec = Annotated[
    Annotated[Layered, Tag("<layered>")] | Annotated[Recurrent, Tag("<recurrent>")],
    Discriminator(
        _kind,
        custom_error_type="network_kind",
        custom_error_message="error.network_kind",
    ),
]
