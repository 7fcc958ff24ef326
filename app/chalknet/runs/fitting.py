"""Chooses a network, its training and its stop for data that comes without them.

The output and the loss follow from the targets. How hard to hold the weights back, for how long to train, and whether
a hidden layer helps are tried out by cross-validation within the training rows: the test rows are never looked at.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from chalknet.core.engine import compiled
from chalknet.core.network import Floats
from chalknet.data.dataset import Dataset
from chalknet.data.sources import SMALL_TABLE, DataSpec
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs.training import train_to
from chalknet.runs.work import Work
from chalknet.spec.faults import parse
from chalknet.spec.model import OUTPUT_FOR_LOSS, Spec, Stop, Training
from chalknet.spec.setup import Setup, build
from chalknet.teach.scores import is_one_hot

Json = dict[str, Any]
_SPEC = TypeAdapter(Spec)

_HIDDEN_BY_ROWS = {5: 4, 200: 8, 1_000: 16, 5_000: 32, math.inf: 64}
_BATCH = 32
_UPDATES = 1_500
_EPOCHS = 40
_FOLDS = 5
_FEW_ROWS = 80
_STANDARD_ERRORS = 1.5
_LEAST_GAIN = 0.25
# Links × samples for all the trials together, about half a second. It is not a time, so the choice is repeatable.
_TRIAL_WORK = 2_500_000_000


class Task(Model):
    """Data with no network. What `training` and `stop` leave out is fitted to the data too."""

    data: DataSpec
    training: Training = Training()
    stop: Stop = Stop()


class Fitted(NamedTuple):
    setup: Setup
    stop: Stop


def with_end(given: Stop, fitted: Stop) -> Stop:
    """The caller's stop. An error alone may never be reached, so then the fitted last epoch still holds."""
    if given.updates is None and given.epochs is None:
        return Stop(epochs=fitted.epochs, error=given.error or fitted.error)
    return given


class _Recipe(NamedTuple):
    penalty: float  # l2 × training rows
    hidden: bool = True
    length: int = 1  # in usual lengths of training


_UNTRIED = _Recipe(0.3)
_RECIPES = (
    *(_Recipe(penalty) for penalty in (6, 2, 0.6, 0.1)),
    _Recipe(0.01, length=4),
    *(_Recipe(penalty, hidden=False) for penalty in (10, 1)),
)


def output_for(data: Dataset) -> tuple[str, str]:
    """The output's activation and the loss that suit the targets."""
    if data.levels == (0, 1):
        return ("softmax", "cross_entropy") if is_one_hot(data) else ("sigmoid", "binary_cross_entropy")
    if data.levels is None or data.levels[0] < -1 or data.levels[1] > 1:
        return "linear", "half_sse"
    return "tanh" if data.levels[0] < 0 else "sigmoid", "half_sse"


def hidden_for(data: Dataset) -> list[Json]:
    rows = len(data.inputs)
    size = next(size for fewer_than, size in _HIDDEN_BY_ROWS.items() if rows < fewer_than)
    return [{"size": max(size, min(data.targets.shape[1], 64)), "activation": "tanh"}]


