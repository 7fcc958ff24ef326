"""Changes a run's shape, data or settings, and fits whatever was not given to what was."""

from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats, Network
from chalknet.core.optimisers import OPTIMISERS
from chalknet.data.dataset import Dataset
from chalknet.data.pictures import with_image
from chalknet.data.resolve import resolve
from chalknet.data.sources import BuiltinData, DataSpec, InlineData, TableData
from chalknet.refusals import Refusal
from chalknet.runs.carrying import carried_into
from chalknet.runs.commands import Change
from chalknet.runs.fitting import fit, hidden_for, output_for
from chalknet.runs.rows import resized, rewritten
from chalknet.runs.setups import Tables, without_table_id
from chalknet.runs.timeline import FEW_ROWS
from chalknet.runs.work import finish
from chalknet.spec import weights
from chalknet.spec.faults import parse
from chalknet.spec.model import OUTPUT_FOR_LOSS, PLAIN_DESCENT, RECURRENT_DEFAULTS, Spec, Stop, Training
from chalknet.spec.network import Layered, Recurrent
from chalknet.spec.setup import Setup, build

_SPEC = TypeAdapter(Spec)
Json = dict[str, Any]
_WITHOUT_MOMENTUM = [name for name, optimiser in OPTIMISERS.items() if not optimiser.takes_momentum]
_REAL_LAYER = 4  # a smaller hidden layer is one for working by hand


class Changed(NamedTuple):
    setup: Setup
    stop: Stop | None = None  # where to stop training, if that was fitted to new data


def _refitted(old: Setup, source: DataSpec, data: Dataset, change: Change, outgrown: bool) -> Changed:
    """For a table, nothing of the settings on screen is kept, but hidden layers that the owner built for real data."""
    network = old.spec.network
    hidden = network.layers[:-1] if isinstance(network, Layered) else []
    was_fitted = [layer.model_dump(include={"size", "activation"}) for layer in hidden] == hidden_for(old.data)
    is_own = not outgrown and not was_fitted and all(layer.size >= _REAL_LAYER for layer in hidden)
    kept = [layer.model_dump(exclude={"weights", "biases"}) for layer in hidden if is_own]
    return Changed(*finish(fit(without_table_id(source), data, change.training, kept)))


def _fit_network(network: Json, training: Json, old: Dataset, data: Dataset, typed: bool, outgrown: bool) -> None:
    """Gives the network the data's inputs and outputs and, for a new kind of task, an output that suits it."""
    encoding = data.encoding
    if ticks := encoding.input_ticks or encoding.target_ticks:
        if network["kind"] == "layered":
            network.clear()
        network |= {"kind": "recurrent", "ticks": ticks, "neurons": network.get("neurons", 4)}
    network["inputs"] = data.inputs.shape[1] // (encoding.input_ticks or 1)
    if encoding.is_series and network["kind"] == "recurrent":
        network |= {"inputs": 1, "ticks": data.inputs.shape[1]}
    if not encoding.has_targets:
        return
    outputs = data.targets.shape[1] // (encoding.target_ticks or 1)
    now_real = not typed and len(old.inputs) <= FEW_ROWS < len(data.inputs) + len(data.test_inputs)
    if now_real:
        # Settings made for a handful of rows worked by hand would throw training on real data off.
        training |= {"reduce": "mean", "order": "shuffled", "rate": min(training["rate"], 0.1)}
        is_small = network["kind"] == "layered" and all(layer["size"] < _REAL_LAYER for layer in network["layers"][:-1])
        if outgrown and is_small:
            network["layers"][:-1] = [{"size": 8, "activation": "tanh"}]
            training["rate"] = min(training["rate"], 0.03)
    if network["kind"] == "recurrent":
        network |= {"outputs": outputs, "neurons": max(network["neurons"], outputs)}
        if OUTPUT_FOR_LOSS.get(training["loss"]) and not 0 <= data.targets.min() <= data.targets.max() <= 1:
            network["activation"], training["loss"] = "tanh", "half_sse"
        return
    last = network["layers"][-1]
    grown = last["size"] != outputs
    last["size"] = outputs
    if typed and not (grown and last["activation"] == "softmax"):
        return
    if grown or now_real or data.levels != old.levels:
        activation, loss = output_for(data)
        last["activation"] = activation
        # A sigmoid learns under any loss, so the one on screen stays.
        if activation != "sigmoid":
            training["loss"] = loss
        if activation == "linear":
            training["rate"] = min(training["rate"], 0.01)


