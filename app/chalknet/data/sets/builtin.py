"""The built-in sets: what each offers, and how its rows become a dataset."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from chalknet.data.dataset import Dataset, assemble
from chalknet.data.encoding import Encoding, Variable, check_features, spread
from chalknet.data.sampling import hold_out, standardised
from chalknet.data.series import from_series
from chalknet.data.sets import generators
from chalknet.data.sources import LEVELS, BuiltinData, SetName
from chalknet.model import Model
from chalknet.refusals import Refusal


class SetDescription(Model):
    """`options` holds each option that applies to the set, with its default."""

    kind: Literal["logic", "plane", "curve", "series", "table"]
    task: Literal["classification", "regression"] = "classification"
    options: dict[str, Any]
    credited: bool = False


def _logic(**options: Any) -> SetDescription:
    return SetDescription(kind="logic", options={"coding": "0/1", **options})


def _drawn(samples: int, noise: float) -> dict[str, Any]:
    return {"samples": samples, "noise": noise, "test": 0.25, "seed": 0, "features": None}


def _two_classes(samples: int) -> SetDescription:
    return SetDescription(kind="plane", options=_drawn(samples, 0.0) | {"coding": "0/1"})


_SURFACE = SetDescription(kind="plane", task="regression", options=_drawn(400, 0.0))
_MEASURED = SetDescription(kind="table", options={"test": 0.25, "seed": 0, "coding": "0/1"}, credited=True)

SETS: Mapping[SetName, SetDescription] = {
    "and": _logic(features=None),
    "or": _logic(features=None),
    "xor": _logic(features=None),
    "nand": _logic(features=None),
    "nor": _logic(features=None),
    "xnor": _logic(features=None),
    "parity": _logic(bits=3),
    "half_adder": _logic(features=None),
    "clusters": _two_classes(200),
    "xor_plane": _two_classes(200),
    "circle": _two_classes(200),
    "spiral": _two_classes(400),
    "plane": _SURFACE,
    "bumps": _SURFACE,
    "curve": SetDescription(kind="curve", task="regression", options=_drawn(40, 0.1)),
    "seasons": SetDescription(
        kind="series", task="regression", options={"samples": 160, "window": 12, "noise": 0.1, "test": 0.25, "seed": 0}
    ),
    "iris": _MEASURED,
    "digits": _MEASURED,
}

_IRIS_COLUMNS = ("sepal length", "sepal width", "petal length", "petal width")
_CLASSES = {"iris": ("setosa", "versicolor", "virginica"), "digits": tuple("0123456789")}


def from_builtin(spec: BuiltinData) -> Dataset:
    about = SETS[spec.set]
    given = spec.model_dump(exclude={"set"}, exclude_none=True)
    for option, value in given.items():
        # Asking for no noise or no test rows is true of a set that has none, and a seed changes nothing there.
        if option not in about.options and value != 0 and option != "seed":
            raise Refusal(f"data.{option}", "option_unfit", option=option, set=spec.set, known=", ".join(about.options))
    options = about.options | given
    if about.kind == "series":
        values = generators.seasons(np.random.default_rng(options["seed"]), options["samples"], options["noise"])
        return from_series("", values, options["window"], options["test"])
    if about.kind == "table":
        return _measured(spec.set, options)
    return _truth_table(spec.set, options) if about.kind == "logic" else _points(spec.set, options)


def _truth_table(name: str, options: dict[str, Any]) -> Dataset:
    bits, answers = generators.truth_table(name, options.get("bits", 2))
    low, high = levels = LEVELS[options["coding"]]
    raw = np.where(bits, high, low)
    encoding = Encoding(
        inputs=(Variable(),) * raw.shape[1],
        targets=(Variable(name="S"), Variable(name="C")) if name == "half_adder" else (Variable(),),
        features=options.get("features"),
        levels=levels,
    )
    return assemble(encoding, encoding.apply(raw, "data"), np.where(answers, high, low), raw, np.zeros(len(raw), bool))


def _points(name: str, options: dict[str, Any]) -> Dataset:
    rng = np.random.default_rng(options["seed"])
    raw, answers = generators.POINTS[name](rng, options["samples"], options["noise"])
    check_features(options["features"], raw.shape[1])
    # Classes are drawn one after the other, and training in fixed order must not meet them that way.
    order = rng.permutation(len(raw))
    raw, answers = raw[order], answers[order]
    levels = LEVELS[options["coding"]] if "coding" in options else None
    encoding = Encoding(
        inputs=(Variable(),) * raw.shape[1], targets=(Variable(),), features=options["features"], levels=levels
    )
    targets = np.where(answers, levels[1], levels[0]) if levels else answers
    held_out = hold_out(rng, answers if levels else np.zeros(len(raw)), options["test"])
    return assemble(encoding, encoding.apply(raw, "data"), targets[:, None], raw, held_out)


def _measured(name: str, options: dict[str, Any]) -> Dataset:
    rng = np.random.default_rng(options["seed"])
    rows = rng.permutation(generators.measurements(name))
    raw, answers = rows[:, :-1], rows[:, -1:]
    held_out = hold_out(rng, answers[:, 0], options["test"])
    levels = LEVELS[options["coding"]]
    if name == "iris":
        inputs = tuple(standardised(column, raw[~held_out, j]) for j, column in enumerate(_IRIS_COLUMNS))
    else:
        inputs = (Variable(scale=16),) * raw.shape[1]
    encoding = Encoding(inputs=inputs, targets=(Variable(categories=_CLASSES[name], one_hot=True),), levels=levels)
    targets = spread(encoding.targets, answers, levels)
    image = (8, 8) if name == "digits" else None
    return assemble(encoding, encoding.apply(raw, "data"), targets, raw, held_out, image=image)
