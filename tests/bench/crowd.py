"""What careless guests do to the host, over loopback, and then a soak. It prints Markdown.

`crowd.py NAME ...` takes only those rows, and `crowd.py soak ROUNDS` only the soak.

Under each load the host steps through a lesson, saves, and loads the page's script, from a process of her own. Then one
more student, at the same address as the crowd, opens a lesson and trains it.
"""

import asyncio
import contextlib
import itertools
import json
import random
import resource
import sys
import tempfile
import time
import uuid
from collections import Counter
from functools import partial
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import httpx
import numpy as np
import psutil
import uvloop
from load import VIEW, Page
from websockets.asyncio.client import connect

sys.path.insert(0, str(Path(__file__).parent.parent))

from chalknet import limits
from servers import Server

SECONDS = 2
SOAK_ROUNDS = 6
SOAK_STORAGE = 50_000_000  # a tenth of the guests' own, so that a short soak fills it
CLASS = 150
MEMORY_CAP = 3 * 10**9


class Crowd:
    """Guests. Their HTTP is as bare as can be, since they share the server's cores."""

    def __init__(self, server):
        self.server, self.sockets = server, []
        self.answers, self.causes, self.slowest = Counter(), set(), 0.0

    async def call(self, method, path, body=b"", key=None, visitor="", counted=True):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\nX-Visitor: {visitor}\r\n"
        writer.writelines([head.encode(), f"Authorization: Bearer {key}\r\n".encode() * bool(key), b"\r\n", body])
        lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().split("\r\n")
        length = sum(int(line.split()[1]) for line in lines if line.startswith("content-length"))
        content, status = await reader.readexactly(length), int(lines[0].split()[1])
        writer.transport.abort()
        self.answers[status] += counted
        if status >= 400:
            self.causes.add(json.loads(content)["detail"][0]["type"])
        return status, content

    async def made(self, path, body=b"", **options):
        status, content = await self.call("POST", path, body, **{"counted": False, **options})
        return json.loads(content) if status == 200 else None

    async def loop(self, request, at_once=4):
        """A script that never looks at the answers."""
        end = time.monotonic() + SECONDS

        async def one():
            while time.monotonic() < end:
                await request()

        await asyncio.gather(*(one() for _ in range(at_once)))

    async def whole_class(self, request):
        began = time.monotonic()
        await asyncio.gather(*(request(f"student-{n}") for n in range(CLASS)))
        self.slowest = time.monotonic() - began

    async def socket(self, path, visitor=""):
        """None if it is refused."""
        url, headers = f"ws://127.0.0.1:{self.server.port}/ws/{path}", {"x-visitor": visitor}
        options = {"proxy": None, "compression": None, "ping_interval": None, "open_timeout": 60, "max_size": None}
        socket = await connect(url, additional_headers=headers, **options)
        self.sockets.append(socket)
        first = json.loads(await socket.recv())
        if first["type"] == "error":
            self.answers[first["status"]] += 1
            self.causes.add(first["detail"][0]["type"])
            return None
        return socket

    def leave(self):
        for socket in self.sockets:
            socket.transport.abort()


def layered(*sizes, inputs=2):
    return {"inputs": inputs, "layers": [{"size": size} for size in sizes]}


async def forks(crowd):
    """A loop forks a trained `digits` run"""
    if run := await crowd.made("/api/lessons/digits/runs"):
        await crowd.made(f"/api/runs/{run['id']}/commands", {"do": "train", "epochs": 100}, key=run["key"])
        await crowd.loop(lambda: crowd.call("POST", f"/api/runs/{run['id']}/forks"))


async def predictions(crowd):
    """A loop asks for 100,000 predictions of 1,999 outputs"""
    data = {"inputs": [[0]], "targets": [[0] * 1999]}
    rows = json.dumps({"inputs": [[0.5]] * 100_000}).encode()
    if run := await crowd.made("/api/runs", {"network": layered(1999, inputs=1), "data": data}):
        await crowd.loop(lambda: crowd.call("POST", f"/api/runs/{run['id']}/predictions", rows), 2)


