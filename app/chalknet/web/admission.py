"""The one way in: every request and socket learns whose it is, takes its memory from a budget, and waits its turn."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet import budgets, limits
from chalknet.refusals import Refusal, TooLarge
from chalknet.web.errors import answer
from chalknet.web.host import caller_of
from chalknet.web.live.hub import Hub

_REQUEST_BYTES = 200_000  # its buffers, and a small answer


def _admit_body(path: str, size: int) -> None:
    limit = limits.RUN_FILE_BYTES if path == "/api/runs/open" else limits.BODY_BYTES
    if size > limit:
        raise TooLarge("", "body_too_large", limit=limit // 10**6)
    budgets.need("request", _REQUEST_BYTES + size)


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        hub: Hub = connection.app.state.hub
        path = scope["path"].removeprefix(scope["root_path"])
        with budgets.acting_for(caller_of(connection)):
            if scope["type"] == "http" and path.startswith("/api/"):
                with budgets.one_call(hub.call_memory):
                    return await self._call(hub, connection, path, receive, send)
            # Pages and their files read no body, and a socket's messages are admitted one by one.
            await hub.pool.take_turn("call" if scope["type"] == "websocket" else "page")
            return await self._app(scope, receive, send)

    async def _call(self, hub: Hub, connection: HTTPConnection, path: str, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))  # it need not have said its length
            _admit_body(path, received)
            if message.get("more_body"):
                await hub.pool.take_turn("call")
            return message

        async def in_turn(message: Message) -> None:
            if message["type"] == "http.response.start":
                await hub.pool.take_turn("answer")  # a class that has waited for the same thing gets it all at once
            await send(message)

        try:
            _admit_body(path, int(connection.headers.get("content-length", 0)))
        except Refusal as refusal:
            return await answer(refusal)(connection.scope, receive, in_turn)
        await hub.pool.take_turn("call")
        return await self._app(connection.scope, counted, in_turn)
