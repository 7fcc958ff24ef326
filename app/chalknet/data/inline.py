"""Rows that a spec writes out."""

from typing import NamedTuple

import numpy as np

from chalknet.data.dataset import Dataset, assemble, check_size
from chalknet.data.encoding import Array, Encoding, Variable, check_features
from chalknet.data.sequences import Rows, flat, ticks_in
from chalknet.data.sources import InlineData
from chalknet.refusals import Refusal


class _Form(NamedTuple):
    """What every row of the inputs, or of the targets, must be like."""

    ticks: int  # 0 for plain rows
    width: int

    @property
    def repeats(self) -> int:
        return self.ticks or 1


def from_inline(spec: InlineData) -> Dataset:
    has_targets = spec.targets is not None
    spec = spec if has_targets else _with_blank_targets(spec)
    x, d = _form(spec.inputs, "inputs"), _form(spec.targets or [], "targets")
    if (spec.features and (x.ticks or d.ticks)) or (spec.classes and d.ticks):
        key = "features" if spec.features else "classes"
        raise Refusal(f"data.{key}", "not_for_sequences", key=key)
    check_features(spec.features, x.width)
    rows = len(spec.inputs) + len(spec.test_inputs)
    check_size("data.inputs", rows, max(x.repeats * x.width, len(spec.features or ())) + d.repeats * d.width)
    train, train_targets = _pair(spec.inputs, spec.targets or [], "", x, d)
    test, test_targets = _pair(spec.test_inputs, spec.test_targets, "test_", x, d)
    targets = np.vstack([train_targets, test_targets])
    encoding = Encoding(
        inputs=_variables(spec.input_names, x.width, "input_names") * x.repeats,
        targets=_target_variables(spec, d.width) * d.repeats,
        features=spec.features,
        levels=_levels(targets, bool(spec.classes)),
        input_ticks=x.ticks,
        target_ticks=d.ticks,
        has_targets=has_targets,
    )
    encoded = np.vstack([encoding.apply(train, "data.inputs"), encoding.apply(test, "data.test_inputs")])
    return assemble(encoding, encoded, targets, np.vstack([train, test]), np.arange(rows) >= len(train))


def _with_blank_targets(spec: InlineData) -> InlineData:
    if spec.test_targets or spec.classes:
        raise Refusal("data.targets", "missing")
    blank = [0.0] * (len(spec.output_names or ()) or 1)
    return spec.model_copy(
        update={"targets": [blank] * len(spec.inputs), "test_targets": [blank] * len(spec.test_inputs)}
    )


def _form(rows: Rows, key: str) -> _Form:
    if not rows:
        raise Refusal(f"data.{key}", "no_rows")
    ticks = ticks_in(rows)
    width = len(rows[0][0] if ticks else rows[0])
    if not width:
        raise Refusal(f"data.{key}.0", "empty_row", row=1)
    return _Form(ticks, width)


def _pair(x: Rows, d: Rows, prefix: str, inputs: _Form, targets: _Form) -> tuple[Array, Array]:
    if len(x) != len(d):
        raise Refusal(
            f"data.{prefix}targets", "unpaired_rows", inputs=len(x), targets=len(d), row=min(len(x), len(d)) + 1
        )
    return _matrix(x, inputs, f"data.{prefix}inputs"), _matrix(d, targets, f"data.{prefix}targets")


def _matrix(rows: Rows, form: _Form, field: str) -> Array:
    width = form.repeats * form.width
    if form.ticks or ticks_in(rows):
        rows = flat(rows, form.ticks, form.width, field)
    matrix = np.empty((len(rows), width))
    for i, row in enumerate(rows):
        if len(row) != width:
            raise Refusal(f"{field}.{i}", "row_width", row=i + 1, found=len(row), expected=width)
        matrix[i] = row  # one call for all of them would hold up every other thread
    return matrix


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
