"""What the REST routes share: how a body is read, the hub, a run and its key, and noticing that a caller has left."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import MutableHeaders

from chalknet.budgets import current_caller
from chalknet.refusals import Forbidden, Refusal
from chalknet.runs.work import QUICK, SLOW, Halt, Lane
from chalknet.web.api.bodies import LARGE_BYTES, read_json
from chalknet.web.errors import RESPONSES
from chalknet.web.live.desks import Desks
from chalknet.web.live.hub import Hub
from chalknet.web.live.live_run import LiveRun

T = TypeVar("T")
P = ParamSpec("P")
# Of all routes together: one query may serve several, as `language` and `digits` do for a run's exports.
_QUERY_KEYS = {"keep"}  # version 0.1 documented it, and it is ignored


def in_lane(function: Callable[P, T], lane: Lane = QUICK) -> Callable[P, Coroutine[Any, Any, T]]:
    """For a route or a dependency that is not `async`. FastAPI's own threads are left to static files."""

    @wraps(function)
    async def queued(*args: P.args, **kwargs: P.kwargs) -> T:
        return await lane.run(function, *args, **kwargs)

    return queued


def slow(function: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """For a route that may take seconds, for which a class's frames must not wait."""
    return in_lane(function, SLOW)


class _JsonRoute(APIRoute):
    """Reads a route's body as JSON whatever its Content-Type, since `curl -d` calls everything a form.

    It refuses a mistyped key in the query, which would otherwise get the default's numbers.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint if inspect.iscoroutinefunction(endpoint) else in_lane(endpoint), **options)
        _QUERY_KEYS.update(parameter.alias for parameter in get_flat_params(self.dependant))

    def _checked(self, body: bytes) -> Any:
        """FastAPI would check it on the event loop. It takes a model as it is."""
        assert self.body_field is not None
        value, errors = self.body_field.validate(read_json(body), loc=("body",))
        if errors:
            raise RequestValidationError(errors)
        return value

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            if unknown := request.query_params.keys() - _QUERY_KEYS:
                raise Refusal("", "no_such_query_key", key=min(unknown)[:40])
            if self.body_field is None or not (body := await request.body()):
                return await handle(request)
            value = read_json(body) if len(body) < LARGE_BYTES else await SLOW.run(self._checked, body)
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            return await handle(_Parsed(request, body, value))

        return handler


class _Parsed(Request):
    def __init__(self, request: Request, body: bytes, value: Any) -> None:
        super().__init__(request.scope, request.receive)
        self._content, self._value = body, value

    async def body(self) -> bytes:
        return self._content

    async def json(self) -> Any:
        return self._value


def api_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/api", tags=[tag], route_class=_JsonRoute, responses=RESPONSES)


async def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    await asyncio.shield(hub.ready)
    return hub


TheHub = Annotated[Hub, Depends(_hub)]


async def _desks(request: Request, _ready: TheHub) -> Desks:
    desks: Desks = request.app.state.desks
    return desks


TheDesks = Annotated[Desks, Depends(_desks)]
_BEARER = HTTPBearer(auto_error=False, description="The `key` that came with the run or the desk.")


async def _key(credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> str | None:
    return credentials.credentials if credentials else None


GivenKey = Annotated[str | None, Depends(_key)]


async def _live(id: str, hub: TheHub) -> LiveRun:
    return await hub.open(id)


AnyRun = Annotated[LiveRun, Depends(_live)]


async def _owned(live: AnyRun, key: GivenKey) -> LiveRun:
    live.check_key(key)
    return live


OwnRun = Annotated[LiveRun, Depends(_owned)]


async def _caller_left(request: Request) -> AsyncIterator[Halt]:
    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    watching = asyncio.create_task(watch())
    try:
        yield lambda: watching.done() or request.app.state.hub.closing
    finally:
        watching.cancel()


CallerLeft = Annotated[Halt, Depends(_caller_left)]


async def only_host() -> None:
    if not current_caller.get().is_host:
        raise Forbidden("", "only_here")