def fit(source: DataSpec, data: Dataset, given: Mapping[str, Any] = {}, hidden: Sequence[Json] = ()) -> Work[Fitted]:
    """`given` holds the keys of `training` that the caller has chosen, and `hidden` any layers to keep."""
    rows = len(data.inputs)
    if not data.encoding.has_targets:
        raise Refusal("data.targets", "no_targets")
    if data.encoding.input_ticks or data.encoding.target_ticks:
        raise Refusal("network", "sequence_needs_recurrent")
    if rows + len(data.test_inputs) <= SMALL_TABLE:
        # So few rows are there to be learnt by heart, and by the textbook's rule.
        training = {"rate": 0.1 if data.levels else 0.03, **given}
        setup = _setup(source, data, hidden or hidden_for(data), training)
        return Fitted(setup, Stop(epochs=10_000, error=0.01 if data.levels else 0.001))

    untried = _from_recipe(source, data, _UNTRIED, given, hidden)
    recipes = [recipe for recipe in _RECIPES if recipe.hidden or not hidden]
    problem = untried.setup.problem
    usual_work = problem.network.links * problem.rule.batch * untried.stop.last_update(problem.per_epoch)
    folds = min(_FOLDS, rows, _TRIAL_WORK // (usual_work * sum(recipe.length for recipe in recipes if recipe.hidden)))
    # One fold of a short table is too few rows to choose by. On NumPy alone, as in a browser, trials take minutes.
    if rows < 2 * _FOLDS or folds * rows < min(_FOLDS * rows, 200) or not compiled():
        return untried
    errors = {}
    for recipe in recipes:
        errors[recipe] = yield from _validation_errors(_from_recipe(source, data, recipe, given, hidden), folds)
    return _from_recipe(source, data, _best(errors, rows), given, hidden)


def _best(errors: Mapping[_Recipe, Floats], rows: int) -> _Recipe:
    """The least error wins. With few rows that may be luck, so there a hidden layer must win by much, and steadily."""
    ranked = sorted(errors, key=lambda recipe: errors[recipe].sum())
    best, linear = ranked[0], next((recipe for recipe in ranked if not recipe.hidden), ranked[0])
    if rows >= _FEW_ROWS or best == linear:
        return best
    with np.errstate(all="ignore"):
        gains = errors[linear] - errors[best]
        doubt = max(_STANDARD_ERRORS * gains.std(ddof=1) / math.sqrt(len(gains)), _LEAST_GAIN * errors[linear].mean())
    return linear if gains.mean() < doubt else best


def _from_recipe(
    source: DataSpec, data: Dataset, recipe: _Recipe, given: Mapping[str, Any], hidden: Sequence[Json]
) -> Fitted:
    rows = len(data.inputs)
    optimizer = given.get("optimizer", "sgd" if given.get("momentum") else "adam")
    adaptive_rate = 0.01 if rows < 1_000 else 0.003
    training = {
        "optimizer": optimizer,
        "rate": 0.03 if optimizer == "sgd" else adaptive_rate,
        "batch": min(_BATCH, rows),
        "order": "shuffled",
        "l2": float(f"{recipe.penalty / rows:.1g}"),
    }
    if recipe.hidden and not hidden:
        hidden = hidden_for(data)
    setup = _setup(source, data, hidden, training | dict(given))
    epochs = max(_EPOCHS, _UPDATES / setup.problem.per_epoch) * recipe.length
    return Fitted(setup, Stop(epochs=int(float(f"{epochs:.2g}"))))


def _setup(source: DataSpec, data: Dataset, hidden: Sequence[Json], training: Json) -> Setup:
    activation, loss = output_for(data)
    activation = OUTPUT_FOR_LOSS.get(str(training.get("loss")), activation)
    layers = [*hidden, {"size": data.targets.shape[1], "activation": activation}]
    network = {"inputs": data.inputs.shape[1], "layers": layers}
    return build(parse(_SPEC, {"network": network, "data": source, "training": {"loss": loss, **training}}), data)


def _validation_errors(fitted: Fitted, folds: int) -> Work[Floats]:
    """The error on each fifth of the training rows in turn, after training on the other four."""
    whole, errors = fitted.setup.problem, np.full(folds, math.inf)
    for fold in range(folds):
        rows = np.arange(len(whole.x))
        # Neighbouring windows of a series share their values, so there a fifth is one stretch of time.
        aside = (rows[::-1] * _FOLDS // len(rows) if fitted.setup.data.encoding.is_series else rows % _FOLDS) == fold
        rule = whole.rule._replace(batch=min(whole.rule.batch, int((~aside).sum())), first_sample=0)
        problem = replace(whole, x=whole.x[~aside], d=whole.d[~aside], rule=rule)
        state, status = yield from train_to(problem, fitted.setup.start, fitted.stop.last_update(whole.per_epoch))
        if status != "diverged":
            errors[fold] = problem.error(state.weights, whole.x[aside], whole.d[aside])
    return errors
