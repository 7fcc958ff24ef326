"""Runs and imported tables in the database."""

import hashlib
import time
from functools import lru_cache

import orjson
from pydantic import BaseModel

from chalknet.core.network import Network
from chalknet.data.dataset import Dataset
from chalknet.data.importing.table import Table
from chalknet.refusals import Conflict, Refusal
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Sharing, Snapshot, finite_points
from chalknet.spec.model import Spec
from chalknet.store import record
from chalknet.store.database import Database

_DROP_UNUSED_BULKS = "DELETE FROM bulks WHERE id NOT IN (SELECT spec FROM setups UNION SELECT dataset FROM setups)"


def _hash(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:32]


class Listed(BaseModel):
    id: str
    key: str
    name: str
    shape: str
    lesson: str | None  # if the run still has that lesson's set-up
    head: int
    changed: float
    code: str | None


def shape_of(network: Network) -> str:
    if network.recurrent:
        return f"M={network.columns[0].size} K={len(network.columns)}"
    return "-".join(map(str, (network.inputs, *(column.size for column in network.columns))))


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.table = lru_cache(maxsize=2)(self._table)
        self._seen: dict[str, float] = {}  # when each run had last been changed, as this process read or wrote it

    def save(self, run: Snapshot, before: Snapshot | None) -> None:
        """Writes what differs from `before`, the snapshot last saved."""
        fresh = before is None or before.setup is not run.setup
        known, states = {} if fresh or before is None else before.states, run.states
        texts = (record.pinned_spec(run.setup).model_dump_json(), run.setup.data.to_json()) if fresh else ()
        bulk = [(_hash(text), text) for text in texts]
        progress = record.progress_of(run).model_dump_json()
        shape = shape_of(run.setup.problem.network)
        now = time.time()
        with self.database.write() as db:
            if before and db.execute("SELECT changed FROM runs WHERE id = ?", (run.id,)).fetchall() != [
                (self._seen[run.id],)
            ]:
                raise Conflict("id", "changed_elsewhere")
            db.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET code = excluded.code,"
                " changed = excluded.changed, shape = excluded.shape, progress = excluded.progress,"
                " sharing = excluded.sharing",
                (run.id, run.key, run.sharing.code, now, shape, progress, run.sharing.model_dump_json()),
            )
            if bulk:
                db.executemany("INSERT OR IGNORE INTO bulks VALUES (?, ?)", bulk)
                db.execute("REPLACE INTO setups VALUES (?, ?, ?)", (run.id, bulk[0][0], bulk[1][0]))
                if before:
                    db.execute(_DROP_UNUSED_BULKS)
                db.execute("DELETE FROM checkpoints WHERE run = ?", (run.id,))
            if fresh or before is None or before.history != run.history:
                db.execute(
                    "REPLACE INTO histories VALUES (?, ?)", (run.id, orjson.dumps(finite_points(run.history)).decode())
                )
            gone = [(run.id, n) for n in known.keys() - states.keys()]
            db.executemany("DELETE FROM checkpoints WHERE run = ? AND updates = ?", gone)
            added = ((run.id, n, record.state_bytes(states[n])) for n in states.keys() - known.keys())
            db.executemany("REPLACE INTO checkpoints VALUES (?, ?, ?)", added)
        self._seen[run.id] = now

    def load(self, run_id: str) -> Run | None:
        query = (
            "SELECT key, changed, progress, sharing, specs.content, datasets.content, points FROM runs"
            " JOIN setups ON setups.run = runs.id JOIN histories ON histories.run = runs.id"
            " JOIN bulks specs ON specs.id = spec JOIN bulks datasets ON datasets.id = dataset WHERE runs.id = ?"
        )
        for key, changed, progress, sharing, spec, dataset, points in self.database.read(query, run_id):
            states = dict(self.database.read("SELECT updates, numbers FROM checkpoints WHERE run = ?", run_id))
            parts = (
                Spec.model_validate_json(spec),
                Dataset.from_json(dataset),
                record.Progress.model_validate_json(progress),
            )
            run = record.revive(*parts, states, orjson.loads(points))
            run.id, run.key = run_id, key
            run.sharing = Sharing.model_validate_json(sharing)
            self._seen[run_id] = changed
            return run
        return None

    def delete(self, run_id: str) -> None:
        with self.database.write() as db:
            db.execute("DELETE FROM runs WHERE id = ?", (run_id,))
            db.execute(_DROP_UNUSED_BULKS)

    def delete_tables(self) -> None:
        """Runs keep their own copy of their rows, and are not affected."""
        with self.database.write() as db:
            db.execute("DELETE FROM tables")

    def listed(self, ids: list[str] | None = None) -> list[Listed]:
        """These runs, or all, the last changed first."""
        query = (
            "SELECT id, key, json_extract(progress, '$.about.name'), shape,"
            " iif(json_extract(progress, '$.about.altered'), NULL, json_extract(progress, '$.about.lesson')),"
            " json_extract(progress, '$.head'), changed, code FROM runs"
            " WHERE ? OR id IN (SELECT value FROM json_each(?)) ORDER BY changed DESC"
        )
        rows = self.database.read(query, ids is None, orjson.dumps(ids or []).decode())
        return [Listed(**dict(zip(Listed.model_fields, row, strict=True))) for row in rows]

    def run_with_code(self, code: str) -> str | None:
        return next((run_id for (run_id,) in self.database.read("SELECT id FROM runs WHERE code = ?", code)), None)

    def save_table(self, table: Table) -> str:
        """Its id follows from its content, so the same file imported twice is stored once."""
        content = table.to_json()
        table_id = _hash(content)
        with self.database.write() as db:
            db.execute("INSERT OR IGNORE INTO tables VALUES (?, ?)", (table_id, content))
        return table_id

    def _table(self, table_id: str) -> Table:
        for (content,) in self.database.read("SELECT content FROM tables WHERE id = ?", table_id):
            return Table.from_json(content)
        raise Refusal("data.table", "no_such_table")
