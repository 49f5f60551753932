"""What a twin needs of a real board, and the line to one."""

import select
import socket
import time
from collections.abc import Mapping
from typing import Protocol

from vrobot_sim.links.live_board import Read, Wanted
from vrobot_sim.links.settings import TwinAddress
from vrobot_sim.sim.ports import Signal

PATIENCE = 2.0
"""Seconds without an answer after which a board counts as gone."""


class Hardware(Protocol):
    """Each method raises `OSError` once the board has gone."""

    def write(self, pin: int, signal: Signal) -> None: ...

    def release(self, pin: int) -> None:
        """Send a servo no more pulses."""

    def set_servo_speed(self, pin: int, speed: float) -> None: ...

    def read(self, wanted: Wanted) -> Mapping[Read, int]:
        """Return the latest of each that is known, as our own ports would answer. It also checks that it is there."""

    def exchange(self, command: bytes, reply_size: int) -> bytes: ...


class Cable:
    """A TCP connection or a serial port."""

    def __init__(self, address: TwinAddress) -> None:
        if address.is_serial:
            import serial

            try:
                port = serial.Serial(address.place, address.number, timeout=0, write_timeout=PATIENCE, exclusive=True)
            except ValueError as error:
                raise OSError(str(error)) from None
            self._end, self.send, self._receive = port, port.write, port.read
        else:
            try:
                self._end = connection = socket.create_connection((address.place, address.number), PATIENCE)
            except UnicodeError:
                raise OSError("that is no host's name") from None
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.send, self._receive = connection.sendall, connection.recv
        self._poll = select.poll()
        self._poll.register(self._end, select.POLLIN)

    def read_some(self, seconds: float, most: int = 4096) -> bytes:
        if not self._poll.poll(max(seconds, 0) * 1000):
            return b""
        if not (data := self._receive(most)):
            raise ConnectionError("it has hung up")
        return bytes(data)

    def read(self, count: int) -> bytes:
        data, deadline = b"", time.monotonic() + PATIENCE
        while len(data) < count:
            if time.monotonic() > deadline:
                raise TimeoutError(f"it did not answer in {PATIENCE:g} s")
            data += self.read_some(deadline - time.monotonic(), count - len(data))
        return data

    def close(self) -> None:
        """What has not been read is taken first, or the last commands could be lost in a reset of the connection."""
        try:
            self.read_some(0.05, 2**16)
        except OSError:
            pass
        finally:
            self._end.close()
