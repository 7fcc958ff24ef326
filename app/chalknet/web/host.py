"""Who the host is: the person who started the server. Everyone else is a guest."""

import contextlib
import os
import re
from pathlib import Path
from urllib.parse import unquote

from starlette.requests import HTTPConnection

from chalknet.budgets import HOST, Caller
from chalknet.refusals import Refusal
from chalknet.runs import keys
from chalknet.web.site import Site

KEY_FILE = "host-key"
_KEY = re.compile(r"[!-~]{1,200}")  # what a header can carry
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


def find_key(home: Path) -> str:
    """The one in the environment, or the one that this data folder last had, or else a new one."""
    if given := os.environ.get("CHALKNET_HOST_KEY"):
        if not _KEY.fullmatch(given):
            raise Refusal("CHALKNET_HOST_KEY", "bad_host_key")
        return given
    with contextlib.suppress(OSError, ValueError):
        if _KEY.fullmatch(kept := (home / KEY_FILE).read_text("ascii").strip()):
            return kept
    return keys.new_key()


def keep_key(home: Path, key: str) -> None:
    """So that the host's browser is still the host's after a restart. Failing that, the next start has a new key."""
    if key != os.environ.get("CHALKNET_HOST_KEY") and key != find_key(home):
        with contextlib.suppress(OSError):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / KEY_FILE).touch(mode=0o600)
            (home / KEY_FILE).write_text(f"{key}\n", "ascii")


def _presented(connection: HTTPConnection, name: str) -> str:
    """The header X-NAME. A browser's socket can send no headers, and offers the subprotocol NAME.VALUE instead."""
    for offered in connection.scope.get("subprotocols", ()):
        if offered.startswith(f"{name}."):
            return unquote(offered.removeprefix(f"{name}."))
    return connection.headers.get(f"x-{name}", "")


def _came_through_a_proxy(connection: HTTPConnection) -> bool:
    is_local = re.fullmatch(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", connection.headers.get("host", "").lower())
    return not is_local or any(name in connection.headers for name in _PROXY_HEADERS)


def caller_of(connection: HTTPConnection) -> Caller:
    """Of a request or a websocket. Nothing else decides who the host is, and the address has no part in that."""
    site: Site = connection.app.state.site
    has_key = keys.opens(_presented(connection, "host-key"), site.host_key)
    if has_key or not (site.is_open or _came_through_a_proxy(connection)):
        return HOST
    return Caller(connection.client.host if connection.client else "", _presented(connection, "visitor")[:64])
