import csv
import io

import pytest

from chalknet import limits
from chalknet.classroom import practice, practice_progress, practice_seats
from chalknet.refusals import NotFound, Unavailable
from chalknet.store.database import Database
from teach.exercises.samples import RECURRENT, drawn, exercise_of, solved, textbook


class Room:
    """A stored set of three variants."""

    def __init__(self, database):
        self.database, (self.exercise, variants) = database, textbook()
        content = practice.Content(title={"en": "=1+1"}, exercise=self.exercise, count=3, seed=0, blurred=[])
        self.set = practice.open_set(database, practice.save(database, "run", content, variants[:3]).id)

    def join(self, browser):
        return practice_seats.open_seat(self.database, practice_seats.deal(self.database, self.set.id, browser))

    def own_seat(self, number):
        _, link = practice.variants_of(self.database, self.set.id)[number]
        return practice_seats.open_seat(self.database, link.removeprefix("/v/"))

    def answer(self, seat, answers):
        return practice_seats.answer(self.database, seat, answers)

    def progress(self):
        return practice_progress.progress(self.database, self.set)


@pytest.fixture
def room(home):
    database = Database(home)
    yield Room(database)
    database.close()


def test_the_class_link_deals_variants_in_turn_and_remembers_each_browser(room):
    seats = [room.join(browser) for browser in "abcda"]
    assert [seat.number for seat in seats] == [1, 2, 3, 1, 1]
    assert seats[4].id == seats[0].id != seats[3].id


def test_a_variant_begun_through_its_own_link_is_dealt_last(room):
    room.answer(room.own_seat(1), {"output:2": 0.5})
    assert [room.join(browser).number for browser in "abc"] == [2, 3, 1]


def test_students_with_one_variant_do_not_share_answers(room):
    first, *_, fourth = map(room.join, "abcd")
    room.answer(first, {"output:2": 0.5})
    assert first.variant == fourth.variant
    assert practice_seats.answers_of(room.database, fourth) == {}
    assert practice_seats.answers_of(room.database, room.own_seat(1)) == {}


def test_a_full_room_refuses_newcomers_and_keeps_those_in_it(room, monkeypatch):
    monkeypatch.setattr(limits, "PRACTICE_SEATS", 2)
    first, _ = map(room.join, "ab")
    with pytest.raises(Unavailable):
        room.join("c")
    assert room.join("a").id == first.id


def test_correcting_a_value_marks_what_followed_from_it_for_redoing_and_adds_no_mistake(room):
    seat = room.join("a")
    room.answer(seat, solved(room.exercise, seat.variant, slip="sign"))
    right = solved(room.exercise, seat.variant)
    after = room.answer(seat, {"delta:6": right["delta:6"]})
    assert [after[name].verdict for name in ("delta:6", "delta:5", "new:8")] == ["right", "outdated", "outdated"]
    room.answer(seat, right)
    (student,) = room.progress().students
    assert (student.marks, student.mistakes) == ("r" * 25, 1)


def test_a_first_trys_slip_keeps_its_name_when_an_earlier_value_is_corrected(room):
    seat = room.join("a")
    right = solved(room.exercise, seat.variant)
    y, (d,) = round(right["output:6"] + 0.15, 3), seat.variant.targets
    tried = room.answer(seat, {"output:6": y, "delta:6": round(-y * (1 - y) * (y - d), 3)})["delta:6"]
    assert tried.slips == tried.tripped == ("sign",)
    assert room.answer(seat, {"output:6": right["output:6"]})["delta:6"] == tried
    (step,) = (step for step in room.progress().steps if step.name == "delta:6")
    assert [cause.slips for cause in step.causes] == [("sign",)]


def test_a_value_entered_before_the_wrong_one_that_it_follows_is_forgiven(room):
    seat = room.join("a")
    answers = solved(room.exercise, seat.variant, slip="sign")
    assert room.answer(seat, {"new:8": answers["new:8"]})["new:8"].verdict == "wrong"
    room.answer(seat, answers)
    assert room.progress().students[0].mistakes == 1


def test_a_value_that_cannot_be_judged_alone_waits_for_those_before_it_and_is_no_mistake(room):
    exercise = exercise_of(RECURRENT)
    content = practice.Content(title={"en": ""}, exercise=exercise, count=1, seed=0, blurred=[])
    (variant,) = drawn(exercise, 1).variants
    room.set = practice.open_set(room.database, practice.save(room.database, "run", content, [variant]).id)
    seat, right = room.join("a"), solved(exercise, variant)
    off = {name: value + 0.005 for name, value in right.items() if name.startswith("new")}
    waiting = [each for each in room.answer(seat, off).values() if each.verdict == "outdated"]
    assert waiting
    assert all(each.tripped is None for each in waiting)
    assert {each.verdict for each in room.answer(seat, right).values()} == {"right"}


def test_progress_tells_which_step_trips_the_class_and_with_which_slip(room):
    for browser, slip in zip("abcd", ["sign", "no_derivative", "sign", None], strict=True):
        seat = room.join(browser)
        room.answer(seat, solved(room.exercise, seat.variant, slip=slip))
    worst = max(room.progress().steps, key=lambda step: step.tripped)
    assert (worst.name, worst.answered, worst.tripped) == ("delta:6", 4, 3)
    assert [(cause.slips, cause.count) for cause in worst.causes] == [(("sign",), 2), (("no_derivative",), 1)]


@pytest.mark.parametrize(("language", "separator", "number"), [("en", ",", "-0.25"), ("ru", ";", "-0,25")])
def test_the_csv_has_excels_mark_and_separators_and_no_users_text(room, language, separator, number):
    room.answer(room.join("a"), {"output:2": -0.25})
    content = practice_progress.results_csv(room.database, room.set, language)
    assert content.startswith(b"\xef\xbb\xbf") and content.endswith(b"\r\n")
    head, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator)
    assert [(row[0], row[3], len(row)) for row in rows] == [("1", "1", 35), ("2", "0", 35), ("3", "0", 35)]
    assert rows[0][head.index("y_1^(1)")] == number
    assert [cell for row in (head, *rows) for cell in row if cell.startswith(tuple("=+-@\t\r"))] == [number]


def test_the_score_counts_right_values_and_not_those_that_follow_from_nonsense(room):
    honest, slipped, idle = map(room.join, "abc")
    room.answer(honest, solved(room.exercise, honest.variant))
    room.answer(slipped, solved(room.exercise, slipped.variant, slip="sign"))
    unmoved = {f"new:{p}": weight for p, weight in enumerate(idle.variant.parameters)}
    room.answer(idle, dict.fromkeys(room.exercise.asked, 0) | unmoved)
    content = practice_progress.results_csv(room.database, room.set, "en").decode("utf-8-sig")
    assert [row["Score, %"] for row in csv.DictReader(io.StringIO(content))] == ["100", "20", "0"]
    assert [student.score for student in room.progress().students] == [100, 20, 0]


def test_deleting_a_set_takes_its_seats_and_answers(room):
    seat = room.join("a")
    room.answer(seat, {"output:2": 0.5})
    assert practice.owner_links(room.database) == [("=1+1 (3 variants)", f"/practice/{room.set.id}#key={room.set.key}")]
    practice.delete(room.database, room.set.id)
    for table in ("sets", "variants", "seats", "answers"):
        assert room.database.read(f"SELECT * FROM practice_{table}") == []
    with pytest.raises(NotFound):
        room.answer(seat, {"output:2": 0.6})


def test_listing_an_empty_home_makes_no_file(home):
    assert practice.owner_links(Database(home)) == []
    assert not home.exists()
