"""Seats: a seat is one student's variant and answers, and its unguessable token is the only way to them."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from chalknet import budgets, limits
from chalknet.classroom.practice import PracticeSet, new_token, open_set, read_stored
from chalknet.refusals import NotFound, Refusal
from chalknet.store.database import Database
from chalknet.teach.exercises.checker import Judgement, judge
from chalknet.teach.exercises.exercise import Variant

Verdict = Literal["right", "follows", "wrong", "outdated"]
# Answers are read, judged and written as one step, without holding the database while they are judged.
_JUDGING = threading.Lock()


class Answer(NamedTuple):
    """An `outdated` answer is no mistake: a number that it rests on has changed since, or is needed to judge it."""

    value: float
    verdict: Verdict
    slips: tuple[str, ...]
    tries: int
    tripped: tuple[str, ...] | None  # the slips of the first try, if that was wrong


@dataclass(frozen=True)
class Seat:
    id: int
    practice: PracticeSet
    number: int
    variant: Variant


def _seats_of(database: Database, set_id: str) -> budgets.Budget:
    """Call it within a transaction. The accounts of sets that have been deleted go when another is opened."""
    if set_id not in database.seats:
        sets = {each for (each,) in database.read("SELECT id FROM practice_sets")}
        database.seats = {each: seats for each, seats in database.seats.items() if each in sets}
        database.seats[set_id] = budgets.Budget("seats", limits.PRACTICE_SEATS, limits.PRACTICE_SEATS)
    return database.seats[set_id]


def deal(database: Database, set_id: str, browser: str) -> str:
    """The token of this browser's seat. A new one gets the first of the variants that the fewest students have."""
    with database.write(for_host=open_set(database, set_id).by_host) as db:
        dealt = dict(db.execute("SELECT browser, token FROM practice_seats WHERE practice = ?", (set_id,)))
        if not dealt:
            raise NotFound("id", "no_such_practice")
        if browser not in dealt:
            seats = _seats_of(database, set_id)
            seats.recount(len(dealt) - 1)  # the variants' own seats count as one, since they have no browser
            seats.take(budgets.current_caller.get())
            dealt[browser] = new_token()
            db.execute(
                "INSERT INTO practice_seats (token, practice, variant, browser) SELECT ?, practice, variant, ?"
                " FROM practice_seats WHERE practice = ? GROUP BY variant"
                " ORDER BY sum(browser IS NOT NULL OR EXISTS (SELECT 1 FROM practice_answers WHERE seat = id)), variant"
                " LIMIT 1",
                (dealt[browser], browser, set_id),
            )
    return str(dealt[browser])


def discard_unused(database: Database, set_id: str) -> None:
    """Frees the seats that the class link dealt and that have no answer. Their browsers can take a seat again."""
    with database.write() as db:
        db.execute(
            "DELETE FROM practice_seats WHERE practice = ? AND browser IS NOT NULL"
            " AND NOT EXISTS (SELECT 1 FROM practice_answers WHERE seat = id)",
            (set_id,),
        )


def open_seat(database: Database, token: str) -> Seat:
    query = (
        "SELECT id, seats.practice, number, content FROM practice_seats AS seats JOIN practice_variants AS variants"
        " ON variants.practice = seats.practice AND number = variant WHERE token = ?"
    )
    for seat_id, set_id, number, content in database.read(query, token):
        return Seat(seat_id, open_set(database, set_id), number, read_stored(Variant, content))
    raise NotFound("token", "no_such_variant")


def stored_answers(rows: Iterable[Any]) -> dict[str, Answer]:
    """From rows of practice_answers."""
    return {
        name: Answer(value, verdict, (*slips.split(),), tries, None if tripped is None else (*tripped.split(),))
        for _, name, value, verdict, slips, tries, tripped in rows
    }


def answers_of(database: Database, seat: Seat) -> dict[str, Answer]:
    return stored_answers(database.read("SELECT * FROM practice_answers WHERE seat = ?", seat.id))


def _marked(before: Answer | None, value: float, judgement: Judgement) -> Answer:
    verdict: Verdict = "outdated" if judgement.verdict == "unsure" else judgement.verdict
    slips = judgement.slips
    if before is None:
        return Answer(value, verdict, slips, 1, slips if verdict == "wrong" else None)
    if value != before.value:
        return Answer(value, verdict, slips, before.tries + 1, before.tripped)
    if verdict in ("wrong", "outdated"):
        # A slip was made with the numbers of that moment, so it is not named anew from later ones.
        return before if before.verdict == "wrong" else before._replace(verdict="outdated", slips=())
    # A first try is forgiven if it turns out to follow from a number that was entered after it.
    return Answer(value, verdict, slips, before.tries, None if before.tries == 1 else before.tripped)


def answer(database: Database, seat: Seat, given: Mapping[str, float]) -> dict[str, Answer]:
    """Stores these values, and judges all of the seat's answers anew."""
    exercise = seat.practice.content.exercise
    for name in given.keys() - set(exercise.asked):
        raise Refusal("answers", "practice_not_asked", name=name[:40])
    with _JUDGING:
        before = answers_of(database, seat)
        values = {name: each.value for name, each in before.items()} | dict(given)
        judged = judge(exercise, seat.variant, values)
        after = {name: _marked(before.get(name), values[name], judged[name]) for name in judged}
        rows = [
            (seat.id, name, value, verdict, " ".join(slips), tries, None if tripped is None else " ".join(tripped))
            for name, (value, verdict, slips, tries, tripped) in after.items()
            if after[name] != before.get(name)
        ]
        with database.write(for_host=seat.practice.by_host) as db:
            if not db.execute("SELECT 1 FROM practice_seats WHERE id = ?", (seat.id,)).fetchone():
                raise NotFound("token", "no_such_variant")
            db.executemany("REPLACE INTO practice_answers VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return after
