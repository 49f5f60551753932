"""Fans of rays. Each solid near the fan's plane is tested only against the beams that it subtends."""

import math

import numpy as np

from vrobot_sim.kernels.compiling import helper, hot_kernel
from vrobot_sim.kernels.frames import place_body, placed_frame
from vrobot_sim.kernels.grid import around, find_bodies, find_solids
from vrobot_sim.kernels.hits import Vector, dot, hit_box, hit_cylinder, hit_shape
from vrobot_sim.kernels.noise import normal
from vrobot_sim.kernels.records import BOX, CYLINDER, FLOOR, Floats, Indexes, Record, Records, Scene

FAN = np.dtype([(name, "f8") for name in ("first_angle", "increment", "near", "far", "noise", "too_near", "no_echo")])
"""A lidar's beams and ranges, and what it reads for an echo that is too near, and for none."""

_BEARING_ERROR = 0.004
_GRAZE = 1e-12

Plane = tuple[Vector, Vector, Vector, Vector]
"""The origin of a fan, and its X, Y and Z axes."""


@hot_kernel
def sweep(scene: Scene, fans: Records, beams: Floats, mounts: Indexes, step: int, out: Floats) -> None:
    """Sweep lidars that share one FAN, and write their ranges end to end.

    `beams` holds the cosines and then the sines of the bearings. A row of `mounts` is a body, a frame and a noise key.
    """
    fan = fans[0]
    near, far, too_near, no_echo = fan["near"], fan["far"], fan["too_near"], fan["no_echo"]
    for lidar in range(len(mounts)):
        body, ranges = mounts[lidar, 0], out[lidar * beams.shape[1] : (lidar + 1) * beams.shape[1]]
        cast_fan(scene, body, plane_of(placed_frame(scene, body, mounts[lidar, 1])["pose"]), fan, beams, ranges)
        if fan["noise"] > 0:
            _add_noise(ranges, fan, mounts[lidar, 2], step)
        for beam in range(len(ranges)):
            reading = no_echo if ranges[beam] > far else ranges[beam]
            ranges[beam] = too_near if ranges[beam] < near else reading


@helper
def _add_noise(ranges: Floats, fan: Record, key: int, step: int) -> None:
    for beam in range(len(ranges)):
        if fan["near"] <= ranges[beam] <= fan["far"]:
            ranges[beam] = min(max(ranges[beam] + fan["noise"] * normal(key, step, beam), fan["near"]), fan["far"])


@helper
def plane_of(pose: Floats) -> Plane:
    return (
        (pose[0, 3], pose[1, 3], pose[2, 3]),
        (pose[0, 0], pose[1, 0], pose[2, 0]),
        (pose[0, 1], pose[1, 1], pose[2, 1]),
        (pose[0, 2], pose[1, 2], pose[2, 2]),
    )


@helper
def cast_fan(scene: Scene, own_body: int, plane: Plane, fan: Record, beams: Floats, ranges: Floats) -> None:
    """Write each beam's distance to the nearest solid of any other body or none. Beyond `far` it may be inf."""
    for beam in range(len(ranges)):
        ranges[beam] = math.inf
    area = around(plane[0][0], plane[0][1], fan["far"])
    end = find_solids(scene, area, 0)
    for found in range(end):
        _cast_at(scene.solids[scene.found[found]], plane, fan, beams, ranges)
    for found in range(find_bodies(scene, area, 0, own_body)):
        body = scene.bodies[scene.found[found]]
        place_body(scene, scene.found[found])
        for index in range(body["first_solid"], body["first_solid"] + body["solid_count"]):
            solid = scene.solids[index]
            if abs(dot(offset_from(solid["pose"], plane[0]), plane[3])) <= solid["bound"]:
                _cast_at(solid, plane, fan, beams, ranges)


@helper
def offset_from(pose: Floats, point: Vector) -> Vector:
    return point[0] - pose[0, 3], point[1] - pose[1, 3], point[2] - pose[2, 3]


