"""The HTML pages, and what they load beside their own files: words, addresses and QR codes."""

import io
from functools import cache
from typing import Annotated

import segno
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.templating import Jinja2Templates
from pydantic import BaseModel

from chalknet import folders
from chalknet.budgets import current_caller
from chalknet.messages import LANGUAGES, Language, own_messages, say
from chalknet.web.api.routing import TheHub, in_lane
from chalknet.web.compressed import compressed_once
from chalknet.web.errors import RESPONSES
from chalknet.web.site import Site

router = APIRouter(include_in_schema=False, responses=RESPONSES)
_templates = Jinja2Templates(folders.TEMPLATES, context_processors=[lambda request: {"root": root_of(request)}])
# The catalogues' tables that only Python speaks from.
_SERVER_SIDE = (
    "handout.",
    "cli.",
    "gallery.",
    "report.",
    "sweep.",
    "plot.",
    "practice.sheet.",
    "practice.moodle.",
    "practice.csv.",
)


@cache
def _whole_languages() -> list[Language]:
    """For these, a page needs no English to fall back on."""
    return [each for each in LANGUAGES if own_messages(each).keys() >= own_messages("en").keys()]


def root_of(request: Request) -> str:
    """The sub-path that all of the server's own paths are under."""
    return str(request.scope["root_path"])


def shell_values(entry: str, problem: str = "") -> dict[str, object]:
    """For a page whose script and style are static/entries/<entry>. `problem` is a message to show at once."""
    return {
        "entry": entry,
        "problem": problem,
        "languages": LANGUAGES,
        "whole": _whole_languages(),
        "needs_script": [say(language, "language.needs_script") for language in LANGUAGES],
        "too_old": [say(language, "language.too_old") for language in LANGUAGES],
    }


def shell(request: Request, entry: str, status: int = 200, problem: str = "") -> HTMLResponse:
    request.scope["embeddable"] = entry == "app" and "embed" in request.query_params
    return _templates.TemplateResponse(request, "page.html", shell_values(entry, problem), status)


@router.get("/")
@router.get("/r/{run_id}")
@router.get("/d/{desk_id}")
async def page(request: Request) -> HTMLResponse:
    return shell(request, "app")


@router.get("/docs")
async def docs(request: Request) -> HTMLResponse:
    return _templates.TemplateResponse(request, "docs.html")


@router.get("/messages/{language}")
async def messages(language: Language, request: Request) -> Response:
    words = JSONResponse(
        {key: text for key, text in own_messages(language).items() if not key.startswith(_SERVER_SIDE)}
    )
    return compressed_once(words, lambda: bytes(words.body), request.scope)


class Reach(BaseModel):
    addresses: list[str]
    local: bool


@router.get("/reach")
async def reach(request: Request) -> Reach:
    """Where other devices can find this server, if they can; and whether the asker is the host."""
    site: Site = request.app.state.site
    local = current_caller.get().is_host
    return Reach(addresses=site.addresses() if local or site.base.origin else [], local=local)


@router.get("/alive", status_code=204)
async def alive(_ready: TheHub) -> None:
    """A page that is cut off asks this before it tries a socket, since Firefox delays sockets after failed ones."""


@router.get("/qr.svg")
@in_lane
def qr(text: Annotated[str, Query(max_length=300)]) -> Response:
    picture = io.BytesIO()
    segno.make_qr(text).save(picture, kind="svg", border=2, omitsize=True, light="#fff")
    return Response(picture.getvalue(), media_type="image/svg+xml")
