"""The short codes that lead to shared desks, and the limit on guessing them."""

import asyncio
import time

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from starlette.convertors import StringConvertor, register_url_convertor

from chalknet.classroom.desks import stored
from chalknet.refusals import NotFound, TooOften
from chalknet.runs.work import QUICK
from chalknet.store.database import Database
from chalknet.web.pages import root_of, shell

router = APIRouter(include_in_schema=False)
# Wrong codes allowed to one address: a class may share it, so there is room for a burst of slips.
_GUESS_BURST = 30
_SECONDS_PER_GUESS = 5.0


class _Code(StringConvertor):
    regex = "[0-9]{3,9}"


register_url_convertor("code", _Code())


class Codes:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._forgiven_at: dict[str, float] = {}  # by address
        self._lock = asyncio.Lock()  # so that tries sent all at once are still counted one by one

    async def desk_id(self, code: str, address: str) -> str:
        """Once an address has guessed too often, no code answers it for a while."""
        async with self._lock:
            now = time.monotonic()
            forgiven_at = max(self._forgiven_at.get(address, now), now)
            if forgiven_at - now > _GUESS_BURST * _SECONDS_PER_GUESS:
                raise TooOften("", "too_many_guesses")
            if desk_id := await QUICK.run(stored.with_code, self._database, code):
                return desk_id
            self._forgiven_at = {each: at for each, at in self._forgiven_at.items() if at > now}
            self._forgiven_at[address] = forgiven_at + _SECONDS_PER_GUESS
            raise NotFound("", "no_such_code")


@router.get("/{code:code}")
async def short_link(request: Request, code: str) -> Response:
    codes: Codes = request.app.state.codes
    try:
        desk_id = await codes.desk_id(code, request.client.host if request.client else "")
    except (TooOften, NotFound) as refusal:
        return shell(request, "app", refusal.status, f"error.{refusal.cause}")
    query = "?embed" if "embed" in request.query_params else ""
    return RedirectResponse(f"{root_of(request)}/d/{desk_id}{query}")
