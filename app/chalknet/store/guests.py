"""What guests have stored: counting it, clearing it, and handing the host what she made as a guest."""

import time

from pydantic import BaseModel, Field

from chalknet.store.database import Database

_IS_GUESTS_DESK = "json_extract(iif(json_valid(desks.content), desks.content, '{}'), '$.by_host') IS 0"
# A guest's run stays while one of the host's desks shows it, compares with it or can undo to it.
_RUNS = f"""
    SELECT id FROM runs WHERE NOT by_host AND id NOT IN (
        SELECT run FROM desks WHERE NOT {_IS_GUESTS_DESK} UNION
        SELECT atom FROM desks, json_tree(iif(json_valid(content), content, '{{}}'))
        WHERE NOT {_IS_GUESTS_DESK} AND type = 'text'
    )
"""
_ROW_BYTES = 200  # a row's keys and its entries in indexes
_COUNTS = f"""
    WITH theirs AS MATERIALIZED ({_RUNS}),
        parts AS MATERIALIZED (SELECT content FROM run_parts WHERE run IN theirs),
        sets AS MATERIALIZED (SELECT id FROM practice_sets WHERE NOT by_host)
    SELECT
        (SELECT count(*) FROM theirs),
        (SELECT count(*) FROM tables WHERE NOT by_host),
        (SELECT count(*) FROM sets),
        (SELECT total(length(progress) + {_ROW_BYTES}) FROM runs WHERE id IN theirs)
        + (SELECT total(length(points)) FROM run_histories WHERE run IN theirs)
        + (SELECT count(*) * {_ROW_BYTES} FROM parts)
        + (SELECT total(length(content)) FROM contents WHERE id IN parts
            AND id NOT IN (SELECT content FROM run_parts WHERE run NOT IN theirs))
        + (SELECT total(length(content) + {_ROW_BYTES}) FROM desks WHERE {_IS_GUESTS_DESK})
        + (SELECT total(length(content)) FROM tables WHERE NOT by_host)
        + (SELECT total(length(content) + {_ROW_BYTES}) FROM practice_variants WHERE practice IN sets)
"""
_ADOPT_RUNS = "UPDATE runs SET by_host = 1, changed = :now WHERE owner_key = :key AND NOT by_host RETURNING id"
_ADOPT_SETS = "UPDATE practice_sets SET by_host = 1 WHERE run IN (SELECT id FROM runs WHERE owner_key = :key)"
_ADOPT_DESKS = f"""
    UPDATE desks SET content = json_remove(content, '$.by_host'), changed = :now
    WHERE key = :key AND {_IS_GUESTS_DESK} RETURNING id
"""


class GuestsHold(BaseModel):
    runs: int = Field(0, description="With those that were only looked at, and earlier versions for undo.")
    tables: int = 0
    practice_sets: int = 0
    stored_bytes: int = 0
    limit_bytes: int


def count(database: Database) -> GuestsHold:
    [(runs, tables, sets, size)] = database.read(_COUNTS) or [(0, 0, 0, 0)]
    limit = int(database.for_guests.for_guests)
    return GuestsHold(runs=runs, tables=tables, practice_sets=sets, stored_bytes=int(size), limit_bytes=limit)


def recount(database: Database) -> GuestsHold:
    """Starts the guests' budget afresh from what is stored."""
    held = count(database)
    database.for_guests.recount(held.stored_bytes)
    return held


def clear(database: Database) -> tuple[set[str], set[str]]:
    """Returns the ids of the runs and of the desks that are gone. Answers given to the host are hers, and stay."""
    if not database.path.exists():
        return set(), set()
    with database.write() as db:
        runs = {run for (run,) in db.execute(f"DELETE FROM runs WHERE id IN ({_RUNS}) RETURNING id")}
        desks = {desk for (desk,) in db.execute(f"DELETE FROM desks WHERE {_IS_GUESTS_DESK} RETURNING id")}
        db.execute("DELETE FROM tables WHERE NOT by_host")
        db.execute("DELETE FROM practice_sets WHERE NOT by_host")
    return runs, desks


def adopt(database: Database, key: str) -> tuple[set[str], set[str]]:
    """Makes the host's all that was made with this desk key. Returns the ids of the runs and of the desks.

    Their `changed` moves on, so that a copy in memory cannot write the old owner back.
    """
    if not database.read("SELECT 1 FROM runs WHERE owner_key = ? AND NOT by_host LIMIT 1", key):
        return set(), set()
    values = {"key": key, "now": time.time()}
    with database.write() as db:
        runs = {run for (run,) in db.execute(_ADOPT_RUNS, values)}
        desks = {desk for (desk,) in db.execute(_ADOPT_DESKS, values)}
        db.execute(_ADOPT_SETS, values)
    recount(database)
    return runs, desks
