"""What every request passes first: the sub-path, the Host and Origin checks, the size limit, the security headers."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet import limits
from chalknet.refusals import Forbidden, Refusal, TooLarge
from chalknet.web.errors import answer
from chalknet.web.site import Site

# Handouts carry their styles and fonts inside them. No script runs but the server's own files.
# A page that may be embedded has no frame-ancestors, since even * would keep it out of slides opened as a file.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
    "img-src 'self' data: blob:; connect-src 'self' {sockets}; frame-src 'self'; "
    "base-uri 'none'; form-action 'self'{framing}"
)
_PIECE_BYTES = 256_000


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guards:
    """A bare address is always a fair Host. A name must be listed, or another site could point its own name here."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    def _origins(self, headers: Headers) -> list[str]:
        """Those of our own pages. A proxy may have put its own Host in place of the visitor's."""
        host = headers["host"].lower()
        return [f"http://{host}", f"https://{host}", *filter(None, [self._site.base.origin])]

    def _put_under_base(self, scope: Scope) -> str:
        """A proxy may pass the sub-path on, or strip it. Returns the path without it."""
        root, path = self._site.base.path or scope.get("root_path", ""), str(scope["path"])
        own = (path.removeprefix(root) or "/") if f"{path}/".startswith(f"{root}/") else path
        scope["root_path"], scope["path"] = root, root + own
        return own

    def _check(self, headers: Headers, limit: int) -> None:
        host = headers.get("host", "")
        try:
            parts = urlsplit(f"//{host}")
            name = parts.hostname if parts.netloc == host and parts.port != 0 and not parts.username else None
        except ValueError:
            name = None
        if not name or not (self._site.answers_to(name) or _is_address(name)):
            raise Forbidden("Host", "wrong_host", host=host[:100])
        if "origin" in headers and headers["origin"].lower() not in self._origins(headers):
            raise Forbidden("Origin", "wrong_origin")
        if int(headers.get("content-length", 0)) > limit:
            raise TooLarge("", "body_too_large", limit=limit // 10**6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        limit = limits.RUN_FILE_BYTES if self._put_under_base(scope) == "/api/runs/open" else limits.BODY_BYTES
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
                sockets = " ".join(origin.replace("http", "ws", 1) for origin in self._origins(headers))
                framing = "" if scope.get("embeddable") else "; frame-ancestors 'self'"
                reply["content-security-policy"] = _POLICY.format(sockets=sockets, framing=framing)
                reply["x-content-type-options"], reply["referrer-policy"] = "nosniff", "same-origin"
                reply.setdefault("cache-control", "no-cache")
            body = message.get("body", b"")
            # In pieces, so that an answer which is not being read still counts as its caller's memory.
            for end in range(_PIECE_BYTES, len(body), _PIECE_BYTES):
                await send({**message, "body": body[end - _PIECE_BYTES : end], "more_body": True})
            if len(body) > _PIECE_BYTES:
                message = {**message, "body": body[(len(body) - 1) // _PIECE_BYTES * _PIECE_BYTES :]}
            await send(message)

        return await self._app(scope, counted, secured)
