"""Which derivations a place has, and any one of them worked out."""

from dataclasses import dataclass

from chalknet.core.network import Network
from chalknet.refusals import Refusal
from chalknet.teach.detail import is_place
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.formulas.quantities import Sample
from chalknet.teach.why.chain import Chain, chain
from chalknet.teach.why.derivation import DerivationStep, Topic, Way
from chalknet.teach.why.gates import Circuit, gates
from chalknet.teach.why.nudge import Nudge, nudge


@dataclass(frozen=True)
class Derivation:
    """It has a `chain`, a `circuit` or `nudges`, as its `way` says."""

    place: str
    way: Way
    ways: list[Way]  # all that this place has
    symbol: Markup
    sample: int
    is_of_batch: bool  # and not of that sample alone
    steps: list[DerivationStep]
    chain: Chain | None = None
    circuit: Circuit | None = None
    nudges: list[Nudge] | None = None


@dataclass(frozen=True)
class Ways:
    """The ways in which each kind of place is derived."""

    input: list[Way]
    neuron: list[Way]
    parameter: list[Way]


def ways_in(network: Network) -> Ways:
    """Without backpropagation there is no gradient, and a neuron can only be opened to see its values."""
    if not network.backpropagates:
        return Ways(input=[], neuron=["gates"], parameter=[])
    return Ways(input=["chain"], neuron=["chain", "gates"], parameter=["chain", "nudge"])


def ways_of(network: Network, place: str) -> list[Way]:
    number, ways = int(place[1:]), ways_in(network)
    if place[0] == "p":
        return ways.parameter if is_place(network, place) and number not in network.absent else []
    return ways.neuron if is_place(network, place) else ways.input if number < network.inputs else []


def check_topic(network: Network, topic: Topic) -> None:
    ways = ways_of(network, topic.place)
    if topic.way != "gates" and not network.backpropagates:
        raise Refusal("way", "no_gradient_to_derive")
    if not ways:
        raise Refusal("place", "nothing_to_derive", place=topic.place)
    if topic.way not in ways:
        raise Refusal("way", "no_such_way", place=topic.place, ways=", ".join(ways))


def derive(sample: Sample, topic: Topic, digits: int) -> Derivation:
    update, place, number = sample.update, topic.place, int(topic.place[1:])
    check_topic(update.network, topic)
    symbol = update.symbols.output(number) if place[0] == "y" else update.symbols.parameter(number)
    if topic.way == "chain" and place[0] == "y" and number >= update.network.inputs:
        symbol = update.symbols.delta(number)
    row, is_of_batch = update.trace.samples.item(sample.slot), topic.way == "nudge" and update.batch > 1
    about = place, topic.way, ways_of(update.network, place), symbol, row, is_of_batch
    if topic.way == "gates":
        circuit, steps = gates(sample, number, digits)
        return Derivation(*about, steps, circuit=circuit)
    if topic.way == "nudge":
        nudges, steps = nudge(sample, number, digits)
        return Derivation(*about, steps, nudges=nudges)
    paths, steps = chain(sample, place, digits)
    return Derivation(*about, steps, chain=paths)
