"""Stores the new values of runs and desks in one transaction, and shows them."""

from collections.abc import Callable, Mapping
from typing import Any

from chalknet.refusals import CannotStore, Conflict
from chalknet.runs.work import STORING
from chalknet.spec.faults import Fault, fault
from chalknet.store.database import Database
from chalknet.web.live.watched import Watched

Changes = Mapping[Watched[Any, Any], Any]


def _write(database: Database, changes: Changes) -> list[Any]:
    writers = [holder.writer(value) for holder, value in changes.items()]
    with database.write() as db:
        return [write(db) for write in writers]


def _set_trouble(changes: Changes, trouble: Fault | None) -> None:
    for holder in changes:
        is_news = (holder.trouble is None) != (trouble is None)
        holder.trouble = trouble
        if is_news:
            holder.wake(pages_only=True)


async def store(database: Database, changes: Changes) -> None:
    """All of it or none. Call it with the holders' locks held."""
    changes = {holder: value for holder, value in changes.items() if not holder.is_stored(value)}
    if not changes:
        return
    try:
        written = await STORING.run(_write, database, changes)
    except Conflict:
        for holder in changes:
            holder.outdate()
        raise
    for holder, saved in zip(changes, written, strict=True):
        holder.saved = saved
    _set_trouble(changes, None)


async def store_or_warn(database: Database, changes: Changes) -> bool:
    """For what goes on even when the disk is full. Its watchers are told, and it is stored once there is room."""
    try:
        await store(database, changes)
    except CannotStore as trouble:
        _set_trouble(changes, fault(trouble.without_frames()))
        return False
    return True


async def commit(database: Database, changes: Changes, is_work: bool, on_show: Callable[[], object]) -> None:
    """Work is shown only once it is stored, and is refused if it cannot be. Looking around never waits for the disk."""

    def show() -> None:
        on_show()
        for holder, value in changes.items():
            holder.show(value)

    if is_work:
        await store(database, changes)
        show()
    elif all(holder.saved for holder in changes):
        show()
        await store_or_warn(database, changes)
    else:  # a new run, once shown, could be commanded and stored by someone else first
        await store_or_warn(database, changes)
        show()
