"""Listens on a port and serves the application until interrupted."""

import errno
import gc
import ipaddress
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence

import ifaddr
import uvicorn
from threadpoolctl import threadpool_limits

from chalknet import folders, limits
from chalknet.refusals import Refusal
from chalknet.store.database import Database
from chalknet.web.app import create_app


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses that other devices may reach, the likeliest first."""
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable = [text for text in found if not ipaddress.ip_address(text).is_loopback]
    # Home and classroom routers hand out 192.168 and 10; 172 is usually a container's, and 169.254 a fallback.
    return sorted(
        usable, key=lambda text: (not text.startswith("192.168."), text.startswith(("172.", "169.254.")), text)
    )


def _is_answered(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.1)  # Windows takes two seconds to say that nobody is there
        return probe.connect_ex(("127.0.0.1", port)) == 0


def listen(port: int, lan: bool) -> socket.socket:
    busy = Refusal("", "port_busy", port=str(port), other=str(port % 65535 + 1))
    # macOS and Windows let one server take a port on loopback and another on every address. The lecturer's browser
    # would then reach the one, and her class the other.
    if port and _is_answered(port):
        raise busy
    try:
        return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise busy from None
        raise Refusal("", "cannot_listen", port=str(port), problem=os.strerror(error.errno or 0)) from None


def _allow_many_sockets() -> None:
    """macOS allows a process 256 open files by default, and Linux 1,024: fewer than a large class needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.SOCKETS + 256
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def _stop_on_hang_up(server: uvicorn.Server) -> None:
    """Closing the terminal then stops the server as Ctrl+C does. Under `nohup`, the signal stays ignored."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))


def serve(port: int, lan: bool, names: Sequence[str], announce: Callable[[str, list[str]], None]) -> None:
    """`announce` gets this computer's URL and those for other devices, once connections are being accepted."""
    database = Database(folders.home())
    database.read("SELECT 1")  # a store from a newer version is refused before anything starts
    database.close()
    with listen(port, lan) as listener:
        # Without this, asyncio's own loop, which Windows uses, delays each small answer by 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        addresses = [f"http://{address}:{port}" for address in (lan_addresses() if lan else ())]
        own_names = (socket.gethostname(), f"{socket.gethostname()}.local") if lan else ()
        config = uvicorn.Config(
            create_app(folders.home(), [*names, *own_names], addresses),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="websockets-sansio",
            ws_per_message_deflate=False,  # compressing each frame for each socket costs six times the CPU
            ws_max_size=limits.SOCKET_MESSAGE_BYTES,
            timeout_graceful_shutdown=2,
        )
        _allow_many_sockets()
        sys.setswitchinterval(0.001)  # so that a thread that reads a table gives way to the event loop promptly
        threadpool_limits(1)  # matrix products here are small and many: spread over busy cores, they take 50× longer
        gc.set_threshold(20_000, 20, 50)  # frames make much short-lived garbage and few cycles
        gc.freeze()  # what has been imported stays, and need not be walked by every collection
        server = uvicorn.Server(config)
        _stop_on_hang_up(server)
        announce(f"http://127.0.0.1:{port}", addresses)
        server.run([listener])