@helper
def unturn(pose: Floats, vector: Vector) -> Vector:
    """Express a vector of the world along the axes of a pose."""
    _, x_axis, y_axis, z_axis = plane_of(pose)
    return dot(x_axis, vector), dot(y_axis, vector), dot(z_axis, vector)


@helper
def blend(a: Vector, weight_a: float, b: Vector, weight_b: float) -> Vector:
    return a[0] * weight_a + b[0] * weight_b, a[1] * weight_a + b[1] * weight_b, a[2] * weight_a + b[2] * weight_b


@helper
def _extent(shape: int, half: Vector, direction: Vector) -> float:
    """Return how far, at most, a shape reaches from its centre along a direction."""
    if shape == BOX:
        return half[0] * abs(direction[0]) + half[1] * abs(direction[1]) + half[2] * abs(direction[2])
    return half[0] * math.sqrt(direction[0] ** 2 + direction[1] ** 2) + half[2] * abs(direction[2])


@helper
def _rough_bearing(x: float, y: float) -> float:
    """Return atan2(y, x) to within _BEARING_ERROR."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y))
    angle = ratio * (math.pi / 4 + 0.273 * (1 - ratio))
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if x < 0 else angle, y)


@helper
def half_size(solid: Record) -> Vector:
    """Return a solid's half size, such that a ray along its top or bottom hits it, unless it is the floor."""
    half = solid["half"]
    return half[0], half[1], half[2] + (-_GRAZE if solid["category"] == FLOOR else _GRAZE)


@helper
def _cast_at(solid: Record, plane: Plane, fan: Record, beams: Floats, ranges: Floats) -> None:
    pose, shape, half = solid["pose"], solid["shape"], half_size(solid)
    offset = offset_from(pose, plane[0])
    if abs(dot(offset, plane[3])) > _extent(shape, half, unturn(pose, plane[3])):
        return
    origin, x_axis, y_axis = unturn(pose, offset), unturn(pose, plane[1]), unturn(pose, plane[2])
    x, y = -dot(offset, plane[1]), -dot(offset, plane[2])
    distance = math.sqrt(x * x + y * y)
    cos, sin = x / distance, y / distance
    nearest = distance - _extent(shape, half, blend(x_axis, cos, y_axis, sin))
    if nearest > fan["far"]:
        return
    count = len(ranges)
    first, end, wrapped_end = 0, count, 0
    if nearest > 0:
        spread = min(_extent(shape, half, blend(x_axis, -sin, y_axis, cos)) / nearest, math.pi / 2) + _BEARING_ERROR
        start = _rough_bearing(x, y) - spread - fan["first_angle"]
        start += math.tau if start < 0 else 0.0
        per_radian = 1 / fan["increment"]
        first = math.ceil(start * per_radian)
        end = min(math.floor((start + 2 * spread) * per_radian) + 1, count)
        wrapped_end = min(math.floor((start + 2 * spread - math.tau) * per_radian) + 1, count)
    for low, high in ((first, end), (0, wrapped_end)):
        if low < high:
            _cast_beams(shape, half, origin, x_axis, y_axis, beams[0, low:high], beams[1, low:high], ranges[low:high])


@helper
def _cast_beams(
    shape: int, half: Vector, origin: Vector, x_axis: Vector, y_axis: Vector, cos: Floats, sin: Floats, ranges: Floats
) -> None:
    # The two common shapes have loops of their own, which the compiler can vectorise.
    if shape == BOX:
        for beam in range(len(ranges)):
            distance = hit_box(origin, blend(x_axis, cos[beam], y_axis, sin[beam]), half)
            ranges[beam] = min(ranges[beam], distance)
    elif shape == CYLINDER:
        for beam in range(len(ranges)):
            distance = hit_cylinder(origin, blend(x_axis, cos[beam], y_axis, sin[beam]), half)
            ranges[beam] = min(ranges[beam], distance)
    else:
        for beam in range(len(ranges)):
            distance = hit_shape(shape, origin, blend(x_axis, cos[beam], y_axis, sin[beam]), half)
            ranges[beam] = min(ranges[beam], distance)
