"""From a spec or a lesson to its set-up, with its data read from wherever it names."""

from collections.abc import Callable

from chalknet.data.importing.table import Table
from chalknet.data.resolve import resolve
from chalknet.data.sources import DataSpec, TableData
from chalknet.refusals import Refusal
from chalknet.spec.model import Spec
from chalknet.spec.setup import Setup, build
from chalknet.teach.lessons.lessons import Lesson, lesson_data

Tables = Callable[[str], Table]  # finds an imported table by its id


def no_tables(table: str) -> Table:
    raise Refusal("data.table", "no_such_table")


def without_table_id(data: DataSpec) -> DataSpec:
    """A table's id would let anyone who watches a run read the table's other columns, so a run does not keep it."""
    return data.model_copy(update={"table": ""}) if isinstance(data, TableData) else data


def prepare(spec: Spec, tables: Tables = no_tables) -> Setup:
    return build(spec.model_copy(update={"data": without_table_id(spec.data)}), resolve(spec.data, tables))


def prepare_lesson(lesson: Lesson, tables: Tables = no_tables) -> Setup:
    data = lesson_data(lesson)
    return build(lesson.spec, data) if data else prepare(lesson.spec, tables)
