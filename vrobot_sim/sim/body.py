"""The arrays of one thing that moves: a robot, an actor or a piece."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.triangles import Triangles
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record, Records
from vrobot_sim.sim.geometry import Triple, fill_outline, fill_solid, upright_pose


class Pose(NamedTuple):
    """A place on the floor in metres, and a yaw from -π to π, anticlockwise from +X."""

    x: float
    y: float
    yaw: float


def show_place(pose: Pose) -> str:
    """Write a position with digits enough for a map in UTM coordinates."""
    return f"({round(pose.x, 6) + 0.0:.11g}, {round(pose.y, 6) + 0.0:.11g})"


def beside(pose: Pose, ahead: float, left: float) -> Pose:
    """Return the pose that is so far ahead of another and to its left."""
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return Pose(pose.x + cos * ahead - sin * left, pose.y + sin * ahead + cos * left, pose.yaw)


def offset_between(origin: Pose, pose: Pose) -> tuple[float, float]:
    """Return how far a pose is ahead of an origin, and to its left."""
    return beside(Pose(0.0, 0.0, -origin.yaw), pose.x - origin.x, pose.y - origin.y)[:2]


@dataclass(eq=False)
class Body:
    """On a stage, its arrays are views of the scene's. They are swapped for new views when that is rebuilt."""

    label: str
    """What messages call it."""
    record: Record
    joints: Records
    frames: Records
    solids: Records
    corners: Records
    meshes: Mapping[int, Triangles] = field(default_factory=dict)
    """By the index of their solids."""
    index: int = -1
    jumps: int = 0
    """How often it has been set down."""

    @property
    def pose(self) -> Pose:
        footprint = self.record["footprint"]
        return Pose(float(footprint["x"]), float(footprint["y"]), float(self.record["yaw"]))


def new_record(category: int, solid_count: int) -> Record:
    record = np.zeros(1, records.BODY)[0]
    record["category"], record["solid_count"] = category, solid_count
    record["first_follower"], record["most_acceleration"] = -1, math.inf
    return record


def upright_body(label: str, category: int, color: tuple[int, int, int], stack: Sequence[tuple[str, Triple]]) -> Body:
    """Lay out a body with no joints: shapes and their sizes, each on top of the last. The first is its footprint."""
    record = new_record(category, len(stack))
    frames, solids = np.zeros(len(stack) + 1, records.FRAME), np.zeros(len(stack), records.SOLID)
    frames["joint"], frames["parent"][0], solids["frame"] = -1, -1, range(1, len(frames))
    height = 0.0
    for frame, solid, (shape, size) in zip(frames[1:], solids, stack, strict=True):
        fill_solid(solid, shape, size, color, category)
        frame["origin"] = upright_pose(0.0, 0.0, height + size[2] / 2, 0.0)
        height += size[2]
    corners = fill_outline(record["footprint"], *stack[0])
    record["reach"], record["height"] = record["footprint"]["bound"], height
    return Body(label, record, np.zeros(0, records.JOINT), frames, solids, corners)
