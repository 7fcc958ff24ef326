"""The spec as a whole, its `training`, and the conditions that stop it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from chalknet import limits
from chalknet.core.corrections import RULES
from chalknet.core.losses import LOSSES
from chalknet.core.optimisers import OPTIMISERS
from chalknet.data.sources import DataSpec
from chalknet.model import Model, one_of
from chalknet.refusals import Refusal
from chalknet.spec.network import NetworkSpec, Number

Loss = Annotated[str, one_of(LOSSES)]
Optimiser = Annotated[str, one_of(OPTIMISERS)]
LearningRule = Annotated[str, one_of(RULES)]
OUTPUT_FOR_LOSS = {name: loss.output for name, loss in LOSSES.items() if loss.output}
PLAIN_DESCENT = {"momentum": 0.0, "l1": 0.0, "l2": 0.0, "optimizer": "sgd"}  # the only kind that one-layer rules take
RECURRENT_DEFAULTS = {"batch": "all", "reduce": "sum"}
Count = Annotated[int, Field(ge=0, le=limits.UPDATES, strict=True)]
Rate = Annotated[Number, Field(ge=0, le=1e12)]
Momentum = Annotated[Number, Field(ge=0, lt=1)]
Penalty = Annotated[Number, Field(ge=0, le=1e12)]
Seed = Annotated[int, Field(ge=0, lt=2**32, strict=True)]
_BATCH = core_schema.union_schema(
    [core_schema.int_schema(ge=1, le=limits.ROWS, strict=True), core_schema.literal_schema(["all"])],
    custom_error_type="batch",
    custom_error_message="error.batch",
    custom_error_context={"limit": limits.ROWS},
)
Batch = Annotated[int | Literal["all"], GetPydanticSchema(lambda _type, _handler: _BATCH)]


class Training(Model):
    """A recurrent network's defaults differ: `batch` is "all" and `reduce` is "sum"."""

    rule: LearningRule = Field("backprop", description="The perceptron's rule and Hebb's are for one layer.")
    rate: Rate = 0.1
    loss: Loss = "half_sse"
    batch: Batch = 1
    reduce: Literal["mean", "sum"] = Field("mean", description="Joins samples, in a gradient and in the error.")
    momentum: Momentum = 0.0
    l1: Penalty = 0.0
    l2: Penalty = 0.0
    optimizer: Optimiser = "sgd"
    order: Literal["fixed", "shuffled"] = "fixed"
    first_sample: Count = 0
    seed: Seed = 0

    def check(self, within: str = "") -> None:
        """Refuses settings that do not go together. `within` comes before the field's name."""
        if self.momentum and not OPTIMISERS[self.optimizer].takes_momentum:
            raise Refusal(f"{within}momentum", "adam_momentum", optimizer=OPTIMISERS[self.optimizer].name)
        if self.rule != "backprop":
            for name, plain in PLAIN_DESCENT.items():
                if getattr(self, name) != plain:
                    raise Refusal(within + name, "rule_is_plain")

    @model_validator(mode="after")
    def _settings_go_together(self) -> Self:
        self.check()
        return self


class Spec(Model):
    network: NetworkSpec
    data: DataSpec
    training: Training = Training()

    @model_validator(mode="before")
    @classmethod
    def _recurrent_defaults(cls, given: Any) -> Any:
        match given:
            case {"network": {"kind": "recurrent"}} if isinstance(training := given.get("training", {}), dict):
                return {**given, "training": RECURRENT_DEFAULTS | training}
        return given


class Stop(Model):
    """Training stops at whichever comes first. `error` is tested after each epoch."""

    updates: Count | None = None
    epochs: Count | None = None
    error: Annotated[Number, Field(gt=0)] | None = None

    def last_update(self, per_epoch: int) -> int:
        ends = (self.updates, None if self.epochs is None else self.epochs * per_epoch, limits.UPDATES)
        return min(end for end in ends if end is not None)
