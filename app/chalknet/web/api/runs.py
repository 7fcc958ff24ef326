"""REST for runs: making, commanding, forking, listing and deleting them."""

from dataclasses import replace
from typing import Annotated

from fastapi import Body, Query, Response

from chalknet import budgets
from chalknet.frames.state import RunState
from chalknet.runs import commands
from chalknet.runs.identity import Owner
from chalknet.runs.lesson_runs import run_of_lesson
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.runs.work import QUICK, SLOW
from chalknet.store.listing import Listed, runs_of
from chalknet.store.run_file import RunFile, from_file
from chalknet.web.api.bodies import WRITTEN_NUMBER_BYTES, json_answer
from chalknet.web.api.calls import SpecBody, prepare
from chalknet.web.api.routing import AnyRun, CallerLeft, GivenKey, OwnRun, TheDesks, TheHub, api_router, only_host
from chalknet.web.live import run_commands
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_run import LiveRun
from chalknet.web.live.state import run_state

router = api_router("runs")
_COMMANDS = {
    "train": {"do": "train", "updates": 100},
    "seek": {"do": "seek", "updates": 0},
    "step": {"do": "step", "by": "phase"},
    "edit": {"do": "edit", "weights": {"layers.0.weights.0.1": 0.5}, "training": {"rate": 0.4}},
    "change": {"do": "change", "data": {"set": "xor"}, "training": {"momentum": 0.9}},
    "describe": {"do": "describe", "name": "Monday's lecture"},
}


async def _answer(live: LiveRun, with_key: bool = False) -> Response:
    make = run_state(live, with_key)
    return json_answer(await live.compute(lambda: make().model_dump_json()))


async def _add(run: Run, hub: Hub) -> Response:
    run.identity = replace(run.identity, owner=Owner(is_host=budgets.current_caller.get().is_host))
    run.kept = True
    if run.identity.parent is None:  # a copy shares its bulk, and anything else writes out its weights
        hub.store.database.check_room(20 * run.timeline.setup.problem.network.parameters)
    return await _answer(await hub.add(run), with_key=True)


@router.post("/runs", response_model=RunState)
async def create_run(spec: SpecBody, hub: TheHub) -> Response:
    """Makes a run. Anyone with its `id` can watch it at /r/{id}; only the holder of its `key` can change it."""
    timeline = await SLOW.run(Timeline, await prepare(hub, spec))
    return await _add(Run(timeline, About()), hub)


@router.post("/lessons/{name}/runs", response_model=RunState)
async def start_lesson(name: str, hub: TheHub) -> Response:
    """Makes a run of a lesson, in the lesson's notation."""
    return await _add(await QUICK.run(run_of_lesson, name, hub.store.table), hub)


@router.post("/runs/open", response_model=RunState)
async def open_run_file(file: RunFile, hub: TheHub) -> Response:
    """Makes a run from a file that GET /api/runs/{id}/file gave."""
    return await _add(await SLOW.run(from_file, file), hub)


@router.post("/runs/mine")
async def list_own_runs(
    hub: TheHub,
    key: GivenKey,
    held: Annotated[dict[commands.Name, commands.Name], Body(max_length=10_000, default_factory=dict)],
    host: Annotated[bool, Query(description="Only for the host: also every run that the host has made.")] = False,
) -> list[Listed]:
    """Takes keys by run id, and lists the runs that they open, the last changed first.

    With a desk's key as the Bearer, it also lists the runs that were made at that desk.
    """
    if host:
        await only_host()
    return await QUICK.run(runs_of, hub.store, held, key, host)


@router.get("/runs/{id}", response_model=RunState)
async def get_run(live: AnyRun) -> Response:
    budgets.need("answer", 2 * WRITTEN_NUMBER_BYTES * live.shown.setup.problem.network.parameters)
    make = run_state(live, all_edits=True)
    return json_answer(await QUICK.run(lambda: make().model_dump_json()))


@router.delete("/runs/{id}", status_code=204)
async def delete_run(id: str, key: GivenKey, desks: TheDesks) -> None:
    """Deletes it, even if it is damaged. A desk that shows it goes on to the first lesson."""
    live = desks.hub.lives.get(id)
    identity = live.shown.identity if live else await QUICK.run(desks.hub.store.identity, id)
    identity.check_key(key)
    await desks.delete_run(id)


@router.post("/runs/{id}/commands", response_model=RunState)
async def command_run(
    live: OwnRun,
    command: Annotated[
        commands.Command, Body(openapi_examples={name: {"value": each} for name, each in _COMMANDS.items()})
    ],
    hub: TheHub,
    left: CallerLeft,
) -> Response:
    """Answers once the command is done and stored. If it forked the run, the answer is the fork, with its own key."""
    ended = await run_commands.command_run(hub, live, command, left)
    await hub.save(live)
    return await _answer(ended, with_key=ended is not live)


@router.post("/runs/{id}/forks", response_model=RunState)
async def fork_run(
    live: AnyRun,
    hub: TheHub,
    key: GivenKey,
    left: CallerLeft,
    updates: Annotated[int | None, Query(ge=0)] = None,
    beat: Annotated[int | None, Query(ge=0)] = None,
) -> Response:
    """A copy of the whole timeline with a key of its own; its cursor is the original's, or `updates` and `beat`."""
    return await _add(await hub.copy(live, key, updates, beat, left), hub)
