"""Listens on a port and serves the application until interrupted."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from typing import Any

import uvicorn

from chalknet import folders, limits
from chalknet.store.database import Database
from chalknet.web import host, tuning
from chalknet.web.app import create_app
from chalknet.web.lan import LOOPBACK, Listeners, listen
from chalknet.web.site import BaseUrl, Site


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        app: Any = self.config.app
        app.state.hub.ready.add_done_callback(lambda _: gc.freeze())  # Numba stays too, once it has been loaded

    async def on_tick(self, counter: int) -> bool:
        await tuning.tick(counter)
        return await super().on_tick(counter)

    async def accept_on(self, listener: socket.socket) -> None:
        """Takes connections from one more socket, as uvicorn does from those that it starts with."""
        protocol: Any = self.config.http_protocol_class

        def connection() -> Any:
            return protocol(config=self.config, server_state=self.server_state, app_state=self.lifespan.state)

        loop = asyncio.get_running_loop()
        self.servers.append(await loop.create_server(connection, sock=listener, backlog=self.config.backlog))


def _stop_on_hang_up(server: uvicorn.Server) -> None:
    """Closing the terminal then stops the server as Ctrl+C does. Under `nohup`, the signal stays ignored."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))


def serve(
    port: int,
    lan: bool,
    names: Sequence[str],
    base_url: str | None,
    proxies: Sequence[str],
    announce: Callable[[str, Site], None],
) -> None:
    """`announce` gets this computer's URL and the site, once connections are being accepted.

    X-Forwarded-For is believed from `proxies` alone; with a `base_url` and none named, from this computer.
    """
    home = folders.home()
    site = Site(
        names=[*names, socket.gethostname(), f"{socket.gethostname()}.local"],
        base=BaseUrl.parse(base_url) if base_url else BaseUrl(),
        is_open=bool(lan or names or base_url or proxies),
        host_key=host.find_key(home),
    )
    database = Database(home)
    database.read("SELECT 1")  # a store from a newer version is refused before anything starts
    database.close()
    with listen(port, lan) as listener:
        config = uvicorn.Config(
            create_app(home, site),
            log_level="warning",
            access_log=False,
            proxy_headers=bool(base_url or proxies),
            forwarded_allow_ips=list(proxies or [LOOPBACK]),
            ws="websockets-sansio",
            ws_per_message_deflate=False,  # compressing each frame for each socket costs six times the CPU
            ws_max_size=limits.SOCKET_MESSAGE_BYTES,
            timeout_graceful_shutdown=2,
        )
        tuning.tune()
        server = _Server(config)
        site.lan = Listeners(listener, server.accept_on)
        if site.is_open:
            host.keep_key(home, site.host_key)
        _stop_on_hang_up(server)
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}", site)
        server.run([listener])
