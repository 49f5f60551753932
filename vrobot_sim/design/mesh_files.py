"""Reads a mesh file of any format."""

import logging
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path

import numpy as np

from vrobot_sim.design.confinement import about_to_read
from vrobot_sim.design.file_names import find_ignoring_case, with_suggestion
from vrobot_sim.design.mesh_data import MeshData, mesh_data
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError

_FORMATS = {".stl": "stl", ".stlb": "stl", ".obj": "obj", ".dae": "collada", ".gltf": "gltf", ".glb": "gltf"}
MESH_ENDINGS = tuple(_FORMATS)
_MOST_BYTES = 512 * 2**20
_LFS_POINTER = b"version https://git-lfs"


def read_mesh(path: Path) -> MeshData:
    """Return what a mesh file holds, or raise `FileError`. Files that have not changed give the same instance."""
    about_to_read(path)
    about_to_read(path := find_ignoring_case(path))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InvalidValueError("this is a folder or a device. Name a mesh file.")
        if path.suffix.lower() not in _FORMATS:
            raise InvalidValueError(
                "vrobot reads meshes that end in .stl, .obj, .dae, .gltf or .glb. Export it as one."
            )
        if status.st_size > _MOST_BYTES:
            raise InvalidValueError(f"the file is too large. The most is {_MOST_BYTES // 2**20} MB.")
        return _kept(Path(os.path.realpath(path.parent), path.name)).latest()
    except FileNotFoundError:
        cause = with_suggestion("there is no such file.", path.name, path.parent, MESH_ENDINGS)
    except InvalidValueError as error:
        cause = str(error)
    except MemoryError:
        cause = "there is not enough memory to read it. Simplify it, or export it coarser."
    except (OSError, ValueError) as error:
        cause = f"the file cannot be read: {(getattr(error, 'strerror', None) or str(error)).lower()}."
    raise FileError(Mistake(cause, str(path)))


def refuse_mesh(path: Path) -> None:
    """Raise `FileError` if a file is named as a mesh is, and say how a design uses it."""
    if path.suffix.lower() in _FORMATS and os.path.isfile(path):
        mesh = f"{{type: mesh, file: {path.name}}}"
        raise FileError(
            Mistake(
                "this is a mesh. Name it in a YAML file beside it, and give that. For a world, write "
                f"{{vrobot: 1, world: {{obstacles: [{mesh}]}}}}. On a robot, it is the shape of a part.",
                str(path),
            )
        )


_Version = tuple[Path, int, int] | None


@dataclass
class _Kept:
    """The last reading of a file, with the versions of all that it was made from."""

    path: Path
    mesh: MeshData | None = None
    versions: dict[Path, _Version] = field(default_factory=dict)

    def latest(self) -> MeshData:
        if self.mesh is None or any(_version(path) != version for path, version in self.versions.items()):
            own = _version(self.path)
            mesh, sought = _read(self.path)
            others = {path: _version(path) for path in sought}
            self.mesh = replace(mesh, neighbours=tuple(version[0] for version in others.values() if version))
            self.versions = others | {self.path: own}
        return self.mesh


_kept = lru_cache(maxsize=256)(_Kept)


def _version(path: Path) -> _Version:
    try:
        status = (found := find_ignoring_case(path)).stat()
    except (FileError, OSError, ValueError):
        return None
    return found, status.st_mtime_ns, status.st_size


@contextmanager
def _trimesh_silenced() -> Iterator[None]:
    """It logs a traceback for a texture that is missing, which costs a mesh no more than its colours."""
    log = logging.getLogger("trimesh")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        log.setLevel(level)


def _read(path: Path) -> tuple[MeshData, Sequence[Path]]:
    content = path.read_bytes()
    if not content.strip():
        raise InvalidValueError("the file is empty. Copy or export it again.")
    if content.startswith(_LFS_POINTER):
        raise InvalidValueError("this is a Git LFS pointer, not the mesh. Run `git lfs pull` in its repository.")
    if content.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        raise InvalidValueError("this is a web page, not the mesh. Download the raw file.")
    reader = import_module(f"vrobot_sim.design.mesh_formats.{_FORMATS[path.suffix.lower()]}")
    try:
        with np.errstate(all="ignore"), _trimesh_silenced():
            found = reader.read(path, content)
    except (FileError, InvalidValueError, MemoryError):
        raise
    except Exception as error:  # The libraries meet a damaged file with any kind of exception.
        raise InvalidValueError(f"it is damaged or cut short ({type(error).__name__}: {error}).") from error
    return mesh_data(found.corners, found.colors, found.unit, found.up, path.name, path, found.portable), found.sought
