"""Which Chromium the tests drive."""

import os
import shutil

# The shell is the same engine without a window's own pages, which would double the cost of each visit.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def find_chromium():
    """None if there is none, and Playwright is to use its own."""
    return os.environ.get("CHALKNET_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)
