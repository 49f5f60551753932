"""Where the dashboard, Modbus and RTDE servers listen, and what they serve."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vrobot_sim.errors import VrobotError, suggest
from vrobot_sim.sockets import LOOPBACK, Port, read_port

_JOINT_REGISTERS = ("signed", "wrapped")
_DASHBOARD, _MODBUS, _RTDE = (Port(number, may_move=True) for number in (29999, 1504, 30004))


def _folder(given: object) -> Path:
    if not os.path.isdir(path := os.path.expanduser(str(given))):
        raise ValueError(f"there is no folder {str(given)!r}.")
    return Path(path).absolute()


def _joint_registers(given: object) -> str:
    if (word := str(given).strip().casefold()) not in _JOINT_REGISTERS:
        raise ValueError(f"there is no choice {given!r}. {suggest(given, _JOINT_REGISTERS)}")
    return word


_PARSERS: Mapping[str, Callable[[object], object]] = {
    "host": lambda given: str(given).strip(),
    "dashboard_port": read_port,
    "modbus_port": read_port,
    "rtde_port": read_port,
    "programs": _folder,
    "joint_registers": _joint_registers,
}


@dataclass(frozen=True)
class EndpointSettings:
    host: str = LOOPBACK
    dashboard_port: Port | None = _DASHBOARD
    modbus_port: Port | None = _MODBUS
    rtde_port: Port | None = _RTDE
    programs: Path | None = None
    """None is the shipped ones."""
    joint_registers: str = "signed"

    @property
    def ports(self) -> tuple[Port | None, Port | None, Port | None]:
        return self.dashboard_port, self.modbus_port, self.rtde_port

    @property
    def wraps_joints(self) -> bool:
        return self.joint_registers == "wrapped"

    @classmethod
    def names(cls) -> list[str]:
        return list(_PARSERS)

    @classmethod
    def parse(cls, **given: object) -> "EndpointSettings":
        """Check values as people type them. One that is None or empty keeps its default."""
        values: dict[str, Any] = {}
        for name, value in given.items():
            try:
                if value is not None and str(value).strip():
                    values[name] = _PARSERS[name](value)
            except ValueError as error:
                raise VrobotError(f"{name}: {error}") from None
        return cls(**values)
