"""Finds and reads mesh files."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from vrobot_sim.design.mesh_data import MeshData, clean
from vrobot_sim.design.mistakes import FileError, Mistake


def read_mesh(path: Path) -> MeshData:
    """Return what a mesh file holds."""
    return _read(path.absolute())


@lru_cache
def _read(path: Path) -> MeshData:
    import trimesh

    try:
        corners = np.array(trimesh.load_mesh(path).triangles)
    except (OSError, ValueError) as error:
        raise FileError(Mistake(str(error), str(path))) from None
    ending = path.suffix.lower()
    unit = None if ending in (".stl", ".obj") else 1.0
    return MeshData(*clean(corners, None), unit, "y" if ending in (".glb", ".gltf") else "z", path.name, path)
