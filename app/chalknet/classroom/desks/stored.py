"""Desks and their answers in the database."""

import secrets
import sqlite3
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json

from chalknet import limits
from chalknet.classroom.desks.desk import Desk
from chalknet.refusals import Conflict, NotFound
from chalknet.store.database import Database

_SELECT = "SELECT id, key, run, code, changed, content FROM desks"
_MENTIONED_RUNS = """
    SELECT run FROM desks UNION
    SELECT atom FROM desks, json_tree(iif(json_valid(content), content, '{}')) WHERE type = 'text'
"""


class SavedDesk(NamedTuple):
    """A desk as the store has it. `changed` shows whether another server has written it since."""

    desk: Desk
    changed: float


def _read(row: Sequence[Any]) -> SavedDesk:
    desk_id, key, run, code, changed, content = row
    columns = {"id": desk_id, "key": key, "run": run, "code": code}
    try:
        desk = Desk.model_validate(from_json(content) | columns)
    except (ValueError, TypeError):
        desk = Desk(**columns, by_host=False)  # damage costs the trail, and not the link or the run
    return SavedDesk(desk, changed)


def load(database: Database, desk_id: str) -> SavedDesk:
    for row in database.read(f"{_SELECT} WHERE id = ?", desk_id):
        return _read(row)
    raise NotFound("id", "no_such_desk")


def shared_showing(database: Database, run_id: str) -> list[Desk]:
    """The shared desks that a run is on, the last changed first."""
    rows = database.read(f"{_SELECT} WHERE run = ? AND code IS NOT NULL ORDER BY changed DESC", run_id)
    return [_read(row).desk for row in rows]


def with_code(database: Database, code: str) -> str | None:
    rows = database.read("SELECT id FROM desks WHERE code = ?", code)
    return str(rows[0][0]) if rows else None


def free_code(database: Database) -> str:
    while True:
        code = str(100_000 + secrets.randbelow(900_000))
        if with_code(database, code) is None:
            return code


def write(db: sqlite3.Connection, desk: Desk, before: SavedDesk | None) -> SavedDesk:
    now = time.time()
    content = desk.model_dump_json(exclude={"id", "key", "run", "code"}, exclude_defaults=True)
    if before is None:
        db.execute("INSERT INTO desks VALUES (?,?,?,?,?,?)", (desk.id, desk.key, desk.run, desk.code, now, content))
        return SavedDesk(desk, now)
    update = "UPDATE desks SET run = ?, code = ?, changed = ?, content = ? WHERE id = ? AND changed = ?"
    if not db.execute(update, (desk.run, desk.code, now, content, desk.id, before.changed)).rowcount:
        raise Conflict("id", "changed_elsewhere")
    if before.desk.asked:
        question = desk.asked.id if desk.asked else ""
        db.execute("DELETE FROM desk_answers WHERE desk = ? AND question != ?", (desk.id, question))
    return SavedDesk(desk, now)


def answers(database: Database, desk: Desk) -> dict[str, float]:
    """To the desk's question, by each browser's own random token."""
    if desk.asked is None:
        return {}
    query = "SELECT token, value FROM desk_answers WHERE desk = ? AND question = ?"
    return dict(database.read(query, desk.id, desk.asked.id))


def write_answer(database: Database, desk: Desk, question: str, token: str, value: float) -> None:
    with database.write(for_host=desk.by_host) as db:
        db.execute("REPLACE INTO desk_answers VALUES (?, ?, ?, ?)", (desk.id, token, question, value))


def forget_unused(database: Database) -> None:
    """Deletes old desks that were only looked at, and old unlisted runs that no desk shows or can undo to."""
    if not database.path.exists():
        return
    old = time.time() - limits.LOOKED_AT_DAYS * 24 * 3600
    with database.write() as db:
        db.execute(
            """DELETE FROM desks WHERE code IS NULL AND changed < :old
            AND NOT instr(content, '"undos"') AND NOT instr(content, '"redos"') AND NOT instr(content, '"compared"')
            AND NOT EXISTS (SELECT 1 FROM runs WHERE id = desks.run AND (kept OR changed >= :old))""",
            {"old": old},
        )
        db.execute(f"DELETE FROM runs WHERE NOT kept AND changed < ? AND id NOT IN ({_MENTIONED_RUNS})", (old,))
