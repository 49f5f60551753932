"""Gives each mesh a file that other readers of URDF show as vrobot does.

rviz paints only an STL in the URDF's colour, ignores a COLLADA file's up axis, and turns glTF upright in some releases
only. So a mesh goes out as STL, or as COLLADA with +Z up if it has colours of its own.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.saving import save
from vrobot_sim.design.shapes import Mesh
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.paths import cache_dir

_MOST_MATERIALS = 256
_STL_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def original_file(mesh: Mesh) -> Path | None:
    """Return the mesh's own file, if that needs no more than a positive scale."""
    file = mesh.file
    as_it_is = mesh.anchor == "origin" and (mesh.up or file.up) == "z" and min(mesh.scale) > 0
    same_colors = file.unit is None or mesh.triangles.colors is not None
    return file.path if file.portable and as_it_is and same_colors and file.path and file.path.is_file() else None


def ending(triangles: Triangles) -> str:
    return ".stl" if triangles.colors is None else ".dae"


def cached_file(triangles: Triangles) -> Path:
    """Return a file in the cache that holds some triangles. It is written if it is not there."""
    colors = b"" if triangles.colors is None else triangles.colors.tobytes()
    digest = hashlib.sha256(triangles.corners.tobytes() + colors).hexdigest()[:32]
    path = cache_dir() / "meshes" / (digest + ending(triangles))
    if not path.is_file():
        save({path: file_content(triangles)})
    return path


def file_content(triangles: Triangles) -> bytes:
    """Return a file in metres, of the format that `ending` names."""
    corners = triangles.corners
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-150)  # Below that, squares are lost.
    if triangles.colors is not None:
        return "\n".join(_collada(corners, normals, triangles.colors)).encode()
    records = np.zeros(len(corners), _STL_RECORD)
    records["normal"], records["corners"] = normals, corners
    return b"metres".ljust(80) + len(records).to_bytes(4, "little") + records.tobytes()


def _collada(corners: NDArray[np.float64], normals: NDArray[np.float64], colors: NDArray[np.uint8]) -> Iterator[str]:
    palette, materials = np.unique(colors, axis=0, return_inverse=True)
    if len(palette) > _MOST_MATERIALS:  # Each is drawn separately.
        palette, materials = np.unique(np.rint(colors / 51) * 51, axis=0, return_inverse=True)
    numbers = range(len(palette))
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield '<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">'
    yield '<asset><unit name="meter" meter="1"/><up_axis>Z_UP</up_axis></asset><library_effects>'
    for number, color in enumerate(palette):
        rgba = f"<color>{_words(color / 255)} 1</color>"
        yield f'<effect id="e{number}"><profile_COMMON><technique sid="common"><lambert>'
        yield f"<ambient>{rgba}</ambient><diffuse>{rgba}</diffuse></lambert></technique></profile_COMMON></effect>"
    yield "</library_effects><library_materials>"
    yield from (f'<material id="m{number}"><instance_effect url="#e{number}"/></material>' for number in numbers)
    yield '</library_materials><library_geometries><geometry id="mesh"><mesh>'
    yield from _source("points", corners.reshape(-1, 3))
    yield from _source("normals", normals)
    yield '<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>'
    for number in numbers:
        faces = np.flatnonzero(materials == number)
        indexes = np.stack(np.broadcast_arrays(3 * faces[:, None] + (0, 1, 2), faces[:, None]), axis=-1)
        yield f'<triangles material="m{number}" count="{len(faces)}">'
        yield '<input semantic="VERTEX" source="#vertices" offset="0"/>'
        yield '<input semantic="NORMAL" source="#normals" offset="1"/>'
        yield f"<p>{' '.join(map(str, indexes.ravel().tolist()))}</p></triangles>"
    yield '</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="scene"><node id="node">'
    yield '<instance_geometry url="#mesh"><bind_material><technique_common>'
    yield from (f'<instance_material symbol="m{number}" target="#m{number}"/>' for number in numbers)
    yield "</technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>"
    yield '<scene><instance_visual_scene url="#scene"/></scene></COLLADA>\n'


def _source(name: str, vectors: NDArray[np.float64]) -> Iterator[str]:
    yield f'<source id="{name}"><float_array id="{name}-array" count="{vectors.size}">{_words(vectors)}</float_array>'
    yield f'<technique_common><accessor source="#{name}-array" count="{len(vectors)}" stride="3">'
    yield "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ") + "</accessor></technique_common></source>"


def _words(numbers: NDArray[np.float64]) -> str:
    return " ".join(map("{:.9g}".format, numbers.ravel().tolist()))
