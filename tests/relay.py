"""A loopback relay to the test's own server, standing for a Wi-Fi that can fail without telling anyone."""

import contextlib
import socket
import threading


def _close(sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


class Relay:
    def __init__(self, server):
        self._target = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self._failures, self._working = 0, True
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def fail(self):
        """Nothing gets through, and no connection is closed. Those that are open now never work again."""
        self._working = False
        self._failures += 1

    def recover(self, resetting=False):
        """With `resetting`, the dead connections are closed, as a server does once it hears from them again."""
        if resetting:
            _close(self._sockets[1:])
        self._working = True

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._sockets.append(near)
                if self._working:
                    self._connect(near)

    def _connect(self, near):
        try:
            far = socket.create_connection(self._target)
        except ConnectionRefusedError:  # the server is restarting
            _close([near])
            return
        self._sockets.append(far)
        for ends in [(near, far), (far, near)]:
            threading.Thread(target=self._pass_on, args=(*ends, self._failures), daemon=True).start()

    def _pass_on(self, source, sink, failures):
        with contextlib.suppress(OSError):
            while (data := source.recv(65536)) and failures == self._failures:
                sink.sendall(data)
            if failures == self._failures:
                sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _close(self._sockets)
