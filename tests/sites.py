"""A published site, served as plain files under a sub-path."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/courses/networks"


class _Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        path = self.translate_path(self.path)
        if os.path.isfile(path) and os.path.getsize(path) > 10**6:  # noqa: PTH113, PTH202
            self.server.large_files.wait()
        super().do_GET()

    def log_request(self, code, *_):
        self.server.answered.append((self.path, code))

    def log_error(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Clear `large_files` to hold Python's download back."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(_Files, directory=root))
        self.folder, self.url = root / SUB_PATH[1:], f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.answered, self.large_files = [], threading.Event()
        self.large_files.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A page that is closed breaks off its downloads."""

    def publish(self, home, *options):
        command = [sys.executable, "-m", "chalknet", "publish", self.folder, "--url", self.url, *options]
        environment = os.environ | {"CHALKNET_HOME": str(home), "PYTHONUTF8": "1"}
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def __exit__(self, *_):
        self.large_files.set()
        self.shutdown()
        self.server_close()
