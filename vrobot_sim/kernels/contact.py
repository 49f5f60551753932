"""What stops a body: the fixed outlines, and the footprints of the other bodies."""

import math

from vrobot_sim.kernels.compiling import helper, kernel
from vrobot_sim.kernels.grid import around, find_bodies, find_outlines
from vrobot_sim.kernels.outlines import Twist, first_touch, placed, placed_at, separation
from vrobot_sim.kernels.records import Record, Scene

_MOST_OVERLAP = 1e-6
"""A footprint that only touches something, as one that was stopped by it does, is not inside it."""


@helper
def _find_blockers(scene: Scene, index: int, x: float, y: float, radius: float) -> tuple[int, int]:
    """Search around a point. Return where the fixed outlines end in `scene.found`, and where the bodies do."""
    area = around(x, y, radius)
    fixed_end = find_outlines(scene, area, 0)
    return fixed_end, find_bodies(scene, area, fixed_end, index)


@helper
def _blocker(scene: Scene, found: int, fixed_end: int) -> Record:
    index = scene.found[found]
    return scene.outlines[index] if found < fixed_end else scene.bodies[index]["footprint"]


@helper
def _within(outline: Record, x: float, y: float, radius: float) -> bool:
    reach = radius + outline["bound"]
    return bool(outline["bound"] > 0 and (outline["x"] - x) ** 2 + (outline["y"] - y) ** 2 <= reach**2)


@helper
def free_fraction(scene: Scene, index: int, twist: Twist) -> float:
    """Return how much of a twist a body can follow before it touches something."""
    footprint = scene.bodies[index]["footprint"]
    if footprint["bound"] == 0:
        return 1.0
    x, y = footprint["x"], footprint["y"]
    radius = footprint["bound"] + math.sqrt(twist[0] ** 2 + twist[1] ** 2)
    fixed_end, end = _find_blockers(scene, index, x, y, radius)
    fraction = 1.0
    for found in range(end):
        other = _blocker(scene, found, fixed_end)
        if _within(other, x, y, radius):
            fraction = first_touch(scene.corners, placed(footprint), twist, placed(other), fraction)
    return fraction


@kernel
def find_overlap(scene: Scene, index: int, x: float, y: float, yaw: float) -> tuple[int, int]:
    """Return the fixed outline and the body that a body's footprint would be inside of at a pose; -1 for none."""
    footprint = scene.bodies[index]["footprint"]
    if footprint["bound"] == 0:
        return -1, -1
    there = placed_at(footprint, x, y, math.cos(yaw), math.sin(yaw))
    fixed_end, end = _find_blockers(scene, index, x, y, footprint["bound"])
    for found in range(end):
        other = _blocker(scene, found, fixed_end)
        if other["bound"] > 0 and separation(scene.corners, there, placed(other))[0] < -_MOST_OVERLAP:
            return (scene.found[found], -1) if found < fixed_end else (-1, scene.found[found])
    return -1, -1
