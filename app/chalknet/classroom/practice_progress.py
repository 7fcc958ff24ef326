"""What the teacher sees of a class's work: each seat's marks, the steps that trip the class, and the same as CSV."""

import csv
import io
from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pydantic import BaseModel, Field

from chalknet.classroom.practice import PracticeSet, variants_of
from chalknet.classroom.practice_seats import Answer, stored_answers
from chalknet.messages import Language, csv_separator, localise, say
from chalknet.store.database import Database
from chalknet.teach.formulas.markup import Markup, plain


class Paper(NamedTuple):
    variant: int
    dealt: bool  # through the class link, and not the variant's own
    answers: dict[str, Answer]


class Student(BaseModel):
    variant: int
    marks: str = Field(description="A letter for each value: right, follows, wrong, outdated, or - if it is empty.")
    mistakes: int = Field(description="How many values were wrong at the first try.")
    score: int = Field(description="The percentage of the values that are right.")


class Cause(BaseModel):
    slips: tuple[str, ...] = Field(description="Any of these would give the value; empty if none would.")
    count: int


class AskedValue(BaseModel):
    name: str
    answered: int
    tripped: int
    causes: list[Cause]


class ClassProgress(BaseModel):
    students: list[Student]
    steps: list[AskedValue]


def _papers(database: Database, set_id: str) -> list[Paper]:
    """Every seat, by variant."""
    query = "SELECT answers.* FROM practice_answers AS answers JOIN practice_seats ON id = seat WHERE practice = ?"
    rows = database.read(f"{query} ORDER BY seat", set_id)
    answers = {seat: stored_answers(group) for seat, group in groupby(rows, itemgetter(0))}
    query = "SELECT id, variant, browser IS NOT NULL FROM practice_seats WHERE practice = ? ORDER BY variant, id"
    return [Paper(variant, dealt, answers.get(seat, {})) for seat, variant, dealt in database.read(query, set_id)]


def _mistakes(paper: Paper) -> dict[str, tuple[str, ...]]:
    return {name: answer.tripped for name, answer in paper.answers.items() if answer.tripped is not None}


def _score(paper: Paper, values: int) -> int:
    """What only follows from a wrong number earns nothing, or a row of zeros would earn most of the marks."""
    return round(100 * sum(answer.verdict == "right" for answer in paper.answers.values()) / values)


def progress(database: Database, practice: PracticeSet) -> ClassProgress:
    asked = practice.content.exercise.asked
    papers = [paper for paper in _papers(database, practice.id) if paper.dealt or paper.answers]
    students = [
        Student(
            variant=paper.variant,
            marks="".join(paper.answers[name].verdict[0] if name in paper.answers else "-" for name in asked),
            mistakes=len(_mistakes(paper)),
            score=_score(paper, len(asked)),
        )
        for paper in papers
    ]
    steps = []
    for name in asked:
        answers = [paper.answers[name] for paper in papers if name in paper.answers]
        tally = Counter(answer.tripped for answer in answers if answer.tripped is not None)
        causes = [Cause(slips=slips, count=count) for slips, count in tally.most_common()]
        steps.append(AskedValue(name=name, answered=len(answers), tripped=tally.total(), causes=causes))
    return ClassProgress(students=students, steps=steps)


def symbols(database: Database, practice: PracticeSet) -> dict[str, Markup]:
    """The symbol of each value that is asked for."""
    exercise, (variant, _) = practice.content.exercise, variants_of(database, practice.id)[1]
    return {leaf.name: leaf.symbol or "" for leaf in exercise.leaves(exercise.update(variant))}


def _row(paper: Paper, heads: dict[str, str], language: Language) -> list[object]:
    mistakes, answers = _mistakes(paper), paper.answers
    verdicts = Counter(answer.verdict for answer in answers.values())
    either = say(language, "practice.or")
    causes = {name: either.join(say(language, f"slip.{slip}") for slip in slips) for name, slips in mistakes.items()}
    return [
        paper.variant,
        say(language, "practice.csv.class_link" if paper.dealt else "practice.csv.own_link"),
        _score(paper, len(heads)),
        len(answers),
        *(verdicts[verdict] for verdict in ("right", "follows", "wrong", "outdated")),
        len(mistakes),
        "; ".join(
            f"{head}: {causes[name] or say(language, 'practice.other_slip')}"
            for name, head in heads.items()
            if name in causes
        ),
        *(localise(f"{answers[name].value:.15G}", language) if name in answers else "" for name in heads),
    ]


def results_csv(database: Database, practice: PracticeSet, language: Language) -> bytes:
    """A row for each student, and for each variant that nobody has. The mark and the separators are what Excel expects.

    Every cell is a number or our own words, so none can hold a formula.
    """
    papers = _papers(database, practice.id)
    dealt = {paper.variant for paper in papers if paper.dealt}
    heads = {name: plain(symbol) for name, symbol in symbols(database, practice).items()}
    columns = ("variant", "link", "score", "filled", "right", "follows", "wrong", "outdated", "mistakes", "slips")
    text = io.StringIO()
    writer = csv.writer(text, delimiter=csv_separator(language))
    writer.writerow([*(say(language, f"practice.csv.{column}") for column in columns), *heads.values()])
    writer.writerows(
        _row(paper, heads, language) for paper in papers if paper.dealt or paper.answers or paper.variant not in dealt
    )
    return text.getvalue().encode("utf-8-sig")
