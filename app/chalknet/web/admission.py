"""The one way in: every request and socket learns whose it is, takes its memory from a budget, and waits its turn."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chalknet import budgets
from chalknet.refusals import Refusal
from chalknet.web.errors import answer
from chalknet.web.host import caller_of
from chalknet.web.live.hub import Hub

_REQUEST_BYTES = 200_000  # its buffers, and a small answer


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        hub: Hub = connection.app.state.hub
        with budgets.acting_for(caller_of(connection)):
            if scope["type"] == "websocket":
                await hub.pool.take_turn("call")
                return await self._app(scope, receive, send)
            if not scope["path"].startswith(f"{scope['root_path']}/api/"):  # pages and their files need no budget
                await hub.pool.take_turn("page")
                return await self._app(scope, receive, send)
            with budgets.one_call(hub.call_memory):
                return await self._call(hub, connection, receive, send)

    async def _call(self, hub: Hub, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        scope, received = connection.scope, 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))  # it need not have said its length
            budgets.need("request", _REQUEST_BYTES + received)
            if message.get("more_body"):
                await hub.pool.take_turn("call")
            return message

        async def in_turn(message: Message) -> None:
            if message["type"] == "http.response.start":
                await hub.pool.take_turn("answer")  # a class that has waited for the same thing gets it all at once
            await send(message)

        try:
            budgets.need("request", _REQUEST_BYTES + int(connection.headers.get("content-length", 0)))
        except Refusal as refusal:
            return await answer(refusal)(scope, receive, in_turn)
        await hub.pool.take_turn("call")
        return await self._app(scope, counted, in_turn)
