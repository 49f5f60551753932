"""What the readers share."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.confinement import about_to_read
from vrobot_sim.design.file_names import ADDRESS, find_ignoring_case
from vrobot_sim.design.mesh_data import Up, check_count
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError, quote

Floats = NDArray[np.float64]

DECIMAL_COMMA = re.compile(r"\d,\d")
_UNPAINTED = np.array([0x9A, 0xA3, 0xAD]) / 255
_TEXTURE_FORMATS = frozenset({"BMP", "DDS", "GIF", "JPEG", "PNG", "TGA", "TIFF", "WEBP"})


class Patch(NamedTuple):
    """Some of a file's triangles."""

    corners: Floats
    colors: Floats | None = None
    """Levels from 0 to 1: one colour, or one for each triangle."""


class Reading(NamedTuple):
    """What a reader found. The fields but the last are those of `MeshData`."""

    corners: Floats
    colors: NDArray[np.uint8] | None = None
    unit: float | None = None
    up: Up = "z"
    portable: bool = False
    sought: Sequence[Path] = ()
    """Each place in which another file was looked for."""


class Neighbours:
    """Gives trimesh the files that a mesh names, such as textures. It reads this computer's files and no others."""

    def __init__(self, mesh: Path, held: dict[str, bytes] | None = None) -> None:
        self._folder = mesh.parent
        self._held = held or {}
        self.asked = False
        self.sought: list[Path] = []

    def find(self, name: str) -> Path:
        self.asked = True
        name = re.sub("^file://", "", name.strip().strip('"').replace("\\", "/"))
        if ADDRESS.match(name):
            raise InvalidValueError(f"it needs {quote(name)}, and vrobot fetches nothing. Export it as one file.")
        for spelling in (name, unquote(name)):
            # Exporters often write a path that only the author's computer has.
            for place in (spelling, spelling.rpartition("/")[2]):
                self.sought.append(self._folder / place)
                with suppress(FileError, OSError):
                    if (path := find_ignoring_case(self._folder / place)).is_file():
                        about_to_read(path)
                        return path
        raise InvalidValueError(f"it needs the file {quote(name)}, which is not beside it.")

    def get(self, name: str) -> bytes:
        return self._held[name] if name in self._held else self.find(name).read_bytes()

    __getitem__ = get


def bad_numbers(given: str, path: Path, line: int | None) -> FileError:
    """Return the error for text that should have been numbers."""
    if DECIMAL_COMMA.search(given):
        cause = f"{quote(given.strip())} has a decimal comma. Export it again with decimal points."
    else:
        cause = f"expected finite numbers for X, Y and Z, not {quote(given.strip())}. Export the mesh again."
    return FileError(Mistake(cause, str(path), line))


def mean_color(texture: Any) -> Floats | None:
    """Return the mean of a Pillow image, if there is one and it can be read."""
    if texture is None or texture.format not in _TEXTURE_FORMATS:
        return None
    if "mean" not in texture.info:  # Many patches may share it.
        try:
            counts = np.reshape(texture.convert("RGB").histogram(), (3, 256))
            texture.info["mean"] = counts @ np.linspace(0, 1, 256) / counts.sum(axis=1)
        except (OSError, ValueError, SyntaxError):
            texture.info["mean"] = None
    mean: Floats | None = texture.info["mean"]
    return mean


def face_colors(vertex_colors: Any, faces: Any) -> Floats:
    """Return the mean colour of each triangle's corners."""
    levels = np.asarray(vertex_colors)[:, :3]
    full = np.iinfo(levels.dtype).max if levels.dtype.kind in "iu" else 255 if levels.max(initial=0) > 2 else 1
    return np.asarray(levels[faces].mean(axis=1, dtype=np.float64) / full)


def placed(geometry: dict[str, Any], file_from_node: Floats) -> Floats:
    """Return the corners of a mesh from trimesh in the file's frame. A node that mirrors leaves them facing out."""
    points = np.asarray(geometry["vertices"], np.float64) @ file_from_node[:3, :3].T + file_from_node[:3, 3]
    faces = np.asarray(geometry["faces"], np.intp).reshape(-1, 3)
    return np.asarray(points[faces[:, ::-1] if np.linalg.det(file_from_node[:3, :3]) < 0 else faces])


def join(patches: Iterable[Patch]) -> tuple[Floats, NDArray[np.uint8] | None]:
    """Return all corners and colours. Triangles without a colour are grey if others have one."""
    kept, count = [], 0
    for patch in patches:
        check_count(count := count + len(patch.corners))
        kept += [patch] if len(patch.corners) else []
    corners = np.concatenate([np.zeros((0, 3, 3)), *(patch.corners for patch in kept)])
    if all(patch.colors is None for patch in kept):
        return corners, None
    levels = [np.broadcast_to(_UNPAINTED if colors is None else colors, (len(each), 3)) for each, colors in kept]
    return corners, np.rint(np.nan_to_num(np.concatenate(levels)).clip(0, 1) * 255).astype(np.uint8)
