"""Makes the docs' screenshots: `.venv/bin/python docs/screenshot.py`, once the test command has been run."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from driving import Visitor  # noqa: E402
from servers import Server  # noqa: E402

with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as playwright:
    you = Visitor(playwright.chromium.launch(executable_path=shutil.which("chromium")), server).open()
    you.press("ArrowRight", 11).at(0, 11).settle().page.screenshot(path=DOCS / "screenshot.png")
    you.page.emulate_media(color_scheme="dark")
    you.open("/?lesson=spiral").press("KeyT")('#lesson-strip[data-status="done"]').wait_for()
    you("#board[data-beat]").wait_for()
    you.settle().page.screenshot(path=DOCS / "learning.png")