async def traces(crowd, rows=100_000):
    """Six traces of 100,000 rows at once, of 2-2-1 and then of 2-8-8-1"""
    data = {"set": "spiral", "samples": rows, "test": 0}
    spec = {"network": layered(2, 1), "data": data, "training": {"batch": "all"}}
    await asyncio.gather(*(crowd.call("POST", "/api/trace", spec) for _ in range(6)))
    await crowd.loop(lambda: crowd.call("POST", "/api/trace", {**spec, "network": layered(8, 8, 1)}), 6)


async def large(crowd):
    """A loop makes runs of 2-700-700-1"""

    def spec():
        """No two are quite alike, so that they share nothing."""
        sizes = random.randint(690, 700), random.randint(690, 700), 1
        return {"network": layered(*sizes), "data": {"set": "or"}, "training": {"seed": random.randrange(10**6)}}

    await crowd.loop(lambda: crowd.call("POST", "/api/runs", spec()))


async def sockets(crowd):
    """3,000 idle sockets"""
    if desk := await crowd.made("/api/desks"):
        for _ in range(30):
            opened = await asyncio.gather(*(crowd.socket(f"desks/{desk['id']}") for _ in range(100)))
            crowd.answers[101] += sum(map(bool, opened))


async def _keep_reading(socket):
    with contextlib.suppress(Exception):
        async for frame in socket:
            if isinstance(frame, bytes):
                await socket.send('{"type":"ack"}')


async def playing(crowd):
    """2,000 runs are set playing"""
    runs = []
    for _ in range(40):
        runs += await asyncio.gather(*(crowd.made("/api/lessons/xor-stall/runs") for _ in range(50)))
    crowd.answers[429] += runs.count(None)
    readers = []

    async def play(run):
        command = {"do": "play", "by": "update", "per_second": 30}
        status, _ = await crowd.call("POST", f"/api/runs/{run['id']}/commands", command, run["key"])
        if status == 200 and (socket := await crowd.socket(f"runs/{run['id']}")):
            await socket.send(VIEW)
            readers.append(asyncio.create_task(_keep_reading(socket)))

    await asyncio.gather(*(play(run) for run in runs if run))
    await asyncio.sleep(SECONDS)


