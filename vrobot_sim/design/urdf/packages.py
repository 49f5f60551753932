"""Finds ROS packages, and the files that a URDF names."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from vrobot_sim.design.file_names import ADDRESS, FILE_ADDRESS, find_ignoring_case, names_in
from vrobot_sim.design.urdf.notes import Notes

_IN_PACKAGE = re.compile(r"(?:(?:package|model)://+([^/]+)|\$\(find\s+([^)]+?)\s*\))(.*)", re.IGNORECASE)
_NAME_IN_MANIFEST = re.compile(r"<name>\s*([^<\s][^<]*?)\s*</name>")
_DOWNLOAD_ENDING = re.compile(r"(-(main|master|devel|ros2|[a-z]+-devel|humble|jazzy|kilted|rolling))?( \(\d+\))?$")
_NOT_SOURCES = ("build", "log", "node_modules", "site-packages")
_DEEPEST, _MOST_FOLDERS, _LEVELS_AROUND = 4, 5000, 4


def package_in(address: str) -> str | None:
    found = _IN_PACKAGE.search(address.replace("\\", "/"))
    # Some exporters write package://wheel.stl, with no package in it.
    return found[1] or found[2] if found and (found[2] or found[3].strip("/")) else None


def how_to_supply(package: str) -> str:
    return (
        f"The package {package!r} was not found. Source its workspace, put it beside this one, "
        "or name its folder with --package-path."
    )


class Packages:
    """Looks in the given folders, at the file's own package, in the ament index, and last around the file."""

    def __init__(self, file: Path, folders: Sequence[Path], notes: Notes) -> None:
        self._file, self._folders, self._notes = file, folders, notes
        self._found: dict[str, Path | None] = {}
        self.used: dict[Path, None] = {}
        """The files that the URDF has led to."""

    def find(self, name: str) -> Path | None:
        if name not in self._found:
            folder = self._found[name] = next(self._candidates(name), None)
            if folder is not None:
                self._notes.add("read", f"The package {name} is {folder}.")
        return self._found[name]

    def locate(self, address: str, beside: Path, but_not: Sequence[str] = (), *, nearby: bool = True) -> Path | None:
        """Return the file that an address or a path leads to, if it is there. A path starts `beside` a file.

        With `nearby`, a file around the URDF whose path ends in the same way will do.
        """
        address = address.strip().replace("\\", "/")
        spellings = dict.fromkeys((address, unquote(address)))
        for places in (self._stated, self._nearby) if nearby else (self._stated,):
            for spelling, place in ((each, place) for each in spellings for place in places(each, beside)):
                if os.path.isfile(path := find_ignoring_case(place)) and str(path) not in but_not:
                    self._note_guess(spelling, path, is_stated=places == self._stated)
                    self.used[path] = None
                    return path
        return None

    def _stated(self, address: str, beside: Path) -> Iterator[Path]:
        if found := _IN_PACKAGE.search(address):
            if name := package_in(address):
                folder, rest = self.find(name), found[3].lstrip("/")
                # A download's folder is often renamed, and then only its content shows that it is the package.
                around = (each for each in self._file.parents[:_LEVELS_AROUND] if not _manifest_name(each))
                yield from [folder / rest] if folder else (each / rest for each in around)
        elif not ADDRESS.match(path := FILE_ADDRESS.sub("", address)):
            yield beside.parent / os.path.expanduser(path)

    def _nearby(self, address: str, _beside: Path) -> Iterator[Path]:
        tails = []
        if found := _IN_PACKAGE.search(address):
            if found[1] and not ((name := package_in(address)) and self.find(name)):
                tails = [Path(found[1] + found[3]), Path("meshes", found[1] + found[3])]
        elif not ADDRESS.match(path := FILE_ADDRESS.sub("", address)):
            # A path from the package's top, or from the computer on which the file was exported.
            steps = [step for step in Path(path).parts if step not in ("/", "..")]
            tails = [Path(*steps[start:]) for start in range(max(len(steps) - 1, 1))]
        return (folder / tail for tail in tails for folder in self._file.parents[:2])

    def _note_guess(self, address: str, path: Path, is_stated: bool) -> None:
        if not is_stated:
            sentence = "These are not where the URDF says, so files near it are used: {}."
            self._notes.add("guessed", sentence, f"{path} for {address}")
        elif (name := package_in(address)) and self.find(name) is None:
            folder = Path(os.path.commonpath([path, self._file]))
            self._notes.add("guessed", f"The package {name} is {folder}, which has its files under another name.")

    def _candidates(self, name: str) -> Iterator[Path]:
        def among(folders: Iterator[Path] | Sequence[Path]) -> Iterator[Path]:
            return (folder for folder in folders if _is_package(folder, name))

        for folder in self._folders:
            yield from among(_within(folder, _DEEPEST))
        yield from (folder for folder in among(self._file.parents) if _manifest_name(folder))
        for prefix in _folders_in("AMENT_PREFIX_PATH"):
            if os.path.isfile(prefix / "share" / "ament_index" / "resource_index" / "packages" / name):
                yield prefix / "share" / name
        yield from among(self._file.parents)
        for folder in _folders_in("ROS_PACKAGE_PATH"):
            yield from among(_within(folder, _DEEPEST))
        for folder in self._file.parents:
            if folder in (Path(folder.anchor), Path(tempfile.gettempdir()), Path(os.path.expanduser("~")).parent):
                break  # What lies here may be anybody's.
            is_workspace = folder.name == "src" or any(os.path.exists(folder / mark) for mark in ("src", ".git"))
            yield from among(_within(folder, _DEEPEST if is_workspace else 1))


def _folders_in(variable: str) -> list[Path]:
    return [Path(name) for name in os.environ.get(variable, "").split(os.pathsep) if name]


def _within(top: Path, depth: int) -> Iterator[Path]:
    """Yield a folder and those in it, the shallowest first."""
    waiting = [(top, 0)]
    for folder, level in waiting:
        yield folder
        if level < depth and len(waiting) < _MOST_FOLDERS:
            names = (name for name in names_in(folder) if not name.startswith(".") and name not in _NOT_SOURCES)
            waiting += [(folder / name, level + 1) for name in names if os.path.isdir(folder / name)]


def _manifest_name(folder: Path) -> str | None:
    try:
        found = _NAME_IN_MANIFEST.search((folder / "package.xml").read_text(encoding="utf-8", errors="replace"))
    except (OSError, ValueError):
        return None
    return found[1] if found else None


def _is_package(folder: Path, name: str) -> bool:
    if declared := _manifest_name(folder):
        return declared.casefold() == name.casefold()
    if _DOWNLOAD_ENDING.sub("", folder.name, count=1).casefold() != name.casefold():
        return False
    # A repository, or a prefix of colcon's, is often named after the package that it holds.
    return not any(os.path.isdir(folder / inner) and _holds_files(folder / inner) for inner in (name, f"share/{name}"))


def _holds_files(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ("package.xml", "urdf", "meshes"))
