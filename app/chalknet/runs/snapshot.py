"""A run at one instant, frozen: what pages are shown, what REST answers and what the store writes."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from pydantic import Field

from chalknet import limits
from chalknet.core.network import Floats
from chalknet.core.problem import Problem, State
from chalknet.core.trace import Trace, trace
from chalknet.model import Model
from chalknet.runs.commands import Bookmark, Name, Place
from chalknet.runs.edits import Edit
from chalknet.runs.identity import Identity
from chalknet.runs.timeline import Timeline
from chalknet.runs.training import Status
from chalknet.runs.work import PIECE
from chalknet.spec.model import Count, Stop, Training
from chalknet.spec.network import Recurrent
from chalknet.spec.setup import Errors, Setup
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import Outline, outline

_FEW_PARAMETERS = 4_000
RunStatus = Literal[Status, "ready"]
Point = tuple[Count, float, float | None]


def _if_finite(error: float | None) -> float | None:
    return error if error is not None and math.isfinite(error) else None


def finite_points(history: Mapping[int, Errors]) -> list[Point]:
    """(updates, error, test error). The test rows' error can overflow before training diverges, and is then None."""
    return [(n, error, _if_finite(test)) for n, (error, test) in history.items()]


class About(Model):
    """What a run says of itself, apart from its numbers."""

    name: Name = ""
    lesson: Name | None = Field(None, description="The lesson that the run began as.")
    altered: bool = Field(False, description="Whether its shape, data or start differ from that lesson's.")
    handmade: bool = Field(False, description="Whether it holds weights or rows that its owner typed or imported.")
    goal: Stop | None = Field(None, description="Where the page's Train and Play stop, if its owner has said.")
    notation: Notation = Notation()
    bookmarks: list[Bookmark] = Field([], max_length=limits.BOOKMARKS)
    selected: Place | None = None


@dataclass(frozen=True, eq=False)
class Moment:
    """The weights after some number of updates, and the update that comes next."""

    setup: Setup
    training: Training
    problem: Problem
    state: State
    measured: Errors | None = None  # if the history already has them
    serial: int = field(default_factory=itertools.count().__next__)  # tells moments apart without keeping them alive

    @cached_property
    def trace(self) -> Trace:
        return trace(self.problem, self.state)

    @cached_property
    def errors(self) -> Errors:
        error, test = self.measured or self.setup.errors(self.state.weights)
        return error, _if_finite(test)

    @property
    def cost(self) -> float:
        """Roughly the seconds that a pass over the data and a look at every weight take."""
        rows = len(self.problem.x) + len(self.setup.data.test_inputs)
        return self.problem.error_seconds(rows) + (PIECE if self.problem.network.parameters > _FEW_PARAMETERS else 0)

    def update(self, notation: Notation) -> Update:
        network = self.setup.spec.network
        return Update(self.trace, notation, network.decay if isinstance(network, Recurrent) else None)


@dataclass(frozen=True, eq=False)
class Snapshot:
    identity: Identity
    kept: bool
    about: About
    timeline: Timeline  # a copy, which nothing moves
    moment: Moment
    beat: int
    status: RunStatus
    goal: float | None  # the error that training was last asked to get below
    before_changes: tuple["Snapshot", ...]

    @property
    def id(self) -> str:
        return self.identity.id

    @property
    def setup(self) -> Setup:
        return self.timeline.setup

    @property
    def outline(self) -> Outline:
        problem = self.moment.problem
        return outline(problem.network, problem.batch_size(self.moment.state.updates), self.about.notation.route)

    @property
    def cursor(self) -> State:
        """As training left it, without the edits made there."""
        return self.timeline.cursor

    @property
    def head(self) -> State:
        return self.timeline.head

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.timeline.edits

    @property
    def start_weights(self) -> Floats:
        """With those that were typed before the first update."""
        return self.timeline.schedule.edited(self.setup.start).weights

    @property
    def history(self) -> Mapping[int, Errors]:
        return self.timeline.history.by_update

    def curve(self, most: int | None = None) -> list[Point]:
        """(updates, error, test error) from the start to the head, thinned to about `most` points."""
        every = len(self.history) // most + 1 if most else 1
        points = dict(itertools.islice(self.history.items(), 0, None, every))
        if self.head.updates not in points:
            at_head = self.moment
            if self.cursor.updates != self.head.updates:
                at_head = replace(self.moment, state=self.head, measured=None)
            points[self.head.updates] = at_head.errors
        return finite_points(points)
