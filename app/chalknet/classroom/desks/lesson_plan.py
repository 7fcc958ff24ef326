"""A lesson's steps as places that a run can be at, and which of them it is at.

A desk stores only a step's number. Whether that step is done is read off the run, so the lesson keeps up with a teacher
who uses the keys or the set-up panel instead of its button, and never says that something was seen when it was not.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from chalknet.refusals import Refusal
from chalknet.runs.changes import changed
from chalknet.runs.commands import Change
from chalknet.runs.setups import no_tables, prepare_lesson
from chalknet.runs.snapshot import Snapshot
from chalknet.spec.faults import parse
from chalknet.spec.model import Stop
from chalknet.spec.setup import Setup
from chalknet.store.database import content_id
from chalknet.teach.formulas.notation import Route
from chalknet.teach.lessons import lessons
from chalknet.teach.lessons.steps import LessonStep, StepChange
from chalknet.teach.outline import outline

_CHANGE = TypeAdapter(Change)


class LessonPlace(BaseModel):
    name: str
    step: int = Field(description="Counted from 0.")
    status: Literal["ready", "done", "astray"] = Field(
        description="`astray`: the run has a set-up that the lesson did not ask for, and the button will leave it."
    )
    version: str = Field(description="It changes when the lesson's words or steps do.")


@dataclass(frozen=True)
class Station:
    """Where a step ends: on a beat of the first update or, with a `stop`, where training does."""

    setup: Setup
    route: Route
    beat: int = 0
    stop: Stop | None = None

    def fits(self, run: Snapshot) -> bool:
        """Whether the run has this set-up, wherever its cursor is."""
        ours, theirs = self.setup, run.setup
        return (
            not any(edit.updates or edit.weights for edit in run.edits)
            and run.moment.problem.rule == ours.problem.rule
            and theirs.problem.network == ours.problem.network
            and np.array_equal(theirs.start.weights, ours.start.weights)
            and has_same_rows(ours, theirs)
        )

    def is_shown_by(self, run: Snapshot) -> bool:
        return self.fits(run) and (self.stop is not None or run.about.notation.route == self.route)

    @property
    def end(self) -> tuple[int, int]:
        return (self.stop.last_update(self.setup.problem.per_epoch), 0) if self.stop else (0, self.beat)

    def is_passed_by(self, run: Snapshot) -> bool:
        return (run.cursor.updates, run.beat) > self.end

    def is_reached_by(self, run: Snapshot) -> bool:
        if (run.cursor.updates, run.beat) >= self.end:
            return True
        if self.stop is None or not run.cursor.updates:
            return False
        return run.status == "diverged" or run.moment.errors[0] < (self.stop.error or 0)


def has_same_rows(one: Setup, other: Setup) -> bool:
    ours, theirs = one.data, other.data
    return ours is theirs or (
        np.array_equal(ours.inputs, theirs.inputs) and np.array_equal(ours.targets, theirs.targets)
    )


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict) and new.get("kind", old.get("kind")) == old.get("kind"):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


def _changed(start: Setup, change: StepChange) -> Setup:
    """As the set-up panel would do it after Reset, so that either way gives the same numbers."""
    if change == StepChange():
        return start
    network = _merged(start.network_with(None).model_dump(), change.network) if change.network else None
    given = {"do": "change", "network": network, "training": change.training, "keep_weights": change.keep_weights}
    return changed(start, start.start.weights, start.spec.training, parse(_CHANGE, given), no_tables, False).setup


def _beat(setup: Setup, route: Route, walk: str | int) -> int:
    beats = outline(setup.problem.network, setup.problem.batch_size(0), route)
    if isinstance(walk, int):
        return min(walk, beats.beats - 1)
    first = next((first for phase, first, _ in beats.phases() if phase == walk), None)
    if first is None:
        raise Refusal("walk", "step_no_phase", phase=walk)
    last = first
    while (after := beats.after(last, "phase")) is not None and beats.spot(after).phase == walk:
        last = after
    return last


class Plan:
    def __init__(self, name: str, lesson: lessons.Lesson) -> None:
        self.name = name
        self.lesson = lesson
        # A lesson without steps has one thing to say.
        self.steps = lesson.steps or (LessonStep(text=lesson.summary or lesson.title),)
        self.version = content_id(lesson.model_dump_json(exclude={"spec", "dataset"}).encode())[:8]

    @cached_property
    def start(self) -> Station:
        return Station(prepare_lesson(self.lesson), self.lesson.notation.route)

    @cached_property
    def stations(self) -> list[Station]:
        stations, change = [self.start], StepChange()
        for n, step in enumerate(self.steps):
            before = stations[-1]
            try:
                setup = before.setup
                if step.change and step.change != change:
                    setup = _changed(self.start.setup, step.change)
                stations.append(self._station(step, setup, before))
            except Refusal as refusal:
                if refusal.is_for_lack_of_room:
                    raise
                damaged = Refusal(f"steps.{n}", "step_damaged", step=n + 1)
                damaged.because = refusal
                raise damaged from None
            change = step.change or change
        return stations[1:]

    def check(self) -> None:
        """Refuses the first step that cannot be done."""
        _ = self.stations

    def _station(self, step: LessonStep, setup: Setup, before: Station) -> Station:
        route = step.route or before.route
        if step.train:
            stop = Stop(updates=step.train.updates, epochs=step.train.epochs, error=step.train.error)
            return Station(setup, route, stop=self.lesson.stop if stop == Stop() else stop)
        if step.walk is not None:
            return Station(setup, route, _beat(setup, route, step.walk))
        return before if (setup, route) == (before.setup, before.route) else Station(setup, route)

    def follows_on(self, n: int) -> bool:
        """Whether step n goes on from where the step before it left the run."""
        if not 0 < n < len(self.steps):
            return False
        before, here = self.stations[n - 1 : n + 1]
        return (before.setup, before.route) == (here.setup, here.route) and before.end <= here.end

    def beginning(self, n: int) -> Station:
        here = self.stations[n]
        return self.stations[n - 1] if self.follows_on(n) else Station(here.setup, here.route)

    def _has_left(self, n: int, run: Snapshot) -> bool:
        here, after = self.stations[n : n + 2]
        return here.is_passed_by(run) or (after != here and after.is_reached_by(run))

    def _fitting(self, n: int, run: Snapshot) -> int | None:
        """The first step from n on whose set-up and route the run has."""
        stations = self.stations
        found = next((m for m in range(n, len(stations)) if stations[m].is_shown_by(run)), None)
        # Training can be reached by either route, but an untrained run on the other route has not left its walk.
        if found is not None and found > n and stations[found].stop and stations[n].fits(run):
            return found if run.cursor.updates else None
        return found

    def place(self, step: int, run: Snapshot) -> LessonPlace | None:
        """The step nearest to the stored one that the run is in. A run on other data has left the lesson."""
        stations = self.stations
        step = min(step, len(stations) - 1)
        n = self._fitting(step, run)
        if n is None:
            if not has_same_rows(self.start.setup, run.setup):
                return None
            is_known = any(station.fits(run) for station in (self.start, *stations))
            return LessonPlace(
                name=self.name, step=step, status="ready" if is_known else "astray", version=self.version
            )
        while self.follows_on(n) and not stations[n - 1].is_reached_by(run):
            n -= 1
        while self.follows_on(n + 1) and self._has_left(n, run):
            n += 1
        is_done = stations[n].is_reached_by(run)
        return LessonPlace(name=self.name, step=n, status="done" if is_done else "ready", version=self.version)


_plans: dict[str, Plan] = {}


def plan_of(name: str) -> Plan:
    """Made anew whenever the lesson's file changes."""
    lesson = lessons.lesson(name)
    plan = _plans.get(name)
    if plan is None or plan.lesson is not lesson:
        plan = _plans[name] = Plan(name, lesson)
    return plan


def place_of(step: int | None, run: Snapshot) -> LessonPlace | None:
    """None if the steps are put away, or the run is no lesson's, or that lesson is gone or damaged."""
    if step is None or not run.about.lesson:
        return None
    try:
        return plan_of(run.about.lesson).place(step, run)
    except Refusal:
        return None
