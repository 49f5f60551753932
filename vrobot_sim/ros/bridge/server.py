"""The bridge's TCP server: its thread, and what it needs of the bridge."""

import socket
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from typing import Protocol

from vrobot_sim.sockets import serving_on_demand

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


def serving(listener: socket.socket, host: Host) -> AbstractContextManager[None]:
    def serve(ending: socket.socket) -> None:
        from vrobot_sim.ros.bridge import connections

        connections.serve(listener, host, ending)

    return serving_on_demand(listener, "bridge socket", serve)
