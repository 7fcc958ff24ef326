import contextlib
import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from chalknet.data.dataset import Dataset
from chalknet.data.importing.table import ReadOptions, Table, describe, read_table
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.refusals import Refusal

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

PIECES = [*',,;;\t| \n\n\n"#-.?01', "1,234", "0.5", "1e308", "-1e308", "x", "y", "id", "Total", "---", "я", "\r", "# "]
files = st.one_of(
    st.binary(),
    st.binary().map(b"PK\x03\x04".__add__),
    st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode()),
)
options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    separator=st.sampled_from([None, "comma", "tab", "space"]),
    header=st.none() | st.booleans(),
    skip=st.none() | st.integers(0, 2),
)


@seeded
@given(files, options)
def test_any_bytes_give_a_table_or_a_refusal(content, options):
    with contextlib.suppress(Refusal):
        table = read_table(content, options)
        assert {len(column.cells) for column in table.columns} == {describe(table).rows}
        assert Table.from_json(table.to_json()) == table
        data = resolve(TableData(table="t"), lambda _: table)
        assert np.isfinite(Dataset.from_json(data.to_json()).inputs).all()


numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-999, 999).map(float)
words = st.sampled_from(["кошка", "собака", "big dog", 'a "b"', "x, y", "p;q"])


@st.composite
def tables(draw):
    columns = [numbers, numbers, *draw(st.lists(st.sampled_from([numbers, words]), max_size=3))]
    return draw(st.lists(st.tuples(*columns).map(list), min_size=2, max_size=8))


@seeded
@given(
    rows=tables(),
    mark=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    header=st.booleans(),
)
def test_a_table_written_in_any_dialect_reads_back_the_same(rows, mark, decimal, quoting, ending, encoding, header):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=mark, quoting=quoting, lineterminator=ending)
    writer.writerows([[f"c{j}" for j in range(len(rows[0]))]] * header)
    writer.writerows(
        [cell if isinstance(cell, str) else repr(cell).replace(".", decimal) for cell in row] for row in rows
    )
    try:
        preview = describe(read_table(text.getvalue().encode(encoding)))
    except Refusal as refusal:
        assert refusal.cause == "two_readings"
        preview = describe(read_table(text.getvalue().encode(encoding), ReadOptions(decimal="comma")))
    assert (preview.preview, preview.options.header) == (rows, header)
