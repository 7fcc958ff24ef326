"""REST for the error surface, for one input of the caller's own, and for weights as pictures."""

from typing import Annotated, Any

import numpy as np
from fastapi import Body, Depends, Query, Response
from pydantic import BaseModel, Field, TypeAdapter

from chalknet import budgets, limits
from chalknet.classroom.desks.probes import surface_for
from chalknet.data.importing.cells import Cell
from chalknet.data.sequences import by_tick
from chalknet.messages import ENGLISH, Language, say
from chalknet.runs import surface as surfaces
from chalknet.runs.commands import Name
from chalknet.runs.own_input import passed_forward
from chalknet.runs.snapshot import Snapshot
from chalknet.runs.work import SLOW, deadline
from chalknet.spec import weights
from chalknet.spec.faults import parse
from chalknet.spec.setup import working_bytes
from chalknet.teach.figures.relief import relief
from chalknet.teach.handouts.surface import surface_svg
from chalknet.teach.handouts.weight_images import weight_images_svg
from chalknet.teach.probes import OwnInput, SurfaceChoice
from chalknet.web.api.bodies import WRITTEN_NUMBER_BYTES
from chalknet.web.api.downloads import download
from chalknet.web.api.exports import Handout, Once, file_of, title_of
from chalknet.web.api.readings import At
from chalknet.web.api.routing import CallerLeft, TheHub, api_router

router = api_router("reading a run")
_CHOICE = TypeAdapter(SurfaceChoice)
_PICTURE_SIDE = 61


async def _choice(
    shown: At,
    weights: Annotated[list[Name] | None, Query(description="Two paths, as `edit` takes them: across, and up.")] = None,
    bounds: Annotated[list[float] | None, Query(description="Low and high across, then low and high up.")] = None,
    zoom: int = 0,
) -> SurfaceChoice:
    given: dict[str, Any] = {"weights": weights, "bounds": bounds and (bounds[:2], bounds[2:]), "zoom": zoom}
    choice = parse(_CHOICE, given)
    budgets.need("surface", working_bytes(shown.setup.problem.network, shown.setup.problem.rule))
    surfaces.pair_of(shown.setup.problem.network, choice)
    return surface_for(shown, choice if choice != SurfaceChoice() else None)


Choice = Annotated[SurfaceChoice, Depends(_choice)]


class PathPoint(BaseModel):
    updates: int
    weights: tuple[float, float]


class SurfaceAnswer(BaseModel):
    weights: tuple[str, str]
    across: list[float] = Field(description="The first weight's values.")
    up: list[float]
    errors: list[list[float | None]] = Field(description="[up][across]; null where the error overflows.")
    path: list[PathPoint] = Field(description="From the start to the head, thinned. An edit gives its update twice.")


@router.get("/runs/{id}/surface")
async def error_surface(
    shown: At,
    choice: Choice,
    hub: TheHub,
    left: CallerLeft,
    side: Annotated[int, Query(ge=2, le=limits.SURFACE_SIDE)] = 41,
) -> SurfaceAnswer:
    """The error on all the training rows over a grid of two weights, with the others held as they are at `updates`."""
    problem = shown.moment.problem
    surfaces.check_work(problem, side)
    budgets.need("answer", 2 * WRITTEN_NUMBER_BYTES * side**2)
    found = await hub.pool.drive(surfaces.surface([shown], choice, side, len(problem.x), deadline(left)))
    first, second = (weights.path_to(problem.network, parameter) for parameter in found.pair)
    across, up = (np.linspace(low, high, side).tolist() for low, high in found.bounds)
    return SurfaceAnswer(
        weights=(first, second),
        across=across,
        up=up,
        errors=found.errors.tolist(),
        path=[PathPoint(updates=n, weights=at) for n, *at in found.paths[0].tolist()],
    )


def _name(run: Snapshot, language: Language) -> str:
    training = run.moment.training
    method = say(language, f"optimizer.{training.optimizer}")
    settings = say(language, "handout.surface.settings", method=method, rate=training.rate)
    if training.momentum:
        settings = say(language, "handout.surface.with_momentum", settings=settings, momentum=training.momentum)
    return f"{run.about.name}: {settings}" if run.about.name else settings


def _caption(shown: Snapshot, rows: int, language: Language) -> str:
    problem = shown.moment.problem
    held = surfaces.count_of(problem.network) - 2
    sentences = [say(language, "handout.surface.caption")]
    if held:
        sentences.append(say(language, "handout.surface.held_at", count=held, updates=shown.cursor.updates))
    if rows < len(problem.x):
        sentences.append(say(language, "surface.some_rows", rows=rows, all=len(problem.x)))
    return " ".join(sentences)


@router.get("/runs/{id}/surface.svg", **file_of("image/svg+xml"))
async def error_surface_svg(
    shown: At,
    choice: Choice,
    hub: TheHub,
    left: CallerLeft,
    compare: Annotated[list[Name] | None, Query(max_length=limits.COMPARED, description="Other runs' ids.")] = None,
    language: Language = ENGLISH,
) -> Response:
    """The surface as contours, with the paths of this run and of those compared runs that have the same links."""
    others = [(await hub.open(run)).shown for run in compare or ()]
    runs = [shown, *(run for run in others if surfaces.is_comparable(shown, run))]
    problem = shown.moment.problem
    work = surfaces.surface(runs, choice, _PICTURE_SIDE, surfaces.pictured_rows(problem), deadline(left))
    found = await hub.pool.drive(work)

    def written() -> str:
        drawn = relief(problem.network, shown.about.notation, found.pair, found.bounds, found.errors)
        first, second = shown.moment.state.weights[list(found.pair)].tolist()
        names, caption = [_name(run, language) for run in runs], _caption(shown, found.rows, language)
        return surface_svg(drawn, found.paths, (first, second), names, caption, language)

    return download(await SLOW.run(written), "image/svg+xml", title_of(shown, language), "surface.svg")


@router.get("/runs/{id}/weight-images.svg", **file_of("image/svg+xml"))
async def weight_images(subject: Handout, once: Once) -> Response:
    """For data that is pictures: each first-layer neuron's weights as a picture."""
    return await once(lambda: download(weight_images_svg(subject), "image/svg+xml", subject.title, "weight-images.svg"))


class ForwardPass(BaseModel):
    inputs: list[Cell] = Field(description="The raw row; for strokes, the picture that was made of them.")
    sums: list[list[float]] = Field(description="[layer or tick][neuron]")
    outputs: list[list[float]]
    answers: list[float | str] | list[list[float]] = Field(description="As one row of the predictions.")


@router.post("/runs/{id}/forward")
def forward_pass(shown: At, given: Annotated[OwnInput, Body(examples=[{"inputs": [0.5, 0.5]}])]) -> ForwardPass:
    """Every sum and output for one input of your own, typed or drawn. The run does not change."""
    passed = passed_forward(shown.moment, given)
    columns = shown.setup.problem.network.columns
    sums, outputs = (
        [each[0, column.units].tolist() for column in columns] for each in (passed.trace.s, passed.trace.y)
    )
    answers = by_tick(passed.answers, shown.setup.data.encoding.target_ticks)
    return ForwardPass(inputs=passed.row, sums=sums, outputs=outputs, answers=answers)
