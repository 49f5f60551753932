"""Bounding volume hierarchies: building one, and walking it from near to far without a stack."""

import math

from vrobot_sim.kernels.compiling import helper, inlined, kernel
from vrobot_sim.kernels.records import Floats, Record, Records, Scene
from vrobot_sim.kernels.vectors import Corners, Vector, vector_of

_LARGE = 0.5
"""A box whose size is this share of its node's is kept apart from the small ones, whose nodes it would swell."""


@kernel
def build_tree(boxes: Floats, most_in_leaf: int, nodes: Records) -> int:
    """Fill in nodes, for which there must be twice as much room as there are boxes, and return their count.

    A row of `boxes` is a centre, a half size and a number. The rows are reordered, so that each leaf has a run of them.
    """
    nodes[0]["first"], nodes[0]["count"], nodes[0]["parent"] = 0, len(boxes), -1
    index, count = 0, 1
    while index < count:
        node = nodes[index]
        first, size = node["first"], node["count"]
        middle = _enclose(boxes[first : first + size], node)
        if size > most_in_leaf:
            split = _split(boxes[first : first + size], node, middle)
            low, high = nodes[count], nodes[count + 1]
            low["first"], low["count"], low["parent"] = first, split, index
            high["first"], high["count"], high["parent"] = first + split, size - split, index
            node["first"], node["count"] = count, 0
            count += 2
        index += 1
    return count


@helper
def _enclose(boxes: Floats, node: Record) -> float:
    """Fit a node round boxes, and give it the axis along which their centres spread most. Return their middle on it."""
    widest, middle = -1.0, 0.0
    for axis in range(3):
        low, high, first, last = math.inf, -math.inf, math.inf, -math.inf
        for row in range(len(boxes)):
            centre, half = boxes[row, axis], boxes[row, axis + 3]
            low, high = min(low, centre - half), max(high, centre + half)
            first, last = min(first, centre), max(last, centre)
        node["centre"][axis], node["half"][axis] = (low + high) / 2, (high - low) / 2
        if last - first > widest:
            widest, middle, node["axis"] = last - first, (first + last) / 2, axis
    return middle


@helper
def _split(boxes: Floats, node: Record, middle: float) -> int:
    """Reorder boxes into two groups, and return the size of the first."""
    large = _LARGE * max(node["half"][0], node["half"][1], node["half"][2])
    split = 0
    for row in range(len(boxes)):
        if max(boxes[row, 3], boxes[row, 4], boxes[row, 5]) > large:
            split = _swap(boxes, row, split)
    if 0 < split < len(boxes) // 4:
        node["axis"] = -1
        return split
    split = 0
    for row in range(len(boxes)):
        if boxes[row, node["axis"]] < middle:
            split = _swap(boxes, row, split)
    return split if 0 < split < len(boxes) else len(boxes) // 2


@helper
def _swap(boxes: Floats, row: int, place: int) -> int:
    for column in range(boxes.shape[1]):
        boxes[row, column], boxes[place, column] = boxes[place, column], boxes[row, column]
    return place + 1


@inlined
def tree_of(scene: Scene, solid: Record) -> tuple[Records, Records]:
    """Return the nodes and the triangles of a mesh or a map."""
    return scene.nodes[solid["first_node"] :], scene.triangles[solid["first_triangle"] :]


@helper
def box_of(node: Record) -> tuple[Vector, Vector]:
    """Return a node's centre, and its half size with room for rounding."""
    half = node["half"]
    return vector_of(node["centre"]), (half[0] + 1e-12, half[1] + 1e-12, half[2] + 1e-12)


@helper
def corners_of(triangle: Record) -> Corners:
    corners = triangle["corners"]
    return (
        (corners[0, 0], corners[0, 1], corners[0, 2]),
        (corners[1, 0], corners[1, 1], corners[1, 2]),
        (corners[2, 0], corners[2, 1], corners[2, 2]),
    )


@helper
def _nearer(branch: Record, eye: Vector) -> int:
    axis = branch["axis"]
    return int(branch["first"] + (axis >= 0 and eye[axis] > branch["centre"][axis]))


@inlined
def next_node(nodes: Records, index: int, enter: bool, eye: Vector) -> int:
    """Return the node that follows one, or -1. A walk starts at 0, and goes into the branches that it enters."""
    if enter and nodes[index]["count"] == 0:
        return _nearer(nodes[index], eye)
    while index > 0:
        parent = nodes[index]["parent"]
        if index == _nearer(nodes[parent], eye):
            return int(2 * nodes[parent]["first"] + 1 - index)
        index = parent
    return -1
