"""The functions of `import chalknet`. The subcommands call the same ones."""

import os
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from threadpoolctl import threadpool_limits

from chalknet import limits
from chalknet.core.problem import State
from chalknet.data.importing.table import Table
from chalknet.data.resolve import resolve
from chalknet.data.sources import TableData
from chalknet.messages import Language
from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.runs import calls, gradient_check
from chalknet.runs.grids import Job, SweepRequest
from chalknet.runs.snapshot import Moment
from chalknet.runs.sweeps import Sweep
from chalknet.runs.training import Status
from chalknet.runs.work import finish
from chalknet.scripting.history import History
from chalknet.scripting.results import Traced, Trained
from chalknet.scripting.sources import Given, Source, TableSource, Target, lesson_fields, load, plain, table_from
from chalknet.scripting.swept import Swept
from chalknet.scripting.waiting import Progress, Waiter
from chalknet.spec.faults import parse
from chalknet.spec.model import Spec, Stop
from chalknet.spec.setup import Setup
from chalknet.teach.lessons import lessons


class _Look(Model):
    """The arguments that are no part of a spec."""

    update: Annotated[int, Field(ge=1, le=limits.UPDATES, strict=True)] = 1
    language: Language = "en"
    digits: Annotated[int, Field(ge=1, le=9, strict=True)] | None = None


_SPEC, _JOB, _SWEEP, _LOOK = TypeAdapter(Spec), TypeAdapter(Job), TypeAdapter(SweepRequest), TypeAdapter(_Look)


def lesson(name: str) -> dict[str, Any]:
    """A lesson's spec, with its `stop`, as a dict to change and pass on."""
    return lesson_fields(lessons.lesson(str(name)))


def read_table(file: TableSource, **options: Any) -> Table:
    """Reads a file or a DataFrame for `table=`. A file's options: encoding, separator, decimal, header, skip, sheet."""
    return table_from(file, options)


def _stop(updates: int | None, epochs: int | None, error: float | None) -> dict[str, Any] | None:
    given = {"updates": updates, "epochs": epochs, "error": error}
    return {key: value for key, value in given.items() if value is not None} or None


def _language(given: object) -> Language:
    return parse(_LOOK, {"language": given}).language


def _trained(setup: Setup, stop: Stop, waiter: Waiter, history: History | None = None) -> tuple[State, Status]:
    reached, end = 0, stop.last_update(setup.problem.per_epoch)

    def note(updates: int) -> None:
        nonlocal reached
        reached = updates

    work = history.train(stop, waiter.halted, note) if history else calls.train(setup, stop, waiter.halted, note)
    return waiter.wait_for([work], lambda: reached, end if end < limits.UPDATES else None)[0]


def train(
    spec: Source | None = None,
    *,
    updates: int | None = None,
    epochs: int | None = None,
    error: float | None = None,
    table: TableSource | None = None,
    target: Target | None = None,
    progress: Progress = True,
    language: Language = "en",
) -> Trained:
    """Trains until the first of `updates`, `epochs` and `error`. If none is given, the spec's own `stop` holds.

    With no spec, or one that has only `data`, a network, its training and its stop are fitted to the data.
    """
    language, waiter = _language(language), Waiter(progress, " updates")
    given = load(spec, table, target)
    job = given.parsed(_JOB, "stop", stop=_stop(updates, epochs, error))
    setup = given.prepare(job)
    history = History(setup)
    state, status = _trained(setup, job.stop, waiter, history)
    return waiter.hand_back(Trained(setup, job.stop, state, status, history, language))


def _moment(given: Given, update: int, progress: Progress) -> Moment:
    setup, waiter = given.prepare(given.parsed(_SPEC)), Waiter(progress, " updates")
    state, status = _trained(setup, Stop(updates=update - 1), waiter) if update > 1 else (setup.start, "limit")
    if status == "timeout" or waiter.interrupted:
        raise KeyboardInterrupt
    moment = Moment(setup, setup.spec.training, setup.problem, state)
    if status == "diverged" or not moment.trace.finite:
        raise Refusal("training.rate", "diverged_before", updates=state.updates, update=update)
    return moment


def trace(
    spec: Source | None = None,
    *,
    update: int = 1,
    language: Language = "en",
    digits: int | None = None,
    table: TableSource | None = None,
    target: Target | None = None,
    progress: bool = True,
) -> Traced:
    """Every number of one update, counted from 1. Print it for its arithmetic; a notebook steps through it."""
    look = parse(_LOOK, plain({"update": update, "language": language, "digits": digits}))
    given = load(spec, table, target)
    moment = _moment(given, look.update, progress)
    return Traced(moment, given.lesson, given.table is None, look.language, look.digits)


def check_gradient(
    spec: Source | None = None, *, update: int = 1, table: TableSource | None = None, target: Target | None = None
) -> gradient_check.GradientCheck:
    """Compares the gradient of one update, counted from 1, with central differences."""
    look = parse(_LOOK, plain({"update": update}))
    return finish(gradient_check.check_gradient(_moment(load(spec, table, target), look.update, True).trace))


def sweep(
    spec: Source | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int | Iterable[int] | None = None,
    keep_weights: bool | None = None,
    updates: int | None = None,
    epochs: int | None = None,
    error: float | None = None,
    table: TableSource | None = None,
    target: Target | None = None,
    progress: Progress = True,
    language: Language = "en",
) -> Swept:
    """Trains every combination of `grid`, such as {"training.rate": [0.1, 1]}, with every seed, on all cores.

    With `seeds`, each run draws its own start, and weights written out in the spec are set aside.
    """
    language, waiter = _language(language), Waiter(progress, " runs")
    given = load(spec, table, target)
    own = {"stop": _stop(updates, epochs, error), "grid": grid, "seeds": seeds, "keep_weights": keep_weights}
    request = given.parsed(_SWEEP, *own, **own)
    running = Sweep(request, waiter.halted)
    # A table that the grid does not vary is read here, so that the result can say what was used of it.
    is_fixed_table = isinstance(request.data, TableData) and not any(path.startswith("data") for path in request.grid)
    data = given.own_data or (resolve(request.data, given.tables) if is_fixed_table else None)
    finish(running.check(given.tables, data))
    lanes = [running.lane() for _ in range(os.cpu_count() or 1)]
    with threadpool_limits(1):  # the lanes already fill the cores, and BLAS's own threads would only get in the way
        waiter.wait_for(lanes, lambda: running.finished, running.total)
    return waiter.hand_back(Swept(request, running, data if is_fixed_table else None, language))
