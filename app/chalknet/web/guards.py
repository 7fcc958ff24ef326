"""What every request passes first: the Host and Origin checks, the size limit, and the security headers."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet import limits
from chalknet.refusals import Forbidden, Refusal, TooLarge
from chalknet.web.errors import answer

# Handouts carry their styles and fonts inside them. No script runs but the server's own files.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
    "img-src 'self' data: blob:; connect-src 'self' ws://{host} wss://{host}; frame-src 'self'; "
    "frame-ancestors 'self'; base-uri 'none'; form-action 'self'"
)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guards:
    """A bare address is always a fair Host. A name must be listed, or another site could point its own name here."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app, self._names = app, {"localhost", *(name.lower() for name in names)}

    def _check(self, headers: Headers, limit: int) -> None:
        host = headers.get("host", "")
        try:
            parts = urlsplit(f"//{host}")
            name = parts.hostname if parts.netloc == host and parts.port != 0 and not parts.username else None
        except ValueError:
            name = None
        if not name or not (name in self._names or _is_address(name)):
            raise Forbidden("Host", "wrong_host", host=host[:100])
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}".lower(), f"https://{host}".lower()):
            raise Forbidden("Origin", "wrong_origin")
        if int(headers.get("content-length", 0)) > limit:
            raise TooLarge("", "body_too_large", limit=limit // 10**6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        limit = limits.RUN_FILE_BYTES if scope["path"] == "/api/runs/open" else limits.BODY_BYTES
        try:
            self._check(headers, limit)
        except Refusal as refusal:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await answer(refusal)(scope, receive, send)
        if scope["type"] == "websocket":
            return await self._app(scope, receive, send)

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise TooLarge("", "body_too_large", limit=limit // 10**6)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                reply["content-security-policy"] = _POLICY.format(host=headers["host"])
                reply["x-content-type-options"], reply["referrer-policy"] = "nosniff", "same-origin"
                reply.setdefault("cache-control", "no-cache")
            await send(message)

        return await self._app(scope, counted, secured)
