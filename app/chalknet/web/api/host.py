"""REST for what only the host may do to the server itself."""

from fastapi import Depends, Request
from pydantic import BaseModel, Field

from chalknet.refusals import Refusal
from chalknet.runs.work import STORING
from chalknet.store import guests
from chalknet.web.api.routing import TheDesks, TheHub, api_router, only_host
from chalknet.web.host import keep_key
from chalknet.web.site import Site

router = api_router("the host")
router.dependencies.append(Depends(only_host))


class Opened(BaseModel):
    addresses: list[str]
    host_key: str = Field(description="From now on, only those who send it as X-Host-Key are the host.")


@router.post("/host/lan")
async def let_phones_in(request: Request, hub: TheHub) -> Opened:
    """Listens on the local network from now on, as `--lan` does from the start."""
    site: Site = request.app.state.site
    if site.lan is None:
        raise Refusal("", "no_network")
    was_open, site.is_open = site.is_open, True  # before the first guest can arrive
    try:
        await site.lan.let_in()
    except Refusal:
        site.is_open = was_open
        raise
    keep_key(hub.store.database.path.parent, site.host_key)
    return Opened(addresses=site.addresses(), host_key=site.host_key)


@router.get("/host/guests")
def what_guests_hold(hub: TheHub) -> guests.GuestsHold:
    """What guests have stored, and how much they may."""
    return guests.count(hub.store.database)


@router.delete("/host/guests")
async def clear_guests(desks: TheDesks) -> guests.GuestsHold:
    """Deletes the guests' runs, desks, tables and practice sets. Their answers to the host's own stay."""
    await desks.clear_guests()
    return await STORING.run(guests.recount, desks.hub.store.database)
