"""A sweep's request, and the points of its grid: each a spec of its own, checked before any is trained."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, TypeAdapter, model_validator

from chalknet import budgets, limits
from chalknet.core.network import Network
from chalknet.core.problem import Problem, State
from chalknet.data.dataset import Dataset
from chalknet.data.resolve import resolve
from chalknet.messages import Language, say
from chalknet.refusals import Refusal, TooLarge
from chalknet.runs import setups
from chalknet.runs.commands import Name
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
_as_json = partial(json.dumps, ensure_ascii=False, default=str)

Settings = dict[str, Any]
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
class Shape:
    """One of a grid's different networks."""

    spec: Layered | Recurrent
    network: Network

    def start(self, seed: int) -> State:
        return start_of(self.spec, self.network, seed)


@dataclass(frozen=True, eq=False)
class Point:
    settings: Settings
    job: Job
    data: Dataset
    shape: Shape
    problem: Problem

    def setup(self, seed: int) -> Setup:
        return Setup(self.job, self.data, self.problem.with_seed(seed), self.shape.start(seed))


def with_grid_path(refusal: Refusal, settings: Settings) -> Refusal:
    """The refusal under the grid's path if one is at fault, and with the settings that met it."""
    if not settings:
        return refusal
    field = refusal.field
    named = [path for path in settings if f"{field}.".startswith(f"{path}.") or path.startswith(f"{field}.")]
    shown = ", ".join(f"{path} = {_as_json(settings[path])}" for path in named or settings)
    return GridRefusal(refusal, f"grid.{max(named[0], field, key=len)}" if named else field, shown)


class GridRefusal(Refusal):
    """It keeps the cause, which a client may say in its own language."""

    def __init__(self, refusal: Refusal, field: str, settings: str) -> None:
        super().__init__(field, refusal.cause, **refusal.values, settings=settings)
        self.status = refusal.status

    def reason(self, language: Language = "en") -> str:
        return f"{super().reason(language)} {say(language, 'sweep.at', settings=self.values['settings'])}"


def points_of(request: SweepRequest, tables: setups.Tables, own_data: Dataset | None) -> Iterator[Point]:
    """Each point of the grid, checked. A network or data that points share is read once and held once."""
    written, held = _sections(request), 0
    shapes: dict[object, Shape] = {}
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
            raise with_grid_path(refusal, settings) from None
        if network_key not in shapes:
            network = setup.problem.network
            shapes[network_key] = Shape(job.network, network)
            held += 64 * len(network.columns) + network.parameters * request.keeps_weights
        if held > limits.SWEEP_NUMBERS:
            raise TooLarge("grid", "sweep_too_heavy", limit=limits.SWEEP_NUMBERS)
        budgets.need("sweep", 8 * held + 3_000 * request.total)
        shape = shapes[network_key]
        check_learns(own := setup.problem.network)  # it also depends on the rule and on the data
        yield Point(
            settings,
            job,
            setup.data,
            shape,
            replace(setup.problem, network=shape.network if shape.network == own else own),
        )
