"""From what a script names, a dict, a file or a lesson, to a checked spec and its data."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from pydantic import BaseModel, TypeAdapter

from chalknet import folders, limits
from chalknet.data.dataset import Dataset, check_size
from chalknet.data.importing.options import ReadOptions
from chalknet.data.importing.table import Table, read_table
from chalknet.data.resolve import resolve
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import setups
from chalknet.runs.fitting import Task, fit, with_end
from chalknet.runs.work import finish
from chalknet.scripting import dataframes
from chalknet.spec.faults import not_json, parse
from chalknet.spec.model import Spec, Stop
from chalknet.spec.setup import Setup, build
from chalknet.store.database import Database
from chalknet.store.runs import Store
from chalknet.teach.lessons import lessons


class DataFrame(Protocol):
    def itertuples(self) -> Any: ...


File = str | os.PathLike[str]
Source = Mapping[str, Any] | File | Table | DataFrame
TableSource = Table | File | bytes | DataFrame
Target = str | int | Sequence[str | int]
S = TypeVar("S", bound=Spec | Task)

LESSON_EPOCHS = 10_000  # for a lesson that names only an error to reach
_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".arff", ".xlsx", ".xls", ".ods")
_TEXT_ENDINGS = (".txt", ".data", ".dat")
_ROW_KEYS = ("inputs", "targets", "test_inputs", "test_targets")
_CALL_KEYS = {"stop", "grid", "seeds", "keep_weights"}
_LESSON, _OPTIONS, _TASK = TypeAdapter(lessons.Lesson), TypeAdapter(ReadOptions), TypeAdapter(Task)
_files_read: set[Path] = set()


def _content(file: File) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).expanduser().open("rb") as opened:
            content = opened.read(limits.BODY_BYTES + 1)
    except OSError as error:
        raise Refusal("", "cannot_read_file", path=os.fspath(file), problem=error.strerror or "") from None
    if len(content) > limits.BODY_BYTES:
        raise TooLarge("", "file_too_large", limit=limits.BODY_BYTES // 10**6)
    _files_read.add(Path(file).expanduser().resolve())
    return content


def was_read(file: File) -> bool:
    """Whether this process has taken a table or a spec from the file, under any of its names."""
    for known in tuple(_files_read):
        with suppress(OSError):  # one of the two is not there
            if known.samefile(Path(file).expanduser()):
                return True
    return False


def is_table(source: object) -> bool:
    """Whether what stands in a spec's place is plainly a table."""
    if isinstance(source, str | os.PathLike):
        name = str(source).lower()
        return name.endswith(_TABLE_ENDINGS) or (name.endswith(_TEXT_ENDINGS) and not _holds_json(source))
    return isinstance(source, Table) or dataframes.is_frame(source)


def _holds_json(file: File) -> bool:
    """Notepad names a spec .txt too. Byte order marks and UTF-16's zeros may come before its brace."""
    return _content(file).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def table_from(source: TableSource, options: Mapping[str, Any]) -> Table:
    if isinstance(source, Table):
        return source
    if dataframes.is_frame(source):
        return dataframes.table_of(source)
    if not isinstance(source, bytes | str | os.PathLike):
        raise Refusal("table", "not_a_table_source")
    return read_table(source if isinstance(source, bytes) else _content(source), parse(_OPTIONS, options))


def plain(value: Any, depth: int = 16) -> Any:
    """JSON's own types in place of arrays, NumPy's numbers, tuples and ranges. No spec goes deeper than `depth`."""
    if not depth:
        return value
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, Mapping):
        return {key: plain(each, depth - 1) for key, each in value.items()}
    if isinstance(value, range | Iterator):
        value = list(islice(value, limits.SWEEP_RUNS + 1))
    if isinstance(value, list | tuple):
        return [each if type(each) is float else plain(each, depth - 1) for each in value]
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def _rows(given: Any, key: str) -> tuple[Any, Any]:
    """(What to validate, what to put in its place.) An array of finite numbers is not looked at cell by cell."""
    if not hasattr(given, "__array__"):
        return given, None
    array = np.asarray(given)
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim == 2:
        check_size(f"data.{key}", *array.shape)
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        return array.tolist(), None
    first = array[0].astype(float).tolist()
    return [first], [first, *array[1:].astype(float)]


