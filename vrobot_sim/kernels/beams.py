"""Which beams of a fan may meet a shape."""

import math

import numpy as np

from vrobot_sim.kernels.compiling import helper, inlined
from vrobot_sim.kernels.records import BOX, Floats, Record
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
    width = extent(shape, half, blend(x_axis, -sin, y_axis, cos))
    return nearest if nearest > 0 else 0.0, towards(x, y, nearest, width, fan, count)


@inlined
def towards(x: float, y: float, nearest: float, width: float, fan: Record, count: int) -> Runs:
    """Return the beams that may meet something that lies towards a point, beyond `nearest` and `width` to each side."""
    if not nearest > 0:
        return (0, count), (0, 0)
    spread = min(width / nearest, math.pi / 2) + _BEARING_ERROR
    spread += max(fan["increment"] * (count - 1) - math.tau, 0.0)  # The ends of a fan may overlap a little.
    start, angle = _rough_bearing(x, y) - spread - fan["first_angle"], 2 * spread
    start += 2 * math.tau if start < -math.tau else math.tau if start < 0 else 0.0
    per_radian = 1 / fan["increment"]
    end = min(math.floor((start + angle) * per_radian) + 1, count)
    wrapped_end = min(math.floor((start + angle - math.tau) * per_radian) + 1, count)
    return (math.ceil(start * per_radian), end), (0, wrapped_end)


@helper
def nearer(known: float, distance: float) -> float:
    """Return the lesser. Without the sum, the compiler stores only what changes, which is slow in AMD's vectors."""
    return min(known, distance) + 0.0


@inlined
def any_beyond(ranges: Floats, first: int, end: int, distance: float) -> bool:
    for beam in range(first, end):  # noqa: SIM110 - numba has no generators
        if ranges[np.uint64(beam)] > distance:
            return True
    return False
