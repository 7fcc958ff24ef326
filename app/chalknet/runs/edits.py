"""The edits that are made along a timeline, and what a series of them comes to."""

from dataclasses import dataclass, field

from pydantic import Field

from chalknet.model import Model
from chalknet.spec.model import Count, Momentum, Penalty, Rate


class Tuning(Model):
    """The settings that can change in the middle of a run."""

    rate: Rate | None = None
    momentum: Momentum | None = None
    l1: Penalty | None = None
    l2: Penalty | None = None


class Edit(Model):
    """A change made after `updates` updates and before the next."""

    updates: Count
    weights: dict[int, float] = Field({}, description="New values by parameter number.")
    training: Tuning = Tuning()


@dataclass(frozen=True)
class Effect:
    """What these edits come to. It is carried forward, so that the 2,000th edit costs what the first did."""

    edits: tuple[Edit, ...] = ()
    tuned: dict[str, float] = field(default_factory=dict)  # the settings in force after them
    weights_set: int = 0  # by all of them
    # Of those that were made at the same update as the last:
    updates: int = 0
    weights: dict[int, float] = field(default_factory=dict)
    stops_momentum: bool = False

    def carried_to(self, edits: tuple[Edit, ...]) -> "Effect":
        """The effect of `edits`, which is quick if they begin with these."""
        known = self if edits[: len(self.edits)] == self.edits else Effect()
        if len(edits) == len(known.edits):
            return known
        tuned, weights_set = dict(known.tuned), known.weights_set
        updates, weights, stops_momentum = known.updates, dict(known.weights), known.stops_momentum
        for edit in edits[len(known.edits) :]:
            if edit.updates != updates:
                updates, weights, stops_momentum = edit.updates, {}, False
            tuned |= {name: value for name, value in edit.training if value is not None}
            weights |= edit.weights
            weights_set += len(edit.weights)
            stops_momentum |= edit.training.momentum == 0
        return Effect(edits, tuned, weights_set, updates, weights, stops_momentum)
