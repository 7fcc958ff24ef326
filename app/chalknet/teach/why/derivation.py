"""What every kind of derivation is made of: steps that are unfolded one at a time."""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypeAliasType

from chalknet.model import Model
from chalknet.teach.formulas.expression import leaves
from chalknet.teach.formulas.line import Line, Printed, print_line

_MOST_OPERANDS = 16
Way = TypeAliasType("Way", Literal["chain", "gates", "nudge"])
Place = Annotated[str, Field(pattern=r"^[yp][0-9]{1,7}$", description="y and a unit's number, or p and a parameter's.")]


class Topic(Model):
    """What is derived, and in which way."""

    place: Place
    way: Way = Field("chain", description="`gates` is for a neuron, and `nudge` for a parameter.")


class Unfolding(Topic):
    step: int = Field(0, ge=0, le=100, description="How far it is unfolded. Past the last step, all of it is.")


@dataclass(frozen=True)
class DerivationStep:
    """`trail` is what the diagram lights: units such as y3, and uses of parameters such as p7>3, into unit 3."""

    sentence: str  # a key in the message catalogues, to be filled with `values`
    lines: list[Printed] = field(default_factory=list)
    trail: list[str] = field(default_factory=list)
    values: dict[str, int] = field(default_factory=dict)


def print_briefly(line: Line, digits: int) -> Printed:
    """A long sum goes from its symbols straight to its result, since the picture needs the room."""
    if line.formula is None or len(list(leaves(line.formula))) <= _MOST_OPERANDS:
        return print_line(line, digits)
    return replace(print_line(line, digits), numbers=None)


def decimals_for(value: float, digits: int) -> int:
    """As many as leave a small number three digits of its own, or more where the reader asks for more."""
    zeros = -math.floor(math.log10(abs(value))) - 1 if 0 < abs(value) < 1 else 0
    return min(9, max(digits, 3 + zeros))
