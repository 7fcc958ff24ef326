"""The real `chalknet` command as a subprocess on a free loopback port."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import zlib

import httpx
import msgpack
import uvicorn
from websockets.sync.client import connect

from chalknet.web.app import create_app
from chalknet.web.host import find_key
from chalknet.web.lan import listen


def decoded(frame):
    """The [name, content] of each part of a page's binary frame."""
    unpacker = msgpack.Unpacker(ext_hook=lambda _, deflated: msgpack.unpackb(zlib.decompress(deflated, wbits=-15)))
    unpacker.feed(frame)
    return list(unpacker)


class Server:
    def __init__(self, home, *options, port=0, command=(sys.executable, "-m", "chalknet")):
        self.home, self._options, self.command, self.port = home, options, command, port
        self._log = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115 - closed by close()
        self.start()
        self.http = httpx.Client(base_url=self.url, timeout=90, trust_env=False)

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "--port", str(self.port), "--no-browser", *self._options],
            env={**os.environ, "CHALKNET_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert found, self.log()
        self.url, self.port = found[0], int(found[1])

    @property
    def as_host(self):
        """The header that makes a caller the host of a server that is open to others."""
        return {"x-host-key": find_key(self.home)}

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start()

    def close(self):
        self.http.close()
        self.kill()
        log = self.log()
        self._log.close()
        assert "Traceback" not in log, log

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def run(self, spec_or_lesson="or"):
        """A new stored run."""
        if isinstance(spec_or_lesson, str):
            answer = self.http.post(f"/api/lessons/{spec_or_lesson}/runs")
        else:
            answer = self.http.post("/api/runs", json=spec_or_lesson)
        assert answer.status_code == 200, answer.text
        return RemoteRun(self, answer.json())

    def desk(self, key=None, run_key=None, **opening):
        answer = self.http.post(
            "/api/desks", json={**opening, "key": run_key}, headers={"authorization": f"Bearer {key}"} if key else {}
        )
        assert answer.status_code == 200, answer.text
        return RemoteDesk(self, answer.json())


class ServerInThread(Server):
    """The same application within this process, for tests that restart it often or look inside it."""

    def __init__(self, home, site=None):
        self.app = create_app(home, site)
        super().__init__(home)

    def start(self):
        listener = listen(self.port, lan=False)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, ws="websockets-sansio"))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()
        while not self._server.started and self._thread.is_alive():
            time.sleep(0.005)

    def kill(self):
        """As `kill -9` does: the store's files are put back as they were before the server could tidy up."""
        with self.app.state.hub.store.database._lock:
            files = {path: path.read_bytes() for path in self.home.glob("*.sqlite3*") if "shm" not in path.name}
        self._server.should_exit = True
        self._thread.join()
        for path, content in files.items():
            path.write_bytes(content)


class RemoteRun:
    kind = "runs"

    def __init__(self, server, state):
        self.server, self.id, self.key = server, state["id"], state["key"]
        self.path, self.auth = f"/api/{self.kind}/{self.id}", {"authorization": f"Bearer {self.key}"}

    def send(self, do, **fields):
        return self.server.http.post(f"{self.path}/commands", json={"do": do, **fields}, headers=self.auth)

    def do(self, do, **fields):
        answer = self.send(do, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def get(self, tail="", **query):
        return self.server.http.get(self.path + tail, params=query)

    def socket(self, **options):
        url = f"ws://127.0.0.1:{self.server.port}/ws/{self.kind}/{self.id}"
        return connect(url, proxy=None, max_size=None, **options)


class RemoteDesk(RemoteRun):
    kind = "desks"

    @property
    def run(self):
        """The state of the run that is on it."""
        return self.get().json()["run"]

    def listed(self):
        return self.server.http.post("/api/runs/mine", json={}, headers=self.auth).json()

    def answer(self, question, token, value):
        given = {"question": question["id"], "token": token * 16, "value": value}
        return self.server.http.put(f"{self.path}/question/answer", json=given)
