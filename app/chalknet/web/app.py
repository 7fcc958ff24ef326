"""The FastAPI application, put together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from chalknet import folders
from chalknet.store.database import Database
from chalknet.store.runs import Store
from chalknet.web import codes, errors, pages
from chalknet.web.admission import Admission
from chalknet.web.api import (
    calls,
    derivations,
    desks,
    exports,
    host,
    lesson_steps,
    lessons,
    links,
    practice,
    probes,
    readings,
    runs,
    sweeps,
)
from chalknet.web.compressed import PageFiles
from chalknet.web.guards import Guards
from chalknet.web.live import socket
from chalknet.web.live.desks import Desks
from chalknet.web.live.hub import Hub
from chalknet.web.live.sweeps import Sweeps
from chalknet.web.site import Site

# Windows takes these from its registry, where other programs change them, and a browser then refuses the page.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def create_app(home: Path, site: Site | None = None) -> FastAPI:
    """With no `site`, it is closed to others, and whoever reaches it at localhost is the host."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        hub = app.state.hub = Hub(Store(Database(home)))
        app.state.desks = Desks(hub)
        app.state.codes = codes.Codes(hub.store.database)
        app.state.sweeps = Sweeps(hub.pool)
        tidying = asyncio.create_task(app.state.desks.keep_tidy())
        yield
        tidying.cancel()
        await hub.finish()
        await app.state.desks.tidy()
        hub.store.database.close()

    app = FastAPI(
        title="Chalknet",
        version=version("chalknet"),
        summary="Trace and train small neural networks, and drive the runs that the page shows.",
        description="## Calls\nOpen one and press Execute. Those that change a run need its key: use Authorize.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own page loads its scripts from the internet; pages.py serves ours
        redoc_url=None,
    )
    app.state.site = site or Site()
    errors.install(app)
    for module in (
        calls,
        lessons,
        lesson_steps,
        runs,
        readings,
        derivations,
        exports,
        probes,
        links,
        sweeps,
        desks,
        practice,
        host,
        socket,
        pages,
        codes,
    ):
        app.include_router(module.router)
    app.mount("/static", PageFiles(directory=folders.STATIC))
    app.add_middleware(Admission)
    app.add_middleware(GZipMiddleware, minimum_size=2_000, compresslevel=4)
    app.add_middleware(Guards, site=app.state.site)
    return app
