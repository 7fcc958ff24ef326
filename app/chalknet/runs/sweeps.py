"""Sweeps: a grid of settings × seeds, checked whole, then trained in lanes that share the runs between them."""

import itertools
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Discriminator, Field, Tag, TypeAdapter, model_validator

from chalknet import budgets, limits
from chalknet.core.buffers import RUNS
from chalknet.core.network import Network
from chalknet.core.problem import Problem, State
from chalknet.data.dataset import Dataset
from chalknet.data.resolve import resolve
from chalknet.messages import Language, say
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import calls, setups
from chalknet.runs.commands import Name
from chalknet.runs.training import train_seeds
from chalknet.runs.work import PIECE, Halt, Work
from chalknet.spec.faults import parse
from chalknet.spec.learning import check_learns
from chalknet.spec.model import Seed, Spec, Stop
from chalknet.spec.network import Layered, Recurrent
from chalknet.spec.setup import Setup, build, start_of
from chalknet.spec.weights import paths_to
from chalknet.spec.wiring import wired

_PATH = re.compile(r"(network|data|training|stop)(\.(0|[1-9][0-9]{0,6}|[a-z_][a-z0-9_]*))+")
# Written-out weights would not fit these settings, or would leave them without effect.
_NEEDS_NEW_WEIGHTS = re.compile(r"network\.(init(\..*)?|inputs|neurons|fed|layers(\.\d+(\.size)?)?)")
_WEIGHT_KEYS = ("weights", "lateral", "biases")
_SAMPLES_WORTH_PACKS = 1_000_000
_as_json = partial(json.dumps, ensure_ascii=False, default=str)

Settings = dict[str, Any]
SweepStatus = Literal["running", "done", "cancelled", "timeout"]
Values = Annotated[list[Any], Field(max_length=limits.SWEEP_RUNS)]
Seeds = Annotated[
    Annotated[int, Field(ge=1, strict=True), Tag("<count>")]
    | Annotated[list[Seed], Field(min_length=1, fail_fast=True), Tag("<list>")],
    Discriminator(lambda seeds: "<list>" if isinstance(seeds, list) else "<count>"),
]


class Job(Spec):
    stop: Stop


class SweepRequest(Job):
    grid: dict[Name, Values] = Field({}, description="Values to try, by dotted path, such as training.rate.")
    seeds: Seeds | None = Field(None, description="A list, or n for 0 … n − 1. Left out: the spec's own seed.")
    keep_weights: bool | None = Field(
        None,
        description="Whether runs start from the spec's written-out weights. By default they do, unless `seeds` is "
        "given or the grid varies the network's shape or `init`.",
    )

    @property
    def total(self) -> int:
        seeds = len(self.seeds) if isinstance(self.seeds, list) else self.seeds or 1
        return seeds * math.prod(map(len, self.grid.values()))

    @property
    def keeps_weights(self) -> bool:
        if self.keep_weights is None:
            return self.seeds is None and not any(map(_NEEDS_NEW_WEIGHTS.fullmatch, self.grid))
        return self.keep_weights

    @model_validator(mode="after")
    def _grid_is_sound(self) -> Self:
        size = 0
        for path, values in self.grid.items():
            field = f"grid.{path}"
            if not _PATH.fullmatch(path):
                raise Refusal(field, "grid_path")
            if path == "training.seed":
                raise Refusal(field, "grid_seed")
            if not values:
                raise Refusal(field, "grid_empty")
            if (size := size + len(path) + max(map(len, map(_as_json, values)))) > limits.SWEEP_SETTINGS_LENGTH:
                raise TooLarge(field, "grid_too_wide", limit=limits.SWEEP_SETTINGS_LENGTH)
            if not self.keeps_weights and path.startswith("network") and set(path.split(".")) & {*_WEIGHT_KEYS}:
                raise Refusal(field, "grid_weights")
        for path, other in itertools.permutations(self.grid, 2):
            if path.startswith(f"{other}."):
                raise Refusal(f"grid.{path}", "grid_overlap", other=other)
        if self.total > limits.SWEEP_RUNS:
            raise TooLarge("grid" if self.grid else "seeds", "sweep_too_large", limit=limits.SWEEP_RUNS)
        return self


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


_JOB = TypeAdapter(Job)


def _put(within: Any, keys: list[str], value: Any, path: str) -> Any:
    """A copy of `within` that has `value` at `keys`. Only what lies on the way is copied."""
    if not keys:
        return value
    key, *rest = keys
    if isinstance(within, dict):
        return {**within, key: _put(within.get(key, {}), rest, value, path)}
    if not (isinstance(within, list) and key.isdecimal() and (n := int(key)) < len(within)):
        raise Refusal(f"grid.{path}", "grid_no_such_part", part=key)
    return [*within[:n], _put(within[n], rest, value, path), *within[n + 1 :]]


def _sections(request: SweepRequest) -> dict[str, Any]:
    """The request's four parts as they were written, so that defaults which depend on a setting follow it."""
    network = request.network.model_dump(exclude_unset=True, exclude_none=True)
    if not request.keeps_weights:  # the links that are null stay absent
        shape = wired(request.network, request.network.shape())
        network["absent"] = paths_to(shape, shape.absent)
    for holder in () if request.keeps_weights else network.get("layers", [network]):
        for key in _WEIGHT_KEYS:
            holder.pop(key, None)
    training, stop = (part.model_dump(exclude_unset=True) for part in (request.training, request.stop))
    return {"network": network, "data": dict(request.data), "training": training, "stop": stop}


