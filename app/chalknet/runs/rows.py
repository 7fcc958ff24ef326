"""Edits to a run's own data: a cell typed over, a point clicked, an input or an output added."""

from typing import Any

import numpy as np
from pydantic import TypeAdapter

from chalknet.core.network import Floats, Network
from chalknet.data.dataset import Dataset
from chalknet.data.sequences import by_tick
from chalknet.data.sources import DataSpec, InlineData, TableData
from chalknet.refusals import Refusal
from chalknet.runs.commands import ByTick, Change
from chalknet.spec.faults import parse

TYPED_ROWS = 64  # data up to this size is a table that users edit by hand
_INLINE = TypeAdapter(InlineData)


def _as_written(rows: list[list[float]], ticks: int) -> list[Any]:
    return [by_tick(row, ticks) for row in rows]


def _fitted(rows: Floats, had_ticks: int, ticks: int, width: int) -> list[Any]:
    """New columns are 0, and a new tick repeats the last. Rows that lose their ticks keep the last."""
    values = rows.reshape(len(rows), had_ticks or 1, -1)[:, :, :width]
    values = np.pad(values, ((0, 0), (0, 0), (0, width - values.shape[2])))
    chosen = np.minimum(np.arange(ticks), values.shape[1] - 1) if ticks else -1
    return values[:, chosen].tolist()  # type: ignore[no-any-return]


def resized(data: Dataset, shape: Network, wanted: ByTick | None) -> InlineData | None:
    """The same few rows for a network with other inputs, outputs or ticks. None if they fit it as they are."""
    encoding, ticks = data.encoding, len(shape.columns) if shape.recurrent else 0
    if encoding.is_series and (shape.inputs, ticks, shape.outputs) == (1, len(encoding.inputs), 1) and not wanted:
        return None
    had = encoding.input_ticks, encoding.target_ticks
    input_ticks, target_ticks = (ticks * bool(each) for each in ((wanted.inputs, wanted.targets) if wanted else had))
    inputs_fit = data.inputs.shape[1] == shape.inputs * (input_ticks or 1)
    targets_fit = data.targets.shape[1] == shape.outputs * (target_ticks or 1) or not encoding.has_targets
    if inputs_fit and targets_fit and (input_ticks, target_ticks) == had:
        return None
    if len(data.inputs) > TYPED_ROWS or len(data.test_inputs) or encoding.is_series:
        raise Refusal("network", "ends_follow_data")
    targets = _fitted(data.targets, had[1], target_ticks, shape.outputs) if encoding.has_targets else None
    return InlineData(inputs=_fitted(data.inputs, had[0], input_ticks, shape.inputs), targets=targets)


def rewritten(source: DataSpec, data: Dataset, change: Change) -> DataSpec:
    """The data with the change's `rows` and `features`. A built-in set whose rows change becomes rows written out."""
    if isinstance(source, TableData) or any(each.mean or each.scale != 1 for each in data.encoding.inputs):
        raise Refusal("rows" if change.rows else "features", "scaled_rows")
    if not change.rows:
        return source.model_copy(update={"features": change.features})
    # Typing over a derived input cuts it loose from the point that it was made of.
    raw = not any(each.inputs for each in change.rows)
    kept = (data.points, data.test_points) if raw else (None, None)
    inputs = (data.inputs if kept[0] is None else kept[0]).tolist()
    targets = data.targets.tolist()
    for n, each in enumerate(change.rows):
        given = each.inputs or each.point
        if each.row is None:
            inputs.append(given or [])
            targets.append(each.targets or [])
        elif each.row >= len(inputs):
            raise Refusal(f"rows.{n}.row", "no_such_sample", index=each.row, rows=len(inputs))
        elif given or each.targets:
            inputs[each.row], targets[each.row] = given or inputs[each.row], each.targets or targets[each.row]
        else:
            del inputs[each.row], targets[each.row]
    names = source.model_dump(
        include={"output_names", "classes", "image"} | ({"input_names"} if raw or not data.encoding.features else set())
    )
    encoding = data.encoding
    for key, rows, ticks in (("inputs", inputs, encoding.input_ticks), ("targets", targets, encoding.target_ticks)):
        width = getattr(data, key).shape[1]
        for i in [i for i, row in enumerate(rows) if ticks and len(row) != width][:1]:
            raise Refusal(f"data.{key}.{i}", "row_width", row=i + 1, found=len(rows[i]), expected=width)
    written = {
        "inputs": _as_written(inputs, encoding.input_ticks),
        "targets": _as_written(targets, encoding.target_ticks) if encoding.has_targets else None,
        "test_inputs": _as_written((data.test_inputs if kept[1] is None else kept[1]).tolist(), encoding.input_ticks),
        "test_targets": _as_written(data.test_targets.tolist(), encoding.target_ticks) if encoding.has_targets else [],
        "features": change.features or (data.encoding.features if raw else None),
    }
    return parse(_INLINE, names | written)
