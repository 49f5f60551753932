"""The connection to the simulator."""

from __future__ import annotations

import os
import select
import socket
import sys
import threading
import time
from typing import Any

_USUAL_ADDRESS = "127.0.0.1:8096"
_ORPHANS_GRACE = 2.0


def complain(text: str) -> None:
    print(text, file=sys.stderr)


class Link:
    """A process has one."""

    _only: Link | None = None

    def __init__(self) -> None:
        address = os.environ.get("VROBOT_CONTROLLER_ADDRESS") or _USUAL_ADDRESS
        host, _, port = address.rpartition(":")
        try:
            self._socket = socket.create_connection((host.strip("[]") or "127.0.0.1", int(port)))
        except (OSError, ValueError):
            raise SystemExit(f"No simulator is at {address}. Start one with: vrobot run --controller extern") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = self._socket.makefile("rb")
        self.stored: dict[tuple[str, int], tuple[object, ...]] = {}
        """The commands for the next step, by their verbs and devices."""
        self.samples: dict[int, Any] = {}
        self.devices: list[list[str]] = []
        self.names: dict[str, int] = {}
        self.time, self.is_stepping, self.is_over = 0.0, False, False
        key = os.environ.get("VROBOT_CONTROLLER_KEY", "")
        self.send(("hello", 1, key, os.environ.get("VROBOT_CONTROLLER_ROBOT", "")))
        self._hear_greeting()
        if key and hasattr(select, "POLLRDHUP"):
            threading.Thread(target=self._end_with_the_simulator, daemon=True).start()

    @classmethod
    def get(cls) -> Link:
        if cls._only is None:
            cls._only = cls()
        return cls._only

    def send(self, *lines: tuple[object, ...]) -> None:
        try:
            self._socket.sendall("".join(["\t".join(map(str, fields)) + "\n" for fields in lines]).encode())
        except OSError:
            self.is_over = True

    def receive(self) -> list[str]:
        """Return the next line that is no sample. Once the simulator has gone, that is a step which gives -1."""
        while not self.is_over:
            try:
                fields = self._file.readline().decode().rstrip("\n").split("\t")
                if fields[0] == "bytes":
                    self.samples[int(fields[1])] = self._file.read(int(fields[2]))
                    continue
            except OSError:
                break
            if fields[0] == "value":
                self.samples[int(fields[1])] = list(map(float, fields[2:]))
            elif fields[0] == "error":
                raise ValueError(fields[1])
            elif fields[0] == "":
                break
            else:
                self.is_over = fields[:2] == ["stepped", "-1"]
                return fields
        self.is_over = True
        return ["stepped", "-1", repr(self.time)]

    def ask(self, *fields: object) -> list[str] | None:
        """Return the answer to a Supervisor's request, or None if the run is over. Raises `ValueError` if refused."""
        if self.is_stepping:
            raise RuntimeError("A Supervisor cannot ask or change anything between stepBegin and stepEnd.")
        self.send(tuple(" ".join(str(each).split("\t")).replace("\n", " ") for each in fields))
        verb, *answer = self.receive()
        return answer if verb == "answer" else None

    def _hear_greeting(self) -> None:
        try:
            while (fields := self.receive())[0] != "ready":
                if self.is_over:
                    raise SystemExit("The simulator has ended.")
                if fields[0] == "robot":
                    self.robot = fields[1:]
                elif fields[0] == "device":
                    self.names.setdefault(fields[2], len(self.devices))
                    self.devices.append(fields[1:])
                elif fields[0] == "alias":
                    self.names.setdefault(fields[2], int(fields[1]))
        except ValueError as error:
            raise SystemExit(str(error)) from None
        self.time, self.basic_time_step = float(fields[1]), float(self.robot[2])

    def _end_with_the_simulator(self) -> None:
        """A simulator that is killed outright cannot end a program that has frozen."""
        hang_up = select.poll()
        hang_up.register(self._socket, select.POLLRDHUP)
        hang_up.poll()
        time.sleep(_ORPHANS_GRACE)
        os._exit(1)
