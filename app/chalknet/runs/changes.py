"""Changes a run's shape, data or settings, and fits whatever was not given to what was."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats, Network
from chalknet.core.optimisers import OPTIMISERS
from chalknet.data.dataset import Dataset
from chalknet.data.pictures import with_image
from chalknet.data.resolve import resolve
from chalknet.data.sources import BuiltinData, DataSpec, InlineData, TableData
from chalknet.refusals import Refusal
from chalknet.runs.commands import Change
from chalknet.runs.fitting import fit, hidden_for, output_for
from chalknet.runs.rows import resized, rewritten
from chalknet.runs.setups import Tables, without_table_id
from chalknet.runs.timeline import FEW_ROWS
from chalknet.runs.work import finish
from chalknet.spec import weights, wiring
from chalknet.spec.faults import parse
from chalknet.spec.model import OUTPUT_FOR_LOSS, Spec, Stop, Training
from chalknet.spec.network import Layered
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
    network = old.network_with(None)
    hidden = network.layers[:-1] if isinstance(network, Layered) else []
    was_fitted = [layer.model_dump(include={"size", "activation"}) for layer in hidden] == hidden_for(old.data)
    is_own = not outgrown and not was_fitted and all(layer.size >= _REAL_LAYER for layer in hidden)
    kept = [layer.model_dump() for layer in hidden if is_own]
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


def _pair_rule(network: Json, training: Json, given: Json, old: Setup) -> None:
    """One layer of thresholds takes the perceptron's rule, and any other network backpropagation, unless told."""

    def is_perceptron(layers: list[Json]) -> bool:
        return len(layers) == 1 and ACTIVATIONS[layers[0]["activation"]].threshold

    layers, before = network.get("layers", []), old.network_with(None).model_dump().get("layers", [])
    if "rule" not in given and (len(layers) != 1 or is_perceptron(layers) != is_perceptron(before)):
        training["rule"] = "perceptron" if is_perceptron(layers) else "backprop"
    if training["rule"] != "backprop":
        training |= {"optimizer": "sgd", "momentum": 0.0, "l1": 0.0, "l2": 0.0} | given


def _carried(old: Setup, w: Floats, new: Setup, fresh: Floats) -> Floats:
    """`fresh`, with the old values wherever their links remain. Derived inputs are matched by name, not by place."""
    before, after = old.problem.network, new.problem.network
    carried = weights.carry_over(before, w, after, fresh)
    names = [setup.data.encoding.features or ("x1", "x2")[: setup.problem.network.input_width] for setup in (old, new)]
    same_start = before.recurrent == after.recurrent and (len(before.columns) == 1) == (len(after.columns) == 1)
    if (
        names[0] != names[1]
        and same_start
        and (len(names[0]), len(names[1])) == (before.input_width, after.input_width)
    ):
        source, target = before.tensors[0].of(w), after.tensors[0].of(carried)
        target[:], rows = after.tensors[0].of(fresh), min(len(source), len(target))
        for j, name in enumerate(names[1]):
            if name in names[0]:
                target[:rows, j] = source[:rows, names[0].index(name)]
    return carried


def _with_old_wiring(old: Setup, new: Setup) -> Network:
    """The new network, in which what was cut or frozen is so still, wherever its link remains."""
    before, after = old.problem.network, new.problem.network

    def carried(parameters: frozenset[int]) -> frozenset[int]:
        marks = np.isin(np.arange(before.parameters), [*parameters]).astype(float)
        return frozenset(np.flatnonzero(_carried(old, marks, new, np.zeros(after.parameters))).tolist())

    return replace(after, absent=after.absent | carried(before.absent), frozen=carried(before.frozen))


def changed(old: Setup, w: Floats, settings: Training, change: Change, tables: Tables, outgrown: bool) -> Changed:
    """`outgrown` says that the hidden layers are a lesson's, not the owner's choice, so real data may replace them."""
    before = old.network_with(None)
    given = change.network or before
    # Paths that come back as they were given out follow their links into a new shape.
    keeps_wiring = (given.absent, given.frozen) == (before.absent, before.frozen)
    network = given.model_dump(exclude={"absent", "frozen"} if keeps_wiring else None)
    training, source, data = settings.model_dump(), change.data or old.spec.data, old.data
    if change.rows or change.features:
        source = rewritten(source, resolve(source, tables) if change.data else data, change)
    elif (change.network or change.by_tick) and not change.data:
        source = resized(data, given.shape(), change.by_tick) or source
    if source is not old.spec.data:
        data = resolve(source, tables)
        # A table's settings were chosen for it alone, so they are chosen anew for the set that follows it too.
        with_table = isinstance(source, TableData) or isinstance(old.spec.data, TableData)
        if not change.network and with_table:
            return _refitted(old, source, data, change, outgrown)
        if not change.network:
            _fit_network(network, training, old.data, data, isinstance(source, InlineData), outgrown)
    if "image" in change.model_fields_set:
        if isinstance(source, BuiltinData):
            raise Refusal("image", "image_of_builtin")
        source, data = source.model_copy(update={"image": change.image}), with_image(data, change.image)
    if (network["kind"] == "recurrent") != old.problem.network.recurrent:
        training |= {"batch": "all", "reduce": "sum"} if network["kind"] == "recurrent" else {"batch": 1}
    if training["first_sample"] >= len(data.inputs):
        training["first_sample"] = 0
    if change.training.get("optimizer") in _WITHOUT_MOMENTUM:
        training["momentum"] = 0.0
    training |= change.training
    _pair_loss(network, training, "loss" in change.training)
    _pair_rule(network, training, change.training, old)

    spec = parse(_SPEC, {"network": network, "data": without_table_id(source), "training": training})
    new = build(spec, data)
    # A network that the data has reshaped is another network: none of the old weights means anything in it.
    reshaped = change.data and not change.network and new.problem.network.parameters != old.problem.network.parameters
    shape = _with_old_wiring(old, new) if keeps_wiring and not reshaped else new.problem.network
    shape = wiring.rewired(shape, change.wiring)
    start = None
    if change.keep_weights and not reshaped:
        start = weights.flatten(spec.network, new.problem.network, _carried(old, w, new, new.start.weights))
    elif shape == new.problem.network:
        return Changed(new)
    written = weights.with_weights(spec.network, shape, new.start.weights if start is None else start)
    if shape.frozen != new.problem.network.frozen:
        written = written.model_copy(update={"frozen": weights.paths_to(shape, shape.frozen)})
    return Changed(build(spec.model_copy(update={"network": written}), data))
