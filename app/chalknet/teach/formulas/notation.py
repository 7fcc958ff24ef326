"""How the reader's book writes things. Notation changes signs and letters on the page, never the training."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from chalknet.core.network import Floats, Network
from chalknet.model import Model
from chalknet.teach.formulas.markup import Markup, letter, row

_LETTERS = {"s,y,d": ("s", "y", "d", "a"), "z,a,t": ("z", "a", "t", "c"), "net,out": ("net", "out", "target", "a")}
_BIAS_LETTERS = {"bias": "b", "threshold": "θ", "weight": "w"}
Route = Literal["backward", "forward"]
Form = Literal["numbers", "matrices"]


class Notation(Model):
    delta: Literal["plus", "minus"] = Field("plus", description="δ = +∂E/∂s or δ = −∂E/∂s.")
    bias: Literal["bias", "threshold", "weight"] = Field(
        "bias", description="A bias b is added; a threshold θ = −b subtracted; or it is the weight of an input 1."
    )
    indices: Literal["to_from", "from_to"] = "to_from"
    letters: Literal["s,y,d", "z,a,t", "net,out"] = "s,y,d"
    route: Route = Field("backward", description="Whether a recurrent gradient is worked back or forward in time.")
    form: Form = Field("numbers", description="A line for each neuron and weight, or an equation for each layer.")

    @property
    def delta_sign(self) -> int:
        return 1 if self.delta == "plus" else -1

    @property
    def bias_sign(self) -> int:
        return -1 if self.bias == "threshold" else 1

    def parameters(self, network: Network, values: Floats) -> Floats:
        """One number per parameter, as this notation prints it."""
        return np.concatenate([values[: network.weights], self.bias_sign * values[network.weights :]])


class Letters(TypedDict):
    sum: str
    output: str
    target: str
    slope: str
    bias: str


@dataclass(frozen=True)
class Symbols:
    """The symbol of every quantity of a network. A prime marks a value after the update."""

    network: Network
    notation: Notation

    def _of_unit(self, name: str, unit: int, prime: bool = False) -> Markup:
        network = self.network
        if network.recurrent:
            tick, i = divmod(unit - network.inputs, network.columns[0].size)
            return row(letter(name, i + 1, prime=prime), f"({tick})")
        c, i = network.locate(unit)
        return letter(name, network.number(c, i), f"({c + 1})" if len(network.columns) > 1 else "", prime)

    @property
    def letters(self) -> Letters:
        """The bare letters, as the diagram's captions use them."""
        s, y, d, slope = _LETTERS[self.notation.letters]
        return {"sum": s, "output": y, "target": d, "slope": slope, "bias": _BIAS_LETTERS[self.notation.bias]}

    def sum(self, unit: int, prime: bool = False) -> Markup:
        return self._of_unit(_LETTERS[self.notation.letters][0], unit, prime)

    def output(self, unit: int, prime: bool = False) -> Markup:
        if unit < self.network.inputs:
            tick, j = divmod(unit, self.network.input_width)
            return row(letter("x", j + 1), f"({tick + 1})") if self.network.inputs_by_tick else letter("x", j + 1)
        return self._of_unit(_LETTERS[self.notation.letters][1], unit, prime)

    def delta(self, unit: int) -> Markup:
        return self._of_unit("δ", unit)

    def _of_answer(self, name: str, m: int) -> Markup:
        network = self.network
        tick, i = divmod(m, network.outputs)
        symbol = letter(name, network.number(len(network.columns) - 1, i) if network.outputs > 1 else "")
        return row(symbol, f"({tick + 1})") if network.targets_by_tick else symbol

    def target(self, m: int) -> Markup:
        """Of number m among a sample's targets."""
        return self._of_answer(self.letters["target"], m)

    def miss(self, m: int) -> Markup:
        return self._of_answer("e", m)

    def parameter(self, parameter: int, prime: bool = False) -> Markup:
        tensor, to, source = self.network.tensor_at(parameter)
        layer = f"({tensor.layer + 1})" if tensor.layer is not None and len(self.network.columns) > 1 else ""
        number = self.network.number(tensor.layer or 0, to)
        if tensor.name == "biases" and self.notation.bias != "weight":
            return letter(self.letters["bias"], number, layer, prime)
        # The input that is always 1 has a dash for its number, as in the first source.
        pair = [str(number), "−" if tensor.name == "biases" else str(source + 1)]
        separator = "," if max(*tensor.shape, number) > 9 else ""
        index = separator.join(pair if self.notation.indices == "to_from" else pair[::-1])
        return letter("v" if tensor.name == "lateral" else "w", index, layer, prime)
