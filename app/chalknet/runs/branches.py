"""What tells the runs of one descent apart, as data that a page words in its reader's language."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from chalknet.core.network import Network
from chalknet.data.sources import BuiltinData
from chalknet.runs.edits import Edit
from chalknet.runs.identity import Identity
from chalknet.spec.model import Spec
from chalknet.spec.network import Layered
from chalknet.spec.wiring import wired

Value = str | int | float
Traits = dict[str, Value]


@dataclass(frozen=True)
class Difference:
    """`what` is a key of `traits`, or "weights" with how many were typed, or "start" with the parent's update,
    or "copy" with how many older runs it would otherwise be taken for.
    """

    what: str
    value: Value
    updates: int = 0  # from which it holds


@dataclass(frozen=True)
class Branch:
    identity: Identity
    traits: Traits
    edits: Sequence[Edit]


def shape_of(network: Network) -> str:
    if network.recurrent:
        return f"M={network.columns[0].size} K={len(network.columns)}"
    sizes = [network.inputs, *(column.size for column in network.columns)]
    return "-".join(map(str, sizes))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def traits(spec: Spec) -> Traits:
    """A spec's choices by name, the weightiest first. `rows` and `options` are digests of the rest."""
    network = spec.network
    layers = network.layers if isinstance(network, Layered) else [network]
    activations = [layer.activation for layer in layers]
    if len(set(activations[:-1])) <= 1:  # hidden layers that are all alike are named once
        activations = list(dict.fromkeys(activations))
    found: Traits = {
        "shape": shape_of(network.shape()),
        "activation": " ".join(activations),
    }
    if isinstance(spec.data, BuiltinData):
        found["set"] = spec.data.set
    found["rows"] = _digest(spec.data.model_dump_json())
    found |= spec.training.model_dump()
    shape = wired(network, network.shape())
    found |= {"absent": len(shape.absent), "frozen": len(shape.frozen)}
    options = network.model_dump(include={"bias", "init", "decay", "fed"})
    if not isinstance(network, Layered) and network.fed == network.neurons:
        options["fed"] = None  # the same, whether it is left out or written out
    found["options"] = _digest(repr([options, sorted({layer.slope for layer in layers})]))
    return found


def _made_by(edits: Sequence[Edit]) -> list[Difference]:
    """A setting that was tuned twice at one update counts once, and so does a weight."""
    tuned: dict[tuple[int, str], Value] = {}
    typed: dict[int, set[int]] = defaultdict(set)
    for edit in edits:
        for name, value in edit.training.model_dump(exclude_none=True).items():
            tuned[edit.updates, name] = value
        if edit.weights:
            typed[edit.updates].update(edit.weights)
            tuned[edit.updates, "weights"] = len(typed[edit.updates])
    return [Difference(what, value, updates) for (updates, what), value in tuned.items()]


def _own_edits(branch: Branch, family: Sequence[Branch]) -> Sequence[Edit]:
    """Those after the ones that the whole family began with."""
    shared = 0
    for edits in zip(*(each.edits for each in family), strict=False):
        if any(edit != edits[0] for edit in edits):
            break
        shared += 1
    return branch.edits[shared:]


def _label(branch: Branch, family: Sequence[Branch]) -> list[Difference]:
    """While the run that the descent began with is here, the others are set against it. Without it, against all."""
    originals = [each for each in family if each.identity.parent is None]
    others = originals or family
    differing = {
        what: value for what, value in branch.traits.items() if any(value != each.traits.get(what) for each in others)
    }
    if "set" in differing:
        differing.pop("rows", None)
    edited = _made_by(_own_edits(branch, family))
    overruled = {each.what for each in _made_by(branch.edits) if not each.updates}  # before they were ever used
    label = [Difference(what, value) for what, value in differing.items() if what not in overruled]
    if any(branch.identity.started_from != each.identity.started_from for each in others):
        label.append(Difference("start", branch.identity.started_from))
    return label + edited


def _as_worded(label: Sequence[Difference]) -> tuple[Difference, ...]:
    """A page does not show digests."""
    return tuple(Difference(each.what, "") if each.what in ("rows", "options") else each for each in label)


def labels(branches: Sequence[Branch]) -> list[list[Difference]]:
    """For each run, what tells it from the rest of its family here. Give them oldest first."""
    families: dict[str, list[Branch]] = defaultdict(list)
    for branch in branches:
        families[branch.identity.family].append(branch)
    found = []
    seen: Counter[object] = Counter()
    for branch in branches:
        label = _label(branch, families[branch.identity.family])
        wording = branch.identity.family, _as_worded(label)
        found.append([*label, Difference("copy", seen[wording])] if seen[wording] else label)
        seen[wording] += 1
    return found
