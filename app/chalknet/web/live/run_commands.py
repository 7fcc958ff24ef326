"""Carries out a run's commands. A desk's go through the same steps."""

import time
from collections.abc import Callable
from typing import TypeVar

from chalknet.runs import commands
from chalknet.runs.handlers import carry_out
from chalknet.runs.work import Halt, Work, deadline, never
from chalknet.web.live.commit import Changes, commit
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.player import SAVE_SECONDS

T = TypeVar("T")
_PROGRESS_SECONDS = 0.1
# These leave play running; any other of a run's commands, once it is done, has stopped it.
_WHILE_PLAYING = (commands.Describe, commands.SetBookmark, commands.Select, commands.EditRun)
# These are done even when they cannot be stored, so that a full disk does not stop a lecture.
LOOKING = (commands.Seek, commands.Step, commands.Select, commands.Play, commands.Pause)


async def command_run(
    hub: Hub, live: LiveRun, command: commands.Command, halt: Halt = never, on_show: Callable[[], object] = never
) -> LiveRun:
    """Returns the run that it ended in. Await `Hub.save` before answering."""
    halt = halt_for(hub, live, command, halt)
    async with live.changing():
        run = await drive(hub, live, command, carry_out(live.run, command, deadline(halt), hub.store.table))
        ended = live if run is live.run else hub.new_live(run)

        def showing() -> None:
            hub.enter(ended)
            set_playing(hub, live, ended, command, halt)
            on_show()

        changes: Changes = {each: each.run.snapshot() for each in (live, ended)}
        await commit(hub.store.database, changes, not isinstance(command, LOOKING), showing)
    return ended


def halt_for(hub: Hub, live: LiveRun, command: object, halt: Halt) -> Halt:
    """Call it as a command arrives. A pause halts all that came before it, begun or not."""
    if isinstance(command, commands.Pause):
        live.interrupts += 1
    interrupts = live.interrupts
    return lambda: halt() or live.interrupts != interrupts or hub.closing


async def drive(hub: Hub, live: LiveRun, command: object, work: Work[T]) -> T:
    """Does a command's work. Long training is shown and stored as it goes."""
    shown_at = time.monotonic()

    async def show_progress() -> None:
        nonlocal shown_at
        if isinstance(command, commands.Train | commands.Step) and time.monotonic() - shown_at > _PROGRESS_SECONDS:
            shown_at = time.monotonic()
            live.training = True
            live.playing = None
            live.shown = live.run.snapshot()
            live.wake(pages_only=True)
            if shown_at - live.save_tried > SAVE_SECONDS:
                await hub.save(live)

    if isinstance(command, commands.Play) and not live.playing:
        hub.player.check_room(live)
    result = await hub.pool.drive(work, show_progress)
    if not isinstance(command, LOOKING) and not live.closed:
        hub.admit(live, live.run.snapshot())
    return result


def set_playing(hub: Hub, live: LiveRun, ended: LiveRun, command: object, halt: Halt) -> None:
    """Starts, stops or leaves play, as befits a command that is now done."""
    live.training = False
    if isinstance(command, commands.Play) and not halt():
        hub.play(live, command)
    elif ended is not live or not isinstance(command, _WHILE_PLAYING):
        live.playing = None
