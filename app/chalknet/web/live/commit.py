"""Stores runs and desks, several in one transaction, and shows their new values.

Name a run before its desk: their `storing` locks are taken in that order.
"""

import contextlib
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import Any

from chalknet.budgets import acting_for
from chalknet.refusals import CannotStore, Conflict, Refusal
from chalknet.runs.work import STORING
from chalknet.spec.faults import Fault, fault
from chalknet.store.database import Database
from chalknet.web.live.watched import Watched

Holder = Watched[Any, Any]
Changes = Mapping[Holder, Any]
_FAILED_RETRIES = 10


@contextlib.asynccontextmanager
async def _storing(holders: Iterable[Holder]) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as locks:
        for holder in holders:
            await locks.enter_async_context(holder.storing)
        yield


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


async def _store(database: Database, changes: Changes, or_warn: bool) -> bool:
    """All of it or none. With `or_warn`, a full store is told to the watchers, and `save_again` tries later."""
    changes = {holder: value for holder, value in changes.items() if not holder.is_stored(value)}
    if not changes:
        return True
    for holder in changes:
        holder.save_tried = time.monotonic()
    try:
        written = await STORING.run(_write, database, changes)
    except Conflict:
        for holder in changes:
            holder.outdate()
        raise
    except CannotStore as trouble:
        if not or_warn:
            raise
        _set_trouble(changes, fault(trouble.without_frames()))
        return False
    for holder, saved in zip(changes, written, strict=True):
        holder.saved = saved
    _set_trouble(changes, None)
    return True


async def commit(database: Database, changes: Changes, is_work: bool, on_show: Callable[[], object]) -> None:
    """Work is shown only once it is stored, and is refused if it cannot be.

    Looking around never waits for the disk: it is only shown, and a `save` must follow. What is new is stored first
    even then, since others may name it from now on.
    """
    if is_work or not all(holder.saved for holder in changes):
        async with _storing(changes):
            await _store(database, changes, or_warn=not is_work)
    on_show()
    for holder, value in changes.items():
        holder.show(value)


async def save(database: Database, *holders: Holder) -> bool:
    """Stores what they show, and says whether there was room. Commands that only look go on meanwhile."""
    async with _storing(dict.fromkeys(holders)):
        return await _store(database, {each: each.shown for each in holders if not each.closed}, or_warn=True)


async def save_again(database: Database, holders: Iterable[Holder]) -> None:
    """For those whose last save failed. When guests have filled their part, only a few of them try each time."""
    failures = 0
    for holder in sorted((each for each in holders if each.unsaved), key=lambda each: each.save_tried):
        if holder.payer.is_host or failures < _FAILED_RETRIES:
            # After a refusal, another server has changed it, and it is closed now.
            with contextlib.suppress(Refusal), acting_for(holder.payer):
                failures += not await save(database, holder)
