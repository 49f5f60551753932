"""A TCP server of lines, on a thread of its own. No client can hold up another, or the bridge."""

import asyncio
import ipaddress
import os
import re
import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Protocol

from vrobot_sim.errors import VrobotError
from vrobot_sim.ros.bridge.settings import Port

LONGEST_LINE = 65536
_KERNEL_BUFFER = 65536
"""Left to itself, the kernel would keep a minute of stale scans for a slow reader."""
_MOST_UNSENT = 2**20
_SECONDS_TO_FLUSH = 2.0
_SECONDS_TO_NOTICE_A_LOSS = 3
_HTTP = re.compile(rb"(GET|POST) /|Host:", re.IGNORECASE)


class Connection:
    """One client. Any thread may send to it, and none ever waits."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._transport, self._loop = writer.transport, asyncio.get_running_loop()

    def send(self, lines: bytes) -> None:
        """Send lines, unless the client has long stopped reading."""
        self._hand_over(lines, _MOST_UNSENT)

    def offer(self, lines: bytes) -> None:
        """Send lines that newer ones will replace, unless the client is behind."""
        self._hand_over(lines, 0)

    def _hand_over(self, lines: bytes, most_unsent: int) -> None:
        with suppress(RuntimeError):  # The server has ended.
            self._loop.call_soon_threadsafe(self._write, lines, most_unsent)

    def _write(self, lines: bytes, most_unsent: int) -> None:
        if not self._transport.is_closing() and self._transport.get_write_buffer_size() <= most_unsent:
            self._transport.write(lines)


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
    started: Future[Callable[[], object]] = Future()

    async def serve() -> None:
        ending, clients = asyncio.Event(), set()

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            clients.add(task := asyncio.create_task(_serve_client(host, reader, writer)))
            task.add_done_callback(clients.discard)

        server = await asyncio.start_server(accept, sock=listener)
        started.set_result(partial(asyncio.get_running_loop().call_soon_threadsafe, ending.set))
        await ending.wait()
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="bridge socket", daemon=True)
    thread.start()
    try:
        yield
    finally:
        started.result()()
        thread.join()


async def _serve_client(host: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async def call(function: Callable[..., None], *arguments: object) -> None:
        """One line at a time, so that a client that floods waits its turn."""
        await asyncio.wrap_future(host.call(partial(function, client, *arguments)))

    client, number = Connection(writer), 0
    try:
        await call(host.greet)
        with suppress(OSError):
            _tune(writer.get_extra_info("socket"))
            async for data in _lines(reader):
                number += 1
                if data is None or data.strip():
                    await call(host.answer, number, data)
                if data and _HTTP.match(data):
                    break  # Any web page can make a browser post lines to this port.
        await call(host.part)
        writer.close()
        with suppress(OSError, asyncio.TimeoutError):
            await asyncio.wait_for(writer.wait_closed(), _SECONDS_TO_FLUSH)
    finally:
        writer.transport.abort()


def _tune(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT") and not ipaddress.ip_address(connection.getpeername()[0]).is_loopback:
        # A client whose network fails says nothing, and the robot must not drive on until TCP gives up by itself.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 1)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 1)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _SECONDS_TO_NOTICE_A_LOSS * 1000)


async def _lines(reader: asyncio.StreamReader) -> AsyncIterator[bytes | None]:
    """Yield each line, however it was cut into packets, and None for one that is too long."""
    rest, skipping = b"", False
    while data := await reader.read(LONGEST_LINE):
        *whole, rest = (rest + data).split(b"\n")
        for each in whole:
            if not skipping:
                yield each if len(each) <= LONGEST_LINE else None
            skipping = False
        if len(rest) > LONGEST_LINE:
            if not skipping:
                yield None
            rest, skipping = b"", True
    if rest and not skipping:
        yield rest
