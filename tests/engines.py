"""Debian's Firefox and WebKit, which is Safari's engine, and a short walk that any copy of the page must pass.

Playwright drives only its own builds of these, so they get WebDriver's commands: WebKit through WebKitWebDriver, and
Firefox over its own Marionette socket, which needs no geckodriver.
"""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from driving import HALL

RIGHT = "\ue014"
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "intl.accept_languages": "en"}
# Optimising a published site's WebAssembly costs more than it saves in a short test.
_FIREFOX_SETTINGS |= {"javascript.options.wasm_optimizingjit": False}
_WEBKIT_SETTINGS = {"JSC_useOMGJIT": "false"}
# Each command as Marionette names it, and as WebDriver's HTTP does.
_ROUTES = {
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "SetWindowRect": ("POST", "window/rect"),
    "TakeScreenshot": ("GET", "screenshot"),
}


def until(check, what):
    deadline = time.monotonic() + 60
    while not (found := check()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return found


class Window:
    """A browser's window, with a real keyboard and mouse. `send` gives it a WebDriver command."""

    def __init__(self, send):
        self._send = send

    def value(self, expression):
        """JavaScript, in which $ and $$ find elements."""
        finders = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];"
        return self._send("ExecuteScript", script=f"{finders} return ({expression});", args=[])

    def wait(self, expression):
        return until(lambda: self.value(expression), expression)

    def resize(self, size):
        """`size` is the page's own, without the browser's bars."""
        self._send("SetWindowRect", width=size[0], height=size[1])
        self.wait(f"Math.abs(innerWidth - {size[0]}) < 50 && Math.abs(innerHeight - {size[1]}) < 200")
        width, height = self.value("[innerWidth, innerHeight]")
        self._send("SetWindowRect", width=2 * size[0] - width, height=2 * size[1] - height)
        self.wait(f"innerWidth === {size[0]} && innerHeight === {size[1]}")

    def open(self, url):
        """Script errors from then on are kept in the page's `faults`."""
        self._send("Navigate", url=url)
        self.value("""window.faults = [], ["error", "unhandledrejection"].forEach((kind) =>
            addEventListener(kind, (event) => faults.push(String(event.message ?? event.reason))))""")

    def press(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def box(self, selector):
        return self.wait(f"$({selector!r})?.getBoundingClientRect().toJSON()")

    def click(self, x, y):
        actions = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def paint(self):
        self.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def screenshot(self, path):
        self.paint()
        Path(path).write_bytes(base64.b64decode(self._send("TakeScreenshot", full=False)))


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not installed; tests/run.py installs it where there is apt"
    return found


@contextmanager
def _running(command, **options):
    """The process, and all that it starts, end with the block."""
    with subprocess.Popen(command, start_new_session=True, **(_QUIET | options)) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def _environment(folder, **more):
    """Nothing is read from the user's home, or left in it."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
    return kept | {"HOME": folder, "LANGUAGE": "en", "DBUS_SESSION_BUS_ADDRESS": "disabled:", **more}


@contextmanager
def firefox():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        settings = [f'user_pref("{name}", {json.dumps(value)});' for name, value in _FIREFOX_SETTINGS.items()]
        Path(folder, "user.js").write_text("\n".join(settings))
        program = os.environ.get("CHALKNET_FIREFOX") or _program("firefox-esr", "firefox")
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
        stack.enter_context(_running(command, env=_environment(folder)))
        announced = Path(folder, "MarionetteActivePort")
        port = until(lambda: announced.exists() and announced.read_text().strip(), "Firefox to start")
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), timeout=90))
        stream = stack.enter_context(connection.makefile("rb"))

        def receive():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def send(name, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            _, _, error, answer = receive()
            assert not error, error
            return answer and answer.get("value")

        receive()  # its greeting
        send("NewSession")
        yield Window(send)


@contextmanager
def webkit():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "2000x1300x24"]
        display = stack.enter_context(_running(command, stdout=subprocess.PIPE, text=True)).stdout.readline().strip()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        environment = _environment(folder, DISPLAY=f":{display}", **_WEBKIT_SETTINGS)
        stack.enter_context(_running([_program("WebKitWebDriver"), f"--port={port}"], env=environment))
        http = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False))

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        def request(method, path, body):
            answer = http.request(method, path, json=body if method == "POST" else None)
            assert answer.is_success, answer.text
            return answer.json()["value"]

        def send(name, **parameters):
            method, route = _ROUTES[name]
            return request(method, f"/session/{session}/{route}", parameters)

        until(is_listening, "WebKit to start")
        session = request("POST", "/session", {"capabilities": {}})["sessionId"]
        yield Window(send)


ENGINES = {"firefox": firefox, "webkit": webkit}


def walk(window, url, after=lambda name: None):
    """Steps and trains the first lesson, and clicks on two plots. `url` ends with a slash; `after` sees each part."""

    def reach(updates, beat):
        window.wait(f"""!!$('#board[data-updates="{updates}"][data-beat="{beat}"]')""")

    def finish(name):
        page = window.value("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
        assert tuple(page) == HALL, f"{name}: the page scrolls"
        assert HALL[1] - 40 < window.box("#timeline")["bottom"] <= HALL[1], f"{name}: the page does not fill the window"
        assert window.value("faults") == [], name
        after(name)

    window.resize(HALL)
    window.open(f"{url}?lesson=or")
    reach(0, 0)
    window.press(RIGHT * 5)
    reach(0, 5)
    window.wait("$('#board').textContent.includes('0.612') && $('#figure').textContent.includes('0.612')")
    finish("step")

    window.press("t")
    reach(2612, 0)
    window.wait("!!$('#outcome')")
    finish("trained")

    curve = until(lambda: _settled(window, "#curve .plot > svg"), "the curve")
    left, right = (window.value(f"+$('#curve .plot').dataset.{side}") for side in ("left", "right"))
    width = window.value("$('#curve .plot > svg').viewBox.baseVal.width")
    window.click(curve["x"] + curve["width"] * (left + 0.75 * (right - left)) / width, curve["y"] + curve["height"] / 2)
    updates = window.wait("$('#board').dataset.updates !== '2612' && $('#board').dataset.updates")
    assert abs(int(updates) - 0.75 * 2612) < 26

    window.open(f"{url}?lesson=circle")
    reach(0, 0)
    window.press("s")
    plane = until(lambda: _settled(window, "#plane.pickable"), "the map")
    points = window.value("$$('#plane rect').length")
    x, y = plane["x"] + 0.85 * plane["width"], plane["y"] + 0.1 * plane["height"]
    window.click(x, y)
    window.wait(f"$$('#plane rect').length === {points + 1}")
    point = window.value("$$('#plane rect').at(-1).getBoundingClientRect().toJSON()")
    assert abs(point["x"] + point["width"] / 2 - x) < 4 and abs(point["y"] + point["height"] / 2 - y) < 4
    finish("point")


def _settled(window, selector):
    """The element's box, once two frames in a row have left it where it was."""
    before = window.box(selector)
    window.paint()
    return before if before == window.box(selector) else None