@dataclass(frozen=True, eq=False)
class _Shape:
    """One of a grid's different networks."""

    spec: Layered | Recurrent
    network: Network

    def start(self, seed: int) -> State:
        return start_of(self.spec, self.network, seed)


@dataclass(frozen=True, eq=False)
class _Point:
    settings: Settings
    job: Job
    data: Dataset
    shape: _Shape
    problem: Problem


def _setup_of(point: _Point, seed: int) -> Setup:
    return Setup(point.job, point.data, point.problem.with_seed(seed), point.shape.start(seed))


def _with_grid_path(refusal: Refusal, settings: Settings) -> Refusal:
    """The refusal under the grid's path if one is at fault, and with the settings that met it."""
    if not settings:
        return refusal
    field = refusal.field
    named = [path for path in settings if f"{field}.".startswith(f"{path}.") or path.startswith(f"{field}.")]
    shown = ", ".join(f"{path} = {_as_json(settings[path])}" for path in named or settings)
    return _AtPoint(refusal, f"grid.{max(named[0], field, key=len)}" if named else field, shown)


class _AtPoint(Refusal):
    """It keeps the cause, which a client may say in its own language."""

    def __init__(self, refusal: Refusal, field: str, settings: str) -> None:
        super().__init__(field, refusal.cause, **refusal.values, settings=settings)
        self.status = refusal.status

    def reason(self, language: Language = "en") -> str:
        return f"{super().reason(language)} {say(language, 'sweep.at', settings=self.values['settings'])}"


def _points(request: SweepRequest, tables: setups.Tables, own_data: Dataset | None) -> Iterator[_Point]:
    """Each point of the grid, checked. A network or data that points share is read once and held once."""
    written, held = _sections(request), 0
    shapes: dict[object, _Shape] = {}
    sources: dict[object, tuple[Any, Dataset]] = {}
    for choice in itertools.product(*map(enumerate, request.grid.values())):
        settings = {path: value for path, (_, value) in zip(request.grid, choice, strict=True)}
        network_key, data_key = (
            tuple(n for path, (n, _) in zip(request.grid, choice, strict=True) if path.startswith(section))
            for section in ("network", "data")
        )
        given = written
        for path, value in settings.items():
            given = _put(given, path.split("."), value, path)
        known = {"network": shapes[network_key].spec} if network_key in shapes else {}
        if data_key in sources or not data_key:
            known["data"] = sources[data_key][0] if data_key else request.data  # type: ignore[assignment]
        try:
            job = parse(_JOB, given | known)
            if job.stop.updates is job.stop.epochs is None:
                raise Refusal("stop", "sweep_no_end")
            if data_key not in sources:
                data = own_data if own_data and not data_key else resolve(job.data, tables)
                sources[data_key] = job.data, data
                held += data.inputs.size + data.targets.size + data.test_inputs.size + data.test_targets.size
            setup = build(job, sources[data_key][1])
        except Refusal as refusal:
            raise _with_grid_path(refusal, settings) from None
        if network_key not in shapes:
            network = setup.problem.network
            shapes[network_key] = _Shape(job.network, network)
            held += 64 * len(network.columns) + network.parameters * request.keeps_weights
        if held > limits.SWEEP_NUMBERS:
            raise TooLarge("grid", "sweep_too_heavy", limit=limits.SWEEP_NUMBERS)
        budgets.need("sweep", 8 * held + 3_000 * request.total)
        shape = shapes[network_key]
        check_learns(own := setup.problem.network)  # it also depends on the rule and on the data
        yield _Point(
            settings,
            job,
            setup.data,
            shape,
            replace(setup.problem, network=shape.network if shape.network == own else own),
        )


class Sweep:
    """First `check`, then any number of `lane`s at once, in any threads. `halt` must stay true once it is."""

    def __init__(self, request: SweepRequest, halt: Halt) -> None:
        self.total, self._request, self._halt = request.total, request, halt
        self._points: list[_Point] = []
        self._seeds = range(request.seeds) if isinstance(request.seeds, int) else request.seeds or ()
        self._turns = itertools.count()
        self._rows: list[SweepRow | None] = [None] * self.total
        self._ended: list[None] = []  # appending is safe from any thread, as adding 1 is not
        self._start: Callable[[_Shape, int], State] = lru_cache(maxsize=RUNS)(_Shape.start)

    @property
    def finished(self) -> int:
        return len(self._ended)

    def check(self, tables: setups.Tables = setups.no_tables, own_data: Dataset | None = None) -> Work[None]:
        """Refuses a grid with any bad point. `own_data` stands for the spec's `data`, as a lesson's rows do."""
        yield PIECE
        seeds_matter = len(self._seeds) < 2
        for point in _points(self._request, tables, own_data):
            self._points.append(point)
            seeds_matter = seeds_matter or self._depends_on_seed(point)
            if self._halt():
                return
            yield PIECE
        if not seeds_matter:
            raise Refusal("seeds", "seeds_change_nothing")

    def _depends_on_seed(self, point: _Point) -> bool:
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

    def _seeds_at_once(self, point: _Point) -> int:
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
                raise _with_grid_path(Refusal("network", "overflow"), {**point.settings, "seed": seed})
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
        return [partial(_setup_of, self._points[n // seeds], row.seed) for n, row in enumerate(self._rows) if row]

    def table(self, unfinished: SweepStatus) -> SweepTable:
        """`unfinished` is the status to give if some runs have not ended. While `running`, there are no rows."""
        return SweepTable(
            status="done" if self.finished == self.total and unfinished != "running" else unfinished,
            total=self.total,
            finished=self.finished,
            keep_weights=self._request.keeps_weights,
            rows=[] if unfinished == "running" else [row for row in self._rows if row is not None],
        )
