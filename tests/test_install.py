import socket
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from cases import EXAMPLES, assert_matches
from chalknet.refusals import Refusal
from chalknet.web.lan import listen
from servers import Server

ROOT = Path(__file__).parent.parent


def test_a_wheel_built_from_the_git_url_serves_the_page_outside_the_checkout(tmp_path, home, monkeypatch):
    # The outer Python has pip, which the test environment does without.
    build = [sys._base_executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path]
    subprocess.run([*build, f"git+{ROOT.as_uri()}"], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.chdir(tmp_path)
    where = subprocess.check_output(
        [sys.executable, "-c", "from chalknet.folders import *; print(STATIC, TEMPLATES)"], text=True
    )
    assert where.count(str(tmp_path / "site")) == 2

    with Server(home) as server:
        assert "/static/app.js" in server.http.get("/").text
        assert server.http.get("/static/app.js").status_code == 200
        assert "preact" in server.http.get("/static/LICENSES.txt").text
        assert_matches(server.http.post("/api/trace", json=EXAMPLES["or"]["spec"]).json(), EXAMPLES["or"]["trace"])
        assert server.run("iris").get("/worksheet.html").status_code == 200


def test_a_port_in_use_is_refused_even_where_the_system_would_share_it(monkeypatch):
    # SO_REUSEPORT makes Linux allow what macOS always does.
    monkeypatch.setattr(socket, "create_server", partial(socket.create_server, reuse_port=True))
    with listen(0, lan=False) as first, pytest.raises(Refusal) as refused:
        listen(first.getsockname()[1], lan=True).close()
    assert refused.value.cause == "port_busy"
