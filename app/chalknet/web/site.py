"""How the server is reached: its names, its public address behind a proxy, and its addresses on the local network."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from chalknet.refusals import Refusal

_BASE_URL = re.compile(r"(https?://[^\s/?#@]+)((?:/[\w~-][\w.~-]*)*)/?", re.IGNORECASE | re.ASCII)
_USUAL_PORTS = {"http": 80, "https": 443}


class Lan(Protocol):
    def addresses(self) -> list[str]:
        """The URLs at which other devices can reach the server just now, the likeliest first."""

    async def let_in(self) -> None:
        """Starts to listen on the network as well."""


@dataclass(frozen=True)
class BaseUrl:
    origin: str = ""  # as a browser writes it
    path: str = ""  # with no slash at its end

    @staticmethod
    def parse(url: str) -> "BaseUrl":
        found = _BASE_URL.fullmatch(url)
        try:
            parts = urlsplit(found[1] if found else "")
            name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            name = ""
        if not found or not name:
            raise Refusal("--base-url", "bad_base_url", url=url[:100])
        host = f"[{name}]" if ":" in name else name
        own_port = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
        return BaseUrl(f"{parts.scheme}://{host}{own_port}", found[2])

    def __str__(self) -> str:
        return self.origin + self.path


@dataclass
class Site:
    names: Collection[str] = ()  # the host names to answer to once it is open, besides the base URL's
    base: BaseUrl = BaseUrl()
    is_open: bool = False  # whether anyone but the host may come
    host_key: str = ""
    lan: Lan | None = None

    def answers_to(self, name: str) -> bool:
        names = [urlsplit(self.base.origin).hostname, *map(str.lower, self.names)] if self.is_open else []
        return name in ("localhost", *names)

    def addresses(self) -> list[str]:
        """Where to send students."""
        if self.base.origin:
            return [str(self.base)]
        return self.lan.addresses() if self.lan else []
