"""Reads a mesh file of any format."""

import os
import stat
from functools import lru_cache
from importlib import import_module
from pathlib import Path

import numpy as np

from vrobot_sim.design.mesh_data import MeshData, mesh_data
from vrobot_sim.design.mesh_paths import find_ignoring_case, names_in
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.errors import suggest

_FORMATS = {".stl": "stl", ".stlb": "stl", ".obj": "obj", ".dae": "collada", ".gltf": "gltf", ".glb": "gltf"}
_MOST_BYTES = 512 * 2**20
_LFS_POINTER = b"version https://git-lfs"


def read_mesh(path: Path) -> MeshData:
    """Return what a mesh file holds, or raise `FileError`. A file that has not changed gives the same instance."""
    path = find_ignoring_case(path)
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
        return _read(Path(os.path.realpath(path.parent), path.name), (status.st_mtime_ns, status.st_size))
    except FileNotFoundError:
        beside = [name for name in names_in(path.parent) if Path(name).suffix.lower() in _FORMATS]
        cause = f"there is no such file. {suggest(path.name, beside) if beside else ''}".rstrip()
    except InvalidValueError as error:
        cause = str(error)
    except (OSError, ValueError) as error:
        cause = f"the file cannot be read: {(getattr(error, 'strerror', None) or str(error)).lower()}."
    raise FileError(Mistake(cause, str(path)))


@lru_cache(maxsize=256)
def _read(path: Path, _version: tuple[int, int]) -> MeshData:
    content = path.read_bytes()
    if not content.strip():
        raise InvalidValueError("the file is empty. Copy or export it again.")
    if content.startswith(_LFS_POINTER):
        raise InvalidValueError("this is a Git LFS pointer, not the mesh. Run `git lfs pull` in its repository.")
    if content.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        raise InvalidValueError("this is a web page, not the mesh. Download the raw file.")
    reader = import_module(f"vrobot_sim.design.mesh_formats.{_FORMATS[path.suffix.lower()]}")
    try:
        with np.errstate(all="ignore"):
            found = reader.read(path, content)
    except (FileError, InvalidValueError):
        raise
    except Exception as error:  # The libraries meet a damaged file with any kind of exception.
        raise InvalidValueError(f"it is damaged or cut short ({type(error).__name__}: {error}).") from error
    return mesh_data(found.corners, found.colors, found.unit, found.up, path.name, path, found.portable)