@dataclass(frozen=True)
class Given:
    """A spec as it was written, which may also hold `stop` and a sweep's fields."""

    fields: Mapping[str, Any]
    lesson: lessons.Lesson | None = None
    table: Table | None = None
    arrays: Mapping[str, Any] = field(default_factory=dict)  # of `data`, whose fields hold only their first rows
    fitted: tuple[Dataset, Stop] | None = None  # for a spec that came with no network

    def parsed(self, shape: TypeAdapter[S], *wanted: str, **overrides: Any) -> S:
        """As `shape`, with the `wanted` fields of a call. Each override that is not None replaces a field."""
        fields = {key: value for key, value in self.fields.items() if key in wanted or key not in _CALL_KEYS}
        fields |= {key: plain(value) for key, value in overrides.items() if value is not None}
        spec = parse(shape, {"stop": {}, **fields} if "stop" in wanted else fields)
        replaced: dict[str, Any] = {"data": spec.data.model_copy(update=self.arrays)} if self.arrays else {}
        if self.fitted and "stop" in wanted:
            replaced["stop"] = with_end(vars(spec)["stop"], self.fitted[1])
        return cast(S, spec.model_copy(update=replaced))

    def with_network(self) -> "Given":
        """Itself, if it has a network; or else with a network, its training and its stop fitted to the data."""
        if "network" in self.fields:
            return self
        task = self.parsed(_TASK)
        data = resolve(task.data, self.tables)
        setup, stop = finish(fit(task.data, data, task.training.model_dump(exclude_unset=True)))
        chosen = setup.spec.model_dump(include={"network", "training"}, exclude_unset=True)
        return replace(self, fields={**self.fields, **chosen}, fitted=(data, stop))

    @property
    def own_data(self) -> Dataset | None:
        if self.fitted:
            return self.fitted[0]
        return lessons.lesson_data(self.lesson) if self.lesson and not self.table else None

    def tables(self, table_id: str) -> Table:
        """The table that came with the call, or else one that the server has imported."""
        if self.table:
            return self.table
        with closing(Database(folders.home())) as database:
            try:
                return Store(database).table(table_id)
            except Refusal as refusal:
                raise Refusal("data.table", "table_not_given") if refusal.status < 500 else refusal from None

    def prepare(self, spec: Spec) -> Setup:
        return build(spec, data) if (data := self.own_data) else setups.prepare(spec, self.tables)


def lesson_fields(lesson: lessons.Lesson) -> dict[str, Any]:
    stop = lesson.stop.model_dump(exclude_none=True)
    if stop.keys() == {"error"}:
        stop["epochs"] = LESSON_EPOCHS
    return {**lesson.spec.model_dump(mode="json", exclude_unset=True, exclude_none=True), "stop": stop}


def _written(source: Source) -> Any:
    if not isinstance(source, str | os.PathLike):
        return source
    is_name = isinstance(source, str) and source.replace("-", "").replace("_", "").isalnum()
    if is_name and not os.path.isfile(source):  # noqa: PTH113 - Path's own raises on a name too long
        return lessons.lesson(str(source))
    content = _content(source)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise not_json(error) from None


def load(source: Source | None, table: TableSource | None = None, target: Target | None = None) -> Given:
    """A `table` takes the place of the spec's data, and keeps its choice of columns if it has one."""
    if table is None and is_table(source):
        source, table = None, cast(TableSource, source)
    if source is None and table is None:
        raise Refusal("", "nothing_to_train")
    given = _loaded({} if source is None else _written(source), table)
    if target is not None:
        data = given.fields.get("data")
        if not isinstance(data, Mapping) or "table" not in data:
            raise Refusal("target", "needs_table")
        named = plain(target)
        targets = named if isinstance(named, list) else [named]
        given = replace(given, fields={**given.fields, "data": {**data, "targets": targets}})
    return given.with_network()


def _chooses_columns(data: object) -> bool:
    """Whether `data` is neither a built-in set nor rows written out."""
    if not isinstance(data, Mapping) or "set" in data:
        return False
    inputs = data.get("inputs", [])
    return isinstance(inputs, list | tuple) and all(isinstance(each, str | int) for each in inputs)


def _check_is_spec(written: object) -> None:
    """Chalknet's other JSON looks much like a spec, and would be refused for some field of its own."""
    if not isinstance(written, Mapping):
        raise Refusal("", "not_a_spec")
    if "spec" in written and written.get("format") == "chalknet-run":
        raise Refusal("", "run_file_as_spec")
    if "status" in written and "network" in written:
        raise Refusal("", "answer_as_spec")


def _loaded(written: Any, table: TableSource | None) -> Given:
    if isinstance(written, Mapping) and "spec" in written and "title" in written:
        written = parse(_LESSON, written)
    lesson = written if isinstance(written, lessons.Lesson) else None
    written = lesson_fields(lesson) if lesson else written
    _check_is_spec(written)
    fields = {key: value if key == "data" else plain(value) for key, value in written.items()}
    data = fields.get("data")
    names_table = isinstance(data, Mapping) and "table" in data
    if table is not None:
        chosen = plain(data) if names_table or _chooses_columns(data) else {}
        return Given(fields | {"data": chosen | {"table": ""}}, lesson, table_from(table, {}))
    arrays = {}
    if isinstance(data, Mapping):
        fields["data"] = {}
        for key, value in data.items():
            if key in _ROW_KEYS and not names_table:
                fields["data"][key], arrays[key] = _rows(value, key)
            else:
                fields["data"][key] = plain(value)
    return Given(fields, lesson, arrays={key: rows for key, rows in arrays.items() if rows})
