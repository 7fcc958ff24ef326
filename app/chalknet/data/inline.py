"""Rows that a spec writes out."""

import numpy as np

from chalknet.data.dataset import Dataset, assemble, check_size
from chalknet.data.encoding import Array, Encoding, Variable, check_features
from chalknet.data.sources import InlineData
from chalknet.refusals import Refusal


def from_inline(spec: InlineData) -> Dataset:
    inputs, outputs = _width(spec.inputs, "inputs"), _width(spec.targets, "targets")
    check_features(spec.features, inputs)
    rows = len(spec.inputs) + len(spec.test_inputs)
    check_size("data.inputs", rows, max(inputs, len(spec.features or ())) + outputs)
    train, train_targets = _pair(spec.inputs, spec.targets, "", inputs, outputs)
    test, test_targets = _pair(spec.test_inputs, spec.test_targets, "test_", inputs, outputs)
    targets = np.vstack([train_targets, test_targets])
    encoding = Encoding(
        inputs=_variables(spec.input_names, inputs, "input_names"),
        targets=_target_variables(spec, outputs),
        features=spec.features,
        levels=_levels(targets, bool(spec.classes)),
    )
    encoded = np.vstack([encoding.apply(train, "data.inputs"), encoding.apply(test, "data.test_inputs")])
    return assemble(encoding, encoded, targets, np.vstack([train, test]), np.arange(rows) >= len(train))


def _width(rows: list[list[float]], key: str) -> int:
    if not rows:
        raise Refusal(f"data.{key}", "no_rows")
    if not rows[0]:
        raise Refusal(f"data.{key}.0", "empty_row", row=1)
    return len(rows[0])


def _pair(x: list[list[float]], d: list[list[float]], prefix: str, inputs: int, outputs: int) -> tuple[Array, Array]:
    if len(x) != len(d):
        raise Refusal(
            f"data.{prefix}targets", "unpaired_rows", inputs=len(x), targets=len(d), row=min(len(x), len(d)) + 1
        )
    return _matrix(x, inputs, f"data.{prefix}inputs"), _matrix(d, outputs, f"data.{prefix}targets")


def _matrix(rows: list[list[float]], width: int, field: str) -> Array:
    for i, row in enumerate(rows):
        if len(row) != width:
            raise Refusal(f"{field}.{i}", "row_width", row=i + 1, found=len(row), expected=width)
    return np.array(rows, np.float64).reshape(len(rows), width)


def _variables(names: list[str] | None, count: int, key: str) -> tuple[Variable, ...]:
    if names and len(names) != count:
        raise Refusal(f"data.{key}", "name_count", found=len(names), expected=count)
    return tuple(Variable(name=name) for name in names) if names else (Variable(),) * count


def _target_variables(spec: InlineData, outputs: int) -> tuple[Variable, ...]:
    named = _variables(spec.output_names, outputs, "output_names")
    if not spec.classes:
        return named
    if len(spec.classes) != max(outputs, 2):
        raise Refusal("data.classes", "name_count", found=len(spec.classes), expected=max(outputs, 2))
    return (Variable(name=named[0].name if outputs == 1 else "", categories=tuple(spec.classes), one_hot=outputs > 1),)


def _levels(targets: Array, has_classes: bool) -> tuple[float, float] | None:
    low, high = float(targets.min()), float(targets.max())
    if low == high:
        # While points are being placed, only one of the two classes may be there yet.
        return ((low, -low) if low < 0 else (0.0, high or 1.0)) if has_classes else None
    return (low, high) if has_classes or ((targets == low) | (targets == high)).all() else None
