"""A UDP connection, which exchanges named signals with a device outside. It keeps wall time."""

import math
import os
import select
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import KeyPath
from vrobot_sim.errors import CommandError, VrobotError
from vrobot_sim.links.status import UdpLine
from vrobot_sim.links.udp_file import UdpSpec, read_udp_file
from vrobot_sim.links.udp_packets import COUNTS, Packets
from vrobot_sim.sim.checks import Warnings
from vrobot_sim.sim.commands import Command
from vrobot_sim.sim.runner import Runner
from vrobot_sim.sim.signals.terminals import Value
from vrobot_sim.sockets import address_of

_LONGEST_WAIT, _LARGEST_PACKET = 0.02, 65535


class UdpConnection:
    def __init__(self, runner: Runner, spec: UdpSpec, connection: socket.socket) -> None:
        self._runner, self._spec, self._socket, self._packets = runner, spec, connection, Packets(spec)
        self.line = UdpLine(
            name=spec.name, address=address_of(connection), received=0, malformed=0, late=0, silent=True
        )
        self.is_ending = False
        self._peer: Any = spec.send_to and _resolve(*spec.send_to, connection.family)[1]
        self._safe = {signal.name: signal.safe_value for signal in spec.receive}
        self._values: dict[str, Value] = {}
        self._fed = self._values
        self._feeding: Future[None] | None = None
        self._count: int | None = None
        self._silent_at, self._warnings = math.inf, Warnings()

    def run(self) -> None:
        poll, sent, sends_at = select.poll(), 0, time.monotonic() if self._spec.send else math.inf
        poll.register(self._socket, select.POLLIN)
        while not self.is_ending:
            if poll.poll(1000 * min(max(min(sends_at, self._silent_at) - time.monotonic(), 0), _LONGEST_WAIT)):
                with suppress(OSError):
                    self._hear(*self._socket.recvfrom(_LARGEST_PACKET))
            if (now := time.monotonic()) >= self._silent_at:
                self._values, self._count, self._silent_at, self.line["silent"] = self._safe, None, math.inf, True
            if self._values != self._fed and (
                self._feeding is None or self._feeding.done()
            ):  # so a flood piles up nothing
                self._feeding = self._runner.call(self._feed)
            if now >= sends_at:
                self._send(sent := sent + 1)
                sends_at = max(sends_at + 1 / self._spec.rate, now)

    def _hear(self, data: bytes, sender: object) -> None:
        try:
            count, values = self._packets.read(data)
        except ValueError as error:
            self.line["malformed"] += 1
            self._warnings.once("malformed", f"{self._spec.name} dropped a packet: {error}. Any more are only counted.")
            return
        if count is not None and self._count is not None and not 0 < (count - self._count) % COUNTS < COUNTS // 2:
            self.line["late"] += 1
            return
        self._values, self._count = self._values | values, self._count if count is None else count
        self._silent_at, self._peer = (
            time.monotonic() + self._spec.timeout,
            self._peer if self._spec.send_to else sender,
        )
        self.line["received"], self.line["silent"] = self.line["received"] + 1, False

    def _feed(self) -> None:
        self._fed = values = self._values
        self._runner.apply(Command("feed_source", {"name": self._spec.name, "values": values}))

    def _send(self, count: int) -> None:
        if self._peer:
            values = self._runner.simulation._network.catalogue.sources[self._spec.name].given.copy()
            with suppress(OSError):  # The device may not be there yet.
                self._socket.sendto(self._packets.write(count, values), self._peer)


def _resolve(host: str, port: int, family: int = socket.AF_UNSPEC) -> tuple[int, Any]:
    try:
        found = socket.getaddrinfo(host, port, family, socket.SOCK_DGRAM)[0]
    except (OSError, ValueError):
        raise VrobotError(f"A UDP connection cannot use {host!r}: it is no address, and no known name.") from None
    return found[0], found[4]


def _bound(host: str, spec: UdpSpec) -> socket.socket:
    family, address = _resolve(host, spec.port, socket.AF_INET6 if ":" in host else socket.AF_INET)
    connection = socket.socket(family, socket.SOCK_DGRAM)
    try:
        connection.bind(address)
    except OSError as error:
        connection.close()
        reason = os.strerror(error.errno or 0)
        raise VrobotError(f"{spec.name} cannot listen on {host}, UDP port {spec.port}: {reason}.") from None
    connection.setblocking(False)
    return connection


@contextmanager
def exchanging(runner: Runner, path: Path, host: str) -> Iterator[UdpLine]:
    """Enter it before the run starts. It yields counts that stay up to date."""
    spec, document = read_udp_file(path)
    outputs, inputs = ({signal.name: signal.type for signal in each} for each in (spec.receive, spec.send))
    source = Command("add_source", {"name": spec.name, "outputs": outputs, "inputs": inputs})
    commands: dict[KeyPath, Command] = {("name",): source}
    commands |= {
        ("connections", index): Command("connect", it.model_dump()) for index, it in enumerate(spec.connections)
    }
    for keys, command in commands.items():
        try:
            runner.apply(command)
        except CommandError as error:
            raise FileError(document.mistake(str(error), ("udp", *keys))) from None
    with closing(_bound(host, spec)) as connection:
        udp = UdpConnection(runner, spec, connection)
        (thread := threading.Thread(target=udp.run, name="udp", daemon=True)).start()
        try:
            yield udp.line
        finally:
            udp.is_ending = True
            thread.join()
