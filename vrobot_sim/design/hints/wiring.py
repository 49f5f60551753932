"""Hints at drives and devices that are wired in a way that is hardly meant."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.device import DeviceSpec, WiredSpec
from vrobot_sim.design.drives import ContinuousServoSpec, MotorSpec
from vrobot_sim.design.hints.joints import is_moved
from vrobot_sim.design.hints.rule import Found, part_indexes
from vrobot_sim.design.links import home_poses
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewiring import boards_of, ports_of
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.values import DIGITAL_PORTS

_ON_CENTRE_LINE = 1e-9
_OFTEN_SHARED = ("direction_port", "enable_port")


class _Motor(NamedTuple):
    """The motor of a wheel that is on one side."""

    at: int
    name: str
    drive: MotorSpec
    is_left: bool
    rolls_forwards: bool
    """On the signal that runs a motor forwards."""


class _Use(NamedTuple):
    """One use of a port."""

    user: Part | DeviceSpec
    key: str
    path: KeyPath


def wheels_without_drive(robot: RobotSpec) -> Found:
    wheels = [index for index, part in enumerate(robot.tree.parts) if part.wheel is not None]
    if wheels and not any(is_moved(robot.tree.parts[index]) for index in wheels):
        advice = "Give each its own, such as drive: {type: continuous_servo, port: D0}."
        yield f"no wheel has a drive, so neither ports nor cmd_vel can move the robot. {advice}", ("parts", wheels[0])


def _driven_wheels(robot: RobotSpec) -> list[tuple[int, float]]:
    """Return the index of each driven wheel's part, and how far to the left it is."""
    indexes = part_indexes(robot)
    parts = [(robot.links[wheel.link].part, wheel.y) for wheel in robot.wheelbase.wheels]
    return [(indexes[part.name], y) for part, y in parts if part and part.drive]


def both_sides_on_one_port(robot: RobotSpec) -> Found:
    """This is what an assembly comes to that is used twice with its own ports."""
    sides: dict[object, float] = {}
    for index, y in () if robot.wheelbase.steering else _driven_wheels(robot):
        drive, use = robot.tree.parts[index].drive, robot.tree.part_origins[index].path[:2]
        assert drive is not None
        if sides.setdefault((drive.board, *drive.ports.values()), y) * y < 0 and use[0] == "assemblies":
            cause = f"wheels on both sides are on {', '.join(drive.ports.values())}, so the robot cannot steer."
            yield f"{cause} Give this use of the assembly its own ports, with ports or port_offset.", use
            return


def driven_wheels_on_one_side(robot: RobotSpec) -> Found:
    driven = [] if robot.wheelbase.steering else _driven_wheels(robot)
    for side, sign, other in (("left", 1, "negative"), ("right", -1, "positive")):
        if driven and all(sign * y > _ON_CENTRE_LINE for _, y in driven):
            advice = f"A differential drive needs a wheel with a drive on the other side too, at a {other} Y."
            yield f"every driven wheel is on the {side}. {advice}", ("parts", driven[-1][0], "joint", "position")


def wheels_at_odds(robot: RobotSpec) -> Found:
    """Find wheels that fight on one side or, failing that, sides that would spin the robot."""
    motors = _motors(robot)
    if len({type(motor.drive) for motor in motors}) != 1:
        return
    left, right = ([motor for motor in motors if motor.is_left == side] for side in (True, False))
    if not (left and right):
        return
    is_shared = _signal(left[0]) == _signal(right[0])
    should_differ = isinstance(left[0].drive, ContinuousServoSpec) and not is_shared
    odd_left = [motor for motor in left if not motor.rolls_forwards]
    odd_right = [motor for motor in right if motor.rolls_forwards == should_differ]
    fights = [(side, odd) for side, odd in ((left, odd_left), (right, odd_right)) if 0 < len(odd) < len(side)]
    for side, odd in fights:
        other = next(motor for motor in side if motor not in odd)
        cause = f"{odd[0].name!r} and {other.name!r} are on one side, but the same signal rolls them opposite ways."
        yield _flip(robot, cause, odd)
    if fights or robot.wheelbase.steering or bool(odd_left) == bool(odd_right):
        return
    if is_shared and _is_in_assembly(robot, max(left[0].at, right[0].at)):
        return  # Its ports get a hint, and the right sense depends on them.
    cause = "the same signal rolls the left and right wheels opposite ways, so it would spin the robot on the spot."
    if should_differ:
        low, high = robot.servo_range
        cause = (
            f"both sides roll forwards at {high if left[0].rolls_forwards else low:g}. Real servos face each other, "
            f"so a program that sends {high:g} to the left and {low:g} to the right would spin the robot on the spot."
        )
    message, path = _flip(robot, cause, odd_left or odd_right)
    if is_shared:
        message += f" To steer, give one side {_free_port(robot, left[0].drive.board)} instead."
    yield message, path


