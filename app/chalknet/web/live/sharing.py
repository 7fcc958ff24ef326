"""The commands that concern a run's followers: its short code, calling them back, and sending them on."""

import asyncio
import secrets
import time

from chalknet.runs import commands
from chalknet.store.runs import Store
from chalknet.web.live.live_run import Live


async def _free_code(store: Store) -> str:
    while await asyncio.to_thread(store.run_with_code, code := str(100_000 + secrets.randbelow(900_000))):
        pass
    return code


async def receive_followers(heir: Live) -> None:
    """The run that followers are sent to is stored first, and is where they stay."""
    async with heir.lock:
        heir.run.share(continued_in=None)
        heir.publish()
        await heir.save()


async def apply(live: Live, command: commands.Command, store: Store) -> None:
    """Call it with the run's lock held."""
    run = live.run
    match command:
        case commands.Share():
            run.share(code=run.sharing.code or await _free_code(store), continued_in=None)
        case commands.Recall():
            run.share(recalls=run.sharing.recalls + 1)
        case commands.HandOver() if command.id != run.id:
            run.share(continued_in=command.id, handed_at=time.time())
