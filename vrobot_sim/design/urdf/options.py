"""How a URDF is to be read: the keys of a design that wraps one, and the flags and arguments that say the same."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, PlainValidator

from vrobot_sim.design.model import InvalidValueError, Model, quote, setting
from vrobot_sim.design.values import Name
from vrobot_sim.errors import DesignError

XacroArgs = Mapping[str, object] | Iterable[str] | str | None
"""Values by their names, or `NAME:=VALUE` words."""
PackagePaths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str] | None

_ASSIGNMENT = re.compile(r"\s*([^\s:=]+)\s*:?=(.*)", re.DOTALL)


def _path_text(given: object) -> str:
    if not isinstance(given, str | os.PathLike) or not os.fsdecode(given).strip():
        raise InvalidValueError(f"expected a path, not {quote(given)}.")
    return os.fsdecode(given)


def _argument_text(given: object) -> str:
    if isinstance(given, Mapping | list | tuple):
        raise InvalidValueError(f"a xacro argument is a word or a number, not {quote(given)}. Put it in quotes.")
    return "" if given is None else str(given).lower() if isinstance(given, bool) else str(given)


def _one_or_more(given: object) -> object:
    return [given] if isinstance(given, str | os.PathLike) else given


_Path = Annotated[str, PlainValidator(_path_text, json_schema_input_type=str)]
_Argument = Annotated[str, PlainValidator(_argument_text, json_schema_input_type=str | float | bool)]


class UrdfUse(Model):
    """The keys with which a robot starts from a URDF."""

    urdf: _Path | None = setting("A URDF or xacro file to start from. The other keys override what it gives.", None)
    xacro_args: dict[str, _Argument] = setting("The arguments of that file, by name.", {})
    package_paths: Annotated[tuple[_Path, ...], BeforeValidator(_one_or_more)] = setting(
        "Folders in which to look first for the packages that it names.", []
    )
    apply_acceleration_limits: bool = setting("Obey the acceleration limits of its drive plugin or controller.", False)
    remove: Annotated[tuple[Name, ...], BeforeValidator(_one_or_more)] = setting(
        "Its devices and parts to leave out. A part takes along all that it carries.", []
    )


@dataclass(frozen=True)
class UrdfOptions:
    xacro_args: Mapping[str, str] = field(default_factory=dict)
    package_paths: tuple[Path, ...] = ()

    @classmethod
    def parse(cls, xacro_args: XacroArgs = None, package_paths: PackagePaths = None) -> "UrdfOptions":
        """Check them as flags, ROS parameters or Python give them. One text may hold several."""
        try:
            return cls(_arguments(xacro_args), _folders(package_paths))
        except (TypeError, ValueError) as error:
            raise DesignError(f"xacro arguments and package paths: {error}") from None


def _arguments(given: XacroArgs) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(name): _argument_text(value) for name, value in given.items()}
    arguments = {}
    for word in shlex.split(given) if isinstance(given, str) else given or ():
        if not (found := _ASSIGNMENT.fullmatch(word)):
            raise InvalidValueError(f"{word!r} is not a xacro argument. Write NAME:=VALUE.")
        arguments[found[1]] = found[2]
    return arguments


def _folders(given: PackagePaths) -> tuple[Path, ...]:
    if isinstance(given, str | os.PathLike):
        given = [given] if os.path.isdir(given) else filter(None, os.fsdecode(given).split(os.pathsep))
    return tuple(folder_at(Path(os.path.expanduser(_path_text(each)))) for each in given or ())


def folder_at(path: Path) -> Path:
    if not os.path.isdir(path):
        raise InvalidValueError(f"the package path {str(path)!r} is not a folder.")
    return Path(os.path.abspath(path))