def _motors(robot: RobotSpec) -> list[_Motor]:
    indexes = part_indexes(robot)
    return [
        _Motor(indexes[part.name], part.name, part.drive, wheel.y > 0, (wheel.radius > 0) != part.drive.invert)
        for wheel in robot.wheelbase.wheels
        if (part := robot.links[wheel.link].part) and isinstance(part.drive, MotorSpec)
        if wheel.settings.type != "omni" and abs(wheel.y) > _ON_CENTRE_LINE
    ]


def _signal(motor: _Motor) -> tuple[object, ...]:
    return motor.drive.board, *motor.drive.ports.values()


def _is_in_assembly(robot: RobotSpec, index: int) -> bool:
    return robot.tree.part_origins[index].path[0] == "assemblies"


def _flip(robot: RobotSpec, cause: str, motors: list[_Motor]) -> tuple[str, KeyPath]:
    use = robot.tree.part_origins[motors[0].at].path[:2]
    of_use = [motor for motor in _motors(robot) if robot.tree.part_origins[motor.at].path[:2] == use]
    if use[0] == "assemblies" and of_use == motors:
        verb = "Clear" if robot.assemblies[int(use[1])].invert_motors else "Set"
        return f"{cause} {verb} invert_motors on this use of the assembly.", (*use, "invert_motors")
    steps = [
        f"{verb} invert on {' and '.join(names)}."
        for verb, is_set in (("Set", False), ("Clear", True))
        if (names := [repr(motor.name) for motor in motors if motor.drive.invert == is_set])
    ]
    return " ".join([cause, *steps]), ("parts", motors[0].at, "drive", "invert")


def ports_used_twice(robot: RobotSpec) -> Found:
    """Devices that only follow a port, as an LED and a gripper do, may share it with any drive."""
    uses: dict[tuple[int, str], list[_Use]] = defaultdict(list)
    for index, part in enumerate(robot.tree.parts):
        for key, port in part.drive.ports.items() if part.drive else ():
            uses[boards_of(part)[0], port].append(_Use(part, key, ("parts", index, "drive", key)))
    for index, device in enumerate(robot.tree.devices):
        if isinstance(device, WiredSpec) and device.port:
            uses[device.board, device.port].append(_Use(device, "port", ("devices", index, "port")))
    offered: set[tuple[int, str]] = set()
    for (board, port), users in uses.items():
        pairs = ((first, use) for index, use in enumerate(users) for first in users[:index])
        if clash := next((pair for pair in pairs if _clash(robot, *pair)), None):
            first, use = clash
            advice = f"Give {use.user.name!r} {_free_port(robot, board, offered)}."
            yield f"{port} is also the {first.key} of {first.user.name!r}. {advice}", use.path


def _clash(robot: RobotSpec, first: _Use, second: _Use) -> bool:
    one, other = first.user, second.user
    if not (isinstance(one, Part) and isinstance(other, Part)):
        return any(isinstance(each, WiredSpec) and each.answers for each in (one, other))
    if first.key in _OFTEN_SHARED or second.key in _OFTEN_SHARED:
        return first.key != second.key
    if type(one.drive) is not type(other.drive) or (one.wheel is None) != (other.wheel is None):
        return True
    if one.wheel is None:
        return _are_pan_and_tilt(robot, one, other) or _are_pan_and_tilt(robot, other, one)
    motors = [motor for motor in _motors(robot) if motor.name in (one.name, other.name)]
    if robot.wheelbase.steering or len({motor.is_left for motor in motors}) < 2:
        return False
    # Sides with the very same ports have other hints, if they spin the robot or come from an assembly.
    is_told = motors[0].rolls_forwards != motors[1].rolls_forwards or _is_in_assembly(robot, int(second.path[1]))
    return not (is_told and _signal(motors[0]) == _signal(motors[1]))


def _are_pan_and_tilt(robot: RobotSpec, carrier: Part, carried: Part) -> bool:
    """Whether one carries the other, on another axis. The joints of a finger that curls are parallel."""
    if carried.parent != carrier.name:
        return False
    first, second = (
        pose[:3, :3] @ link.joint.axis
        for link, pose in zip(robot.links, home_poses(robot.links), strict=True)
        if link.joint and link.design_name in (carrier.name, carried.name)
    )
    return bool(abs(np.dot(first, second)) < 0.5)


def _free_port(robot: RobotSpec, board: int, offered: set[tuple[int, str]] | None = None) -> str:
    """Return words that name a port which nothing uses, and add it to those that have been `offered`."""
    offered = set() if offered is None else offered
    wired = (*robot.tree.parts, *robot.tree.devices)
    taken = offered | {(number, port) for each in wired for number in boards_of(each) for port in ports_of(each)}
    number, port = next((it, port) for it in count(board) for port in DIGITAL_PORTS if (it, port) not in taken)
    offered.add((number, port))
    return f"a port of its own, such as {port}" + (f" on board {number}" if number != board else "")
