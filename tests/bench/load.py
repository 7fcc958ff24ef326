"""A class on one server, over loopback: students who play, followers of one desk, and one user who just steps."""

import asyncio
import json
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import psutil
import uvloop
from websockets.asyncio.client import connect

sys.path.insert(0, str(Path(__file__).parent.parent))

from servers import Server

PLAYGROUND = {
    "network": {"inputs": 2, "layers": [*[{"size": 8, "activation": "tanh"}] * 2, {"size": 1}]},
    "data": {"set": "circle", "samples": 500, "test": 0.5, "noise": 0.3},
    "training": {"rate": 0.03, "batch": 10, "order": "shuffled"},
}
VIEW = json.dumps({"type": "view", "size": [380, 410], "sketch": True, "plots": ["map"]})


class Page:
    """Reads and acknowledges frames as the page does."""

    def __init__(self):
        self.frames = self.bytes = 0
        self.arrivals, self.last, self.heard = {}, "", asyncio.Event()

    async def open(self, desk, owner=False, stalled=False, headers=None):
        url = f"ws://127.0.0.1:{desk.server.port}/ws/desks/{desk.id}"
        self.socket = await connect(
            url,
            proxy=None,
            max_size=None,
            compression=None,
            ping_interval=None,
            open_timeout=60,
            additional_headers=headers,
        )
        if owner:
            await self.send(type="key", key=desk.key)
        await self.socket.send(VIEW)
        if stalled:
            self.socket.transport.pause_reading()
        else:
            self.reading = asyncio.create_task(self._read())
            await self.heard.wait()
        return self

    async def send(self, **message):
        await self.socket.send(json.dumps(message))

    async def _read(self):
        async for frame in self.socket:
            self.bytes += len(frame)
            if isinstance(frame, bytes):  # in play, the state is its last part
                frame = frame[at:].decode() if (at := frame.rfind(b'{"type":"state"')) > 0 else ""
            if '"explained"' in frame:
                self.frames, self.last = self.frames + 1, frame
                self.arrivals.setdefault(frame[: frame.index('"beats"')], time.perf_counter())
                self.heard.set()
                await self.socket.send('{"type":"ack"}')

    async def command(self, **message):
        """The seconds until the frame that shows its result."""
        seq, began = time.perf_counter_ns() % 10**12, time.perf_counter()
        await self.send(**message, seq=seq)
        while f'"seq":{seq}' not in self.last:
            self.heard.clear()
            await self.heard.wait()
        return time.perf_counter() - began

    def close(self):
        self.socket.transport.abort()
        if reading := getattr(self, "reading", None):
            reading.cancel()


def p99(seconds):
    return f"{1000 * np.percentile(seconds, 99):.1f} ms (median {1000 * np.median(seconds):.1f})"


async def step_for(port, seconds):
    """Another user walks the OR lesson, beat by beat. It is a process of its own, so that only the server is timed."""
    stepper = await asyncio.create_subprocess_exec(sys.executable, __file__, "step", str(port), str(seconds), stdout=-1)
    return json.loads((await stepper.communicate())[0])


async def step(port, seconds):
    state = httpx.post(f"http://127.0.0.1:{port}/api/desks", trust_env=False).json()
    desk = SimpleNamespace(server=SimpleNamespace(port=port), **state)
    page, times, end = await Page().open(desk, owner=True), [], time.monotonic() + seconds
    while time.monotonic() < end:
        times.append(await page.command(do="step"))
        await asyncio.sleep(0.02)
    page.close()
    print(json.dumps(times))


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def students(server, count, seconds, soak=0, per_second=30):
    pages = []
    for _ in range(count):
        run = server.run(PLAYGROUND)
        pages.append(await Page().open(server.desk(run=run.id, run_key=run.key), owner=True))
    for page in pages:
        await page.send(do="play", by="epoch", per_second=per_second)
    await asyncio.sleep(2)
    before, began = [(page.frames, page.bytes, json.loads(page.last)["epochs"]) for page in pages], time.monotonic()
    steps = await step_for(server.port, seconds)
    after = [(page.frames, page.bytes, json.loads(page.last)["epochs"]) for page in pages]
    frames, sent, epochs = ((np.array(after) - before) / (time.monotonic() - began)).T
    rows = [
        (
            f"{count} students, each playing with maps, {f'{per_second} epochs/s' if per_second else 'flat out'}",
            f"{frames.min():.1f} to {frames.max():.1f} frames/s, {epochs.mean():.0f} epochs/s and at most "
            f"{8 * sent.max() / 1e6:.2f} Mbit/s each; server {megabytes(server):.0f} MB",
        ),
        ("… another user's step meanwhile, p99", p99(steps)),
    ]
    if soak:
        sizes = [await asyncio.sleep(60) or megabytes(server) for _ in range(soak)]
        rows.append(
            (f"… memory at each minute of a {soak}-minute soak", ", ".join(f"{size:.0f}" for size in sizes) + " MB")
        )
    for page in pages:
        await page.send(do="pause")
        page.close()
    return rows


async def watchers(server, count, seconds):
    desk = server.desk()
    lecturer, stalled = await Page().open(desk, owner=True), await Page().open(desk, stalled=True)
    pages = [page for _ in range(count // 50) for page in await asyncio.gather(*(Page().open(desk) for _ in range(50)))]
    stepping, delays = asyncio.create_task(step_for(server.port, seconds)), []
    while not stepping.done():
        began = time.perf_counter()
        await lecturer.command(do="step", by="phase")
        await asyncio.sleep(0.5)
        place = lecturer.last[: lecturer.last.index('"beats"')]
        delays += [page.arrivals.get(place, time.perf_counter()) - began for page in pages]
    for page in (lecturer, stalled, *pages):
        page.close()
    return [
        (f"{count:,} watchers and a stalled one: delivery, p99", p99(delays)),
        ("… another user's step meanwhile, p99", p99(stepping.result())),
    ]


async def arrivals(server, count):
    desk = server.desk(lesson="digits")
    desk.do("train", epochs=20)
    server.restart()
    server.http.get("/alive")
    began = time.perf_counter()
    pages = await asyncio.gather(*(Page().open(desk) for _ in range(count)))
    seconds = time.perf_counter() - began
    for page in pages:
        page.close()
    return [
        (f"{count} students open a stored `digits` run at once after a restart", f"{1000 * seconds:.0f} ms for all")
    ]


async def long_calls(server, seconds):
    async with httpx.AsyncClient(base_url=server.url, timeout=60, trust_env=False) as http:
        calls = [
            asyncio.create_task(http.post("/api/train", json={**PLAYGROUND, "stop": {"updates": 10**11}}))
            for _ in range(2)
        ]
        steps = await step_for(server.port, seconds)
        for call in calls:
            call.cancel()
    return [("Another user's step during two long training calls, p99", p99(steps))]


async def measure(soak):
    rows = []
    for scenario in (
        lambda server: students(server, 100, 6, soak),
        lambda server: students(server, 100, 4, per_second=None),
        lambda server: students(server, 200, 4),
        lambda server: watchers(server, 1000, 6),
        lambda server: arrivals(server, 30),
        lambda server: long_calls(server, 4),
    ):
        with tempfile.TemporaryDirectory() as home, Server(home) as server:
            rows += await scenario(server)
    return rows


def report(soak=0):
    return "\n".join(
        ["| Load | Measured |", "|---|---|", *(f"| {what} | {got} |" for what, got in uvloop.run(measure(soak)))]
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["step"]:
        uvloop.run(step(int(sys.argv[2]), float(sys.argv[3])))
    else:
        print(report(int(sys.argv[1]) if sys.argv[1:] else 0))
