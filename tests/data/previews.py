"""A text read as a table, as the tests of the importer look at it."""

import pytest

from chalknet.data.importing.table import ReadOptions, describe, read_table
from chalknet.refusals import Refusal


def read(text, **options):
    return describe(read_table(text.encode(), ReadOptions(**options)))


def names(preview):
    return [column.name for column in preview.columns]


def refusal(text, **options):
    with pytest.raises(Refusal) as caught:
        read(text, **options)
    assert caught.value.reason("en") != caught.value.reason("ru")
    return caught.value
