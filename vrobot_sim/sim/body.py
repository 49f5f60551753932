"""The arrays of one thing that moves."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.links import transform
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record, Records
from vrobot_sim.sim.geometry import fill_circle, fill_solid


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


def robot_body(spec: RobotSpec, label: str) -> Body:
    """Lay out a robot. Frame i is link i, joints are in the links' order, and each shape has a further frame."""
    links = spec.links
    shapes = [(index, link.part.shape) for index, link in enumerate(links) if link.part and link.part.shape]
    moving = [(index, link.joint) for index, link in enumerate(links) if link.joint]
    frames = np.zeros(len(links) + len(shapes), records.FRAME)
    frames["parent"] = [link.parent for link in links] + [index for index, _ in shapes]
    frames["origin"] = [link.parent_from_link()[:3] for link in links] + [
        transform(shape.offset, shape.rotation)[:3] for _, shape in shapes
    ]
    frames["joint"] = -1

    joints = np.zeros(len(moving), records.JOINT)
    for number, (index, joint) in enumerate(moving):
        frames[index]["joint"], frames[index]["axis"], frames[index]["slides"] = number, joint.axis, joint.slides
    joints["twist"][frames["joint"][list(spec.wheelbase.links)]] = spec.wheelbase.twist_from_spin.T

    solids = np.zeros(len(shapes), records.SOLID)
    solids["frame"] = range(len(links), len(frames))
    for solid, (_, shape) in zip(solids, shapes, strict=True):
        fill_solid(solid, shape.type, shape.size, shape.color, records.ROBOT)

    reaches = [0.0] * len(frames)
    travel = {index: max(map(abs, joint.limits)) for index, joint in moving if joint.slides}
    for index, frame in enumerate(frames[1:], start=1):
        reaches[index] = reaches[frame["parent"]] + math.hypot(*frame["origin"][:, 3]) + travel.get(index, 0.0)

    record = np.zeros(1, records.BODY)[0]
    record["reach"] = max((reaches[solid["frame"]] + solid["bound"] for solid in solids), default=0.0)
    return Body(label, record, joints, frames, solids, fill_circle(record["footprint"], spec.footprint_radius))
