"""What the small sensors ask of the scene: the solids that a ray, a cone or a box meets, and how a frame moves."""

import math

from vrobot_sim.kernels.compiling import helper, hot_kernel
from vrobot_sim.kernels.convex import Probe, grow
from vrobot_sim.kernels.frames import place_body, placed_frame
from vrobot_sim.kernels.grid import around, find_bodies, find_solids
from vrobot_sim.kernels.hits import hit_shape
from vrobot_sim.kernels.mesh_rays import hit_tree
from vrobot_sim.kernels.noise import normal
from vrobot_sim.kernels.rays import half_size
from vrobot_sim.kernels.records import BOX, CYLINDER, MAP, MESH, ROBOT, Floats, Record, Scene
from vrobot_sim.kernels.trees import box_of, corners_of, next_node, tree_of
from vrobot_sim.kernels.vectors import (
    Vector,
    blend,
    cross,
    dot,
    into,
    minus,
    moved_to,
    offset_from,
    out_of,
    plane_of,
    scaled,
    seen_from,
    vector_of,
    within_frame,
)

RAY = -1
"""A probe besides BOX and CONE. Its size is its unit direction."""
FOOTPRINT = 7
"""A category besides those of solids: the side of a robot's footprint, up to its height."""
STANDARD_GRAVITY = 9.80665


@hot_kernel
def find_touches(
    scene: Scene, own_body: int, frame: int, shape: int, size: Vector, most: float, categories: int, out: Floats
) -> int:
    """Grow a probe from a frame to a scale of `most`, which for a ray or a cone is its length.

    Write a row for each solid that it touches: the scale at that moment, the category, and the body or -1. Return how
    many there are. Bit n of `categories` asks for the category n.
    """
    probe = shape, size, plane_of(placed_frame(scene, own_body, frame)["pose"])
    x, y, _ = probe[2][0]
    radius = most * math.sqrt(dot(size, size))
    fixed_end, count = find_solids(scene, around(x, y, radius), 0), 0
    for found in range(find_bodies(scene, around(x, y, radius), fixed_end, own_body)):
        first = scene.found[found]
        body, end = -1, first + 1
        if found >= fixed_end:
            body, record = first, scene.bodies[first]
            if not (categories >> record["category"]) & 1:
                continue
            if (categories >> FOOTPRINT) & 1 and record["category"] == ROBOT and record["footprint"]["bound"] > 0:
                out[count, 0], out[count, 1], out[count, 2] = (
                    _grow_to_footprint(scene, probe, record, most),
                    ROBOT,
                    body,
                )
                count += out[count, 0] <= most
            place_body(scene, body)
            first, end = record["first_solid"], record["first_solid"] + record["solid_count"]
        for solid in scene.solids[first:end]:
            scale = _touch(scene, probe, solid, most, radius) if (categories >> solid["category"]) & 1 else math.inf
            if scale <= most:
                out[count, 0], out[count, 1], out[count, 2] = scale, solid["category"], body
                count += 1
    return count


@helper
def _touch(scene: Scene, probe: Probe, solid: Record, most: float, radius: float) -> float:
    shape, size, plane = probe
    pose = solid["pose"]
    offset = offset_from(pose, plane[0])
    if dot(offset, offset) > (radius + solid["bound"]) ** 2:
        return math.inf
    own, half = seen_from(pose, plane), half_size(solid)
    if solid["shape"] >= MESH and shape == RAY:
        return hit_tree(scene, solid, own[0], out_of(own, size), most)
    if solid["shape"] >= MESH:
        return _grow_in_tree(scene, (shape, size, own), solid, most)
    if shape == RAY:
        return hit_shape(solid["shape"], own[0], out_of(own, size), half)
    return grow((shape, size, own), (int(solid["shape"]), half, half), most)


@helper
def _grow_to_footprint(scene: Scene, probe: Probe, body: Record, most: float) -> float:
    (shape, size, plane), outline, up = probe, body["footprint"], (0.0, 0.0, 1.0)
    base = (outline["x"], outline["y"], body["height"] / 2), (outline["cos"], outline["sin"], 0.0)
    own = within_frame((base[0], base[1], cross(up, base[1]), up), plane)
    if outline["corner_count"] == 1:
        half = outline["radius"], outline["radius"], body["height"] / 2
        return grow((shape, size, own), (CYLINDER, half, half), most)
    least, corners = math.inf, scene.corners[outline["first_corner"] :][: outline["corner_count"]]
    for index, corner in enumerate(corners):
        start, following = (corner["x"], corner["y"], 0.0), corners[(index + 1) % len(corners)]
        edge, normal = (
            minus((following["x"], following["y"], 0.0), start),
            (corner["normal_x"], corner["normal_y"], 0.0),
        )
        half = 0.0, math.sqrt(dot(edge, edge)) / 2, body["height"] / 2
        side = within_frame((blend(start, 1.0, edge, 0.5), normal, cross(up, normal), up), own)
        least = min(least, grow((shape, size, side), (BOX, half, half), most))
    return least


