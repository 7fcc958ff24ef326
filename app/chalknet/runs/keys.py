"""Ids that can be shown to anyone, and the keys that only owners hold."""

import secrets
from contextvars import ContextVar

from chalknet.refusals import Forbidden, NoKey

# A published page shows its first desk before Python has started, and so chooses the ids that this call will use.
promised_ids: ContextVar[list[str]] = ContextVar("promised_ids")


def new_id() -> str:
    promised = promised_ids.get([])
    return promised.pop() if promised else secrets.token_hex(8)


def new_key() -> str:
    return secrets.token_urlsafe(24)


def opens(given: str | None, key: str) -> bool:
    if not given:
        return False
    return secrets.compare_digest(given.encode(errors="replace"), key.encode())


def check(given: str | None, key: str, missing: str = "no_key", wrong: str = "wrong_key") -> None:
    """`missing` and `wrong` are the causes to refuse with."""
    if not given:
        raise NoKey("key", missing)
    if not opens(given, key):
        raise Forbidden("key", wrong)
