"""The settings of a live run, which are the flags of `vrobot run` and the parameters of `sim_node`."""

import math
import os
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.units import RATE, SECONDS, Dimension, Quantity, split_number
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.errors import VrobotError, suggest

_COMPRESSIONS = ("zstd", "none")
_PROGRAMS = (".py", ".c", ".cpp", ".jar", ".class", ".java", ".m")
_BYTES = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
_SIZE_OR_TIME = Dimension(
    "size or time", {unit: (size, 1) for unit, size in _BYTES.items()} | {**SECONDS.dimension.units}
)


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


def read_flag(name: str, given: object) -> bool:
    try:
        return _flag(given)
    except InvalidValueError as error:
        raise VrobotError(f"{name}: {error}") from None


def _topics(given: object) -> tuple[str, ...]:
    """Return absolute names or patterns, from a list or from text with commas or spaces."""
    texts = given if isinstance(given, list | tuple) else [given]
    words = [word for text in texts for word in re.findall(r"""[^\s,'"]+""", str(text).strip().strip("[]"))]
    return tuple(word if word.startswith(("/", "*")) else f"/{word}" for word in words)


def _compression(given: object) -> str:
    if (word := fold(given)) not in _COMPRESSIONS:
        raise InvalidValueError(f"unknown compression {given!r}. {suggest(given, _COMPRESSIONS)}")
    return word


class Split(NamedTuple):
    """When a bag goes on in a new file."""

    size: float = math.inf
    seconds: float = math.inf


def _split(given: object) -> Split:
    number, unit = split_number(given)
    if not unit or number <= 0:
        raise InvalidValueError(f"expected a size or a time above 0, such as 500MB or 60s, not {given!r}.")
    amount = _SIZE_OR_TIME.to_si(number, unit)
    return Split(seconds=amount) if unit in SECONDS.dimension.units else Split(size=amount)


_PARSERS: Mapping[str, Callable[[Any], object]] = {
    "robot": str,
    "world": str,
    "seed": _seed,
    "rate": RATE.parse,
    "speed": _speed,
    "paused": _flag,
    "duration": SECONDS.parse,
    "controller": str,
    "controller_args": str,
    "state_rate": RATE.parse,
    "cmd_vel_timeout": SECONDS.parse,
    "xacro_args": lambda given: UrdfOptions.parse(xacro_args=given).xacro_args,
    "package_paths": lambda given: UrdfOptions.parse(package_paths=given).package_paths,
    "record": lambda given: Path(os.path.expanduser(str(given))),
    "record_topics": _topics,
    "record_exclude": _topics,
    "record_images": _flag,
    "record_compression": _compression,
    "record_split": _split,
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
    controller: str | None = None
    controller_args: str | None = None
    state_rate: float = 50.0
    cmd_vel_timeout: float = 0.5
    xacro_args: Mapping[str, str] | None = None
    package_paths: tuple[Path, ...] | None = None
    record: Path | None = None
    record_topics: tuple[str, ...] | None = None
    record_exclude: tuple[str, ...] | None = None
    record_images: bool = False
    record_compression: str = "zstd"
    record_split: Split | None = None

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
        settings = cls(**values)
        if Path(settings.robot).suffix.lower() in _PROGRAMS:
            raise VrobotError(
                f"{settings.robot} is a program, not a robot's design. To have it drive the robot: "
                f"vrobot run --controller {shlex.quote(settings.robot)}"
            )
        if settings.controller_args and not settings.controller:
            raise VrobotError("controller_args is for the program that controller names, and none is named.")
        for name in values if settings.record is None else ():
            if name.startswith("record_") and values[name] not in ((), getattr(cls, name)):
                raise VrobotError(f"{name} is for a recording, and none is made. Name its folder with record.")
        return settings
