"""A fault in making something that a page shows is logged, and costs the page only that."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from chalknet.refusals import Broken, Refusal

_logged: set[tuple[str, int | None]] = set()  # the lines that raised


@contextmanager
def making(what: str) -> Iterator[None]:
    """Turns anything unexpected into Broken. Each line is logged once, since play would meet it in every frame."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raised_at = traceback.extract_tb(error.__traceback__)[-1]
        if (line := (raised_at.filename, raised_at.lineno)) not in _logged:
            _logged.add(line)
            logging.getLogger(__name__).exception("Chalknet could not make a page's %s.", what)
        raise Broken("", "not_shown") from None
