"""The settings of a live run, which are the flags of `vrobot run` and the parameters of `sim_node`."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.units import RATE, SECONDS, Quantity
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.errors import VrobotError


def _speed(given: object) -> float:
    if str(given).strip().casefold() == "max":
        return math.inf
    try:
        return Quantity(above=0).parse(given)
    except InvalidValueError as error:
        raise InvalidValueError(f"{error} Give a multiple of real time, or max.") from None


def _seed(given: object) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,100}\s*", str(given)):
        raise InvalidValueError(f"expected a whole number, 0 or more, not {given!r}.")
    return int(str(given))


def _flag(given: object) -> bool:
    try:
        return TypeAdapter(bool).validate_python(given)
    except ValidationError:
        raise InvalidValueError(f"expected true or false, not {given!r}.") from None


_PARSERS: Mapping[str, Callable[[Any], object]] = {
    "robot": str,
    "world": str,
    "seed": _seed,
    "rate": RATE.parse,
    "speed": _speed,
    "paused": _flag,
    "duration": SECONDS.parse,
    "state_rate": RATE.parse,
    "cmd_vel_timeout": SECONDS.parse,
    "xacro_args": lambda given: UrdfOptions.parse(xacro_args=given).xacro_args,
    "package_paths": lambda given: UrdfOptions.parse(package_paths=given).package_paths,
}


@dataclass(frozen=True)
class RunSettings:
    robot: str = "rover"
    world: str | None = None
    seed: int = 0
    rate: float | None = None
    speed: float = 1.0
    paused: bool = False
    duration: float | None = None
    state_rate: float = 50.0
    cmd_vel_timeout: float = 0.5
    xacro_args: Mapping[str, str] | None = None
    package_paths: tuple[Path, ...] | None = None

    @classmethod
    def names(cls) -> list[str]:
        return [setting.name for setting in fields(cls)]

    @classmethod
    def parse(cls, **given: object) -> "RunSettings":
        """Check values as people type them. One that is None or empty keeps its default."""
        values: dict[str, Any] = {}
        for name, value in given.items():
            try:
                if value is not None and value != "":
                    values[name] = _PARSERS[name](value)
            except InvalidValueError as error:
                raise VrobotError(f"{name}: {error}") from None
        return cls(**values)
