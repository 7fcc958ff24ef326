"""Carries out a desk's commands. Each ends in one commit of the desk and of every run that it touched."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from chalknet.classroom.desks import commands, handlers, lesson_moves, stored
from chalknet.classroom.desks.desk import Desk, Extent, Left, Visit
from chalknet.refusals import Conflict, Damaged, NotFound, Refusal
from chalknet.runs.commands import Change, Undo
from chalknet.runs.identity import Owner
from chalknet.runs.run import Run
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import QUICK, Halt, deadline, never
from chalknet.web.live.commit import commit
from chalknet.web.live.desks import Desks
from chalknet.web.live.live_desk import LiveDesk
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.run_commands import LOOKING, drive, halt_for, set_playing

_SHOWING = (commands.Show, commands.ChooseSurface, commands.Try)
_LOOKING = (*LOOKING, commands.Open, commands.GoToStep, commands.Unfold, *_SHOWING)
# These concern the class or the chart, and leave play alone.
_BESIDE_THE_RUN = (commands.Share, commands.Recall, commands.Compare, *_SHOWING)


async def command_desk(
    desks: Desks,
    at: LiveDesk,
    command: commands.DeskCommand,
    caller: Owner,
    halt: Halt = never,
    on_show: Callable[[], object] = never,
) -> None:
    """Await `Hub.save` of the desk and its run before answering."""
    halt = halt_for(desks.hub, at.live, command, halt)
    async with at.lock:
        if at.closed:
            raise Conflict("id", "changed_elsewhere")
        if at.has_closed_runs:
            await desks.mend(at)
        await _Turn(desks, at, command, caller, deadline(halt), on_show).take()


async def desk_for(desks: Desks, new: commands.NewDesk, caller: Owner, halt: Halt) -> LiveDesk:
    """Opens a lesson or a run where no class is left behind: on the caller's shared desk, or else on any of hers."""
    own = None
    with contextlib.suppress(NotFound):
        if new.reuse and (named := await desks.open(new.reuse)).desk.is_opened_by(caller.key):
            own = named
    leads_a_class = own is not None and own.desk.code is not None
    if new.run and not leads_a_class and (shared := await desks.take_up(new, caller)):
        return shared
    if own is None:
        return await desks.create(new, caller, halt)
    opening = new.model_dump(include=set(commands.Opening.model_fields), exclude_unset=True)
    await command_desk(desks, own, commands.Open(do="open", **opening), caller, halt)
    await desks.hub.save(own.live, own)
    return own


