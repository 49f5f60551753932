"""The usual case of a fan of rays: it is level, and meets upright boxes and cylinders. Then all is in one plane.

The beams of every solid are first listed as spans, and only then cast. Listing hardly branches, so the processor
works on several solids at once.
"""

import math

import numpy as np

from vrobot_sim.kernels.beams import Runs, nearer, towards
from vrobot_sim.kernels.compiling import helper, inlined
from vrobot_sim.kernels.hits import hit_circle, hit_rectangle
from vrobot_sim.kernels.records import BOX, CYLINDER, Floats, Record, Records
from vrobot_sim.kernels.vectors import Flat, Plane

_VECTOR = 4


@helper
def is_level(plane: Plane) -> bool:
    return (plane[1][2] == 0) & (plane[2][2] == 0)


@helper
def is_upright(solid: Record) -> bool:
    return bool((solid["shape"] <= CYLINDER) & (solid["pose"][0, 2] == 0) & (solid["pose"][1, 2] == 0))


@inlined
def list_body(spans: Records, at: int, index: int, body: Record, plane: Plane, fan: Record, count: int) -> int:
    """List the spans of the circle around a body from `at` on, and return where they end."""
    x, y = _along(plane, body["footprint"]["x"] - plane[0][0], body["footprint"]["y"] - plane[0][1])
    nearest = math.sqrt(x * x + y * y) - body["reach"]
    return _list(spans, at, index, towards(x, y, nearest, body["reach"], fan, count), nearest, nearest <= fan["far"])


@inlined
def list_upright(spans: Records, at: int, index: int, solid: Record, plane: Plane, fan: Record, count: int) -> int:
    """As `list_body`, for a solid that reaches above and below the fan."""
    pose, half = solid["pose"], solid["half"]
    east, north = pose[0, 3] - plane[0][0], pose[1, 3] - plane[0][1]
    distance = math.sqrt(east * east + north * north)
    cos = abs(east * pose[0, 0] + north * pose[1, 0]) / distance
    sin = abs(east * pose[0, 1] + north * pose[1, 1]) / distance
    depth, width, is_box = half[0] * cos + half[1] * sin, half[0] * sin + half[1] * cos, solid["shape"] == BOX
    nearest, width = distance - (depth if is_box else half[0]), width if is_box else half[0]
    x, y = _along(plane, east, north)
    return _list(spans, at, index, towards(x, y, nearest, width, fan, count), nearest, not nearest > fan["far"])


@inlined
def cast_span(span: Record, solid: Record, plane: Plane, beams: Floats, ranges: Floats) -> None:
    pose, half = solid["pose"], (solid["half"][0], solid["half"][1])
    x, y = _along(plane, plane[0][0] - pose[0, 3], plane[0][1] - pose[1, 3])
    # Whole vectors of beams take less time than a few single ones do.
    first = np.uint64(span["first"] & -_VECTOR)
    end = np.uint64(min((span["end"] + _VECTOR - 1) & -_VECTOR, len(ranges)))
    if solid["shape"] == BOX:
        u, v = _along(plane, pose[0, 0], pose[1, 0]), _along(plane, pose[0, 1], pose[1, 1])
        origin = x * u[0] + y * u[1], x * v[0] + y * v[1]
        for beam in range(first, end):
            cos, sin = beams[0, beam], beams[1, beam]
            direction = cos * u[0] + sin * u[1], cos * v[0] + sin * v[1]
            ranges[beam] = nearer(ranges[beam], hit_rectangle(origin, direction, half))
    else:
        for beam in range(first, end):
            ranges[beam] = nearer(ranges[beam], hit_circle((x, y), (beams[0, beam], beams[1, beam]), half[0]))


@helper
def _along(plane: Plane, x: float, y: float) -> Flat:
    return x * plane[1][0] + y * plane[1][1], x * plane[2][0] + y * plane[2][1]


@inlined
def _list(spans: Records, at: int, item: int, runs: Runs, nearest: float, in_range: bool) -> int:
    span = spans[np.uint64(at)]
    span["item"], span["first"], span["end"], span["nearest"] = item, runs[0][0], runs[0][1], nearest
    at += in_range & (runs[0][0] < runs[0][1])
    if in_range & (runs[1][1] > 0):
        span = spans[np.uint64(at)]
        span["item"], span["first"], span["end"], span["nearest"] = item, 0, runs[1][1], nearest
        at += 1
    return at
