"""A published site in real Chromium, over loopback: its size, its start, and how fast it trains."""

import gzip
import json
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from bench.interaction import FRAMES
from bench.load import PLAYGROUND
from chromium import find_chromium
from sites import SUB_PATH, Site

PLAY_SECONDS = 4
CALL = """async ([path, body, key]) => {
    const options = body ? { method: "POST", body, headers: { authorization: `Bearer ${key}` } } : {};
    return (await fetch(`.${path}`, options)).json();
}"""


def visit(playwright, profile, site):
    """In a browser that has just started, with the cache and the storage of its earlier visits."""
    program, size = find_chromium(), {"width": 1280, "height": 720}
    browser = playwright.chromium.launch_persistent_context(profile, executable_path=program, viewport=size)
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{site.url}/", wait_until="commit")

    def seconds_until(selector):
        return (
            page.wait_for_function(f"() => document.querySelector('{selector}') && performance.now()").json_value()
            / 1000
        )

    seconds_until("#figure")
    page.keyboard.press("ArrowRight")
    stepped = seconds_until('#board[data-beat="1"]')
    return browser, page, f"{stepped:.2f} s; {seconds_until('[data-python=ready]'):.1f} s"


def downloaded(site):
    """What a host that compresses text sends, as GitHub Pages does."""
    paths = {path.partition("?")[0].removeprefix(f"{SUB_PATH}/") or "index.html" for path, _ in site.answered}
    contents = [(site.folder / path).read_bytes() for path in paths]
    return sum(min(len(content), len(gzip.compress(content, 6))) for content in contents)


def play(page, site):
    run = page.evaluate(CALL, ["/api/runs", json.dumps(PLAYGROUND)])
    page.goto(f"{site.url}/?r={run['id']}#key={run['key']}")
    page.locator("#view-learn").click()
    page.evaluate(CALL, [f"/api/runs/{run['id']}/commands", '{"do": "play"}', run["key"]])
    page.locator("#diagram canvas").first.wait_for()
    page.wait_for_timeout(1000)

    def epochs():
        return page.evaluate(CALL, [f"/api/runs/{run['id']}", None])["epochs"], time.perf_counter()

    before, began = epochs()
    frames = page.evaluate(FRAMES, PLAY_SECONDS)
    after, ended = epochs()
    return f"{frames:.0f} frames/s, {(after - before) / (ended - began):,.0f} epochs/s"


def report():
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site, sync_playwright() as playwright:
        site.publish(Path(folder, "home"))
        browser, page, first = visit(playwright, Path(folder, "profile"), site)
        size = downloaded(site)
        browser.close()
        browser, page, again = visit(playwright, Path(folder, "profile"), site)
        rows = [
            ("Downloaded on a first visit, compressed", f"{size / 1e6:.1f} MB"),
            ("First visit: first lesson stepped; Python ready", first),
            ("Repeat visit: first lesson stepped; Python ready", again),
            ("Play flat out, 2-8-8-1, 250 samples, all maps", play(page, site)),
        ]
        browser.close()
    return "\n".join(["| A published site | Measured |", "|---|---|", *(f"| {what} | {got} |" for what, got in rows)])


if __name__ == "__main__":
    print(report())