async def places(crowd):
    """Loops take practice seats, answers and sweeps"""
    http, as_host = crowd.server.http, crowd.server.as_host
    desk = http.post("/api/desks", headers=as_host).json()
    owner = {"authorization": f"Bearer {desk['key']}", **as_host}
    practice = http.post(f"/api/runs/{desk['run']['id']}/practice", json={"count": 3}, headers=owner).json()
    question = http.post(f"/api/desks/{desk['id']}/commands", json={"do": "ask"}, headers=owner).json()["question"]
    sweep = {"network": layered(2, 1), "data": {"set": "xor"}, "seeds": 4, "stop": {"updates": 3 * 10**7}}
    answer = {"question": question["id"], "value": 0.5}
    for method, path, body, count in (
        ("POST", f"/api/practice/{practice['id']}/seats", lambda text: {"browser": text}, 1000),
        ("PUT", f"/api/desks/{desk['id']}/question/answer", lambda text: {**answer, "token": text}, 3000),
        ("POST", "/api/sweeps", lambda _: sweep, 20),
    ):
        for _ in range(count // 20):
            await asyncio.gather(*(crowd.call(method, path, body(uuid.uuid4().hex)) for _ in range(20)))
        status, _ = await crowd.call(method, path, body(uuid.uuid4().hex), visitor="latecomer", counted=False)
        assert status < 300, f"a latecomer got {status} from {path}"


async def tables(crowd):
    """150 students import a 735 kB table"""
    rows = np.random.default_rng().random((10_500, 10))
    table = "\n".join(",".join(f"{value:.4f}" for value in row) for row in rows).encode()
    await crowd.whole_class(lambda student: crowd.call("POST", "/api/tables", table, visitor=student))


async def worksheets(crowd):
    """150 students download one worksheet"""
    run = crowd.server.http.post("/api/lessons/iris/runs", headers=crowd.server.as_host).json()
    path = f"/api/runs/{run['id']}/worksheet.html"
    await crowd.whole_class(lambda student: crowd.call("GET", path, visitor=student))


async def spirals(crowd):
    """150 students open `spiral` and press Train"""
    until = crowd.server.http.get("/api/lessons/spiral").json()["stop"]

    async def train(student):
        if desk := await crowd.made("/api/desks", {"lesson": "spiral"}, visitor=student, counted=True):
            socket = await crowd.socket(f"desks/{desk['id']}", student)
            await socket.send(json.dumps({"type": "key", "key": desk["key"]}))
            await socket.send(VIEW)
            await socket.send(json.dumps({"do": "play", "by": "epoch", "until": until}))
            async for frame in socket:
                if isinstance(frame, str) and ('"converged"' in frame or '"type":"error"' in frame):
                    break
                if isinstance(frame, bytes):
                    await socket.send('{"type":"ack"}')

    await crowd.whole_class(train)


async def students(crowd):
    """150 students each change and train `digits`, and read a derivation and a surface"""
    seeds = itertools.count()

    async def work(student):
        if desk := await crowd.made("/api/desks", {"lesson": "digits"}, visitor=student, counted=True):
            for command in ({"do": "change", "training": {"seed": next(seeds)}}, {"do": "train", "epochs": 1}):
                now = await crowd.made(
                    f"/api/desks/{desk['id']}/commands", command, key=desk["key"], visitor=student, counted=True
                )
            for reading in ("derivation?place=p0", "surface?side=2") if now else ():
                await crowd.call("GET", f"/api/runs/{now['run']['id']}/{reading}", visitor=student)
            await crowd.socket(f"desks/{desk['id']}", student)

    await crowd.whole_class(work)


async def visitors(crowd):
    """As many students open a lesson as there may be guests' runs in memory, so the idle ones must give way."""
    for _ in range(limits.GUEST_RUNS // CLASS):
        await crowd.whole_class(lambda student: crowd.call("POST", "/api/desks", visitor=student))


async def edits(crowd):
    """2,000 edits of one run"""
    began = time.monotonic()
    if run := await crowd.made("/api/lessons/or/runs"):
        for n in range(2000):
            edit = {"do": "edit", "weights": {"layers.0.weights.0.0": n / 2000}}
            await crowd.call("POST", f"/api/runs/{run['id']}/commands", edit, run["key"])
    crowd.slowest = time.monotonic() - began


async def bodies(crowd):
    """A loop sends 17 MB of JSON"""
    rows = np.random.default_rng(0).random((90_000, 9))
    data = {"inputs": rows[:, :8].tolist(), "targets": rows[:, 8:].tolist()}
    spec = json.dumps({"network": layered(1, inputs=8), "data": data}).encode()
    await crowd.loop(lambda: crowd.call("POST", "/api/trace", spec), 1)


ROWS = [forks, predictions, traces, large, sockets, playing, places, tables, worksheets, spirals, students]
ROWS += [edits, bodies]
SOAK_ROWS = [spirals, tables, large, forks, partial(traces, rows=10_000), sockets, visitors, bodies]


async def _lecture_until(over, http, server):
    state = http.post("/api/desks").raise_for_status().json()
    desk = SimpleNamespace(server=SimpleNamespace(port=http.base_url.port), kind="desks", **state)
    as_host = {"x-host-key": http.headers["x-host-key"]}
    page = await Page().open(desk, owner=True, headers=as_host)
    seen = {"steps": [], "saves": [], "scripts": [], "memory": [], "desk": desk.id}
    print(flush=True)
    while not over.done():
        seen["steps"].append(await page.command(do="step"))
        seen["memory"].append(server.memory_info().rss)
        if len(seen["steps"]) % 25 == 1:
            seen["name"] = f"Saved {len(seen['steps'])}"
            seen["saves"].append(await page.command(do="describe", name=seen["name"]))
            seen["scripts"].append(http.get("/static/app.js").raise_for_status().elapsed.total_seconds())
        await asyncio.sleep(0.02)
    late = await Page().open(desk, headers=as_host)  # her page is not refused
    for each in (page, late):
        each.close()
    return seen


async def lecture(port, pid, key):
    """The host. A line on her standard input begins a lecture, and the next one ends it."""
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"x-host-key": key}, trust_env=False) as http:
        while await asyncio.to_thread(sys.stdin.readline):
            over = asyncio.ensure_future(asyncio.to_thread(sys.stdin.readline))
            print(json.dumps(await _lecture_until(over, http, psutil.Process(pid))), flush=True)


