"""Edits to a run's own data: a cell typed over, a point clicked, an input or an output added."""

import numpy as np
from pydantic import TypeAdapter

from chalknet.core.network import Floats
from chalknet.data.dataset import Dataset
from chalknet.data.sources import DataSpec, InlineData, TableData
from chalknet.refusals import Refusal
from chalknet.runs.commands import Change
from chalknet.spec.faults import parse

TYPED_ROWS = 64  # data up to this size is a table that users edit by hand
_INLINE = TypeAdapter(InlineData)


def resized(data: Dataset, inputs: int, outputs: int) -> InlineData:
    """The same few rows for a network with more or fewer inputs or outputs; new columns are 0."""
    if len(data.inputs) > TYPED_ROWS or len(data.test_inputs):
        raise Refusal("network", "ends_follow_data")

    def fitted(rows: Floats, width: int) -> list[list[float]]:
        return np.pad(rows[:, :width], ((0, 0), (0, max(0, width - rows.shape[1])))).tolist()  # type: ignore[no-any-return]

    return InlineData(inputs=fitted(data.inputs, inputs), targets=fitted(data.targets, outputs))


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
        include={"output_names", "classes"} | ({"input_names"} if raw or not data.encoding.features else set())
    )
    written = {
        "inputs": inputs,
        "targets": targets,
        "test_inputs": (data.test_inputs if kept[1] is None else kept[1]).tolist(),
        "test_targets": data.test_targets.tolist(),
        "features": change.features or (data.encoding.features if raw else None),
    }
    return parse(_INLINE, names | written)
