"""Listening: on loopback, on every address, or on the local network from the moment when the host says so."""

import errno
import ipaddress
import os
import socket
from collections.abc import Awaitable, Callable

import ifaddr

from chalknet.refusals import Refusal

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses that other devices may reach, the likeliest first."""
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}
    usable = [text for text in found if not ipaddress.ip_address(text).is_loopback]
    # Home and classroom routers hand out 192.168 and 10; 172 is usually a container's, and 169.254 a fallback.
    return sorted(
        usable, key=lambda text: (not text.startswith("192.168."), text.startswith(("172.", "169.254.")), text)
    )


def _is_answered(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.1)  # Windows takes two seconds to say that nobody is there
        return probe.connect_ex((LOOPBACK, port)) == 0


def _busy(port: int) -> Refusal:
    return Refusal("", "port_busy", port=str(port), other=str(port % 65535 + 1))


def _bind(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise _busy(port) from None
        raise Refusal("", "cannot_listen", port=str(port), problem=os.strerror(error.errno or 0)) from None
    # Without this, asyncio's own loop, which Windows uses, delays each small answer by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen(port: int, lan: bool) -> socket.socket:
    # macOS and Windows let one server take a port on loopback and another on every address. The lecturer's browser
    # would then reach the one, and her class the other.
    if port and _is_answered(port):
        raise _busy(port)
    return _bind(EVERYWHERE if lan else LOOPBACK, port)


class Listeners:
    """`accept_on` makes the running server take connections from one more socket."""

    def __init__(self, first: socket.socket, accept_on: Callable[[socket.socket], Awaitable[None]]) -> None:
        address, self._port = first.getsockname()
        self._bound = {address}
        self._accept_on = accept_on

    def _is_heard(self, address: str) -> bool:
        return address in self._bound or EVERYWHERE in self._bound

    def addresses(self) -> list[str]:
        return [f"http://{address}:{self._port}" for address in lan_addresses() if self._is_heard(address)]

    async def let_in(self) -> None:
        """Address by address, since Linux lets nobody take a port everywhere while it is held on loopback."""
        refusal = Refusal("", "no_network")
        for address in lan_addresses():
            if not self._is_heard(address):
                try:
                    listener = _bind(address, self._port)
                except Refusal as failure:  # Windows also lists the addresses of adapters that are unplugged
                    refusal = failure
                else:
                    self._bound.add(address)
                    await self._accept_on(listener)
        if not self.addresses():
            raise refusal
