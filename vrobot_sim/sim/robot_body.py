"""Laying out a robot's design as a body. Frame i is link i, and the joints are in the links' order."""

import math
from collections.abc import Sequence

import numpy as np

from vrobot_sim.design.links import Link, Transform, home_poses, transform
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Mesh, Shape
from vrobot_sim.kernels import records
from vrobot_sim.kernels.mesh_contact import SILL
from vrobot_sim.kernels.records import Records
from vrobot_sim.sim.body import Body, new_record
from vrobot_sim.sim.geometry import fill_circle, fill_polygon, fill_solid

_Shapes = Sequence[tuple[int, Shape]]
"""Each with the index of its link."""
_HEIGHT_WITH_NO_SHAPE = 0.1


def robot_body(spec: RobotSpec, label: str) -> Body:
    shapes = [(index, shape) for index, link in enumerate(spec.links) if link.part for shape in link.part.all_shapes]
    frames, solids = _frames_and_solids(spec.links, shapes)
    meshes = {index: shape.triangles for index, (_, shape) in enumerate(shapes) if isinstance(shape, Mesh)}
    record = new_record(records.ROBOT, len(solids))
    record["reach"], record["height"] = _reach(spec, frames, solids), spec.footprint_height or _height(spec, shapes)
    record["most_acceleration"] = spec.max_acceleration or math.inf, spec.max_turn_acceleration or math.inf
    record["odometry"]["from_wheels"], record["odometry"]["slip"] = spec.odometry.from_wheels, spec.odometry.slip
    outline = record["footprint"]
    corners = fill_polygon(outline, spec.footprint) if spec.footprint else fill_circle(outline, spec.footprint_radius)
    joints = np.zeros(frames["joint"].max() + 1, records.JOINT)
    body = Body(label, record, joints, frames, solids, corners, meshes)
    _fill_wheels(body, spec)
    _fill_mimics(body, spec)
    return body


def _frames_and_solids(links: Sequence[Link], shapes: _Shapes) -> tuple[Records, Records]:
    """Each shape has a further frame, after those of the links."""
    frames = np.zeros(len(links) + len(shapes), records.FRAME)
    frames["parent"] = [link.parent for link in links] + [index for index, _ in shapes]
    frames["origin"] = [link.parent_from_link()[:3] for link in links] + [
        _link_from_solid(shape)[:3] for _, shape in shapes
    ]
    frames["joint"] = -1
    for number, (index, joint) in enumerate((index, link.joint) for index, link in enumerate(links) if link.joint):
        frames[index]["joint"], frames[index]["axis"], frames[index]["slides"] = number, joint.axis, joint.slides

    solids = np.zeros(len(shapes), records.SOLID)
    solids["frame"] = range(len(links), len(frames))
    for solid, (_, shape) in zip(solids, shapes, strict=True):
        fill_solid(solid, shape.type, shape.size, shape.color, records.ROBOT)
        solid["closed"] = isinstance(shape, Mesh) and shape.triangles.closed
    return frames, solids


def _link_from_solid(shape: Shape) -> Transform:
    link_from_shape = transform(shape.offset, shape.rotation)
    if isinstance(shape, Mesh):
        link_from_shape[:3, 3] += link_from_shape[:3, :3] @ shape.triangles.centre
    return link_from_shape


def _height(spec: RobotSpec, shapes: _Shapes) -> float:
    """Return how high its frames and shapes reach, with its joints at home."""
    poses = home_poses(spec.links)
    tops = [_top(shape, poses[link] @ transform(shape.offset, shape.rotation)) for link, shape in shapes]
    return float(max(0.0 if shapes else _HEIGHT_WITH_NO_SHAPE, *tops, *(pose[2, 3] for pose in poses), SILL))


def _top(shape: Shape, base_from_shape: Transform) -> float:
    up, level = base_from_shape[2, :3], float(base_from_shape[2, 3])
    if isinstance(shape, Mesh):
        return level + float((shape.triangles.corners.reshape(-1, 3) @ up).max())
    half = np.divide(shape.size, 2)
    if shape.type == "box":
        return level + float(np.abs(up) @ half)
    if shape.type in ("sphere", "capsule"):
        return level + float(half[0] + abs(up[2]) * (half[2] - half[0]))
    rim, end = float(half[0] * math.hypot(*up[:2])), float(up[2] * half[2])
    return level + (max(end, rim - end) if shape.type == "cone" else rim + abs(end))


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
    for wheel, spin in wheelbase.idlers.items():
        if (joint := spec.links[wheel.link].joint) and joint.type == "continuous" and joint.mimic is None:
            record, body.record["has_idlers"] = body.joints[joint_of[wheel.link]]["wheel"], True
            record["idle_spin"], record["left"] = spin, wheel.y
            record["steered_by"] = -1 if wheel.steering is None else joint_of[wheel.steering]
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
