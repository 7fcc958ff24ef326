"""A desk while it is in memory: the run on it, the runs compared with that, and its question with the answers."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from chalknet import limits
from chalknet.budgets import Budget, Caller
from chalknet.classroom import questions
from chalknet.classroom.desks import stored
from chalknet.classroom.desks.desk import Asked, Desk, Subject
from chalknet.classroom.desks.stored import SavedDesk
from chalknet.refusals import TooOften
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.watched import Watched


class DeskWithRuns(NamedTuple):
    """A desk with the runs that it names."""

    desk: Desk
    live: LiveRun
    compared: tuple[LiveRun, ...] = ()


class Answers:
    """To one question. A guest has one, so that a careless script cannot outvote a class."""

    def __init__(self, by_token: dict[str, float]) -> None:
        self.by_token = by_token  # each browser has a random one of its own
        self._places = Budget("answers", limits.SOCKETS, limits.SOCKETS)
        self._places.recount(len(by_token))

    def check_room(self, caller: Caller) -> None:
        """For an answer under a new token."""
        if self._places.held_by(caller):
            raise TooOften("", "answers_share")
        if refusal := self._places.refusal(caller, 1):
            raise refusal

    def put(self, caller: Caller, token: str, value: float) -> None:
        if token not in self.by_token:
            self._places.add(caller, 1)
        self.by_token[token] = value


class LiveDesk(Watched[DeskWithRuns, SavedDesk]):
    def __init__(self, shown: DeskWithRuns, saved: SavedDesk | None) -> None:
        super().__init__(shown, saved, shown.desk.by_host)
        self.answers = Answers({})
        self._question: tuple[object, questions.Question] | None = None  # with all that it depends on

    @property
    def desk(self) -> Desk:
        return self.shown.desk

    @property
    def live(self) -> LiveRun:
        return self.shown.live

    @property
    def has_closed_runs(self) -> bool:
        return any(live.closed for live in (self.live, *self.shown.compared))

    def check_key(self, key: str | None) -> None:
        self.desk.check_key(key)

    def is_stored(self, value: DeskWithRuns) -> bool:
        return self.saved is not None and self.saved.desk == value.desk

    def writer(self, value: DeskWithRuns) -> Callable[[sqlite3.Connection], SavedDesk]:
        return lambda db: stored.write(db, value.desk, self.saved)

    def show(self, value: DeskWithRuns) -> None:
        before, after = self.desk.asked, value.desk.asked
        if not (before and after and before.id == after.id):
            self.answers = Answers({})
        if self not in value.live.desks:
            self._leave_run()
            value.live.desks.append(self)
            value.live.wake(pages_only=True)  # pages that watch the run itself come over to the desk
        self._leave_compared()
        for other in value.compared:
            other.compared_at.add(self)
        super().show(value)

    def _leave_run(self) -> None:
        if self in self.live.desks:
            self.live.desks.remove(self)

    def _leave_compared(self) -> None:
        for other in self.shown.compared:
            other.compared_at.discard(self)

    def close(self) -> None:
        self._leave_run()
        self._leave_compared()
        super().close()

    @property
    def asked(self) -> Asked | None:
        """The run can also be moved by its own key, and that closes the question too."""
        asked = self.desk.asked
        return asked if asked and asked.subject == Subject.of(self.live.shown) else None

    @property
    def is_asking(self) -> bool:
        return self.asked is not None and not self.asked.revealed

    @property
    def question(self) -> questions.Question | None:
        asked, shown = self.asked, self.live.shown
        if asked is None:
            return None
        grounds = asked.id, asked.digits, shown.moment.serial
        if self._question is None or self._question[0] != grounds:
            update, spot = shown.moment.update(shown.about.notation), shown.outline.spot(shown.beat)
            self._question = grounds, questions.question_on(update, spot, asked.id, asked.digits)
        return self._question[1]