@hot_kernel
def is_walled_off(scene: Scene, start: Vector, end: Vector) -> bool:
    """Return whether a wall or an obstacle is in the straight way between two points."""
    way = minus(end, start)
    length = math.sqrt(dot(way, way))
    probe = RAY, scaled(way, 1 / length), (start, (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    for found in range(1, find_solids(scene, around(start[0], start[1], length), 0) if length > 0 else 0):
        if _touch(scene, probe, scene.solids[scene.found[found]], length, length) < length:
            return True
    return False


@helper
def _grow_in_tree(scene: Scene, probe: Probe, solid: Record, most: float) -> float:
    nodes, triangles = tree_of(scene, solid)
    shape, size, plane = probe
    index, least = 0, math.inf
    while index >= 0:
        node = nodes[index]
        centre, half = box_of(node)
        scale = grow((shape, size, moved_to(plane, centre)), (BOX, half, half), min(least, most))
        meets = scale < least and scale <= most
        if meets and node["count"] and solid["shape"] == MAP:
            least = scale
        elif meets:
            for triangle in range(node["first"], node["first"] + node["count"]):
                a, b, c = corners_of(triangles[triangle])
                scale = grow((shape, size, moved_to(plane, c)), (MESH, minus(a, c), minus(b, c)), min(least, most))
                least = min(least, scale)
        index = next_node(nodes, index, meets, plane[0])
    return least


@hot_kernel
def feel_motion(scene: Scene, index: int, frame: int, period: float) -> tuple[Vector, Vector]:
    """Return a frame's angular velocity, and its acceleration less that of gravity, along its own axes.

    It works inwards to the base, adding at each joint what that joint does to the motion so far.
    """
    body, own = scene.bodies[index], plane_of(placed_frame(scene, index, frame)["pose"])
    spin = velocity = acceleration = (0.0, 0.0, 0.0)
    while frame > 0:
        link = scene.frames[body["first_frame"] + frame]
        frame = link["parent"]
        if link["joint"] < 0:
            continue
        joint = scene.joints[body["first_joint"] + link["joint"]]
        axis = out_of(plane_of(link["pose"]), vector_of(link["axis"]))
        rate = scaled(axis, joint["velocity"])
        change = scaled(axis, (joint["velocity"] - joint["previous_velocity"]) / period)
        if link["slides"]:
            velocity, acceleration = _sum(velocity, rate), _sum(acceleration, change)
        else:
            lever = offset_from(link["pose"], own[0])
            acceleration = _sum(acceleration, _swing(rate, change, lever, velocity))
            spin, velocity = _sum(spin, rate), _sum(velocity, cross(rate, lever))

    base, twist, before = scene.frames[body["first_frame"]]["pose"], body["twist"], body["previous_twist"]
    rate, change = (0.0, 0.0, twist[2]), (0.0, 0.0, (twist[2] - before[2]) / period)
    forward = (twist[0] - before[0]) / period - twist[2] * twist[1]
    left = (twist[1] - before[1]) / period + twist[2] * twist[0]
    acceleration = _sum(acceleration, _swing(rate, change, offset_from(base, own[0]), velocity))
    acceleration = _sum(acceleration, out_of(plane_of(base), (forward, left, STANDARD_GRAVITY)))
    return into(own, _sum(spin, rate)), into(own, acceleration)


@helper
def _sum(a: Vector, b: Vector) -> Vector:
    return blend(a, 1.0, b, 1.0)


@helper
def _swing(rate: Vector, change: Vector, lever: Vector, velocity: Vector) -> Vector:
    """Return the Euler, centripetal and Coriolis accelerations of a point that moves on something that turns."""
    return _sum(cross(change, lever), cross(rate, blend(cross(rate, lever), 1.0, velocity, 2.0)))


@hot_kernel
def draw_normal(key: int, step: int, index: int) -> float:
    return normal(key, step, index)
