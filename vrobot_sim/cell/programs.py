"""The folder from which the dashboard loads programs. Its clients know it as /programs, as on a robot."""

import os
import posixpath
from pathlib import Path

from vrobot_sim.design.confinement import real
from vrobot_sim.sim.arm.loading import programs_dir, read_file

_ROOT, _ENDING = "/programs/", ".urp"


def shown_path(name: str) -> str:
    return posixpath.join(_ROOT, name)


def with_ending(name: str) -> str:
    return name if name.casefold().endswith(_ENDING) else name + _ENDING


class ProgramFolder:
    def __init__(self, path: Path | None) -> None:
        self._path = path or programs_dir()
        self._is_shipped = path is None

    def names(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self._path) if name == self.find(name) and name.isprintable())
        except OSError:
            return []

    def find(self, given: str) -> str | None:
        """Return a program's path from the folder, unless there is none or it leads outside."""
        name = posixpath.normpath(shown_path(with_ending(given))).removeprefix(_ROOT)
        if name.startswith("/") or not os.path.isfile(path := self._path / name):
            return None
        # colcon may install the shipped ones as links.
        return name if self._is_shipped or real(path).is_relative_to(real(self._path)) else None

    def read(self, name: str) -> str:
        """Return the text of a program that `find` has named. Raises `DesignError`."""
        return read_file(self._path / name)
