"""Reads and writes the lines of TCP clients. None can hold up another, or the bridge."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial

from vrobot_sim.ros.bridge.lines import line
from vrobot_sim.ros.bridge.server import LONGEST_LINE, Host
from vrobot_sim.streams import MOST_CLIENTS

_KERNEL_BUFFER = 65536
"""Left to itself, the kernel would keep a minute of stale scans for a slow reader."""
_MOST_UNSENT = 2**20
_SECONDS_TO_FLUSH = 2.0
_SECONDS_TO_NOTICE_A_LOSS = 3
_HTTP = re.compile(rb"(GET|POST) /|Host:", re.IGNORECASE)


class _Connection:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._transport, self._loop = writer.transport, asyncio.get_running_loop()

    def send(self, lines: bytes) -> None:
        self._hand_over(lines, _MOST_UNSENT)

    def offer(self, lines: bytes) -> None:
        self._hand_over(lines, 0)

    def _hand_over(self, lines: bytes, most_unsent: int) -> None:
        with suppress(RuntimeError):  # The server has ended.
            self._loop.call_soon_threadsafe(self._write, lines, most_unsent)

    def _write(self, lines: bytes, most_unsent: int) -> None:
        if not self._transport.is_closing() and self._transport.get_write_buffer_size() <= most_unsent:
            self._transport.write(lines)


def serve(listener: socket.socket, host: Host, ending: socket.socket) -> None:
    """Serve clients until the other end of `ending` is closed."""
    clients: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= MOST_CLIENTS:
            writer.write(line("error", line=0, message=f"The most is {MOST_CLIENTS} clients at once."))
            writer.close()
            return
        clients.add(task := asyncio.create_task(_serve_client(host, reader, writer)))
        task.add_done_callback(clients.discard)

    async def run() -> None:
        server = await asyncio.start_server(accept, sock=listener)
        ending.setblocking(False)
        await asyncio.get_running_loop().sock_recv(ending, 1)
        server.close()

    asyncio.run(run())


async def _serve_client(host: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async def call(function: Callable[..., None], *arguments: object) -> None:
        """One line at a time, so that a client that floods waits its turn."""
        await asyncio.wrap_future(host.call(partial(function, client, *arguments)))

    client, number = _Connection(writer), 0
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
