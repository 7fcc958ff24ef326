"""REST for runs: making, commanding, forking, listing and deleting them."""

import asyncio
from typing import Annotated

from fastapi import Body, Query

from chalknet.frames.state import RunState
from chalknet.runs import calls, commands, keys
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.store.run_file import RunFile, from_file
from chalknet.store.runs import Listed
from chalknet.teach.lessons import lessons
from chalknet.web.api.calls import SpecBody, prepare
from chalknet.web.api.routing import AnyRun, CallerLeft, GivenKey, OwnRun, TheHub, api_router
from chalknet.web.live.live_run import Live
from chalknet.web.live.state import run_state

router = api_router("runs")
Keep = Annotated[bool, Query(description="If false, the run stays in memory until it is edited, named or shared.")]
_COMMANDS = {
    "train": {"do": "train", "updates": 100},
    "seek": {"do": "seek", "updates": 0},
    "step": {"do": "step", "by": "phase"},
    "edit": {"do": "edit", "weights": {"layers.0.weights.0.1": 0.5}, "training": {"rate": 0.4}},
    "change": {"do": "change", "data": {"set": "xor"}, "training": {"momentum": 0.9}},
    "describe": {"do": "describe", "name": "Monday's lecture"},
}


async def _answer(live: Live, with_key: bool = False) -> RunState:
    shown = live.shown
    return await live.compute(lambda: run_state(live, shown, with_key))


@router.post("/runs")
async def create_run(spec: SpecBody, hub: TheHub, keep: Keep = True) -> RunState:
    """Makes a run. Anyone with its `id` can watch it at /r/{id}; only the holder of its `key` can change it."""
    timeline = await asyncio.to_thread(Timeline, await prepare(hub, spec))
    return await _answer(await hub.add(Run(timeline, About(), keep)), with_key=True)


@router.post("/lessons/{name}/runs")
async def start_lesson(name: str, hub: TheHub, keep: Keep = True) -> RunState:
    """Makes a run of a lesson, in the lesson's notation."""

    def started() -> Run:
        lesson = lessons.lesson(name)
        return Run(
            Timeline(calls.prepare_lesson(lesson, hub.store.table)), About(lesson=name, notation=lesson.notation), keep
        )

    return await _answer(await hub.add(await asyncio.to_thread(started)), with_key=True)


@router.post("/runs/open")
async def open_run_file(file: RunFile, hub: TheHub) -> RunState:
    """Makes a run from a file that GET /api/runs/{id}/file gave."""
    return await _answer(await hub.add(await asyncio.to_thread(from_file, file)), with_key=True)


@router.post("/runs/mine")
async def list_own_runs(
    held: Annotated[dict[commands.Name, commands.Name], Body(max_length=10_000)], hub: TheHub
) -> list[Listed]:
    """Takes keys by run id, and lists the stored runs that they open, the last changed first."""
    listed = await asyncio.to_thread(hub.store.listed, list(held))
    return [run for run in listed if keys.opens(held[run.id], run.key)]


@router.get("/runs/{id}")
async def get_run(live: AnyRun) -> RunState:
    return await _answer(live)


@router.delete("/runs/{id}", status_code=204)
async def delete_run(live: OwnRun, hub: TheHub) -> None:
    await hub.delete(live)


@router.post("/runs/{id}/commands")
async def command_run(
    live: OwnRun,
    command: Annotated[
        commands.Command, Body(openapi_examples={name: {"value": each} for name, each in _COMMANDS.items()})
    ],
    hub: TheHub,
    left: CallerLeft,
) -> RunState:
    """Answers once the command is done and stored. If it forked the run, the answer is the fork, with its own key."""
    ended = await hub.command(live, command, left)
    return await _answer(ended, with_key=ended is not live)


@router.post("/runs/{id}/forks")
async def fork_run(
    live: AnyRun,
    hub: TheHub,
    key: GivenKey,
    left: CallerLeft,
    keep: Keep = True,
    updates: Annotated[int | None, Query(ge=0)] = None,
    beat: Annotated[int, Query(ge=0)] = 0,
) -> RunState:
    """A copy of the whole timeline with a key of its own; its cursor is the original's, or `updates` and `beat`."""
    at = None if updates is None else (updates, beat)
    return await _answer(await hub.fork(live, key, keep, at, left), with_key=True)
