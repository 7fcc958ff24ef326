"""What every request passes first: the sub-path, the Host and Origin checks, and the security headers."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet.refusals import Forbidden, Refusal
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


async def _send_in_pieces(send: Send, message: Message) -> None:
    """So that an answer which is not being read still counts as its caller's memory."""
    body, start = message.get("body", b""), 0
    while len(body) - start > _PIECE_BYTES:
        await send({**message, "body": body[start : start + _PIECE_BYTES], "more_body": True})
        start += _PIECE_BYTES
    await send({**message, "body": body[start:]} if start else message)


class Guards:
    """A bare address is always a fair Host. A name must be listed, or another site could point its own name here."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    def _origins(self, headers: Headers) -> list[str]:
        """Those of our own pages. A proxy may have put its own Host in place of the visitor's."""
        host = headers["host"].lower()
        return [f"http://{host}", f"https://{host}", *filter(None, [self._site.base.origin])]

    def _put_under_base(self, scope: Scope) -> None:
        """A proxy may pass the sub-path on, or strip it."""
        root, path = self._site.base.path or scope.get("root_path", ""), str(scope["path"])
        own = (path.removeprefix(root) or "/") if f"{path}/".startswith(f"{root}/") else path
        scope["root_path"], scope["path"] = root, root + own

    def _check(self, headers: Headers) -> None:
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

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        self._put_under_base(scope)
        try:
            self._check(headers)
        except Refusal as refusal:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await answer(refusal)(scope, receive, send)
        if scope["type"] == "websocket":
            return await self._app(scope, receive, send)

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                sockets = " ".join(origin.replace("http", "ws", 1) for origin in self._origins(headers))
                framing = "" if scope.get("embeddable") else "; frame-ancestors 'self'"
                reply["content-security-policy"] = _POLICY.format(sockets=sockets, framing=framing)
                reply["x-content-type-options"], reply["referrer-policy"] = "nosniff", "same-origin"
                reply.setdefault("cache-control", "no-cache")
            await _send_in_pieces(send, message)

        return await self._app(scope, receive, secured)
