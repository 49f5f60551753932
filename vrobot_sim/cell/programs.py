"""The folder from which the dashboard loads programs. Its clients know it as /programs, as on a robot."""

import os
import posixpath
from pathlib import Path

from vrobot_sim.design.confinement import real
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.text import read_text
from vrobot_sim.sim.arm.loading import programs_dir

_ROOT, _ENDING = "/programs/", ".urp"
_GZIP = b"\x1f\x8b"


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
        try:
            return read_text(path := self._path / name) or "\n"  # No text at all would mean a shipped program.
        except FileError:
            if _starts_with(path, _GZIP):
                cause = "this is a program of PolyScope's, which is not read. Ours are text files of steps."
                raise FileError(Mistake(cause, name)) from None
            raise


def _starts_with(path: Path, mark: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(mark)) == mark
    except OSError:
        return False
