"""Hints at joints that are hardly where they were meant to be, or cannot move as they were meant to."""

import re

from vrobot_sim.design.drives import ServoSpec
from vrobot_sim.design.hints.rule import Found, part_indexes
from vrobot_sim.design.joints import ContinuousJoint, MovingJoint, PrismaticJoint
from vrobot_sim.design.links import home_poses
from vrobot_sim.design.parts import Part
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.units import LENGTH

_ON_FLOOR = 0.002 + 1e-9
_CLOSE_ENOUGH = 1 + 1e-9  # degrees or millimetres
_MOST_NAMED = 4
_ROLLS_FREELY = re.compile("cast[eo]r|idler", re.IGNORECASE)


def is_moved(part: Part) -> bool:
    return bool(part.drive or (isinstance(part.joint, MovingJoint) and part.joint.mimic))


def wheels_off_the_floor(robot: RobotSpec) -> Found:
    """Wheels that are out by the same amount share a hint."""
    poses, indexes = home_poses(robot.links), part_indexes(robot)
    by_gap: dict[float, list[str]] = {}
    for wheel in () if robot.imported else robot.wheelbase.wheels:
        gap = float(poses[wheel.link][2] @ (*wheel.settings.offset, 1.0)) - abs(wheel.radius)
        if (part := robot.links[wheel.link].part) and part.drive and abs(gap) > _ON_FLOOR:
            by_gap.setdefault(round(LENGTH.from_si(gap), 1), []).append(part.name)
    for gap, names in by_gap.items():
        where, way = ("above", "down") if gap > 0 else ("into", "up")
        state = ("is" if len(names) == 1 else "are") + ("" if gap > 0 else " sunk")
        joints = "its joint, or the part that carries it," if len(names) == 1 else "their joints, or what carries them,"
        cause = f"{_listed(names)} {state} {abs(gap):g} mm {where} the floor."
        yield f"{cause} Move {joints} {way} by {abs(gap):g} mm.", ("parts", indexes[names[0]], "joint", "position")


def joints_without_drive(robot: RobotSpec) -> Found:
    """A joint with `command` or a name for ROS is meant for joint_commands, as all those of a URDF are."""
    if robot.imported:
        return
    tree, passive = robot.tree, _passive(robot)
    # A compound joint may well use only some of its freedoms.
    passive |= {
        name
        for names in tree.freedoms.values()
        if any(part.name in names and (is_moved(part) or part.name in passive) for part in tree.parts)
        for name in names
    }
    idle = {
        index: part.name
        for index, part in enumerate(tree.parts)
        if isinstance(part.joint, MovingJoint) and not is_moved(part) and part.name not in passive
        if not (part.joint.command or part.joint_name or part.frame)
    }
    if idle:
        first = min(idle)
        kind = "continuous_servo" if isinstance(tree.parts[first].joint, ContinuousJoint) else "servo"
        them = "it" if len(idle) == 1 else "them"
        cause = f"nothing drives {_listed(list(idle.values()))}, so no port can move {them}."
        advice = f"Add a drive, such as a {kind}, or make the joint fixed. For joint_commands alone, set command."
        yield f"{cause} {advice}", ("parts", first, "drive")


def _passive(robot: RobotSpec) -> set[str | None]:
    """Return the names of wheels and casters, and of what steers or swivels them."""
    found = {robot.links[index].design_name for index in robot.wheelbase.steering}
    for link, pose in zip(robot.links, home_poses(robot.links), strict=True):
        if (part := link.part) is None:
            continue
        diameter = getattr(part.shape, "diameter", None)
        spins = isinstance(part.joint, ContinuousJoint) or getattr(part.shape, "type", None) == "sphere"
        rolls = spins and diameter and abs(pose[2, 3] - diameter / 2) <= _ON_FLOOR
        if part.wheel is not None or rolls or _ROLLS_FREELY.search(part.name):
            found |= {part.name, part.parent}
    return found


def slide_without_calibration(robot: RobotSpec) -> Found:
    for index, part in enumerate(robot.tree.parts):
        if isinstance(part.joint, PrismaticJoint) and isinstance(part.drive, ServoSpec) and not part.drive.calibration:
            ends = zip(robot.servo_range, part.joint.limits, strict=True)
            rows = ", ".join(f"[{position:g}, {LENGTH.from_si(limit):g}]" for position, limit in ends)
            cause = "with no calibration the servo's range spans -90 to 90 mm, whatever the joint's limits are."
            yield f"{cause} To span the limits, write calibration: [{rows}].", ("parts", index, "drive")


def narrow_calibrations(robot: RobotSpec) -> Found:
    """A slide with no calibration has a hint of its own."""
    for index, part in enumerate(robot.tree.parts):
        joint, drive = part.joint, part.drive
        if not isinstance(drive, ServoSpec) or not isinstance(joint, MovingJoint) or isinstance(joint, ContinuousJoint):
            continue
        if joint.slides and not drive.calibration:
            continue
        unit = joint.dimension
        rows = sorted((unit.from_si(unit.to_si(*value)), position) for position, value in drive.calibration or ())
        (least, at_least), (most, at_most) = rows or zip((-90, 90), robot.servo_range, strict=True)
        low, high = map(unit.from_si, joint.limits)
        if max(least - low, high - most) > _CLOSE_ENOUGH:
            spanning = ", ".join(f"[{at:g}, {value:g}]" for at, value in sorted([(at_least, low), (at_most, high)]))
            reach = f"{least:g} to {unit.show(unit.to_si(most))}"
            cause = f"{'this' if rows else 'the default'} calibration spans only {reach}"
            limits = f"the joint's limits are {low:g} to {unit.show(joint.limits[1])}"
            advice = f"Narrow the limits, or to span them set calibration: [{spanning}]."
            yield f"{cause}, but {limits}. {advice}", ("parts", index, "drive", "calibration")


def _listed(names: list[str]) -> str:
    words = [repr(name) for name in names[:_MOST_NAMED]]
    words += [f"{len(names) - _MOST_NAMED} more"] if names[_MOST_NAMED:] else []
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
