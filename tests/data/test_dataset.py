import base64
import json
import zlib

import numpy as np
import pytest

from chalknet.data.dataset import Dataset
from chalknet.data.importing.table import read_table
from chalknet.data.resolve import resolve
from chalknet.data.sources import BuiltinData, InlineData, TableData
from chalknet.refusals import Refusal


def saved(values, /, **changes):
    packed = base64.b64encode(zlib.compress(np.array(values, "<f8").tobytes())).decode()
    encoding = {"inputs": [{"name": "x", "mean": 10, "scale": 2}], "targets": [{}]}
    return json.dumps({"version": 1, "encoding": encoding, "rows": 2, "test_rows": 0, "values": packed} | changes)


@pytest.mark.parametrize(
    "spec",
    [
        InlineData(inputs=[[-0.0, 5e-324, 0.1]], targets=[[1 / 3]]),
        BuiltinData(set="spiral", features=["sin(x1)", "x2"]),
        BuiltinData(set="digits"),
        TableData(table="t", targets=[2], test=0.4),
    ],
)
def test_a_dataset_survives_storage_bit_for_bit(spec):
    data = resolve(spec, lambda _: read_table(b"a,b,c\n0.1,u,1.5\n0.7,v,2.5\n,u,1\n0.3,u,7"))
    back = Dataset.from_json(data.to_json())
    for name, value in vars(data).items():
        found = getattr(back, name)
        if isinstance(value, np.ndarray):
            assert (found.shape, found.tobytes()) == (value.shape, value.tobytes())
            assert found.flags.c_contiguous and found.flags.writeable
        elif name != "omissions":
            assert found == value


def test_the_stored_form_is_columns_of_inputs_then_targets_then_points():
    data = Dataset.from_json(saved([-1, 1, 5, 6, 8, 12]))
    assert (data.inputs.tolist(), data.targets.tolist(), data.points.tolist()) == ([[-1], [1]], [[5], [6]], [[8], [12]])
    assert (data.encode(data.points) == data.inputs).all()


@pytest.mark.parametrize(
    "text",
    [saved([1] * 5), saved([1] * 10_000), saved([np.nan] * 6), saved([], values="я!"), saved([1] * 6, image=[8, 8])],
    ids=["short", "long", "not finite", "not base64", "wrong image"],
)
def test_damaged_stored_data_is_refused(text):
    with pytest.raises(Refusal, match="damaged"):
        Dataset.from_json(text)
