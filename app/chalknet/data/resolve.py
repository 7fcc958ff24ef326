"""From a spec's `data` to the numbers that a network trains on."""

from collections.abc import Callable

from chalknet.data.dataset import Dataset
from chalknet.data.importing.imported import from_table
from chalknet.data.importing.table import Table
from chalknet.data.inline import from_inline
from chalknet.data.pictures import with_image
from chalknet.data.sets.builtin import from_builtin
from chalknet.data.sources import BuiltinData, DataSpec, InlineData


def resolve(spec: DataSpec, tables: Callable[[str], Table]) -> Dataset:
    """`tables` finds an imported table by its id."""
    if isinstance(spec, InlineData):
        return with_image(from_inline(spec), spec.image)
    if isinstance(spec, BuiltinData):
        return from_builtin(spec)
    return with_image(from_table(spec, tables(spec.table)), spec.image)
