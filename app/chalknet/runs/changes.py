"""Changes a run's shape, data or settings, and fits whatever was not given to what was."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter

from chalknet.core.network import Floats
from chalknet.data.dataset import Dataset
from chalknet.data.resolve import resolve
from chalknet.data.sources import DataSpec, InlineData, TableData
from chalknet.runs.calls import Tables, without_table_id
from chalknet.runs.commands import Change
from chalknet.runs.fitting import fit, hidden_for, output_for
from chalknet.runs.rows import resized, rewritten
from chalknet.runs.timeline import FEW_ROWS
from chalknet.runs.work import finish
from chalknet.spec import weights
from chalknet.spec.faults import parse
from chalknet.spec.model import OUTPUT_FOR_LOSS, Spec, Stop, Training
from chalknet.spec.network import Layered
from chalknet.spec.setup import Setup, build

_SPEC = TypeAdapter(Spec)
Json = dict[str, Any]
_REAL_LAYER = 4  # a smaller hidden layer is one for working by hand


class Changed(NamedTuple):
    setup: Setup
    stop: Stop | None = None  # where to stop training, if that was fitted to new data


def _refitted(old: Setup, source: DataSpec, data: Dataset, change: Change, outgrown: bool) -> Changed:
    """For a table, nothing of the settings on screen is kept, but hidden layers that the owner built for real data."""
    network = old.network_with(None)
    hidden = network.layers[:-1] if isinstance(network, Layered) else []
    was_fitted = [layer.model_dump(include={"size", "activation"}) for layer in hidden] == hidden_for(old.data)
    is_own = not outgrown and not was_fitted and all(layer.size >= _REAL_LAYER for layer in hidden)
    kept = [layer.model_dump() for layer in hidden if is_own]
    return Changed(*finish(fit(without_table_id(source), data, change.training, kept)))


def _fit_network(network: Json, training: Json, old: Dataset, data: Dataset, typed: bool, outgrown: bool) -> None:
    """Gives the network the data's inputs and outputs and, for a new kind of task, an output that suits it."""
    network["inputs"], outputs = data.inputs.shape[1], data.targets.shape[1]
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
        return
    last = network["layers"][-1]
    grown, last["size"] = last["size"] != outputs, outputs
    if typed and not (grown and last["activation"] == "softmax"):
        return
    if grown or now_real or data.levels != old.levels:
        activation, loss = output_for(data)
        # A sigmoid learns under any loss, so the one on screen stays.
        last["activation"], training["loss"] = activation, training["loss"] if activation == "sigmoid" else loss
        if activation == "linear":
            training["rate"] = min(training["rate"], 0.01)


def _pair_loss(network: Json, training: Json, loss_given: bool) -> None:
    """A cross-entropy needs its own output activation. Whichever of the two was chosen decides the other."""
    last = network["layers"][-1] if network["kind"] == "layered" else network
    needs = OUTPUT_FOR_LOSS.get(training["loss"]) if isinstance(training["loss"], str) else None
    if needs and last["activation"] != needs:
        if loss_given:
            last["activation"] = needs
        else:
            training["loss"] = next(
                (loss for loss, wants in OUTPUT_FOR_LOSS.items() if wants == last["activation"]), "half_sse"
            )


def _carried(old: Setup, w: Floats, new: Setup) -> Floats:
    """The new start: the old weights wherever their links remain. Derived inputs are matched by name, not by place."""
    before, after = old.problem.network, new.problem.network
    carried = weights.carry_over(before, w, after, new.start.weights)
    names = [setup.data.encoding.features or ("x1", "x2")[: setup.problem.network.inputs] for setup in (old, new)]
    same_start = before.recurrent == after.recurrent and (len(before.columns) == 1) == (len(after.columns) == 1)
    if names[0] != names[1] and same_start and (len(names[0]), len(names[1])) == (before.inputs, after.inputs):
        source, target = before.tensors[0].of(w), after.tensors[0].of(carried)
        target[:], rows = after.tensors[0].of(new.start.weights), min(len(source), len(target))
        for j, name in enumerate(names[1]):
            if name in names[0]:
                target[:rows, j] = source[:rows, names[0].index(name)]
    return carried


def changed(old: Setup, w: Floats, settings: Training, change: Change, tables: Tables, outgrown: bool) -> Changed:
    """`outgrown` says that the hidden layers are a lesson's, not the owner's choice, so real data may replace them."""
    network = (change.network or old.network_with(None)).model_dump()
    training, source, data = settings.model_dump(), change.data or old.spec.data, old.data
    if change.rows or change.features:
        source = rewritten(source, resolve(source, tables) if change.data else data, change)
    elif change.network and not change.data:
        shape = change.network.shape()
        if (shape.inputs, shape.outputs) != (old.problem.network.inputs, old.problem.network.outputs):
            source = resized(data, shape.inputs, shape.outputs)
    if source is not old.spec.data:
        data = resolve(source, tables)
        # A table's settings were chosen for it alone, so they are chosen anew for the set that follows it too.
        with_table = isinstance(source, TableData) or isinstance(old.spec.data, TableData)
        if not change.network and with_table:
            return _refitted(old, source, data, change, outgrown)
        if not change.network:
            _fit_network(network, training, old.data, data, isinstance(source, InlineData), outgrown)
    if (network["kind"] == "recurrent") != old.problem.network.recurrent:
        training |= {"batch": "all", "reduce": "sum"} if network["kind"] == "recurrent" else {"batch": 1}
    training["first_sample"] *= training["first_sample"] < len(data.inputs)
    training |= {"momentum": 0.0} if change.training.get("optimizer") == "adam" else {}
    training |= change.training
    _pair_loss(network, training, "loss" in change.training)

    spec = parse(_SPEC, {"network": network, "data": without_table_id(source), "training": training})
    new = build(spec, data)
    # A network that the data has reshaped is another network: none of the old weights means anything in it.
    reshaped = change.data and not change.network and new.problem.network.parameters != old.problem.network.parameters
    if reshaped or not change.keep_weights:
        return Changed(new)
    start = weights.flatten(spec.network, new.problem.network, _carried(old, w, new))
    return Changed(build(spec.model_copy(update={"network": new.network_with(start)}), data))
