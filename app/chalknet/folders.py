"""Where Chalknet's own files and the user's data are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries the page inside the package; a checkout keeps it at the top level.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent

STATIC = _ROOT / "static" / "dist"
TEMPLATES = _ROOT / "templates"


def cache() -> Path:
    """What `chalknet publish` has downloaded. It may be deleted at any time."""
    return Path(os.environ.get("CHALKNET_CACHE") or platformdirs.user_cache_dir("chalknet", appauthor=False))


def home() -> Path:
    """The folder of the store and of the user's own lessons. It may not exist yet."""
    return Path(os.environ.get("CHALKNET_HOME") or platformdirs.user_data_dir("chalknet", appauthor=False))
