"""The cell controller's connections to a robot elsewhere. Each connects when it is used, and again after a failure."""

import logging
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any

from pymodbus.client import ModbusTcpClient
from pymodbus.exceptions import ModbusException

from vrobot_sim.cell.machine import MachineAwayError, RegisterError
from vrobot_sim.sockets import join_address

PATIENCE = 2.0
"""Seconds for a reply."""
_BETWEEN_ATTEMPTS = 0.5
_LONGEST_REPLY = 65536


class DashboardConnection:
    """After a reply that is late it hangs up, so that this can never be taken for the next one's."""

    def __init__(self, host: str, port: int) -> None:
        self._address = host, port
        self._socket: socket.socket | None = None

    def ask(self, line: str) -> str:
        try:
            if self._socket is None or _has_spoken(self._socket):
                self.close()
                self._socket = socket.create_connection(self._address, PATIENCE)
                _read_line(self._socket)  # the greeting
            self._socket.settimeout(PATIENCE)
            self._socket.sendall(f"{line}\n".encode())
            return _read_line(self._socket)
        except (OSError, UnicodeError) as error:
            self.close()
            cause = f"no reply in {PATIENCE:g} s" if isinstance(error, TimeoutError) else _reason(error)
            raise MachineAwayError(f"The dashboard at {join_address(*self._address)}: {cause}.") from None

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _has_spoken(connection: socket.socket) -> bool:
    """Return whether the other end has hung up, or has sent what nobody asked for."""
    connection.setblocking(False)
    try:
        connection.recv(1)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    return True


def _read_line(connection: socket.socket) -> str:
    deadline, data = time.monotonic() + PATIENCE, b""
    while b"\n" not in data:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        connection.settimeout(left)
        if not (piece := connection.recv(_LONGEST_REPLY)):
            raise ConnectionError("it has hung up")
        if len(data := data + piece) > _LONGEST_REPLY:
            raise ConnectionError("its reply has no end")
    return data.partition(b"\n")[0].decode(errors="replace").strip()


class ModbusConnection:
    def __init__(self, host: str, port: int) -> None:
        logging.getLogger("pymodbus").setLevel(logging.CRITICAL)  # It would report every attempt.
        self._client = ModbusTcpClient(host, port=port, timeout=PATIENCE, retries=0)
        self._name = f"Modbus at {join_address(host, port)}"
        self._rests_until = 0.0

    def read(self, first: int, count: int) -> Sequence[int]:
        values: list[int] = self._request(lambda: self._client.read_holding_registers(first, count=count)).registers
        if len(values) != count:
            raise RegisterError(RegisterError.FAILURE, f"{self._name} gave {len(values)} registers for {count}.")
        return values

    def write(self, first: int, values: Sequence[int]) -> None:
        self._request(lambda: self._client.write_registers(first, list(values)))

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def _request(self, send: Callable[[], Any]) -> Any:
        away = MachineAwayError(f"{self._name} does not answer.")
        if time.monotonic() < self._rests_until:
            raise away
        try:
            response = send()
            if isinstance(response, ModbusException):  # as older releases report it
                raise response
        except (ModbusException, OSError, UnicodeError):
            self.close()
            self._rests_until = time.monotonic() + _BETWEEN_ATTEMPTS
            raise away from None
        if response.isError():
            raise RegisterError(code := response.exception_code, f"{self._name} answers with exception {code}.")
        return response
