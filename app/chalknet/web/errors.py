"""Every refusal is answered in one shape: `detail`, a list of faults that name the field and the cause."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from chalknet.refusals import Refusal
from chalknet.spec.faults import Fault, fault, refusals_of

_LISTED_FAULTS = 10


class Refused(BaseModel):
    detail: list[Fault]


RESPONSES: dict[int | str, dict[str, Any]] = {
    422: {"model": Refused, "description": "The input cannot be used. Each fault names its field and its cause."},
    "4XX": {
        "model": Refused,
        "description": "No key (401), wrong key (403), not found (404), too much (413, 429).",
    },
    "5XX": {"model": Refused, "description": "The server is full (503), or cannot store (507)."},
}


def answer(*refusals: Refusal) -> Response:
    body = Refused(detail=[fault(refusal) for refusal in refusals]).model_dump_json()
    status = refusals[0].status
    headers = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "5"}, 503: {"retry-after": "30"}}.get(status)
    return Response(body, status, headers, "application/json")


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return answer(refusal.without_frames())

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        within_body = ({**each, "loc": each["loc"][1:]} for each in error.errors())
        return answer(*refusals_of(within_body)[:_LISTED_FAULTS])

    @app.exception_handler(ClientDisconnect)
    async def left(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)
