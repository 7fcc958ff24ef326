"""A student's phone on the lecturer's network: two network namespaces, joined by a virtual cable.

Both lie in a user namespace of the test's own, so it needs no privileges and leaves this machine's network alone.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from servers import Server

LAPTOP, PHONE = "192.168.77.1", "192.168.77.2"
IP = shutil.which("ip") or "/usr/sbin/ip"


def ip(command):
    subprocess.run([IP, *command.split()], check=True)


class Phone:
    """A second host, on which commands can be run."""

    def __init__(self):
        self._process = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )  # it lasts until its input closes
        self._process.stdout.readline()

    def run(self, *command):
        inside = ["nsenter", "--net", "--target", str(self._process.pid), *command]
        return subprocess.run(inside, stdout=subprocess.PIPE, text=True, timeout=60, check=False).stdout

    def join_network(self):
        ip(f"link add wifi type veth peer name wifi netns {self._process.pid}")
        for command in ("address add {}/24 dev wifi", "link set wifi up"):
            ip(command.format(LAPTOP))
            self.run(IP, *command.format(PHONE).split())

    def fetch(self, url, *options):
        """Its status is 0 if nobody answers."""
        written = "\n%{http_code} %{url_effective}"
        answer = self.run("curl", "--silent", "--noproxy", "*", "--location", "--write-out", written, *options, url)
        text, _, end = answer.rpartition("\n")
        return SimpleNamespace(text=text, status=int(end.split()[0]), url=end.split()[1])


def attend(phone, server, address):
    """The phone follows the short link as a guest, whatever it says of itself."""
    server.http.headers.update(server.as_host)
    desk = server.desk()
    code = desk.do("share")["code"]
    desk.do("step")
    page = phone.fetch(f"{address}/{code}")
    assert (page.status, page.url) == (200, f"{address}/d/{desk.id}")
    assert phone.fetch(f"{address}/static/app.js").status == 200
    follow = "import sys, websockets.sync.client as ws\nwith ws.connect(sys.argv[1], proxy=None) as s: print(s.recv())"
    assert '"beat":1,' in phone.run(sys.executable, "-c", follow, f"{address.replace('http', 'ws')}/ws/desks/{desk.id}")
    only_hosts = f"{address}/api/host/guests"
    assert phone.fetch(only_hosts, "-H", "Host: localhost", "-H", "X-Forwarded-For: 127.0.0.1").status == 403
    assert phone.fetch(only_hosts, "-H", f"X-Host-Key: {server.as_host['x-host-key']}").status == 200


def lecture(home):
    ip("link set lo up")
    phone = Phone()
    with Server(home) as server:
        assert server.http.post("/api/host/lan").json()["detail"][0]["type"] == "no_network"
        phone.join_network()
        address = f"http://{LAPTOP}:{server.port}"
        assert phone.fetch(address).status == 0
        assert server.http.post("/api/host/lan").json()["addresses"] == [address]
        attend(phone, server, address)
    with Server(home, "--lan", port=server.port) as restarted:
        assert restarted.process.stdout.readline().split()[-1] == address
        assert restarted.http.get("/api/host/guests").status_code == 403
        assert restarted.http.get("/api/host/guests", headers=server.http.headers).status_code == 200
        attend(phone, restarted, address)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's namespaces")
def test_a_second_host_gets_in_as_a_guest_only_once_phones_are_let_in_or_with_lan(home):
    apart = ["unshare", "--user", "--map-root-user", "--net"]
    if subprocess.run([*apart, "true"], check=False).returncode:
        pytest.skip("this system allows no user namespaces")
    paths = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    subprocess.run([*apart, sys.executable, __file__, home], env=environment, timeout=240, check=True)


if __name__ == "__main__":
    lecture(Path(sys.argv[1]))
