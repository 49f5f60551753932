"""The bridge's TCP server: its socket, its thread, and what it needs of the bridge."""

import os
import selectors
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Protocol

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.bridge.settings import Port

LONGEST_LINE = 65536


class Connection(Protocol):
    """One client. Any thread may send to it, and none ever waits."""

    def send(self, lines: bytes) -> None:
        """Send lines, unless the client has long stopped reading."""

    def offer(self, lines: bytes) -> None:
        """Send lines that newer ones will replace, unless the client is behind."""


class Host(Protocol):
    """What the server serves. All but `call` are reached through `call`."""

    def call(self, function: Callable[[], None]) -> Future[None]: ...

    def greet(self, client: Connection) -> None: ...

    def answer(self, client: Connection, number: int, data: bytes | None) -> None:
        """Take a client's line, counted from 1. It is None if it was too long."""

    def part(self, client: Connection) -> None: ...


def listen(host: str, port: Port) -> socket.socket:
    """Return a listening socket. Raises `VrobotError`."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port.number, family, socket.SOCK_STREAM)[0][4]
    except (OSError, ValueError):
        raise VrobotError(f"The bridge cannot listen on {host!r}: it is no address, and no known name.") from None
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if port.may_move:
            return listen(host, Port(0))
        reason = os.strerror(error.errno or 0)
        advice = "Give it another port, or 0 for any free one." if port.number else "Give an address of this machine."
        raise VrobotError(f"The bridge cannot listen on {host}, port {port.number}: {reason}. {advice}") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def serving(listener: socket.socket, host: Host) -> Iterator[None]:
    ending, end = socket.socketpair()

    def run() -> None:
        with ending, selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            selector.register(ending, selectors.EVENT_READ)
            if any(key.fileobj is listener for key, _ in selector.select()):
                from vrobot_sim.ros.bridge.connections import serve  # Most runs have no client, and need no asyncio.

                serve(listener, host, ending)

    thread = threading.Thread(target=run, name="bridge socket", daemon=True)
    thread.start()
    try:
        yield
    finally:
        end.close()
        thread.join()
