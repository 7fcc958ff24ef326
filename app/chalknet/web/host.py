"""Who the host is: the person who started the server. Everyone else is a guest."""

from starlette.requests import HTTPConnection


def is_host(caller: HTTPConnection) -> bool:
    """Takes a request or a websocket. Nothing else decides this."""
    return caller.client is not None and caller.client.host in ("127.0.0.1", "::1")
