"""Where one ray meets one shape, exactly, in the shape's own frame.

Each function takes the ray's origin, its unit direction and the shape's half size. It returns the distance along the
ray: 0 from inside, inf for a miss. The box and the cylinder do not branch, so that loops over them are vectorised.
"""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.records import BOX, CAPSULE, CONE, CYLINDER
from vrobot_sim.kernels.vectors import Corners, Flat, Vector, cross, dot, minus

_EDGE = 1e-10
"""A triangle grows by this share of itself, so that no ray slips between two."""


@helper
def _clip(enter: float, leave: float, origin: float, direction: float, half: float) -> tuple[float, float]:
    """Cut a stretch of the ray down to where one coordinate is within `half` of 0."""
    inverse = 1 / direction
    side = math.copysign(half, direction)
    low, high = (-side - origin) * inverse, (side - origin) * inverse
    parallel = abs(direction) < 1e-14
    low = (-math.inf if abs(origin) <= half else math.inf) if parallel else low
    high = math.inf if parallel else high
    return max(enter, low), min(leave, high)


@helper
def through_box(origin: Vector, direction: Vector, half: Vector) -> tuple[float, float]:
    """Return where the ray enters a box, and where it leaves. For a miss it leaves first."""
    enter, leave = _clip(0.0, math.inf, origin[0], direction[0], half[0])
    enter, leave = _clip(enter, leave, origin[1], direction[1], half[1])
    return _clip(enter, leave, origin[2], direction[2], half[2])


@helper
def hit_box(origin: Vector, direction: Vector, half: Vector) -> float:
    enter, leave = through_box(origin, direction, half)
    return enter if enter <= leave else math.inf


@helper
def hit_rectangle(origin: Flat, direction: Flat, half: Flat) -> float:
    enter, leave = _clip(0.0, math.inf, origin[0], direction[0], half[0])
    enter, leave = _clip(enter, leave, origin[1], direction[1], half[1])
    return enter if enter <= leave else math.inf


@helper
def hit_circle(origin: Flat, direction: Flat, radius: float) -> float:
    middle = -(origin[0] * direction[0] + origin[1] * direction[1])
    room = radius**2 - (origin[0] * direction[1] - origin[1] * direction[0]) ** 2
    reach = math.sqrt(abs(room))
    return max(middle - reach, 0.0) if (room >= 0) & (middle + reach >= 0) else math.inf


@helper
def hit_cylinder(origin: Vector, direction: Vector, half: Vector) -> float:
    level = direction[0] ** 2 + direction[1] ** 2
    across = origin[0] * direction[1] - origin[1] * direction[0]
    room = level * half[0] ** 2 - across**2
    inverse = 1 / level
    middle = -(origin[0] * direction[0] + origin[1] * direction[1]) * inverse
    reach = math.sqrt(abs(room)) * inverse
    upright = level < 1e-28
    meets = origin[0] ** 2 + origin[1] ** 2 <= half[0] ** 2 if upright else room >= 0
    enter = 0.0 if upright | (middle < reach) else middle - reach
    enter, leave = _clip(enter, math.inf if upright else middle + reach, origin[2], direction[2], half[2])
    return enter if meets & (enter <= leave) else math.inf


@helper
def _hit_sphere(origin: Vector, direction: Vector, radius: float) -> float:
    middle = -dot(origin, direction)
    nearest = (origin[0] + middle * direction[0], origin[1] + middle * direction[1], origin[2] + middle * direction[2])
    room = radius**2 - dot(nearest, nearest)
    if room < 0 or middle + math.sqrt(room) < 0:
        return math.inf
    return max(middle - math.sqrt(room), 0.0)


@helper
def _hit_capsule(origin: Vector, direction: Vector, half: Vector) -> float:
    radius, straight = half[0], half[2] - half[0]
    return min(
        hit_cylinder(origin, direction, (radius, radius, straight)),
        _hit_sphere((origin[0], origin[1], origin[2] - straight), direction, radius),
        _hit_sphere((origin[0], origin[1], origin[2] + straight), direction, radius),
    )


@helper
def _hit_cone(origin: Vector, direction: Vector, half: Vector) -> float:
    enter, leave = _clip(0.0, math.inf, origin[2], direction[2], half[2])
    if enter > leave or enter == math.inf:
        return math.inf
    # From where the ray comes level with the cone, it is inside wherever a t^2 + 2 b t + c <= 0.
    x, y = origin[0] + enter * direction[0], origin[1] + enter * direction[1]
    below_tip = half[2] - origin[2] - enter * direction[2]
    slope_squared = (half[0] / (2 * half[2])) ** 2
    a = direction[0] ** 2 + direction[1] ** 2 - slope_squared * direction[2] ** 2
    b = x * direction[0] + y * direction[1] + slope_squared * below_tip * direction[2]
    c = x**2 + y**2 - slope_squared * below_tip**2
    if c <= 0:
        return enter
    if b**2 < a * c:
        return math.inf
    further = c / (math.sqrt(b**2 - a * c) - b)
    return enter + further if 0 <= further <= leave - enter else math.inf


@helper
def hit_shape(shape: int, origin: Vector, direction: Vector, half: Vector) -> float:
    if shape == BOX:
        return hit_box(origin, direction, half)
    if shape == CYLINDER:
        return hit_cylinder(origin, direction, half)
    if shape == CONE:
        return _hit_cone(origin, direction, half)
    if shape == CAPSULE:
        return _hit_capsule(origin, direction, half)
    return _hit_sphere(origin, direction, half[0])


@helper
def hit_triangle(origin: Vector, direction: Vector, corners: Corners) -> float:
    """A triangle is hit from either side, but not by a ray that lies in its plane."""
    offset, edge, other_edge = minus(origin, corners[0]), minus(corners[1], corners[0]), minus(corners[2], corners[0])
    normal = cross(edge, other_edge)
    facing = dot(direction, normal)
    share, other_share = -dot(direction, cross(other_edge, offset)), -dot(direction, cross(offset, edge))
    share, other_share, distance = share / facing, other_share / facing, -dot(offset, normal) / facing
    inside = (min(share, other_share) >= -_EDGE) & (share + other_share <= 1 + _EDGE)
    return distance if inside & (distance >= 0) & (facing**2 > 1e-24 * dot(normal, normal)) else math.inf
