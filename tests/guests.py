"""What the tests of an open server share. Its budgets are made small."""

import time

import httpx
import numpy as np

from servers import Server

KEY = "the-host's-key"
SMALL = {
    "GUEST_STORED_BYTES": 2_000_000,
    "GUEST_CALL_BYTES": 20_000_000,
    "GUEST_RUN_BYTES": 20_000_000,
    "GUEST_SOCKETS": 8,
    "GUEST_PLAYS": 8,
    "PRACTICE_SEATS": 8,
    "SOCKETS": 12,
}


class Person(Server):
    """The server as one visitor sees it."""

    def __init__(self, server, headers):
        self.port, self.headers = server.port, headers
        self.http = httpx.Client(base_url=server.url, headers=headers, timeout=90, trust_env=False, verify=False)


def layered(*sizes, inputs=2):
    return {"inputs": inputs, "layers": [{"size": size} for size in sizes]}


def spec(*sizes, seed=0):
    return {"network": layered(*sizes), "data": {"set": "or"}, "training": {"seed": seed}}


def table(seed):
    rows = np.random.default_rng(seed).random((2000, 5))
    return "\n".join(",".join(f"{value:.6f}" for value in row) for row in rows)


def cause(answer):
    return answer.status_code, answer.json()["detail"][0]["type"]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
