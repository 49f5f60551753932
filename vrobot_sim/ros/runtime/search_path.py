"""Environment variables that hold a list of folders."""

import os
from collections.abc import Iterable, Mapping, MutableMapping
from pathlib import Path


def folders(environment: Mapping[str, str], name: str) -> list[Path]:
    """Return the folders in the variable `name`."""
    return [Path(entry) for entry in environment.get(name, "").split(os.pathsep) if entry]


def set_folders(environment: MutableMapping[str, str], name: str, entries: Iterable[Path]) -> None:
    """Set the variable `name`, keeping the first of any repeats, or remove it if there is nothing to hold."""
    if value := os.pathsep.join(dict.fromkeys(map(str, entries))):
        environment[name] = value
    else:
        environment.pop(name, None)


def prepend(environment: MutableMapping[str, str], name: str, *entries: Path) -> None:
    """Put `entries` first in the variable `name`."""
    set_folders(environment, name, [*entries, *folders(environment, name)])


def append(environment: MutableMapping[str, str], name: str, *entries: Path) -> None:
    """Put `entries` last in the variable `name`, unless it has them."""
    set_folders(environment, name, [*folders(environment, name), *entries])


def find_package(prefixes: Iterable[Path], package: str) -> Path | None:
    """Return the first of the ament prefixes that holds `package`."""
    marker = f"share/ament_index/resource_index/packages/{package}"
    return next((prefix for prefix in prefixes if os.path.isfile(prefix / marker)), None)
