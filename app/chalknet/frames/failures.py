"""A fault in making something that a page shows is logged, and costs the page only that."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from chalknet.refusals import Broken, Refusal

_logged: set[tuple[object, ...]] = set()  # the lines that led to each fault


@contextmanager
def making(what: str) -> Iterator[None]:
    """Turns anything unexpected into Broken. Each fault is logged once, since play would meet it in every frame."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        lines = tuple((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
        if lines not in _logged:
            _logged.add(lines)
            logging.getLogger(__name__).exception("Chalknet could not make a page's %s.", what)
        raise Broken("", "not_shown") from None
