"""Cuts flat polygons, such as the floor of an L-shaped room, into triangles."""

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.mesh_formats.common import Floats
from vrobot_sim.design.model import InvalidValueError

_MOST_CORNERS = 5000
"""Of a concave polygon, whose cost grows with their square."""


def triangulate(points: Floats, polygons: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return (n, sides - 2, 3) indexes into `points` for (n, sides)."""
    sides = polygons.shape[1]
    triangles = polygons[:, [(0, corner, corner + 1) for corner in range(1, sides - 1)]]
    if sides == 3:
        return triangles
    corners = points[triangles]
    areas = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
    normals = areas.sum(axis=1)
    # A fan is right unless one of its triangles faces backwards.
    for row in np.flatnonzero((np.einsum("ijk,ik->ij", areas, normals) < 0).any(axis=1)):
        if sides > _MOST_CORNERS:
            cause = f"it has a concave face with more than {_MOST_CORNERS:,} corners. Export it as triangles."
            raise InvalidValueError(cause)
        axis = int(np.abs(normals[row]).argmax())
        x, y = points[polygons[row]][:, [(axis + 1) % 3, (axis + 2) % 3]].T
        triangles[row] = polygons[row][_clip_ears(x + 1j * y * np.sign(normals[row, axis]))]
    return triangles


def _clip_ears(outline: NDArray[np.complex128]) -> NDArray[np.intp]:
    """The outline runs anticlockwise. One that crosses itself may have no ear, and then loses any corner."""
    left, triangles, at, misses = list(range(len(outline))), [], 0, 0
    while len(left) > 3:
        at %= len(left)
        ear = [left[at - 1], left[at], left[(at + 1) % len(left)]]
        if misses >= len(left) or _is_ear(outline[ear], outline[left]):
            triangles.append(ear)
            del left[at]
            misses = 0 if misses < len(left) else misses
        else:
            at, misses = at + 1, misses + 1
    return np.array([*triangles, left])


def _is_ear(ear: NDArray[np.complex128], outline: NDArray[np.complex128]) -> bool:
    edges = (ear[[1, 2, 0]] - ear).conj()
    offsets = outline[:, None] - ear
    inside = ((edges * offsets).imag >= 0).all(axis=1) & (offsets != 0).all(axis=1)
    return bool((edges[0] * edges[1].conj()).imag > 0 and not inside.any())
