"""The SQLite file in the user's data folder: its format version, its transactions and its failures.

It is in WAL mode with `synchronous = NORMAL`: a commit survives the process being killed. A power cut may lose the
last commits, and cannot damage the file.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from chalknet import limits
from chalknet.refusals import CannotStore

VERSION = 1
_SCHEMA = (Path(__file__).parent / "schema.sql").read_text("utf-8")


class Database:
    """The file is made by the first write, so that only looking leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "chalknet.sqlite3"
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds the runs' keys
            with closing(sqlite3.connect(self.path)) as look:
                (version,) = look.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise CannotStore("", "store_too_new", path=str(self.path), found=version, known=VERSION)
            connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            try:
                connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                )
                if version < VERSION:
                    connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;")
                (page,) = connection.execute("PRAGMA page_size").fetchone()
                connection.execute(f"PRAGMA max_page_count = {limits.STORED_BYTES // page}")
            except sqlite3.Error:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    @contextmanager
    def _use(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._connect()
            except sqlite3.IntegrityError:
                raise
            except (sqlite3.DatabaseError, OSError) as error:
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                    raise CannotStore("", "store_full", limit=limits.STORED_BYTES // 10**6) from None
                raise CannotStore("", "cannot_store", problem=getattr(error, "strerror", None) or str(error)) from None

    def read(self, query: str, *values: object) -> list[Any]:
        if self._connection is None and not self.path.exists():
            return []
        with self._use() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is stored, or none."""
        with self._use() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