def _pair_loss(network: Json, training: Json, loss_given: bool) -> None:
    """A cross-entropy needs its own output activation. Whichever of the two was chosen decides the other."""
    last = network["layers"][-1] if network["kind"] == "layered" else network
    needs = OUTPUT_FOR_LOSS.get(training["loss"]) if isinstance(training["loss"], str) else None
    if needs and last.get("activation") != needs:
        if loss_given:
            last["activation"] = needs
        else:
            training["loss"] = next(
                (loss for loss, wants in OUTPUT_FOR_LOSS.items() if wants == last.get("activation")), "half_sse"
            )


def _is_perceptron(activations: list[str]) -> bool:
    return len(activations) == 1 and ACTIVATIONS[activations[0]].threshold


def _pair_rule(network: Json, training: Json, given: Json, old: Network) -> None:
    """One layer of thresholds takes the perceptron's rule, and any other network backpropagation, unless told."""
    activations = [layer["activation"] for layer in network.get("layers", [])]
    was_perceptron = not old.recurrent and _is_perceptron([column.activation for column in old.columns])
    if "rule" not in given and (len(activations) != 1 or _is_perceptron(activations) != was_perceptron):
        training["rule"] = "perceptron" if _is_perceptron(activations) else "backprop"
    if training["rule"] != "backprop":
        training |= PLAIN_DESCENT | given


def _fit_training(network: Json, training: Json, given: Json, old: Network, rows: int) -> None:
    """Puts the given settings in, and makes the others go with them, with the network and with the rows."""
    is_recurrent = network["kind"] == "recurrent"
    if is_recurrent != old.recurrent:
        training |= RECURRENT_DEFAULTS if is_recurrent else {"batch": 1}
    if training["first_sample"] >= rows:
        training["first_sample"] = 0
    if given.get("optimizer") in _WITHOUT_MOMENTUM:
        training["momentum"] = 0.0
    training |= given
    _pair_loss(network, training, "loss" in given)
    _pair_rule(network, training, given, old)


def _new_source(old: Setup, change: Change, tables: Tables) -> DataSpec:
    """The old one itself, if the change leaves the rows as they are."""
    source = change.data or old.spec.data
    if change.rows or change.features:
        return rewritten(source, resolve(source, tables) if change.data else old.data, change)
    if (change.network or change.by_tick) and not change.data:
        return resized(old.data, (change.network or old.spec.network).shape(), change.by_tick) or source
    return source


def _keeps_wiring(old: Setup, given: Layered | Recurrent | None) -> bool:
    """Paths that come back as they were given out follow their links into a new shape."""
    if given is None:
        return True
    before = old.network_with(None)
    return (given.absent, given.frozen) == (before.absent, before.frozen)


def changed(old: Setup, w: Floats, settings: Training, change: Change, tables: Tables, outgrown: bool) -> Changed:
    """`outgrown` says that the hidden layers are a lesson's, not the owner's choice, so real data may replace them."""
    before = old.problem.network
    keeps_wiring = _keeps_wiring(old, change.network)
    given = change.network or weights.with_weights(old.spec.network, replace(before, absent=frozenset()), None)
    network = given.model_dump(exclude={"absent", "frozen"} if keeps_wiring else None)
    training = settings.model_dump()
    source = _new_source(old, change, tables)
    data = old.data if source is old.spec.data else resolve(source, tables)
    if source is not old.spec.data and not change.network:
        # A table's settings were chosen for it alone, so they are chosen anew for the set that follows it too.
        if isinstance(source, TableData) or isinstance(old.spec.data, TableData):
            return _refitted(old, source, data, change, outgrown)
        _fit_network(network, training, old.data, data, isinstance(source, InlineData), outgrown)
    if "image" in change.model_fields_set:
        if isinstance(source, BuiltinData):
            raise Refusal("image", "image_of_builtin")
        source = source.model_copy(update={"image": change.image})
        data = with_image(data, change.image)
    _fit_training(network, training, change.training, before, len(data.inputs))

    new = build(parse(_SPEC, {"network": network, "data": without_table_id(source), "training": training}), data)
    # A network that the data has reshaped is another network: none of the old weights means anything in it.
    is_another = change.data and not change.network and new.problem.network.parameters != before.parameters
    if is_another:
        return Changed(carried_into(new, old, None, False, change.wiring))
    return Changed(carried_into(new, old, w if change.keep_weights else None, keeps_wiring, change.wiring))
