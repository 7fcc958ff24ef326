"""All the desks in memory: making, opening and mending them, and taking their classes' answers."""

import asyncio
import contextlib
import time
from dataclasses import replace

from chalknet import budgets, limits
from chalknet.classroom.desks import commands, stored
from chalknet.classroom.desks.desk import Desk, Left
from chalknet.refusals import Damaged, NotFound, Refusal
from chalknet.runs import keys
from chalknet.runs.identity import Owner
from chalknet.runs.lesson_runs import run_of_lesson
from chalknet.runs.work import QUICK, SLOW, STORING, Halt, deadline, never
from chalknet.spec.faults import Fault, fault
from chalknet.store import guests, run_link
from chalknet.teach.lessons import lessons
from chalknet.web.live.commit import commit, save_again
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_desk import Answers, DeskWithRuns, LiveDesk
from chalknet.web.live.live_run import LiveRun
from chalknet.web.once import Loads

_CROWDED_IDLE_SECONDS = 5


class Desks:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self._database = hub.store.database
        self._desks: dict[str, LiveDesk] = {}
        self._loads: Loads[LiveDesk] = Loads()

    async def run_for(self, opening: commands.Opening, caller: Owner, halt: Halt = never) -> LiveRun:
        """The caller's own run, or else a new one, which is not yet stored."""
        hub = self.hub
        if opening.run:
            live = await hub.open(opening.run)
            if not live.shown.identity.is_opened_by(caller.key):
                live.shown.identity.check_key(opening.key, missing="open_needs_key")
            return live
        if opening.copy_of:
            beat = opening.beat if "beat" in opening.model_fields_set else None
            run = await hub.copy(await hub.open(opening.copy_of), caller.key, opening.updates, beat, halt)
        elif opening.setup is not None:
            run = await SLOW.run(run_link.from_text, opening.setup)
        else:
            run = await QUICK.run(run_of_lesson, opening.lesson or lessons.FIRST, hub.store.table)
            await hub.pool.drive(run.walk_to(opening.updates or 0, opening.beat, deadline(halt)))
        run.identity = replace(run.identity, owner=caller)
        return hub.new_live(run)

    async def with_runs(self, desk: Desk, live: LiveRun) -> DeskWithRuns:
        """A compared run that is gone or damaged drops out."""
        compared: list[LiveRun] = []
        for run_id in desk.compared:
            with contextlib.suppress(NotFound, Damaged):
                compared.append(await self.hub.open(run_id))
        desk = desk.but(run=live.run.id, compared=tuple(each.run.id for each in compared))
        return DeskWithRuns(desk, live, tuple(each for each in compared if each.run.id != desk.run))

    async def _put(self, at: LiveDesk, shown: DeskWithRuns) -> None:
        """Stores the desk, with its run if that is new, and makes both reachable."""

        def enter() -> None:
            self.hub.enter(shown.live)
            self._desks[shown.desk.id] = at

        is_new = self.hub.lives.get(shown.desk.run) is not shown.live
        await commit(self._database, {shown.live: shown.live.shown, at: shown} if is_new else {at: shown}, False, enter)
        await self.hub.save(at)

    async def create(self, new: commands.NewDesk, caller: Owner, halt: Halt) -> LiveDesk:
        live = await self.run_for(new, caller, halt)
        left = Left(run=new.left_run) if new.left_run else None
        step: int | None = 0
        if new.left_desk:
            followed = (await self.open(new.left_desk)).desk
            left = Left(desk=new.left_desk, recalls=followed.recalls)
            step = followed.step if new.copy_of else 0
        desk = Desk(id=keys.new_id(), key=caller.key, by_host=caller.is_host, run=live.run.id, left=left, step=step)
        at = LiveDesk(DeskWithRuns(desk, live), None)
        await self._put(at, at.shown)
        return at

    async def take_up(self, opening: commands.Opening, caller: Owner) -> LiveDesk | None:
        """The caller's shared desk that shows her run, so that its link leads to the same lecture another day."""
        live = await self.run_for(opening, caller)
        for desk in await QUICK.run(stored.shared_showing, self._database, live.run.id):
            if desk.is_opened_by(caller.key):
                return await self.open(desk.id)
            if desk.is_opened_by(opening.key) or (desk.by_host and caller.is_host):
                at = await self.open(desk.id)
                async with at.lock:
                    await self._put(at, at.shown._replace(desk=at.desk.with_key(caller.key)))
                return at
        return None

    async def open(self, desk_id: str) -> LiveDesk:
        at = self._desks.get(desk_id)
        if at is None or at.closed:
            at = await self._loads.get(desk_id, lambda: self._load(desk_id))
        elif at.has_closed_runs:
            async with at.lock:
                await self.mend(at)
        at.used = time.monotonic()
        for live in (at.live, *at.shown.compared):
            live.used = at.used
        return at

    async def _load(self, desk_id: str) -> LiveDesk:
        saved = await QUICK.run(stored.load, self._database, desk_id)
        shown, damage = await self._mended(saved.desk)
        at = LiveDesk(shown, saved)
        at.answers = Answers(await QUICK.run(stored.answers, self._database, shown.desk))
        await self._put(at, shown)
        at.trouble = at.trouble or damage
        return at

    async def _mended(self, desk: Desk) -> tuple[DeskWithRuns, Fault | None]:
        """A desk outlives its run. It then shows the first lesson, and its class stays with it."""
        try:
            return await self.with_runs(desk, await self.hub.open(desk.run)), None
        except (NotFound, Damaged) as refusal:
            live = await self.run_for(commands.Opening(), Owner(desk.key, desk.by_host))
            shown = await self.with_runs(desk.without(desk.run).but(compared=(), asked=None), live)
            return shown, fault(refusal) if isinstance(refusal, Damaged) else None

    async def mend(self, at: LiveDesk, deleted: str = "") -> None:
        """Brings a desk up to date with the runs that it names. Call it with the desk's lock held."""
        shown, _ = await self._mended(at.desk.without(deleted))
        await self._put(at, shown)

    async def delete_run(self, run_id: str) -> None:
        await self.hub.delete(run_id)
        for at in list(self._desks.values()):
            if not at.closed and (at.desk.run == run_id or at.desk.without(run_id) != at.desk):
                async with at.lock:
                    await self.mend(at, deleted=run_id)

    async def clear_guests(self) -> None:
        """Deletes all that guests have stored, and what they have in memory and could not store."""
        run_ids, desk_ids = await STORING.run(guests.clear, self._database)
        self.hub.once.forget()
        self.hub.store.table.cache_clear()
        for desk_id, at in list(self._desks.items()):
            if desk_id in desk_ids or not at.payer.is_host:
                self._desks.pop(desk_id).close()
        for run_id, live in list(self.hub.lives.items()):
            if run_id in run_ids or not (live.saved or live.payer.is_host):
                self.hub.forget(live)

    async def adopt(self, key: str) -> None:
        """What the host made before her browser had the host key becomes hers, and is not cleared with the guests'."""
        run_ids, desk_ids = await STORING.run(guests.adopt, self._database, key)
        for desk_id in desk_ids & self._desks.keys():
            self._desks.pop(desk_id).close()
        for run_id in run_ids & self.hub.lives.keys():
            self.hub.forget(self.hub.lives[run_id])

    async def answer(self, at: LiveDesk, question_id: str, token: str, value: float) -> None:
        caller = budgets.current_caller.get()
        async with at.lock:
            if at.asked is None:
                raise NotFound("question", "no_question")
            if at.asked.id != question_id or at.asked.revealed:
                raise Refusal("question", "question_closed")
            if token not in at.answers.by_token:
                at.answers.check_room(caller)
            await STORING.run(stored.write_answer, self._database, at.desk, question_id, token, value)
            at.answers.put(caller, token, value)
            at.wake_owner()

    async def tidy(self) -> None:
        """Tries again for any desk or run whose last save failed, and lets idle ones go."""
        await save_again(self._database, list(self._desks.values()))
        for desk_id, at in list(self._desks.items()):
            patience = limits.IDLE_SECONDS if len(self._desks) <= limits.LIVE_RUNS else _CROWDED_IDLE_SECONDS
            is_idle = not at.watchers and time.monotonic() - at.used >= patience
            if (is_idle or at.closed) and not at.is_busy:
                del self._desks[desk_id]
                at.close()
        await self.hub.tidy()

    async def keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(min(5, limits.IDLE_SECONDS))
            await self.tidy()