async def _tell(host):
    host.stdin.write(b"\n")
    return await host.stdout.readline()


async def under(row, server, host):
    await _tell(host)
    crowd = Crowd(server)
    await asyncio.gather(row(crowd), asyncio.sleep(0.5))
    desk = await crowd.made("/api/desks", visitor="one more")
    train = {"do": "train", "updates": 10}
    served = desk and await crowd.made(f"/api/desks/{desk['id']}/commands", train, key=desk["key"], visitor="one more")
    seen = json.loads(await _tell(host))
    crowd.leave()
    return crowd, seen, bool(served)


@contextlib.asynccontextmanager
async def open_server(guests_storage=limits.GUEST_STORED_BYTES):
    """With the process of its host."""
    script = f"from chalknet import cli, limits; limits.GUEST_STORED_BYTES = {guests_storage}; cli.main()"
    starting = partial(Server, command=(sys.executable, "-c", script))
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as home, starting(Path(home), "--allow-host", "lecture.test") as server:
        if sys.platform == "linux":
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP,) * 2)
        arguments = [__file__, "lecture", str(server.port), str(server.process.pid), server.as_host["x-host-key"]]
        host = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdin=PIPE, stdout=PIPE, limit=10**7)
        try:
            yield server, host
        finally:
            host.stdin.close()
            await host.wait()


async def measure(rows):
    print("| Guests | Host's step, p99 | Slowest save | Script | Server | Guests' answers | One more student |")
    print("|---|--:|--:|--:|--:|---|---|")
    saved = []
    async with open_server() as (server, host):
        for row in rows:
            crowd, seen, served = await under(row, server, host)
            saved.append((seen["desk"], seen["name"]))
            answers = ", ".join(f"{count:,} × {status}" for status, count in sorted(crowd.answers.items()) if count)
            times = np.percentile(seen["steps"], 99), max(seen["saves"]), max(seen["scripts"])
            cells = [
                row.__doc__,
                *(f"{1000 * seconds:.0f} ms" for seconds in times),
                f"{max(seen['memory']) / 1e6:.0f} MB",
            ]
            answers += f", within {crowd.slowest:.1f} s" if crowd.slowest else ""
            print(f"| {' | '.join(cells)} | {answers} | {'served' if served else 'refused'} |", flush=True)
            server.http.delete("/api/host/guests", headers=server.as_host).raise_for_status()
        server.restart()
        kept = sum(server.http.get(f"/api/desks/{desk}").json()["run"]["about"]["name"] == name for desk, name in saved)
        print(f"\nAfter `kill -9`, {kept} of the host's {len(saved)} last saves were there.")


async def soak(rounds):
    """Nothing is cleared. Guests' runs are at their cap from the first round on, and the table names the others."""
    print("| Round | Server, at most | At its end | Guests' storage | Caps that refused | Host's step, p99 |")
    print("|--:|--:|--:|--:|---|--:|")
    async with open_server(SOAK_STORAGE) as (server, host):
        for number in range(1, rounds + 1):
            results = [await under(row, server, host) for row in SOAK_ROWS]
            memory, steps = ([each for _, seen, _ in results for each in seen[name]] for name in ("memory", "steps"))
            caps = ", ".join(sorted({cause.split("_")[0] for crowd, _, _ in results for cause in crowd.causes}))
            stored = server.http.get("/api/host/guests", headers=server.as_host).json()["stored_bytes"]
            sizes = " | ".join(f"{size / 1e6:.0f} MB" for size in (max(memory), memory[-1], stored))
            print(f"| {number} | {sizes} | {caps} | {1000 * np.percentile(steps, 99):.0f} ms |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["lecture", port, pid, key]:
            uvloop.run(lecture(int(port), int(pid), key))
        case ["soak", rounds]:
            uvloop.run(soak(int(rounds)))
        case []:
            uvloop.run(measure(ROWS))
            print()
            uvloop.run(soak(SOAK_ROUNDS))
        case names:
            uvloop.run(measure([row for row in ROWS if row.__name__ in names]))
