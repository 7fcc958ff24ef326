import signal

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from chromium import find_chromium
from servers import Server, ServerInThread

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl+C, and passes that on: the tests that press it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees or touches the real data folder."""
    monkeypatch.setenv("CHALKNET_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def own_server(home):
    """For a test that restarts the server or looks into its data folder."""
    with Server(home) as running:
        yield running


@pytest.fixture
def quick_server(home):
    """One that restarts in a moment."""
    with ServerInThread(home) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    """A real Chromium. If there is none, the tests that need it fail; tests/run.py installs one."""
    with sync_playwright() as playwright:
        # Optimising a published site's WebAssembly costs more than it saves in a short test.
        options = ["--disable-quic", "--js-flags=--no-wasm-dynamic-tiering --no-wasm-tier-up"]
        launched = playwright.chromium.launch(executable_path=find_chromium(), args=options)
        yield launched
        launched.close()
