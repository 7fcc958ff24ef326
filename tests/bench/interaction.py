"""What one user feels, in real Chromium: starting, loading, stepping, playing, seeking and reconnecting."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from bench.load import PLAYGROUND
from chromium import find_chromium
from driving import PHONE, Visitor
from relay import Relay
from servers import Server

# From the key to the end of the work that the frame which shows the beat needs: script, style, layout and paint.
PRESS = """() => new Promise((resolve) => {
    const board = document.querySelector("#board"), began = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        const ready = performance.now() - began;
        requestAnimationFrame(() => {
            const drawing = performance.now();
            setTimeout(() => resolve([board.dataset.beat === "0", ready + performance.now() - drawing]));
        });
    }).observe(board, { attributeFilter: ["data-beat", "data-step"], subtree: true });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
})"""
FRAMES = """(seconds) => new Promise((resolve) => {
    let frames = 0;
    const began = performance.now();
    const count = () => performance.now() - began < 1000 * seconds
        ? (frames++, requestAnimationFrame(count))
        : resolve(frames / seconds);
    count();
})"""


def spread(milliseconds):
    return f"{np.median(milliseconds):.1f} ms (95th percentile {np.percentile(milliseconds, 95):.1f})"


def start(browser, home, cache):
    """Seconds from the command to the first beat on screen."""
    os.environ["NUMBA_CACHE_DIR"] = cache
    began = time.perf_counter()
    with Server(home) as server:
        you = Visitor(browser, server).open()
        seconds = time.perf_counter() - began
        you.context.close()
    del os.environ["NUMBA_CACHE_DIR"]
    return f"{seconds:.1f} s"


def first_load(browser, server, language):
    you = Visitor(browser, server, language=language).open().press("ArrowRight", 7).at(0, 7)
    you.page.wait_for_timeout(2500)
    size = you.page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
    you.context.close()
    return f"{size / 1000:.0f} kB"


def presses(browser, server, lesson, count):
    you, times = (
        Visitor(browser, server, reduced_motion="no-preference").open(f"/?lesson={lesson}"),
        {False: [], True: []},
    )
    for _ in range(count):
        you.page.wait_for_timeout(40)
        crossed, milliseconds = you.page.evaluate(PRESS)
        times[crossed].append(milliseconds)
    you.context.close()
    return spread(times[False]) + (f"; into the next update {max(times[True]):.0f} ms at most" if times[True] else "")


def unfolding(browser, server):
    """Through the twelve steps of a first-layer weight's chain rule, several times."""
    you, times = Visitor(browser, server, reduced_motion="no-preference").open("/?lesson=or"), []
    you.press("ArrowRight", 22).at(0, 22).press("d")
    you("#chain").wait_for()
    for _ in range(5):
        you.press("ArrowLeft", int(you("#derived").get_attribute("data-step")))
        for _ in range(11):
            you.page.wait_for_timeout(40)
            times.append(you.page.evaluate(PRESS)[1])
    you.context.close()
    return spread(times)


def play(browser, server):
    run = server.run(PLAYGROUND)
    you = Visitor(browser, server).open(f"/r/{run.id}#key={run.key}")
    run.do("play")
    you.page.wait_for_timeout(1000)
    epochs, began = run.get().json()["epochs"], time.perf_counter()
    frames = you.page.evaluate(FRAMES, 4)
    rate = (run.do("pause")["epochs"] - epochs) / (time.perf_counter() - began)
    you.context.close()
    return f"{frames:.0f} frames/s, {rate:,.0f} epochs/s"


def seeks(server):
    run, times = server.run({**PLAYGROUND, "training": {"rate": 0.01}}), []
    run.do("train", updates=10**7)
    for updates in np.random.default_rng(0).integers(10**7, size=100).tolist():
        began = time.perf_counter()
        run.do("seek", updates=updates)
        times.append(1000 * (time.perf_counter() - began))
    return f"{spread(times)}, {max(times):.0f} ms at most"


def outages(browser, server):
    desk, noticed, caught_up = server.desk(), [], []
    with Relay(server) as wifi:
        phone = Visitor(browser, wifi, PHONE).open(f"/d/{desk.id}")

        def seconds_until(selector):
            began = time.perf_counter()
            phone.page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
            return time.perf_counter() - began

        for beat in (1, 2, 3):
            wifi.fail()
            noticed.append(seconds_until("#following.cut"))
            desk.do("step")
            time.sleep(0.3 * beat)
            wifi.recover()
            caught_up.append(seconds_until(f'#board[data-beat="{beat}"]'))
        phone.context.close()
    return f"{max(noticed):.1f} s; {max(caught_up):.1f} s at most"


def report():
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as cache, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        rows = [(f"Command to first page, {when}", start(browser, home, cache)) for when in ("the first time", "warm")]
        with Server(home) as server:
            rows += [
                (
                    "First load, compressed, with fonts (English; Russian)",
                    "; ".join(first_load(browser, server, each) for each in ("en", "ru")),
                ),
                *(
                    (f"Key press to painted beat, `{name}`", presses(browser, server, name, count))
                    for name, count in [("or", 140), ("recurrent-xor", 190), ("fading", 80), ("digits", 60)]
                ),
                ("The same in matrix form, `matrix-form`", presses(browser, server, "matrix-form", 70)),
                ("Key press to the next factor of a chain rule, `or`", unfolding(browser, server)),
                ("Play flat out, 2-8-8-1, 250 samples, all maps", play(browser, server)),
                ("Seek anywhere in 10⁷ updates of 2-8-8-1, over REST", seeks(server)),
                ("A follower says that traffic has stopped; catches up once it is back", outages(browser, server)),
            ]
    return "\n".join(["| One user | Measured |", "|---|---|", *(f"| {what} | {got} |" for what, got in rows)])


if __name__ == "__main__":
    print(report())
