"""A run at one instant, frozen: what pages are shown, what REST answers and what the store writes."""

import itertools
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from pydantic import Field

from chalknet import limits
from chalknet.core.problem import Problem, State
from chalknet.core.trace import Trace, trace
from chalknet.model import Model
from chalknet.runs.commands import Bookmark, Name, Place
from chalknet.runs.timeline import Edit, Errors
from chalknet.runs.training import Status
from chalknet.runs.work import PIECE
from chalknet.spec.model import Count, Stop, Training
from chalknet.spec.network import Recurrent
from chalknet.spec.setup import Setup
from chalknet.teach.formulas.notation import Notation
from chalknet.teach.formulas.quantities import Update
from chalknet.teach.outline import Outline, outline

_FEW_PARAMETERS = 4_000
_HAND_OVER_SECONDS = 3 * 3600
RunStatus = Literal[Status, "ready"]
Point = tuple[Count, float, float | None]


def finite_points(history: Mapping[int, Errors]) -> list[Point]:
    """(updates, error, test error). The test rows' error can overflow before training diverges, and is then None."""
    return [(n, error, test if test is None or math.isfinite(test) else None) for n, (error, test) in history.items()]


class About(Model):
    """What a run says of itself, apart from its numbers."""

    name: Name = ""
    lesson: Name | None = Field(None, description="The lesson that the run began as.")
    altered: bool = Field(False, description="Whether its shape, data or start differ from that lesson's.")
    handmade: bool = Field(False, description="Whether it holds weights or rows that its owner typed or imported.")
    goal: Stop | None = Field(None, description="Where play was last told to pause.")
    notation: Notation = Notation()
    bookmarks: list[Bookmark] = Field([], max_length=limits.BOOKMARKS)
    selected: Place | None = None


class Asked(Model):
    """A question on the beat that the run is at."""

    id: str
    digits: int
    revealed: bool = False


class Sharing(Model):
    code: str | None = Field(None, description="The short link is /{code}.")
    continued_in: str | None = Field(None, description="The run that followers should go on to.")
    handed_at: float = Field(0.0, description="When that was set, in seconds since 1970.")
    recalls: int = 0
    asked: Asked | None = None

    def now(self) -> "Sharing":
        """A hand-over lasts for a lecture. After that, the run's links lead to the run itself again."""
        lapsed = self.continued_in and time.time() - self.handed_at > _HAND_OVER_SECONDS
        return self.model_copy(update={"continued_in": None}) if lapsed else self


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
        w = self.state.weights
        error, test = self.measured or (self.problem.error(w), self.setup.test_error(w))
        return error, test if test is not None and math.isfinite(test) else None

    @property
    def outline(self) -> Outline:
        return outline(self.problem.network, self.problem.batch_size(self.state.updates))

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
    id: str
    key: str
    about: About
    sharing: Sharing
    status: RunStatus
    goal: float | None  # the error that training was last asked to get below
    moment: Moment
    beat: int
    cursor: State  # as training left it, without the edits made there
    head: State
    diverged: bool
    edits: tuple[Edit, ...]
    checkpoints: Mapping[int, State]
    history: Mapping[int, Errors]
    strides: tuple[int, int]  # of the checkpoints and of the history

    @property
    def setup(self) -> Setup:
        return self.moment.setup

    @property
    def states(self) -> dict[int, State]:
        """All that must be stored for the timeline to open as it is."""
        return {**self.checkpoints, self.cursor.updates: self.cursor, self.head.updates: self.head}

    def curve(self, most: int | None = None) -> list[Point]:
        """(updates, error, test error) from the start to the head, thinned to about `most` points."""
        every = len(self.history) // most + 1 if most else 1
        points, moment = dict(itertools.islice(self.history.items(), 0, None, every)), self.moment
        if self.head.updates not in points:
            at_head = (
                moment if self.cursor.updates == self.head.updates else replace(moment, state=self.head, measured=None)
            )
            points[self.head.updates] = at_head.errors
        return finite_points(points)
