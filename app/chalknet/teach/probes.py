"""What a reader chooses to look into: two weights for the error surface, and an input of their own."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from chalknet import limits
from chalknet.data.encoding import Name
from chalknet.model import Model
from chalknet.refusals import Refusal, TooLarge

_End = Annotated[float, Field(ge=-1e12, le=1e12)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Cell = float | Name | None
_Tick = Annotated[tuple[_Cell, ...], Field(max_length=limits.COLUMNS)]
Span = tuple[_End, _End]
Stroke = Annotated[tuple[tuple[_Share, _Share], ...], Field(min_length=1, max_length=limits.STROKE_POINTS)]


class SurfaceChoice(Model):
    weights: tuple[Name, Name] | None = Field(
        None, description="Across, then up, by their paths as `edit` takes them. Left out: an output neuron's."
    )
    bounds: tuple[Span, Span] | None = Field(None, description="[low, high] of each. Left out: around the descent.")
    zoom: int = Field(0, ge=-6, le=12, description="Each step halves the bounds, around the present weights.")

    @model_validator(mode="after")
    def _bounds_rise(self) -> Self:
        if any(high - low <= 1e-9 * max(1, abs(high)) for low, high in self.bounds or ()):
            raise Refusal("bounds", "surface_bounds")
        return self


class OwnInput(Model):
    """One of the two."""

    inputs: tuple[_Cell | _Tick, ...] | None = Field(
        None, max_length=limits.COLUMNS, description="A raw row, as in the data. A sequence is [tick][value], or flat."
    )
    strokes: tuple[Stroke, ...] | None = Field(
        None,
        max_length=limits.STROKE_POINTS,
        description="For pictures: lines of [x, y] in a unit square, from its top left corner.",
    )

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.inputs is None) == (self.strokes is None):
            raise Refusal("inputs", "inputs_or_strokes")
        if sum(map(len, self.strokes or ())) > limits.STROKE_POINTS:
            raise TooLarge("strokes", "too_many_points", limit=limits.STROKE_POINTS)
        return self
