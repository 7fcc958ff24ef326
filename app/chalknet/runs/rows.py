"""Edits to a run's own data: a cell typed over, a point clicked, an input or an output added."""

from typing import Any

import numpy as np
from pydantic import TypeAdapter

from chalknet.core.network import Floats, Network
from chalknet.data.dataset import Dataset
from chalknet.data.sequences import by_tick, flat, ticks_in
from chalknet.data.sources import DataSpec, InlineData, TableData
from chalknet.refusals import Refusal
from chalknet.runs.commands import ByTick, Change, RowChange
from chalknet.spec.faults import parse

TYPED_ROWS = 64  # data up to this size is a table that users edit by hand
_INLINE = TypeAdapter(InlineData)


def _fitted(rows: Floats, had_ticks: int, ticks: int, width: int) -> list[Any]:
    """New columns are 0, and a new tick repeats the last. Rows that lose their ticks keep the last."""
    values = rows.reshape(len(rows), had_ticks or 1, -1)[:, :, :width]
    values = np.pad(values, ((0, 0), (0, 0), (0, width - values.shape[2])))
    chosen = np.minimum(np.arange(ticks), values.shape[1] - 1) if ticks else -1
    return values[:, chosen].tolist()  # type: ignore[no-any-return]


def resized(data: Dataset, shape: Network, wanted: ByTick | None) -> InlineData | None:
    """The same few rows for a network with other inputs, outputs or ticks. None if they fit it as they are."""
    encoding, ticks = data.encoding, len(shape.columns) if shape.recurrent else 0
    if wanted and (wanted.inputs or wanted.targets) and not ticks:
        raise Refusal("by_tick", "sequence_needs_recurrent")
    if encoding.is_series and (shape.inputs, ticks, shape.outputs) == (1, len(encoding.inputs), 1) and not wanted:
        return None
    had = encoding.input_ticks, encoding.target_ticks
    wanted = wanted or ByTick(inputs=encoding.input_ticks > 0, targets=encoding.target_ticks > 0)
    input_ticks = ticks if wanted.inputs else 0
    target_ticks = ticks if wanted.targets else 0
    inputs_fit = data.inputs.shape[1] == shape.inputs * (input_ticks or 1)
    targets_fit = data.targets.shape[1] == shape.outputs * (target_ticks or 1) or not encoding.has_targets
    if inputs_fit and targets_fit and (input_ticks, target_ticks) == had:
        return None
    if len(data.inputs) > TYPED_ROWS or len(data.test_inputs) or encoding.is_series:
        raise Refusal("network", "ends_follow_data")
    targets = _fitted(data.targets, had[1], target_ticks, shape.outputs) if encoding.has_targets else None
    return InlineData(inputs=_fitted(data.inputs, had[0], input_ticks, shape.inputs), targets=targets)


def _flat(row: list[Any] | None, ticks: int, width: int, field: str, number: int) -> list[float] | None:
    """A row that was typed for the data, whose own rows have `width` values in all."""
    if row and ticks_in([row]):
        return list(flat([row], ticks, width // (ticks or 1), field)[0])
    if row and ticks and len(row) != width:
        raise Refusal(field, "row_width", row=number, found=len(row), expected=width)
    return row


def _change_rows(inputs: list[Any], targets: list[Any], data: Dataset, changes: list[RowChange]) -> None:
    encoding = data.encoding
    for n, change in enumerate(changes):
        if change.row is not None and change.row >= len(inputs):
            raise Refusal(f"rows.{n}.row", "no_such_sample", index=change.row, rows=len(inputs))
        number = 1 + (len(inputs) if change.row is None else change.row)
        x = _flat(change.inputs or change.point, encoding.input_ticks, data.inputs.shape[1], f"rows.{n}.inputs", number)
        d = _flat(change.targets, encoding.target_ticks, data.targets.shape[1], f"rows.{n}.targets", number)
        if change.row is None:
            inputs.append(x or [])
            targets.append(d or [])
        elif x or d:
            inputs[change.row] = x or inputs[change.row]
            targets[change.row] = d or targets[change.row]
        else:
            del inputs[change.row], targets[change.row]


def rewritten(source: DataSpec, data: Dataset, change: Change) -> DataSpec:
    """The data with the change's `rows` and `features`. A built-in set whose rows change becomes rows written out."""
    encoding = data.encoding
    if isinstance(source, TableData) or any(each.mean or each.scale != 1 for each in encoding.inputs):
        raise Refusal("rows" if change.rows else "features", "scaled_rows")
    if not change.rows:
        return source.model_copy(update={"features": change.features})
    # Typing over a derived input cuts it loose from the point that it was made of.
    is_cut_loose = bool(encoding.features) and any(each.inputs for each in change.rows)
    rows, test_rows = data.inputs, data.test_inputs
    if encoding.features and not is_cut_loose and data.points is not None and data.test_points is not None:
        rows, test_rows = data.points, data.test_points
    inputs, targets = rows.tolist(), data.targets.tolist()
    _change_rows(inputs, targets, data, change.rows)
    written = source.model_dump(include={"input_names", "output_names", "classes", "image"})
    written["features"] = change.features or (None if is_cut_loose else encoding.features)
    if is_cut_loose:
        written.pop("input_names", None)
    written["inputs"] = [by_tick(row, encoding.input_ticks) for row in inputs]
    written["test_inputs"] = [by_tick(row, encoding.input_ticks) for row in test_rows.tolist()]
    if encoding.has_targets:
        written["targets"] = [by_tick(row, encoding.target_ticks) for row in targets]
        written["test_targets"] = [by_tick(row, encoding.target_ticks) for row in data.test_targets.tolist()]
    return parse(_INLINE, written)
