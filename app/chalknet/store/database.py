"""The SQLite file in the user's data folder: its format version, its transactions and its failures.

It is in WAL mode with `synchronous = NORMAL`: a commit survives the process being killed. A power cut may lose the
last commits, and cannot damage the file.
"""

import hashlib
import math
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from chalknet import limits
from chalknet.budgets import EARLIER_GUESTS, HOST, Budget, Caller, current_caller
from chalknet.refusals import CannotStore, Unavailable

VERSION = 2
FILE_NAME = "chalknet.sqlite3"


def content_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _script(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    """In one transaction, so that a store is never left between two formats."""
    steps = _script("schema.sql")
    if version == 1:
        connection.create_function("content_id", 1, content_id)
        steps = f"ALTER TABLE runs RENAME TO old_runs; {steps} {_script('migrate-1.sql')}"
    connection.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {VERSION}; COMMIT;")


def _used_bytes(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


class Database:
    """The file is made by the first write, so that only looking leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.for_guests = Budget("stored", math.inf, limits.GUEST_STORED_BYTES)
        self.seats: dict[str, Budget] = {}  # who has taken them, by practice set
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
            # A bad byte then spoils its own row, and not every query that passes it.
            connection.text_factory = lambda text: text.decode(errors="replace")
            try:
                connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                    "PRAGMA wal_autocheckpoint = 25000; PRAGMA journal_size_limit = 8000000;"  # see `empty_log`
                )
                if version < VERSION:
                    _upgrade(connection, version)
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
                raise self._refusal(error) from None

    def _refusal(self, error: sqlite3.DatabaseError | OSError) -> CannotStore:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # without its extension
        if code == sqlite3.SQLITE_FULL:
            return CannotStore("", "store_full", limit=limits.STORED_BYTES // 10**6)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return CannotStore("", "store_damaged", file=FILE_NAME)
        return CannotStore("", "cannot_store", problem=getattr(error, "strerror", None) or str(error))

    def read(self, query: str, *values: object) -> list[Any]:
        if self._connection is None and not self.path.exists():
            return []
        with self._use() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def write(self, for_host: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is stored, or none.

        `for_host` is for what a guest hands in to the host. That is hers, and takes none of the guests' part.
        """
        with self._use() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            caller = HOST if for_host else current_caller.get()
            before = 0 if caller.is_host else _used_bytes(connection)
            yield connection
            if not caller.is_host:
                self._charge(caller, before, _used_bytes(connection))

    def check_room(self, size: int, used: int = 0) -> None:
        """Refuses a guest who may not store about so many bytes more."""
        caller = current_caller.get()
        if caller.is_host:
            return
        refusal = self.for_guests.refusal(caller, size)
        reserve = limits.STORED_BYTES // 10  # the last of the store, and of the disk, is the host's
        if used and min(limits.STORED_BYTES - used, shutil.disk_usage(self.path).free) < reserve:
            refusal = Unavailable("", "stored_full")
        if refusal:
            no_room = CannotStore("", refusal.cause)  # so that looking around goes on, as it does on a full disk
            no_room.status = refusal.status
            raise no_room

    def _charge(self, caller: Caller, before: int, after: int) -> None:
        """Whatever a guest's transaction wrote, it is the growth of the store that counts."""
        budget = self.for_guests
        if after > before:
            self.check_room(after - before, after)
        own = max(after - before, -budget.held_by(caller))
        budget.add(caller, own)
        budget.add(EARLIER_GUESTS, max(after - before - own, -budget.held_by(EARLIER_GUESTS)))

    def empty_log(self) -> None:
        """Moves the write-ahead log's commits into the file itself, so that a copy of the file alone has them."""
        if self._connection:
            # The bulk goes through a connection of its own, so that no save waits for it.
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.path)) as beside:
                beside.execute("PRAGMA wal_checkpoint(PASSIVE)")
            self.read("PRAGMA wal_checkpoint(PASSIVE)")

    def copy_to(self, folder: Path) -> None:
        """A whole copy as of one instant, even while a server writes. Neither is moved to a newer format."""
        (folder / FILE_NAME).touch(mode=0o600, exist_ok=False)
        try:
            with closing(sqlite3.connect(self.path)) as connection:
                connection.execute("VACUUM INTO ?", (str(folder / FILE_NAME),))
        except sqlite3.DatabaseError as error:
            (folder / FILE_NAME).unlink()  # or it would pass for a backup
            raise self._refusal(error) from None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
