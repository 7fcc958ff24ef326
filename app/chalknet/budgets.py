"""Who holds how much of what, and the one rule by which more is admitted.

The host may use all of a budget, and guests together a part of it. Nothing is capped by address while there is room:
a guest is refused once it holds several times what is still free. So whoever holds most is refused first, and always
leaves some for those who hold little.
"""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from chalknet.refusals import Refusal, TooLarge, TooOften, Unavailable

# Alone, one visitor can thus take 3/4 of the guests' part, and one address, which may be a whole class, 9/10.
_VISITOR_TO_FREE = 3
_ADDRESS_TO_FREE = 9


class Caller(NamedTuple):
    """`visitor` tells browsers at one address apart. Anyone can make one up, so the address is counted as well."""

    address: str = ""
    visitor: str = ""
    is_host: bool = False


HOST = Caller(is_host=True)
EARLIER_GUESTS = Caller()  # they hold what was stored before this server started
# For whom the work in hand is done. Tasks and lanes carry it along.
current_caller: ContextVar[Caller] = ContextVar("caller", default=HOST)


@contextmanager
def acting_for(caller: Caller) -> Iterator[None]:
    token = current_caller.set(caller)
    try:
        yield
    finally:
        current_caller.reset(token)


class Budget:
    """Its refusals are the messages `error.<what>_full` and `error.<what>_share`. It may be used from any thread."""

    def __init__(self, what: str, total: float, for_guests: int) -> None:
        self.what, self.total, self.for_guests = what, total, min(for_guests, total)
        self.used = self.used_by_guests = 0
        self._held: Counter[Hashable] = Counter()  # by caller, and by address
        self._lock = threading.RLock()

    def refusal(self, caller: Caller, amount: int) -> Refusal | None:
        """Why the caller cannot have this much more, if so."""
        free = self.total - self.used - amount
        if not caller.is_host:
            free = min(free, self.for_guests - self.used_by_guests - amount)
            # Less one, so that the very last place can be taken.
            own, of_address = (self._held[holder] + amount - 1 for holder in (caller, caller.address))
            if own > _VISITOR_TO_FREE * free or of_address > _ADDRESS_TO_FREE * free:
                holds_much = self._held[caller] > max(0, free)
                return TooOften("", f"{self.what}_share") if holds_much else Unavailable("", f"{self.what}_full")
        return Unavailable("", f"{self.what}_full") if free < 0 else None

    def check_size(self, caller: Caller, size: int) -> None:
        """Refuses bytes that would not be admitted even if nobody held any."""
        limit = self.total if caller.is_host else self.for_guests * _VISITOR_TO_FREE / (_VISITOR_TO_FREE + 1)
        if size > limit:
            cause = "needs_too_much" if caller.is_host else "guest_needs_too_much"
            raise TooLarge("", cause, needed=size // 10**6 + 1, limit=int(limit) // 10**6)

    def take(self, caller: Caller, amount: int = 1) -> None:
        with self._lock:
            if refusal := self.refusal(caller, amount):
                raise refusal
            self.add(caller, amount)

    def add(self, caller: Caller, amount: int) -> None:
        """Counts what is already there, or with a negative amount what has gone."""
        with self._lock:
            self.used += amount
            if not caller.is_host:
                self.used_by_guests += amount
                for holder in (caller, caller.address):
                    self._held[holder] += amount
                    if not self._held[holder]:
                        del self._held[holder]

    def held_by(self, caller: Caller) -> int:
        return self._held[caller]

    @contextmanager
    def holding(self, caller: Caller) -> Iterator[None]:
        self.take(caller)
        try:
            yield
        finally:
            self.add(caller, -1)

    def recount(self, used: int) -> None:
        """For what outlasts the server. If some of it has gone, nobody knows any longer who holds the rest."""
        with self._lock:
            if used < self.used:
                self._held.clear()
                self.used = self.used_by_guests = 0
            self.add(EARLIER_GUESTS, used - self.used)


class Allowance:
    """The memory that one call has asked for. It is given back when the last of the call's work ends."""

    def __init__(self, budget: Budget, caller: Caller) -> None:
        self._budget, self._caller = budget, caller
        self._needs: Counter[str] = Counter()
        self._users = 0
        self.at_end: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    def need(self, what: str, size: int) -> None:
        with self._lock:
            more = size - self._needs[what]
            if self.is_open and more > 0:
                self._budget.check_size(self._caller, self._needs.total() + more)
                self._budget.take(self._caller, more)
                self._needs[what] = size

    @property
    def is_open(self) -> bool:
        return self._users > 0

    def keep(self) -> Callable[[], None]:
        """Holds on to it until the returned function is called."""
        self._users += 1
        return self._let_go

    def _let_go(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._budget.add(self._caller, -self._needs.total())
                self._needs.clear()
                while self.at_end:
                    self.at_end.pop()()


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def one_call(memory: Budget) -> Iterator[None]:
    """Whatever `need`s memory within is admitted by this budget."""
    allowance = Allowance(memory, current_caller.get())
    token, let_go = _allowance.set(allowance), allowance.keep()
    try:
        yield
    finally:
        let_go()
        _allowance.reset(token)


def need(what: str, size: int) -> None:
    """Call it before allocating about `size` bytes. Of several for the same `what`, the largest counts.

    Outside a server's call, it does nothing.
    """
    if allowance := _allowance.get():
        try:
            allowance.need(what, size)
        except Refusal as refusal:
            refusal.is_for_lack_of_room = True
            raise


def when_call_ends(tidy_up: Callable[[], None]) -> bool:
    """Says whether there is such a call."""
    allowance = _allowance.get()
    if allowance is None or not allowance.is_open:
        return False
    allowance.at_end.append(tidy_up)
    return True


def outlast_call() -> Callable[[], None]:
    """For work that goes on after the answer: the call's memory stays counted until the returned function is called."""
    allowance = _allowance.get()
    return allowance.keep() if allowance else lambda: None
