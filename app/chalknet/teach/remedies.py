"""Ways out of a diagnosis. Each is tried in a short training first, and offered only if it helped."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.network import Floats
from chalknet.core.problem import State
from chalknet.spec.model import Training
from chalknet.spec.setup import Setup
from chalknet.teach.diagnoses import Diagnosis, Remedy
from chalknet.teach.trials import Trials, error_of, trials_of

Json = dict[str, Any]
_HELPS = 0.5  # of the error that there would be without the remedy
_OFFERED = 2
_WIDEST = 64
_TELLING_UPDATES = 2_000  # a shorter trial cannot show that a remedy is useless
_USUAL = {"rate": 0.1, "momentum": 0.0, "l1": 0.0, "l2": 0.0}


def _tuned(kind: str, training: Training, **changed: float) -> Remedy:
    """The same start under other settings."""
    settings = training.model_dump(include=set(_USUAL)) | changed
    return Remedy(kind, {"rate": settings["rate"]}, {"do": "edit", "updates": 0, "training": settings})


def _rebuilt(kind: str, network: Json, seed: int, **settings: float) -> Remedy:
    """Another network, or the same one, from new random weights."""
    change = {"network": network | {"init": {"kind": "xavier"}}, "training": {"seed": seed % 2**32, **settings}}
    return Remedy(kind, {}, {"do": "change", **change, "keep_weights": False})


def _times(rate: float, power: int) -> float:
    return float(f"{rate * 10.0**power:.12g}")


def _smaller_rates(trials: Trials) -> Iterator[Remedy]:
    """By tenths, from 1 at most. Those that still overflow are passed over."""
    rate = trials.training.rate
    for power in range(12 if rate else 0):
        remedy = _tuned("smaller_rate", trials.training, rate=_times(min(rate / 10, 1), -power))
        if trials.error_with(remedy) < math.inf:
            yield remedy


def _other_settings(training: Training) -> Iterator[list[Remedy]]:
    if training.rate < 1:
        rates = {_times(training.rate, 1), 0.1, 1.0}
        yield [_tuned("larger_rate", training, rate=rate) for rate in sorted(rates) if rate > training.rate]
    if training.momentum:
        yield [_tuned("no_momentum", training, momentum=0)]
    if training.l1 or training.l2:
        yield [_tuned("no_penalty", training, l1=0, l2=0)]


def _other_networks(network: Json, targets: Floats) -> Iterator[tuple[str, Json]]:
    if network["kind"] == "recurrent":
        neurons = 2 * network["neurons"]
        if neurons <= _WIDEST:
            yield "more_neurons", network | {"neurons": neurons, "outputs": targets.shape[1]}
        if network["ticks"] > 3:
            yield "fewer_ticks", network | {"ticks": 3}
        return
    *hidden, last = network["layers"]
    if not hidden:
        yield "hidden_layer", network | {"layers": [{"size": 8, "activation": "tanh"}, last]}
    if any(layer["size"] < _WIDEST for layer in hidden):
        wider = [layer | {"size": max(layer["size"], min(max(2 * layer["size"], 8), _WIDEST))} for layer in hidden]
        yield "more_neurons", network | {"layers": [*wider, last]}
    if any(layer["activation"] != "tanh" for layer in hidden):
        yield "hidden_tanh", network | {"layers": [*(layer | {"activation": "tanh"} for layer in hidden), last]}
    activation = ACTIVATIONS[last["activation"]]
    if targets.min() < activation.range[0] or targets.max() > activation.range[1] or activation.switches_off:
        output = "tanh" if abs(targets).max() <= 1 else "linear"
        yield f"output_{output}", network | {"layers": [*hidden, last | {"activation": output}]}


def _other_starts(setup: Setup, training: Training) -> Iterator[list[Remedy]]:
    network, seed = setup.network_with(None).model_dump(), training.seed + 1
    yield [_rebuilt("new_weights", network, seed + n) for n in range(3)]
    shape = setup.problem.network  # its wiring and its sequences are the owner's own
    is_tied = shape.held or shape.inputs_by_tick or shape.targets_by_tick
    for kind, other in () if is_tied else _other_networks(network, setup.problem.d):
        yield [_rebuilt(kind, other, seed)]


def _helping(trials: Trials, kinds: list[list[Remedy]], below: float) -> Iterator[Remedy]:
    """The best remedy of each kind, if it gets the error below this."""
    for remedies in filter(None, kinds):
        best = min(remedies, key=trials.error_with)
        if trials.error_with(best) < below:
            yield best


def with_remedies(
    found: list[Diagnosis], setup: Setup, training: Training, start: Floats, now: State, edited: bool
) -> list[Diagnosis]:
    """The diagnoses as the trials bear them out, with remedies on the first.

    `start` is the weights at update 0. `edited` says that the run was edited later, so that no trial repeats it.
    """
    if all(each.mild for each in found) or not setup.problem.network.backpropagates:
        return found
    trials, error = trials_of(setup, training, start), error_of(setup.problem, now.weights)
    besides_stall = [each for each in found if each.kind != "stall"]
    if not edited and trials.updates > now.updates and trials.unchanged < _HELPS * error:
        return [replace(each, mild=True) for each in besides_stall]  # the network will learn all the same
    first, *rest = found
    diverged, too_short = first.kind == "diverged", trials.updates < _TELLING_UPDATES
    trained = diverged or now.updates > 0  # until then, the settings have caused nothing
    without_remedy = error if edited else min(error, trials.unchanged)
    below = trials.at_start if diverged else _HELPS * without_remedy  # the error that a remedy has to beat

    # If training has made the error larger, it is enough that a smaller rate does not.
    rates = list(islice(_smaller_rates(trials), 3 if trained else 0))
    worsened = error > 1.2 * trials.at_start
    smaller = list(_helping(trials, [rates], max(below, trials.at_start) if worsened else below))
    if edited and not diverged and not any(trials.error_with(each) < trials.unchanged for each in smaller):
        smaller = []  # this rate does well from the start, so the edit did the harm
    if smaller and not diverged:
        return [Diagnosis("overshoot", values={"rate": training.rate}, remedies=smaller), *besides_stall]
    if smaller or (diverged and too_short):
        return [replace(first, remedies=smaller or [_tuned("smaller_rate", training, rate=_times(training.rate, -1))])]

    starts = list(_other_starts(setup, training))
    kinds = [*(_other_settings(training) if trained else ()), *starts]
    remedies = list(islice(_helping(trials, kinds, below), _OFFERED))
    if not remedies and too_short:  # those that got furthest are the likeliest to help
        ahead = sorted(_helping(trials, [rates, *kinds], trials.unchanged), key=trials.error_with)
        remedies = ahead[:_OFFERED] or starts[0][:1]
    elif not remedies:
        afresh = _rebuilt("afresh", setup.network_with(None).model_dump(), training.seed + 1, **_USUAL)
        remedies = list(_helping(trials, [[afresh]], below))
    return [replace(first, remedies=remedies), *rest]
