"""The arrays of one thing that moves: a robot, an actor or a piece."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record, Records
from vrobot_sim.sim.geometry import Triple, fill_outline, fill_solid, upright_pose


class Pose(NamedTuple):
    """A place on the floor in metres, and a yaw from -π to π, anticlockwise from +X."""

    x: float
    y: float
    yaw: float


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
    index: int = -1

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
    record["reach"] = record["footprint"]["bound"]
    return Body(label, record, np.zeros(0, records.JOINT), frames, solids, corners)
