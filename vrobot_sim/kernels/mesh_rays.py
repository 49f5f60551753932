"""Rays against the leaves of a tree. All is in the solid's own frame."""

import math

from vrobot_sim.kernels.beams import Runs, any_beyond, nearer, subtended
from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.hits import hit_box, hit_triangle
from vrobot_sim.kernels.records import BOX, MAP, Floats, Record, Scene
from vrobot_sim.kernels.trees import box_of, corners_of, next_node, tree_of
from vrobot_sim.kernels.vectors import Corners, Plane, Vector, blend, cross, dot, minus, moved_to

_IN_PLANE = 1e-9
_ASKEW = (0.01 / math.e, 0.01 / math.pi, 1.0)
"""Upwards, but along no line that a designer draws, since an edge would count twice."""


@helper
def cast_at_mesh(scene: Scene, solid: Record, plane: Plane, fan: Record, beams: Floats, ranges: Floats) -> None:
    """Shorten the ranges of a fan. A node is passed over if all of its beams have met something nearer."""
    nodes, triangles = tree_of(scene, solid)
    index = 0
    while index >= 0:
        node = nodes[index]
        centre, half = box_of(node)
        nearest, runs = subtended(BOX, half, moved_to(plane, centre), fan, len(ranges))
        shows = any_beyond(ranges, runs[0][0], runs[0][1], nearest) or any_beyond(ranges, 0, runs[1][1], nearest)
        for triangle in range(node["first"], node["first"] + node["count"] * shows):
            _cast_at_triangle(corners_of(triangles[triangle]), plane, runs, beams, ranges)
        index = next_node(nodes, index, shows, plane[0])


@helper
def _cast_at_triangle(corners: Corners, plane: Plane, runs: Runs, beams: Floats, ranges: Floats) -> None:
    origin, x_axis, y_axis, z_axis = plane
    level, a, b, c = dot(origin, z_axis), dot(corners[0], z_axis), dot(corners[1], z_axis), dot(corners[2], z_axis)
    if not min(a, b, c) - _IN_PLANE <= level <= max(a, b, c) + _IN_PLANE:
        return
    for low, high in runs:
        if low < high:
            cos, sin, shortest = beams[0, low:high], beams[1, low:high], ranges[low:high]
            for beam in range(len(shortest)):
                distance = hit_triangle(origin, blend(x_axis, cos[beam], y_axis, sin[beam]), corners)
                shortest[beam] = nearer(shortest[beam], distance)


@helper
def hit_tree(scene: Scene, solid: Record, origin: Vector, direction: Vector, most: float) -> float:
    """Return the distance along one ray. Over `most` it may be inf."""
    nodes, triangles = tree_of(scene, solid)
    index, nearest = 0, math.inf
    while index >= 0:
        node = nodes[index]
        centre, half = box_of(node)
        distance = hit_box(minus(origin, centre), direction, half)
        meets = distance < nearest and distance <= most
        if meets and node["count"] and solid["shape"] == MAP:
            nearest = distance
        elif meets:
            for triangle in range(node["first"], node["first"] + node["count"]):
                nearest = min(nearest, hit_triangle(origin, direction, corners_of(triangles[triangle])))
        index = next_node(nodes, index, meets, origin)
    return nearest


@helper
def shells_around(scene: Scene, solid: Record, point: Vector) -> int:
    """Return how many more times a ray from a point leaves a closed mesh than it enters."""
    nodes, triangles = tree_of(scene, solid)
    index, count = 0, 0
    while index >= 0:
        node = nodes[index]
        centre, half = box_of(node)
        meets = hit_box(minus(point, centre), _ASKEW, half) < math.inf
        for triangle in range(node["first"], node["first"] + node["count"] * meets):
            a, b, c = corners = corners_of(triangles[triangle])
            if hit_triangle(point, _ASKEW, corners) < math.inf:
                count += 1 if dot(cross(minus(b, a), minus(c, a)), _ASKEW) > 0 else -1
        index = next_node(nodes, index, meets, point)
    return count
