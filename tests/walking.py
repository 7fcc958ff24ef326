"""Walks a lesson by its buttons, and holds the numbers in its texts to those that come out."""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from unittest.mock import patch

import numpy as np

from chalknet.classroom.desks import lesson_moves, lesson_plan
from chalknet.classroom.desks.commands import GoToStep
from chalknet.classroom.desks.desk import Desk
from chalknet.core.predict import predict
from chalknet.core.problem import at_rest
from chalknet.core.trace import trace
from chalknet.frames.results import _symptoms
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About, Snapshot
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import finish, never
from chalknet.teach.lessons import lessons
from chalknet.teach.lessons.steps import LessonStep
from chalknet.teach.scores import score

_NUMBER = re.compile(r"[−+]?\d+(?:\.\d+)?")


def numbers_in(text, language):
    """As written, but for the small whole numbers that name things, such as "neuron 1" and "2-2-1"."""
    plain = re.sub(r"(?<=\d)\xa0(?=\d)", "", text).replace(",", "" if language == "en" else ".")
    return {number for number in _NUMBER.findall(plain) if "." in number or abs(_value(number)) > 9}


def _value(number):
    return float(number.replace("−", "-"))


def _rounds_to(value, number):
    return abs(value - _value(number)) <= 0.5000001 * 10.0 ** -len(number.partition(".")[2])


@dataclass
class Reached:
    """The run once a step is done."""

    step: LessonStep
    run: Snapshot
    given: list[float] = field(default_factory=list)

    def __post_init__(self):
        run, moment = self.run, self.run.moment
        self.setup, self.network, self.weights = run.setup, moment.problem.network, moment.state.weights
        self.updates, self.epochs = run.cursor.updates, run.cursor.updates // moment.problem.per_epoch
        self.error, self.test_error = moment.errors
        self.trace, self.status = moment.trace, run.status
        self.first_trace = trace(run.setup.problem, run.setup.start)

    @property
    def answers(self):
        """[training row][output]"""
        return predict(self.network, self.weights, self.setup.data.inputs)

    @property
    def diagnoses(self):
        return {found.kind for found in _symptoms(self.run)}

    def score(self, test=False):
        return score(self.network, self.weights, self.setup.data, test)

    def says(self, *values):
        """Each of these stands in the step's texts, rounded. Together, such calls must cover all of its numbers."""
        for value in values:
            assert any(_rounds_to(value, number) for number in self.numbers("en")), (self.step.name, value)
        self.given += values

    def says_learnt(self, goal):
        assert (self.status, self.diagnoses) == ("converged", set())
        assert self.error < goal
        assert self.setup.data.levels is None or self.score().accuracy == 1
        self.says(goal)

    def numbers(self, language):
        texts = filter(None, (self.step.text, self.step.button, self.step.seen))
        return numbers_in(" ".join(text[language] for text in texts), language)

    def check_numbers(self):
        assert self.numbers("ru") == self.numbers("en"), self.step.name
        unchecked = {n for n in self.numbers("en") if not any(_rounds_to(value, n) for value in self.given)}
        assert not unchecked, f"No `says` covers {unchecked} in the step {self.step.name}"


@contextmanager
def walked(name, nudge=0.0):
    """Gives each step's result. `nudge` moves the starting weights as another CPU's rounding would, or harder."""
    plan = lesson_plan.Plan(name, lessons.lesson(name))
    setup = plan.start.setup
    noise = np.random.default_rng(0).normal(0, nudge, setup.start.weights.shape)
    plan.start = replace(plan.start, setup=replace(setup, start=at_rest(setup.start.weights * (1 + noise))))
    run = Run(Timeline(plan.start.setup), About(lesson=name, notation=plan.lesson.notation))
    desk, reached = Desk(id="", key="", run=run.id), []
    with patch.dict(lesson_plan._plans, {name: plan}):
        for n, step in enumerate(plan.steps):
            acts = step.walk is not None or step.train or step.change
            place = plan.place(n, run.snapshot())
            assert (place.step, place.status) == (n, "ready" if acts else "done"), step.name
            desk, run = finish(lesson_moves.go_to_step(desk, run, GoToStep(do="lesson_step", step=n), never))
            place = plan.place(n, run.snapshot())
            assert (place.step, place.status) == (n, "done"), step.name
            reached.append(Reached(step, run.snapshot()))
    yield reached
    for each in reached:
        each.check_numbers()
