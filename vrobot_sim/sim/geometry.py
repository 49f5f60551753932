"""Designed shapes, as the solids and outlines that the kernels take."""

import math
from collections.abc import Sequence

import numpy as np

from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record, Records

Point = tuple[float, float]
Triple = tuple[float, float, float]

_SHAPES = {
    "box": records.BOX,
    "cylinder": records.CYLINDER,
    "sphere": records.SPHERE,
    "cone": records.CONE,
    "capsule": records.CAPSULE,
    "mesh": records.MESH,
    "map": records.MAP,
}
_TREES = ("mesh", "map")
_TREE_MARGIN = 0.001
"""The outline round a mesh has some width, even if the mesh is one upright sheet."""


def fill_solid(solid: Record, shape: str, size: Triple, color: tuple[int, int, int], category: int) -> None:
    solid["shape"], solid["color"], solid["category"] = _SHAPES[shape], color, category
    solid["half"] = [extent / 2 for extent in size]
    solid["bound"] = math.hypot(*(size if shape in ("box", *_TREES) else size[1:])) / 2


def upright_pose(x: float, y: float, z: float, heading: float) -> list[list[float]]:
    cos, sin = math.cos(heading), math.sin(heading)
    return [[cos, -sin, 0.0, x], [sin, cos, 0.0, y], [0.0, 0.0, 1.0, z]]


def place_outline(outline: Record, x: float, y: float, heading: float) -> None:
    outline["x"], outline["y"], outline["cos"], outline["sin"] = x, y, math.cos(heading), math.sin(heading)


def fill_circle(outline: Record, radius: float) -> Records:
    """Make an outline a circle, and return its corners."""
    outline["radius"], outline["bound"], outline["corner_count"] = radius, radius, 1
    return np.zeros(1, records.CORNER)


def fill_polygon(outline: Record, points: Sequence[Point]) -> Records:
    """Make an outline the convex polygon with these corners, which run anticlockwise, and return its corners."""
    outline["bound"], outline["corner_count"] = max(math.hypot(*point) for point in points), len(points)
    corners = []
    for (x, y), (next_x, next_y) in zip(points, [*points[1:], points[0]], strict=True):
        length = math.hypot(next_x - x, next_y - y)
        corners.append((x, y, (next_y - y) / length, (x - next_x) / length))
    return np.array(corners, records.CORNER)


def fill_outline(outline: Record, shape: str, size: Triple) -> Records:
    """Make an outline that of an upright shape, and return its corners."""
    if shape not in ("box", *_TREES):
        return fill_circle(outline, size[0] / 2)
    outline["is_tree"] = is_tree = shape in _TREES
    x, y = (extent / 2 + _TREE_MARGIN * is_tree for extent in size[:2])
    return fill_polygon(outline, [(x, y), (-x, y), (-x, -y), (x, -y)])


def join(arrays: Sequence[Records], dtype: np.dtype[np.void]) -> tuple[Records, list[int]]:
    """Return arrays end to end, and where each starts."""
    starts = np.cumsum([0, *map(len, arrays)]).tolist()
    joined = np.frombuffer(bytearray().join(array.data for array in arrays), dtype)
    return joined, starts[:-1]
