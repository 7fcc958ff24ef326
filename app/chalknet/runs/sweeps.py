"""Sweeps: a grid of settings × seeds, checked whole, then trained in lanes that share the runs between them."""

import itertools
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Literal

from pydantic import BaseModel, Field

from chalknet.core.buffers import RUNS
from chalknet.core.problem import State
from chalknet.data.dataset import Dataset
from chalknet.refusals import Refusal
from chalknet.runs import calls, setups
from chalknet.runs.grids import Point, Shape, SweepRequest, points_of, with_grid_path
from chalknet.runs.training import train_seeds
from chalknet.runs.work import PIECE, Halt, Work
from chalknet.spec.setup import Setup

_SAMPLES_WORTH_PACKS = 1_000_000
SweepStatus = Literal["running", "done", "cancelled", "timeout"]


class SweepRow(calls.Result):
    """A run that was under way when the sweep was stopped has the status `timeout`."""

    settings: dict[str, Any]
    seed: int


class SweepTable(BaseModel):
    status: SweepStatus
    total: int
    finished: int = Field(description="How many runs have come to their own end.")
    keep_weights: bool = Field(description="Whether the runs started from the spec's written-out weights, if any.")
    rows: list[SweepRow] = Field(description="In the grid's order: its last path varies fastest, then the seed.")


class Sweep:
    """First `check`, then any number of `lane`s at once, in any threads. `halt` must stay true once it is."""

    def __init__(self, request: SweepRequest, halt: Halt) -> None:
        self.total, self._request, self._halt = request.total, request, halt
        self._points: list[Point] = []
        self._seeds = range(request.seeds) if isinstance(request.seeds, int) else request.seeds or ()
        self._turns = itertools.count()
        self._rows: list[SweepRow | None] = [None] * self.total
        self._ended: list[None] = []  # appending is safe from any thread, as adding 1 is not
        self._start: Callable[[Shape, int], State] = lru_cache(maxsize=RUNS)(Shape.start)

    @property
    def finished(self) -> int:
        return len(self._ended)

    def check(self, tables: setups.Tables = setups.no_tables, own_data: Dataset | None = None) -> Work[None]:
        """Refuses a grid with any bad point. `own_data` stands for the spec's `data`, as a lesson's rows do."""
        yield PIECE
        seeds_matter = len(self._seeds) < 2
        for point in points_of(self._request, tables, own_data):
            self._points.append(point)
            seeds_matter = seeds_matter or self._depends_on_seed(point)
            if self._halt():
                return
            yield PIECE
        if not seeds_matter:
            raise Refusal("seeds", "seeds_change_nothing")

    def _depends_on_seed(self, point: Point) -> bool:
        first, second = (self._start(point.shape, seed).weights for seed in (0, 1))
        return (point.problem.rule.shuffled and point.problem.per_epoch > 1) or bool((first != second).any())

    def lane(self) -> Work[None]:
        """Trains one run, or one pack of seeds, after another until none is left.

        Every point has its first turn before any has its second, so a sweep cut short still covers the grid.
        """
        yield PIECE
        while not self._halt() and (turn := next(self._turns)) < self.total:
            nth_seed, nth_point = divmod(turn, len(self._points))
            at_once = self._seeds_at_once(self._points[nth_point])
            if nth_seed % at_once == 0:
                yield from self._train(nth_point, nth_seed, at_once)

    def _seeds_at_once(self, point: Point) -> int:
        """Packs have machine code of their own, which a short sweep should not wait for."""
        problem, stop = point.problem, point.job.stop
        samples = self.total * stop.last_update(problem.per_epoch) * problem.rule.batch
        return RUNS if samples >= _SAMPLES_WORTH_PACKS and problem.suits_packs(stop.error or 0.0) else 1

    def _train(self, nth_point: int, nth_seed: int, count: int) -> Work[None]:
        point = self._points[nth_point]
        problem, stop = point.problem, point.job.stop
        seeds = self._seeds[nth_seed : nth_seed + count] or [point.job.training.seed]
        starts = {seed: self._start(point.shape, seed) for seed in seeds}
        for seed, start in starts.items():
            if not problem.is_finite(start):
                raise with_grid_path(Refusal("network", "overflow"), {**point.settings, "seed": seed})
        end = stop.last_update(problem.per_epoch)
        ended = yield from train_seeds(problem, starts, end, stop.error or 0.0, self._halt)
        for place, seed in enumerate(seeds, nth_point * max(1, len(self._seeds)) + nth_seed):
            yield problem.error_seconds(len(problem.x))
            result = calls.result(Setup(point.job, point.data, problem, starts[seed]), *ended[seed])
            self._rows[place] = SweepRow(**vars(result), settings=point.settings, seed=seed)
            if result.status != "timeout":
                self._ended.append(None)

    def setups(self) -> list[Callable[[], Setup]]:
        """For each row of `table`, a way to its start, so that it can be trained again."""
        seeds = max(1, len(self._seeds))
        return [partial(self._points[n // seeds].setup, row.seed) for n, row in enumerate(self._rows) if row]

    def table(self, unfinished: SweepStatus) -> SweepTable:
        """`unfinished` is the status to give if some runs have not ended. While `running`, there are no rows."""
        return SweepTable(
            status="done" if self.finished == self.total and unfinished != "running" else unfinished,
            total=self.total,
            finished=self.finished,
            keep_weights=self._request.keeps_weights,
            rows=[] if unfinished == "running" else [row for row in self._rows if row is not None],
        )
