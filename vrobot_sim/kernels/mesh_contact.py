"""A footprint against a mesh or a map. Each leaf within the body's height is seen from above as an outline."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.mesh_rays import shells_around
from vrobot_sim.kernels.outlines import MOST_OVERLAP, Placed, Twist, first_touch, separation
from vrobot_sim.kernels.records import MAP, SPARE_CORNERS, Floats, Record, Records, Scene
from vrobot_sim.kernels.trees import box_of, corners_of, next_node, tree_of
from vrobot_sim.kernels.vectors import Corners, Vector, blend, cross, minus, offset_from, unturn

SILL = 0.01
"""What is lower than this, such as a building's own floor or a carpet, is driven over."""

Meeting = tuple[float, float, float, float]
"""How much of a twist can be followed; the direction to what stops it; and the least gap to a leaf that is near."""


@helper
def meet_tree(scene: Scene, solid: Record, body: Record, here: Placed, twist: Twist, limit: float) -> Meeting:
    """Try a fraction of a twist, at most `limit`, from a place. The solid must stand upright.

    With a limit of 0 it ends at the first leaf that the body is inside of.
    """
    nodes, triangles = tree_of(scene, solid)
    pose, spare = solid["pose"], scene.corners[len(scene.corners) - SPARE_CORNERS :]
    eye = unturn(pose, offset_from(pose, (here[0], here[1], 0.0)))
    heights = eye[2] + min(SILL, body["height"] / 2), eye[2] + body["height"]
    bound, way = body["footprint"]["bound"], math.sqrt(twist[0] ** 2 + twist[1] ** 2)
    index, meeting = 0, (limit, 0.0, 0.0, math.inf)
    while index >= 0 and (limit > 0 or meeting[3] >= -MOST_OVERLAP):
        node = nodes[index]
        centre, half = box_of(node)
        x, y = max(abs(eye[0] - centre[0]) - half[0], 0.0), max(abs(eye[1] - centre[1]) - half[1], 0.0)
        near = centre[2] + half[2] > heights[0] and centre[2] - half[2] < heights[1]
        near &= x * x + y * y <= (bound + way) ** 2
        if near and here[6] > 1:  # A polygon may be much smaller than the circle round it.
            box = _leaf_outline(scene, pose, _fill_rectangle(spare, node))
            near = separation(scene.corners, here, box)[0] <= way + bound * abs(twist[2])
        for leaf in range(node["first"], node["first"] + node["count"] * near):
            is_map = solid["shape"] == MAP
            count = _fill_rectangle(spare, node) if is_map else _fill_cut(spare, corners_of(triangles[leaf]), heights)
            if count:
                meeting = _meet_leaf(scene.corners, here, twist, _leaf_outline(scene, pose, count), meeting)
        index = next_node(nodes, index, near, eye)
    return meeting


@helper
def encloses(scene: Scene, solid: Record, x: float, y: float, height: float) -> bool:
    """Return whether a body stands within the volume of a closed mesh."""
    foot = unturn(solid["pose"], offset_from(solid["pose"], (x, y, min(SILL, height / 2) + 1e-9)))
    return bool(solid["closed"] and shells_around(scene, solid, foot) > 0)


@helper
def _meet_leaf(corners: Records, here: Placed, twist: Twist, leaf: Placed, so_far: Meeting) -> Meeting:
    fraction, towards_x, towards_y, least = so_far
    gap, x, y = separation(corners, here, leaf)
    touch = first_touch(corners, here, twist, leaf, fraction)
    return (touch, x, y, min(gap, least)) if touch < fraction else (fraction, towards_x, towards_y, min(gap, least))


@helper
def _leaf_outline(scene: Scene, pose: Floats, count: int) -> Placed:
    return pose[0, 3], pose[1, 3], pose[0, 0], pose[1, 0], 0.0, len(scene.corners) - SPARE_CORNERS, count


@helper
def _fill_rectangle(corners: Records, node: Record) -> int:
    centre, half = node["centre"], node["half"]
    for number, (x, y) in enumerate(((1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0))):
        corner = corners[number]
        corner["x"], corner["y"] = centre[0] + x * half[0], centre[1] + y * half[1]
        corner["normal_x"], corner["normal_y"] = (x - y) / 2, (x + y) / 2
    return 4


@helper
def _fill_cut(corners: Records, triangle: Corners, heights: tuple[float, float]) -> int:
    """Write the outline of a triangle's part between two heights, which may be a mere line. Return its corner count."""
    (a, b, c), (low, high) = triangle, heights
    if max(a[2], b[2], c[2]) <= low or min(a[2], b[2], c[2]) >= high:
        return 0
    if cross(minus(b, a), minus(c, a))[2] < 0:
        b, c = c, b
    count = 0
    for start, end in ((a, b), (b, c), (c, a)):
        if low <= start[2] <= high:
            count = _add(corners, count, start)
        for level in (low, high) if start[2] < end[2] else (high, low):
            if min(start[2], end[2]) < level < max(start[2], end[2]):
                share = (level - start[2]) / (end[2] - start[2])
                count = _add(corners, count, blend(start, 1 - share, end, share))
    for number in range(count):
        corner, following = corners[number], corners[(number + 1) % count]
        x, y = following["x"] - corner["x"], following["y"] - corner["y"]
        length = math.sqrt(x * x + y * y)
        corner["normal_x"], corner["normal_y"] = (y / length, -x / length) if length > 0 else (1.0, 0.0)
    return count


@helper
def _add(corners: Records, count: int, point: Vector) -> int:
    corners[count]["x"], corners[count]["y"] = point[0], point[1]
    return count + 1
