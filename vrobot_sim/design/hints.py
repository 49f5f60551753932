"""Hints at what loads, but is hardly what was meant. To add one, write a rule and list it at the end of this file."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.drives import ServoSpec
from vrobot_sim.design.files import Design
from vrobot_sim.design.joints import PrismaticJoint
from vrobot_sim.design.links import home_poses
from vrobot_sim.design.mistakes import Mistake
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.units import LENGTH
from vrobot_sim.design.world import WorldSpec

_Found = Iterator[tuple[str, KeyPath]]
"""What a rule yields: messages, each with the keys that lead to its cause from the robot or the world."""

_LEAST_LIKELY_SIZE = 0.002
_ON_CENTRE_LINE = 1e-9


def robot_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's robot, if it has one."""
    found = [hint for rule in _ROBOT_RULES for hint in rule(design.robot)] if design.robot else []
    return [design.place(message, "robot", *path) for message, path in found]


def world_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's world, if it has one."""
    found = [hint for rule in _WORLD_RULES for hint in rule(design.world)] if design.world else []
    return [design.place(message, "world", *path) for message, path in found]


def _robot_in_metres(robot: RobotSpec) -> _Found:
    sizes: dict[KeyPath, float] = {}
    for index, part in enumerate(robot.parts):
        if part.shape is not None:
            sizes["parts", index, "shape"] = max(part.shape.size)
        if part.wheel is not None and part.wheel.radius is not None:
            sizes["parts", index, "wheel", "radius"] = part.wheel.radius
    for index, device in enumerate(robot.devices):
        if isinstance(device, RangingSpec):
            sizes["devices", index, "max_range"] = device.max_range
    return _tiny(sizes | {("footprint_radius",): robot.footprint_radius})


def _world_in_metres(world: WorldSpec) -> _Found:
    sizes: dict[KeyPath, float] = {("floor", "size"): max(world.floor.size)}
    if world.floor.walls:
        sizes["floor", "wall_height"] = world.floor.wall_height
    return _tiny(sizes | {("obstacles", index): max(each.size) for index, each in enumerate(world.obstacles)})


def _tiny(sizes: Mapping[KeyPath, float]) -> _Found:
    """One habit is behind them all, so they share one hint."""
    if tiny := [path for path, size in sizes.items() if 0 < size < _LEAST_LIKELY_SIZE]:
        size = sizes[tiny[0]]
        others = f" (one of {len(tiny):,} sizes under {LENGTH.show(_LEAST_LIKELY_SIZE)})" if tiny[1:] else ""
        advice = f"A bare number is millimetres: for metres write the unit, as in {LENGTH.from_si(size):g} m."
        yield f"this measures only {LENGTH.show(size)}{others}. {advice}", tiny[0]


def _wheels_without_drive(robot: RobotSpec) -> _Found:
    wheels = [index for index, part in enumerate(robot.parts) if part.wheel is not None]
    if wheels and not any(robot.parts[index].drive for index in wheels):
        advice = "Give each its own, such as drive: {type: continuous_servo, port: D0}."
        yield f"no wheel has a drive, so neither ports nor cmd_vel can move the robot. {advice}", ("parts", wheels[0])


def _driven_wheels_on_one_side(robot: RobotSpec) -> _Found:
    driven = [
        (robot.parts.index(link.part), pose[1, 3])
        for link, pose in zip(robot.links, home_poses(robot.links), strict=True)
        if link.part and link.part.wheel and link.part.drive
    ]
    for side, sign, other in (("left", 1, "negative"), ("right", -1, "positive")):
        if driven and all(sign * y > _ON_CENTRE_LINE for _, y in driven):
            advice = f"A differential drive needs a wheel with a drive on the other side too, at a {other} Y."
            yield f"every driven wheel is on the {side}. {advice}", ("parts", driven[-1][0], "joint", "position")


def _slide_without_calibration(robot: RobotSpec) -> _Found:
    for index, part in enumerate(robot.parts):
        if isinstance(part.joint, PrismaticJoint) and isinstance(part.drive, ServoSpec) and not part.drive.calibration:
            ends = zip(robot.servo_range, part.joint.limits, strict=True)
            rows = ", ".join(f"[{position:g}, {LENGTH.from_si(limit):g}]" for position, limit in ends)
            cause = "with no calibration the servo's range spans -90 to 90 mm, whatever the joint's limits are."
            yield f"{cause} To span the limits, write calibration: [{rows}].", ("parts", index, "drive")


_ROBOT_RULES: Sequence[Callable[[RobotSpec], _Found]] = (
    _robot_in_metres,
    _wheels_without_drive,
    _driven_wheels_on_one_side,
    _slide_without_calibration,
)
_WORLD_RULES: Sequence[Callable[[WorldSpec], _Found]] = (_world_in_metres,)
