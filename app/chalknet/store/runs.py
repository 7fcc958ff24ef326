"""Runs and imported tables in the database."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from pydantic import TypeAdapter
from pydantic_core import to_json

from chalknet.budgets import current_caller
from chalknet.data.dataset import Dataset
from chalknet.data.importing.table import Table
from chalknet.refusals import CannotStore, Conflict, Damaged, NotFound, Refusal
from chalknet.runs.edits import Edit
from chalknet.runs.identity import Identity, Owner
from chalknet.runs.snapshot import Point, Snapshot, finite_points
from chalknet.spec.model import Spec
from chalknet.spec.setup import Setup
from chalknet.store import record
from chalknet.store.database import Database, content_id

IDENTITY_COLUMNS = "id, key, owner_key, by_host, family, parent, started_from"
_HISTORY = TypeAdapter(list[Point])
# Each full block of edits is a part, and only those after the last are in `progress`, which every command rewrites.
_EDITS_A_BLOCK = 50
_EDITS = TypeAdapter(tuple[Edit, ...])
Blocks = Mapping[str, tuple[Edit, ...]]  # by the part's name


def identity_of(row: Sequence[Any]) -> Identity:
    run_id, key, owner_key, by_host, family, parent, started_from = row
    return Identity(run_id, key, Owner(owner_key, bool(by_host)), family, parent, started_from)


class Saved(NamedTuple):
    """A run as the store has it. `changed` shows whether another server has written it since."""

    snapshot: Snapshot
    changed: float
    edit_blocks: Blocks


def _in_blocks(edits: tuple[Edit, ...]) -> Blocks:
    ends = range(_EDITS_A_BLOCK, len(edits) + 1, _EDITS_A_BLOCK)
    return {f"edits to {end:06}": edits[end - _EDITS_A_BLOCK : end] for end in ends}


class _Part(NamedTuple):
    name: str
    content_id: str
    content: bytes | Callable[[], bytes]  # a function is called only if the store lacks it


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.table = lru_cache(maxsize=2)(self._table)
        self.found_damaged: set[str] = set()  # a list of runs reads too little of each to see all damage
        # So that a class's copies of one run neither write out nor read in its data thirty times.
        self._content_ids: WeakKeyDictionary[Setup | Dataset, str] = WeakKeyDictionary()
        self._datasets: WeakValueDictionary[str, Dataset] = WeakValueDictionary()

    def _bulky_part(self, name: str, source: Setup | Dataset, text: Callable[[], str]) -> _Part:
        if source in self._content_ids:
            return _Part(name, self._content_ids[source], lambda: text().encode())
        content = text().encode()
        self._content_ids[source] = content_id(content)
        return _Part(name, self._content_ids[source], content)

    def _changed_parts(self, run: Snapshot, before: Snapshot | None) -> tuple[list[_Part], list[str]]:
        """The parts to write, and the names of those to remove."""
        setup = run.setup
        old = before.timeline.states if before else {}
        new = run.timeline.states
        parts = []
        if before is None or before.setup is not setup:
            parts.append(self._bulky_part("spec", setup, lambda: record.pinned_spec_json(setup)))
        if before is None or before.setup.data is not setup.data:
            parts.append(self._bulky_part("dataset", setup.data, setup.data.to_json))
        for updates, state in new.items():
            if updates and old.get(updates) is not state:
                numbers = record.state_bytes(state)
                parts.append(_Part(str(updates), content_id(numbers), numbers))
        return parts, [str(updates) for updates in old.keys() - new.keys()]

    def _put(self, db: sqlite3.Connection, part: _Part) -> None:
        """Stored bytes that differ from those at hand are damaged. They are mended, for every run that shares them."""
        if not db.execute("SELECT 1 FROM contents WHERE id = ?", (part.content_id,)).fetchone():
            content = part.content() if callable(part.content) else part.content
            db.execute("INSERT INTO contents VALUES (?, ?)", (part.content_id, content))
        elif not callable(part.content):
            mend = "UPDATE contents SET content = :content WHERE id = :content_id AND content != :content"
            if db.execute(mend, part._asdict()).rowcount:
                self.found_damaged.clear()

    def writer(self, run: Snapshot, before: Saved | None) -> Callable[[sqlite3.Connection], Saved]:
        """Prepares what differs from `before`. The function that it returns writes that within a transaction."""
        parts, removed = self._changed_parts(run, before.snapshot if before else None)
        blocks, old_blocks = _in_blocks(run.edits), before.edit_blocks if before else {}
        removed += old_blocks.keys() - blocks.keys()
        for name, block in blocks.items():
            if block != old_blocks.get(name):
                content = _EDITS.dump_json(block)
                parts.append(_Part(name, content_id(content), content))
        progress = record.progress_of(run, first_edit=len(blocks) * _EDITS_A_BLOCK).model_dump_json()
        same_history = before and before.snapshot.history == run.history
        history = None if same_history else to_json(finite_points(run.history)).decode()

        def write(db: sqlite3.Connection) -> Saved:
            now = time.time()
            if before is None:
                who = run.identity
                row = (who.id, who.key, who.owner.key, who.owner.is_host, who.family, who.parent, who.started_from)
                db.execute("INSERT INTO runs VALUES (?,?,?,?,?,?,?,?,?,?,?)", (*row, now, now, run.kept, progress))
            else:
                update = "UPDATE runs SET changed = ?, kept = ?, progress = ? WHERE id = ? AND changed = ?"
                if not db.execute(update, (now, run.kept, progress, run.id, before.changed)).rowcount:
                    raise Conflict("id", "changed_elsewhere")
            replaced = [*removed, *(part.name for part in parts)]
            db.executemany("DELETE FROM run_parts WHERE run = ? AND part = ?", [(run.id, name) for name in replaced])
            for part in parts:
                self._put(db, part)
                db.execute("INSERT INTO run_parts VALUES (?, ?, ?)", (run.id, part.name, part.content_id))
            if history:
                db.execute("REPLACE INTO run_histories VALUES (?, ?)", (run.id, history))
            return Saved(run, now, blocks)

        return write

    def save(self, run: Snapshot, before: Saved | None = None) -> Saved:
        write = self.writer(run, before)
        with self.database.write() as db:
            return write(db)

    def content(self, wanted: str) -> bytes:
        for (content,) in self.database.read("SELECT CAST(content AS BLOB) FROM contents WHERE id = ?", wanted):
            if content_id(content) == wanted:
                return bytes(content)
        raise KeyError(wanted)

    def _dataset(self, wanted: str) -> Dataset:
        dataset = self._datasets.get(wanted) or Dataset.from_json(self.content(wanted))
        self._datasets[wanted] = dataset
        self._content_ids[dataset] = wanted
        return dataset

    def progress(self, run_id: str, text: str) -> tuple[record.Progress, Blocks]:
        """From the column's text, with all of the run's edits; and those of them that are stored in blocks."""
        query = "SELECT part, content FROM run_parts WHERE run = ? AND part GLOB 'edits *' ORDER BY part"
        blocks = {name: _EDITS.validate_json(self.content(each)) for name, each in self.database.read(query, run_id)}
        progress = record.Progress.model_validate_json(text)
        edits = [edit for block in (*blocks.values(), progress.edits) for edit in block]
        return progress.model_copy(update={"edits": edits}), blocks

    @contextmanager
    def naming_damage(self, run_id: str) -> Iterator[None]:
        """Whatever fails in reading one run's parts is that run's damage, and nothing else's."""
        try:
            yield
        except CannotStore:
            raise
        except (ValueError, KeyError) as error:
            if isinstance(error, Refusal) and error.is_for_lack_of_room:
                raise
            self.found_damaged.add(run_id)
            raise Damaged("id", "stored_run_damaged", id=run_id) from None

    def identity(self, run_id: str) -> Identity:
        """It can be read even when the run is damaged."""
        for row in self.database.read(f"SELECT {IDENTITY_COLUMNS} FROM runs WHERE id = ?", run_id):
            return identity_of(row)
        raise NotFound("id", "no_such_run")

    def load(self, run_id: str) -> Saved:
        identity = self.identity(run_id)
        query = "SELECT changed, kept, progress, points FROM runs JOIN run_histories ON run = id WHERE id = ?"
        with self.naming_damage(run_id):
            [(changed, kept, text, points)] = self.database.read(query, run_id)
            progress, blocks = self.progress(run_id, text)
            parts = dict(self.database.read("SELECT part, content FROM run_parts WHERE run = ?", run_id))
            spec = Spec.model_validate_json(self.content(parts.pop("spec")))
            dataset = self._dataset(parts.pop("dataset"))
            states = {int(name): self.content(content) for name, content in parts.items() if name not in blocks}
            history = _HISTORY.validate_json(points)
            run = record.revive(spec, dataset, progress, states, history)
        run.identity = identity
        run.kept = bool(kept)
        return Saved(run.snapshot(), changed, blocks)

    def delete(self, run_id: str) -> None:
        """With the last listed run of a descent go the earlier versions that were stored for undo."""
        who = self.identity(run_id)
        relatives = "FROM runs WHERE family = ? AND owner_key = ?"
        values = (who.family, who.owner.key)
        with self.database.write() as db:
            db.execute("DELETE FROM runs WHERE id = ?", (run_id,))
            if not db.execute(f"SELECT 1 {relatives} AND kept", values).fetchone():
                db.execute(f"DELETE {relatives} AND id NOT IN (SELECT run FROM desks)", values)

    def delete_tables(self) -> None:
        """Runs keep their own copy of their rows, and are not affected."""
        with self.database.write() as db:
            db.execute("DELETE FROM tables")

    def save_table(self, table: Table) -> str:
        """Its id follows from its content, so the same file imported twice is stored once."""
        content = table.to_json()
        table_id = content_id(content.encode())
        with self.database.write() as db:
            db.execute(
                "INSERT INTO tables VALUES (?, ?, ?) ON CONFLICT (id)"
                " DO UPDATE SET content = excluded.content, by_host = by_host OR excluded.by_host",
                (table_id, content, current_caller.get().is_host),
            )
        return table_id

    def _table(self, table_id: str) -> Table:
        for (content,) in self.database.read("SELECT content FROM tables WHERE id = ?", table_id):
            if content_id(content.encode()) != table_id:
                raise Damaged("data.table", "stored_table_damaged")
            return Table.from_json(content)
        raise Refusal("data.table", "no_such_table")
