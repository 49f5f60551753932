"""Which beams of a fan may meet a shape."""

import math

from vrobot_sim.kernels.compiling import helper, inlined
from vrobot_sim.kernels.records import BOX, Record
from vrobot_sim.kernels.vectors import Plane, Vector, blend, box_extent, dot

_BEARING_ERROR = 0.004

Runs = tuple[tuple[int, int], tuple[int, int]]
"""The first beam and the end of two runs, since a shape may lie across the start of a full circle."""


@helper
def extent(shape: int, half: Vector, direction: Vector) -> float:
    """Return how far, at most, a shape reaches from its centre along a direction."""
    if shape == BOX:
        return box_extent(half, direction)
    return half[0] * math.sqrt(direction[0] ** 2 + direction[1] ** 2) + half[2] * abs(direction[2])


@helper
def _rough_bearing(x: float, y: float) -> float:
    """Return atan2(y, x) to within _BEARING_ERROR."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y))
    angle = ratio * (math.pi / 4 + 0.273 * (1 - ratio))
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if x < 0 else angle, y)


@inlined
def subtended(shape: int, half: Vector, plane: Plane, fan: Record, count: int) -> tuple[float, Runs]:
    """Return a distance within which a shape is not, and its beams. The fan's plane is in the shape's frame."""
    origin, x_axis, y_axis, z_axis = plane
    if abs(dot(origin, z_axis)) > extent(shape, half, z_axis):
        return math.inf, ((0, 0), (0, 0))
    x, y = -dot(origin, x_axis), -dot(origin, y_axis)
    distance = math.sqrt(x * x + y * y)
    cos, sin = x / distance, y / distance
    nearest = distance - extent(shape, half, blend(x_axis, cos, y_axis, sin))
    if nearest > fan["far"]:
        return nearest, ((0, 0), (0, 0))
    if not nearest > 0:
        return 0.0, ((0, count), (0, 0))
    spread = min(extent(shape, half, blend(x_axis, -sin, y_axis, cos)) / nearest, math.pi / 2) + _BEARING_ERROR
    start = _rough_bearing(x, y) - spread - fan["first_angle"]
    start += 2 * math.tau if start < -math.tau else math.tau if start < 0 else 0.0
    per_radian = 1 / fan["increment"]
    end = min(math.floor((start + 2 * spread) * per_radian) + 1, count)
    wrapped_end = min(math.floor((start + 2 * spread - math.tau) * per_radian) + 1, count)
    return nearest, ((math.ceil(start * per_radian), end), (0, wrapped_end))
