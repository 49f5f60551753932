"""Laying out a robot's design as a body. Frame i is link i, and the joints are in the links' order."""

import math

import numpy as np

from vrobot_sim.design.links import transform
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Records
from vrobot_sim.sim.body import Body, new_record
from vrobot_sim.sim.geometry import fill_circle, fill_polygon, fill_solid


def robot_body(spec: RobotSpec, label: str) -> Body:
    frames, solids = _frames_and_solids(spec)
    record = new_record(records.ROBOT, len(solids))
    record["reach"] = _reach(spec, frames, solids)
    record["most_acceleration"] = spec.max_acceleration or math.inf, spec.max_turn_acceleration or math.inf
    record["odometry"]["from_wheels"], record["odometry"]["slip"] = spec.odometry.from_wheels, spec.odometry.slip
    outline = record["footprint"]
    corners = fill_polygon(outline, spec.footprint) if spec.footprint else fill_circle(outline, spec.footprint_radius)
    body = Body(label, record, np.zeros(frames["joint"].max() + 1, records.JOINT), frames, solids, corners)
    _fill_wheels(body, spec)
    _fill_mimics(body, spec)
    return body


def _frames_and_solids(spec: RobotSpec) -> tuple[Records, Records]:
    """Each shape has a further frame, after those of the links."""
    links = spec.links
    shapes = [(index, link.part.shape) for index, link in enumerate(links) if link.part and link.part.shape]
    frames = np.zeros(len(links) + len(shapes), records.FRAME)
    frames["parent"] = [link.parent for link in links] + [index for index, _ in shapes]
    frames["origin"] = [link.parent_from_link()[:3] for link in links] + [
        transform(shape.offset, shape.rotation)[:3] for _, shape in shapes
    ]
    frames["joint"] = -1
    for number, (index, joint) in enumerate((index, link.joint) for index, link in enumerate(links) if link.joint):
        frames[index]["joint"], frames[index]["axis"], frames[index]["slides"] = number, joint.axis, joint.slides

    solids = np.zeros(len(shapes), records.SOLID)
    solids["frame"] = range(len(links), len(frames))
    for solid, (_, shape) in zip(solids, shapes, strict=True):
        fill_solid(solid, shape.type, shape.size, shape.color, records.ROBOT)
    return frames, solids


def _reach(spec: RobotSpec, frames: Records, solids: Records) -> float:
    slides = ((index, link.joint) for index, link in enumerate(spec.links) if link.joint and link.joint.slides)
    travel = {index: max(map(abs, joint.limits)) for index, joint in slides}
    reaches = [0.0] * len(frames)
    for index, frame in enumerate(frames[1:], start=1):
        reaches[index] = reaches[frame["parent"]] + math.hypot(*frame["origin"][:, 3]) + travel.get(index, 0.0)
    return float(max((reaches[solid["frame"]] + solid["bound"] for solid in solids), default=0.0))


def _fill_wheels(body: Body, spec: RobotSpec) -> None:
    wheelbase, odometry, joint_of = spec.wheelbase, spec.odometry, body.frames["joint"]
    body.record["car_like"], body.record["axle"] = bool(wheelbase.steering), wheelbase.axle
    for wheel, twist in zip(wheelbase.wheels, wheelbase.twist_from_spin.T, strict=True):
        record = body.joints[joint_of[wheel.link]]["wheel"]
        record["radius"], record["twist"], record["left"] = wheel.radius, twist, wheel.y
        record["steered_by"] = -1 if wheel.steering is None else joint_of[wheel.steering]
        own_error = odometry.wheel_errors.get(str(spec.links[wheel.link].design_name), 0.0)
        record["scale_error"] = (1 + odometry.scale_error) * (1 + own_error) - 1
    for link, steering in wheelbase.steering.items():
        record = body.joints[joint_of[link]]["wheel"]
        record["ahead"], record["left"] = steering.x - wheelbase.axle, steering.y
        record["steers"], record["straight"] = steering.sign, steering.straight


def _fill_mimics(body: Body, spec: RobotSpec) -> None:
    joints = [(link.design_name, link.joint) for link in spec.links if link.joint]
    numbers = {name: number for number, (name, _) in enumerate(joints)}
    leaders = {number: numbers[joint.mimic.part] for number, (_, joint) in enumerate(joints) if joint.mimic}

    def depth(number: int) -> int:
        return depth(leaders[number]) + 1 if number in leaders else 0

    for number in sorted(leaders, key=depth, reverse=True):
        joint, record = joints[number][1], body.joints[number]["mimic"]
        record["multiplier"], record["offset"] = joint.mimicry(joints[leaders[number]][1])
        record["low"], record["high"] = joint.limits
        record["leader"], record["next"] = leaders[number], body.record["first_follower"]
        body.record["first_follower"] = number