@dataclass
class _Turn:
    """One command at one desk. It holds one run's lock at a time, so that two desks never wait for each other."""

    desks: Desks
    at: LiveDesk
    command: commands.DeskCommand
    caller: Owner
    halt: Halt
    on_show: Callable[[], object]

    async def take(self) -> None:
        match self.command:
            case commands.Open():
                await self._open(self.command)
            case Undo():
                await self._retrace(redo=False)
            case commands.Redo():
                await self._retrace(redo=True)
            case commands.Share() if not self.at.desk.code:
                code = await QUICK.run(stored.free_code, self.desks.hub.store.database)
                await self._on_run(self.at.desk.but(code=code))
            case commands.Compare(remove=False):
                await self.desks.hub.open(self.command.run)
                await self._on_run(self.at.desk)
            case _:
                await self._on_run(self.at.desk)

    def _own(self, run: Run) -> Run:
        run.identity = replace(run.identity, owner=self.caller)
        return run

    def _set_aside(self, snapshot: Snapshot) -> LiveRun:
        """An unlisted copy, for the trail."""
        return LiveRun(self._own(Run.of(snapshot)), self.desks.hub.store)

    async def _original(self, desk: Desk) -> Snapshot | None:
        """The run that the desk's own was copied from, if the two are being compared."""
        parent = self.at.live.shown.identity.parent
        with contextlib.suppress(NotFound, Damaged):
            if parent in desk.compared:
                return (await self.desks.hub.open(parent)).shown
        return None

    async def _on_run(self, desk: Desk) -> None:
        hub, live, command = self.desks.hub, self.at.live, self.command
        original = await self._original(desk) if isinstance(command, handlers.UNDOABLE) else None
        async with live.changing() as before:
            if not isinstance(command, LOOKING):
                desk = await live.compute(partial(lesson_moves.caught_up, desk, before))
            work = handlers.carry_out(desk, live.run, command, self.halt, hub.store.table)
            changed, run = await drive(hub, live, command, work)
            if run is not live.run:
                if original and handlers.is_mere_copy(before, original):
                    live.run.kept = False
                branch = hub.new_live(self._own(run))
                await self._commit(changed.changed(desk.visit(before), run.id), branch, [live, branch])
            elif isinstance(command, handlers.UNDOABLE):
                aside = self._set_aside(before)
                visit = desk.visit(aside.shown, replaced_in=run.snapshot())
                await self._commit(changed.changed(visit, run.id), live, [live, aside])
            else:
                await self._commit(changed, live, [live])

    async def _open(self, opening: commands.Open) -> None:
        desk, left = self.at.desk, self.at.live.shown
        target = await self.desks.run_for(opening, self.caller, self.halt)
        if target is not self.at.live:
            desk = desk.changed(desk.visit(left), target.run.id).but(step=0, unfolded=None)
        if target.shown.identity.family != left.identity.family:
            desk = desk.but(compared=(), view=None, large=None)
        if desk.left and desk.left.desk:  # she is going her own way anew, so earlier recalls are spent
            with contextlib.suppress(NotFound):
                leader = (await self.desks.open(desk.left.desk)).desk
                desk = desk.but(left=Left(desk=leader.id, recalls=leader.recalls))
        async with target.changing():
            await self._commit(desk, target, [target])

    async def _last_visit(self, redo: bool) -> tuple[Desk, Visit, LiveRun]:
        """The trail's last entry whose run is still there, and the desk without those that came after it."""
        desk = self.at.desk
        while trail := desk.trail(redo):
            try:
                return desk, trail[-1], await self.desks.hub.open(trail[-1].run)
            except (NotFound, Damaged):
                desk = desk.without(trail[-1].run)
        raise Refusal("do", "nothing_to_redo" if redo else "nothing_to_undo")

    async def _retrace(self, redo: bool) -> None:
        live = self.at.live
        desk, visit, target = await self._last_visit(redo)
        async with live.changing() as before:
            if visit.replaced_in == Extent.of(before):
                aside = self._set_aside(before)
                handlers.put_back(live.run, target.shown)
                way_back = desk.visit(aside.shown, replaced_in=live.run.snapshot())
                await self._commit(desk.retraced(redo, way_back, live.run.id), live, [live, aside])
                return
        async with target.changing():
            await self.desks.hub.pool.drive(handlers.revisit(target.run, visit, before, self.halt))
            if redo and visit.replaced_in:  # the change that it holds is in no listed run
                target.run.kept = True
            await self._commit(desk.retraced(redo, desk.visit(before), target.run.id), target, [target])

    async def _commit(self, desk: Desk, ended: LiveRun, touched: list[LiveRun]) -> None:
        hub, at, command = self.desks.hub, self.at, self.command
        left = at.live
        if ended is left and desk.compared == at.desk.compared:
            shown = at.shown._replace(desk=desk)
        else:
            shown = await self.desks.with_runs(desk, ended)

        play = lesson_moves.play_for(ended.shown, command) if isinstance(command, commands.GoToStep) else None

        def showing() -> None:
            hub.enter(ended)
            playing = left.playing
            if not isinstance(command, _BESIDE_THE_RUN):
                set_playing(hub, left, ended, command, self.halt)
            if play:
                hub.play(ended, play)
            if playing and isinstance(command, Change):
                hub.play(ended, playing.model_copy())
            if not at.unsaved:
                at.trouble = None
            self.on_show()

        changes: dict[Any, Any] = {live: live.run.snapshot() for live in touched}
        await commit(hub.store.database, changes | {at: shown}, not isinstance(command, _LOOKING), showing)
