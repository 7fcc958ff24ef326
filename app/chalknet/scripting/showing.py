"""`chalknet.show`: the live page in a notebook's cell, served from a thread of the notebook's own process."""

import asyncio
import socket
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from pydantic import Field, TypeAdapter

from chalknet.model import Model
from chalknet.runs.grids import Job
from chalknet.runs.run import Run
from chalknet.runs.snapshot import About
from chalknet.runs.timeline import Timeline
from chalknet.scripting import notebook
from chalknet.scripting.results import Traced, Trained
from chalknet.scripting.sources import Source, TableSource, Target, load, plain
from chalknet.scripting.waiting import Waiter
from chalknet.spec.faults import parse
from chalknet.spec.model import Stop
from chalknet.web.app import create_app


class _Size(Model):
    height: Annotated[int, Field(ge=200, le=4000, strict=True)]


_JOB, _SIZE = TypeAdapter(Job), TypeAdapter(_Size)
_STOPPING_SECONDS = 5


class _Server(uvicorn.Server):
    """It listens to this computer alone, and its store ends with the process."""

    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="chalknet-", ignore_cleanup_errors=True)
        self._app, self._begun = create_app(Path(self._home.name)), threading.Event()
        settings: dict[str, Any] = {"ws": "websockets-sansio", "ws_per_message_deflate": False}
        super().__init__(uvicorn.Config(self._app, log_config=None, timeout_graceful_shutdown=1, **settings))
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._thread = threading.Thread(target=self.run, args=([listener],), name="chalknet-page", daemon=True)
        self._thread.start()
        self._begun.wait()
        # `atexit` would be too late: by then the thread pools that the server works in have been shut.
        threading._register_atexit(self._stop)  # type: ignore[attr-defined]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            await super().startup(sockets)
        finally:
            self._begun.set()

    def add(self, run: Run) -> None:
        asyncio.run_coroutine_threadsafe(self._app.state.hub.add(run), self._loop).result()

    def _stop(self) -> None:
        self.should_exit = True
        self._thread.join(_STOPPING_SECONDS)
        self._home.cleanup()


_server = cache(_Server)


class Shown:
    """A notebook shows it as the page. Elsewhere, open `url`."""

    def __init__(self, run: Run, height: int) -> None:
        _server().add(run)
        self._page, self._height = f"{_server().url}/r/{run.id}", height
        self.url = f"{self._page}#key={run.identity.key}"

    def __repr__(self) -> str:
        return f"<Chalknet at {self.url}>"

    def _repr_html_(self) -> str:
        return notebook.frame("Chalknet", self._height, src=f"{self._page}?embed", allow="fullscreen")


def _run_of(
    subject: Source | Trained | Traced | None, table: TableSource | None, target: Target | None
) -> tuple[Run, int]:
    """A run at its start, and the update to bring it to."""
    if isinstance(subject, Trained):
        return Run(Timeline(subject.setup), About(goal=subject.stop)), subject.updates
    if isinstance(subject, Traced):
        about = About(notation=subject.subject.update.notation)
        return Run(Timeline(subject.moment.setup), about), subject.moment.state.updates
    given = load(subject, table, target)
    job = given.parsed(_JOB, "stop")
    about = About(goal=job.stop if job.stop != Stop() else None)
    if given.lesson:
        name = subject if isinstance(subject, str) and not given.table and not Path(subject).suffix else None
        about = about.model_copy(update={"lesson": name, "notation": given.lesson.notation})
    return Run(Timeline(given.prepare(job)), about), 0


def show(
    subject: Source | Trained | Traced | None = None,
    *,
    table: TableSource | None = None,
    target: Target | None = None,
    height: int = 640,
) -> Shown:
    """The live page: of a spec at its start, of a trained network at its end, or of a trace at its update."""
    size, waiter = parse(_SIZE, plain({"height": height})), Waiter(True, " updates")
    run, updates = _run_of(subject, table, target)
    waiter.wait_for([run.walk_to(updates, 0, waiter.halted)], lambda: run.updates, updates)
    return waiter.hand_back(Shown(run, size.height))
