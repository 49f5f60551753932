"""Which of Gazebo's drive plugins suits a robot's wheels, and its settings."""

import math
from collections.abc import Sequence

from vrobot_sim.design.links import Link
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.wheels import PlacedWheel
from vrobot_sim.export.gazebo.elements import Tags

_SAME = 1e-6


class NoPluginError(Exception):
    """Its text is what Gazebo's drives need, and the robot lacks."""


def drive_plugin(robot: RobotSpec) -> tuple[str, Tags]:
    wheels, links = robot.wheelbase.wheels, robot.links
    types = {wheel.settings.type for wheel in wheels}
    if types != {"plain"} and (types != {"mecanum"} or len(wheels) != 4):
        raise NoPluginError("plain wheels, or four mecanum wheels")
    if backwards := _joints(links, [wheel for wheel in wheels if wheel.radius < 0]):
        raise NoPluginError(
            f"wheels that roll forwards as their joints rise: reverse the axis of {', '.join(backwards)}"
        )
    if max(abs(wheel.radius - wheels[0].radius) for wheel in wheels) > _SAME:
        raise NoPluginError("wheels of one size")
    middle = (max(wheel.y for wheel in wheels) + min(wheel.y for wheel in wheels)) / 2
    left = sorted((wheel for wheel in wheels if wheel.y > middle + _SAME), key=lambda wheel: -wheel.x)
    right = sorted((wheel for wheel in wheels if wheel.y < middle - _SAME), key=lambda wheel: -wheel.x)
    if not left or len(left) + len(right) < len(wheels):
        raise NoPluginError("wheels on both sides, and none between them")
    sizes = {"wheel_separation": _mean_y(left) - _mean_y(right), "wheel_radius": wheels[0].radius}
    if types == {"mecanum"}:
        if len(left) != len(right):
            raise NoPluginError("two mecanum wheels on each side")
        corners = ("front_left_joint", "back_left_joint", "front_right_joint", "back_right_joint")
        joints = dict(zip(corners, _joints(links, left + right), strict=True))
        return "mecanum-drive", {**joints, **sizes, "wheelbase": left[0].x - left[1].x}
    tags = {"left_joint": _joints(links, left), "right_joint": _joints(links, right), **sizes}
    if not robot.wheelbase.steering:
        return "diff-drive", tags
    return "ackermann-steering", {**tags, **_steering(robot)}


def _steering(robot: RobotSpec) -> Tags:
    pivots = sorted(robot.wheelbase.steering.items(), key=lambda item: -item[1].y)
    if len(pivots) != 2 or any(pivot.sign < 0 or pivot.straight for _, pivot in pivots):
        raise NoPluginError("two steering joints about +Z, with the wheels straight at 0")
    links, (left, right) = [robot.links[index] for index, _ in pivots], (pivot for _, pivot in pivots)
    width, length = left.y - right.y, left.x - robot.wheelbase.axle
    lock = min(math.pi / 2, *(abs(end) for link in links if link.joint for end in link.joint.limits))
    # Gazebo's tightest circle has the radius wheel_base / sin(steering_limit). Ours has the inner wheel at its lock.
    radius = abs(length) / math.tan(lock) + width / 2 if lock else math.inf
    return {
        "left_steering_joint": links[0].joint_name,
        "right_steering_joint": links[1].joint_name,
        "kingpin_width": width,
        "wheel_base": length,
        "steering_limit": math.asin(abs(length) / radius) if radius > abs(length) else math.pi / 2,
    }


def _mean_y(wheels: Sequence[PlacedWheel]) -> float:
    return math.fsum(wheel.y for wheel in wheels) / len(wheels)


def _joints(links: Sequence[Link], wheels: Sequence[PlacedWheel]) -> list[str]:
    return [links[wheel.link].joint_name for wheel in wheels]
