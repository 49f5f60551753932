"""Where controllers connect, and say who they are."""

import select
import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vrobot_sim.controllers.wire import ProtocolError, Wire, line

PROTOCOL = "1"
_MOST_STRANGERS = 64


class Hello(NamedTuple):
    wire: Wire
    key: str
    """What a program that we started was given. Empty for one that was started by hand."""
    robot: str


def turn_away(wire: Wire, reason: str) -> None:
    wire.send(line("error", reason))
    wire.close()


class Door:
    def __init__(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        self.listener = listener
        self._strangers: list[Wire] = []

    def arrivals(self, seconds: float) -> Iterator[Hello]:
        waiting = select.poll()
        for each in (self.listener, *(wire.socket for wire in self._strangers)):
            waiting.register(each, select.POLLIN)
        if not waiting.poll(max(seconds, 0) * 1000):
            return
        with suppress(OSError):
            self._strangers.append(Wire(self.listener.accept()[0]))
        for wire in self._strangers.copy():
            reason = f"The first line must be hello and the protocol's version, which is {PROTOCOL}."
            try:
                if (fields := wire.receive(0)) is None:
                    continue
            except EOFError:
                fields = []
            except ProtocolError as error:
                fields, reason = [], f"The controller was cut off: {error}"
            self._strangers.remove(wire)
            if fields[:2] == ["hello", PROTOCOL] and len(fields) <= 4:
                yield Hello(wire, *[*fields, "", ""][2:4])
            else:
                turn_away(wire, reason)
        if len(self._strangers) > _MOST_STRANGERS:
            turn_away(self._strangers.pop(0), f"At most {_MOST_STRANGERS} connections may wait without a hello.")

    def close(self) -> None:
        for wire in self._strangers:
            wire.close()
        self.listener.close()
