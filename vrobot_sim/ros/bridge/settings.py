"""The bridge's settings, which are the parameters of `bridge_node`. `vrobot run` has flags for some."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vrobot_sim.cell.settings import EndpointSettings
from vrobot_sim.errors import VrobotError, suggest
from vrobot_sim.sockets import LOOPBACK, Port, read_port

DEFAULT_PORT = 8097
ODOMETRY, REPEAT, NONE = "odometry", "repeat", "none"
_TOPIC = re.compile(r"(/?[A-Za-z_]\w*)(/[A-Za-z_]\w*)*", re.ASCII)


def _position(given: object) -> str:
    mode, modes = str(given).strip().casefold(), (ODOMETRY, REPEAT, NONE)
    if mode not in modes:
        raise ValueError(f"there is no mode {given!r}. {suggest(given, modes)}")
    return mode


def _flag(given: object) -> bool:
    text = str(given).strip().casefold()
    if text not in {"true", "false"}:
        raise ValueError(f"expected true or false, not {given!r}.")
    return text == "true"


def _names(given: object) -> tuple[str, ...]:
    """Take a list, or text with commas."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def _topics(given: object) -> tuple[str, ...]:
    for name in (names := _names(given)):
        if not _TOPIC.fullmatch(name):
            raise ValueError(f"{name!r} is no topic's name. Give names such as scan or rear/scan, with commas between.")
    return names


def _metres(given: object) -> float:
    try:
        if math.isfinite(value := float(str(given))):
            return value
    except ValueError:
        pass
    raise ValueError(f"expected a number of metres, not {given!r}.")


def _text(given: object) -> str:
    return str(given).strip()


_PARSERS: Mapping[str, Callable[[object], object]] = {
    "host": _text,
    "port": read_port,
    "position": _position,
    "all_robots": _flag,
    "lidars": _topics,
    "exclude": _names,
    "no_echo": lambda given: tuple(map(_metres, _names(given))),
    "min_height": _metres,
    "max_height": _metres,
    "base_frame": _text,
    "odom_frame": _text,
    "plc_robot": _text,
}


@dataclass(frozen=True)
class BridgeSettings:
    host: str = LOOPBACK
    port: Port | None = Port(DEFAULT_PORT, may_move=True)  # noqa: RUF009 - it is a tuple
    position: str = ODOMETRY
    all_robots: bool = False
    lidars: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    no_echo: tuple[float, ...] = ()
    min_height: float = -math.inf
    max_height: float = math.inf
    base_frame: str = ""
    odom_frame: str = "odom"
    plc_robot: str = ""
    endpoints: EndpointSettings = field(default_factory=EndpointSettings)

    @classmethod
    def names(cls) -> list[str]:
        return list(dict.fromkeys([*_PARSERS, *EndpointSettings.names()]))

    @classmethod
    def parse(cls, **given: object) -> "BridgeSettings":
        """Check values as people type them. One that is None or empty keeps its default."""
        endpoints = EndpointSettings.parse(**{name: given.get(name) for name in EndpointSettings.names()})
        values: dict[str, Any] = {"endpoints": endpoints}
        for name, value in given.items():
            try:
                if name in _PARSERS and value is not None and _text(value):
                    values[name] = _PARSERS[name](value)
            except ValueError as error:
                raise VrobotError(f"The bridge's {name}: {error}") from None
        settings = cls(**values)
        if settings.min_height >= settings.max_height:
            raise VrobotError("The bridge's min_height must be below its max_height, or no echo would be left.")
        return settings
