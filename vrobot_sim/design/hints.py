"""Hints at what loads, but is hardly what was meant. To add one, write a rule and list it at the end of this file."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.drives import ServoSpec
from vrobot_sim.design.files import Design
from vrobot_sim.design.joint_hints import is_moved, joints_without_drive, narrow_calibrations, wheels_off_the_floor
from vrobot_sim.design.joints import PrismaticJoint
from vrobot_sim.design.mesh_scales import keyed_shapes, obstacle_scales, part_scales
from vrobot_sim.design.mistakes import Mistake
from vrobot_sim.design.model import KeyPath, Model
from vrobot_sim.design.rewriting import changed
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.routes import crossings, width_of
from vrobot_sim.design.tree import Tree
from vrobot_sim.design.units import ACCELERATION, LENGTH, SPEED, TURN_ACCELERATION, Dimension
from vrobot_sim.design.wiring_hints import ports_used_twice, wheels_at_odds
from vrobot_sim.design.world import WorldSpec

_Found = Iterator[tuple[str, KeyPath]]
"""What a rule yields: messages, each with the keys that lead to its cause from the robot or the world."""

_LEAST_LIKELY_SIZE = 0.002
_LEAST_LIKELY_ROUTE = 0.03
_LEAST_LIKELY_RATE = 10  # as a bare number
_ON_CENTRE_LINE = 1e-9


def robot_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's robot, if it has one."""
    if (robot := design.robot) is None:
        return []
    return _in_tree(design, "robot", robot.tree, [hint for rule in _ROBOT_RULES for hint in rule(robot)])


def assembly_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's assembly that hold wherever it is used."""
    if (assembly := design.assembly) is None:
        return []
    return _in_tree(design, "assembly", assembly.tree, [*_tiny(_sizes(assembly.tree)), *part_scales(assembly.tree)])


def world_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's world, if it has one."""
    found = [hint for rule in _WORLD_RULES for hint in rule(design.world)] if design.world else []
    of_map = design.world.map.hints if design.world and design.world.map else ()
    return [*of_map, *(design.place(message, "world", *path) for message, path in found)]


def mesh_hints(design: Design) -> list[Mistake]:
    """Return the hints about meshes of an absurd size, which are worth a warning whenever the design is loaded."""
    hints = _in_tree(design, "robot", design.robot.tree, part_scales(design.robot.tree)) if design.robot else []
    found = obstacle_scales(design.world) if design.world else ()
    return hints + [design.place(message, "world", *path) for message, path in found]


def item_hints(group: str, item: Model) -> list[str]:
    """Return the hints about the units of one obstacle, piece or actor."""
    world = changed(WorldSpec(), **{group: (item,)})
    return [message for rule in (_world_in_metres, _actors_in_si, obstacle_scales) for message, _ in rule(world)]


def _in_tree(design: Design, section: str, tree: Tree, found: Iterable[tuple[str, KeyPath]]) -> list[Mistake]:
    """Place hints at what was written. One about an assembly's file is given once, however often that is used."""
    return list(dict.fromkeys(design.place(message, section, *tree.as_written(path)) for message, path in found))


def _sizes(tree: Tree) -> dict[KeyPath, float]:
    sizes: dict[KeyPath, float] = {}
    for index, part in enumerate(tree.parts):
        sizes |= {("parts", index, *key): max(each.size) for key, each in keyed_shapes(part) if each.type != "mesh"}
        if part.wheel is not None and part.wheel.radius is not None:
            sizes["parts", index, "wheel", "radius"] = part.wheel.radius
    for index, device in enumerate(tree.devices):
        if isinstance(device, RangingSpec):
            sizes["devices", index, "max_range"] = device.max_range
    return sizes


def _robot_in_metres(robot: RobotSpec) -> _Found:
    reach = max((abs(coordinate) for corner in robot.footprint or () for coordinate in corner), default=0.0)
    return _tiny(_sizes(robot.tree) | {("footprint_radius",): robot.footprint_radius, ("footprint",): reach})


def _accelerations_in_si(robot: RobotSpec) -> _Found:
    yield from _slow(robot.max_acceleration, ACCELERATION, "m/s²", "max_acceleration")
    yield from _slow(robot.max_turn_acceleration, TURN_ACCELERATION, "rad/s²", "max_turn_acceleration")


def _slow(rate: float | None, dimension: Dimension, si_unit: str, *path: str | int) -> _Found:
    if rate is not None and (bare := dimension.from_si(rate)) < _LEAST_LIKELY_RATE:
        advice = f"A bare number is {dimension.bare_unit}: for {si_unit} write the unit, as in {bare:g} {si_unit}."
        yield f"this is only {dimension.show(rate)}. {advice}", path


def _world_in_metres(world: WorldSpec) -> _Found:
    sizes: dict[KeyPath, float] = {("floor", "size"): max(world.floor.size)}
    if world.floor.walls:
        sizes["floor", "wall_height"] = world.floor.wall_height
    sizes |= {("obstacles", index): max(each.size) for index, each in enumerate(world.obstacles) if each.type != "mesh"}
    sizes |= {("pieces", index): max(each.size) for index, each in enumerate(world.pieces)}
    return _tiny(sizes | {("actors", index): width_of(each) for index, each in enumerate(world.actors)})


def _actors_in_si(world: WorldSpec) -> _Found:
    for index, actor in enumerate(world.actors):
        yield from _slow(actor.speed, SPEED, "m/s", "actors", index, "speed")
        if 0 < (span := max(math.dist(actor.waypoints[0], each) for each in actor.waypoints)) < _LEAST_LIKELY_ROUTE:
            advice = "A bare number is millimetres: for metres write the unit, as in [2 m, 1 m]."
            yield f"this route spans only {LENGTH.from_si(span):.3g} mm. {advice}", ("actors", index, "waypoints")


def _routes_through_things(world: WorldSpec) -> _Found:
    for index, actor in enumerate(world.actors):
        if crossing := next(crossings(actor, world), None):
            waypoint, thing = crossing
            cause = f"the way to this waypoint runs into {thing}, and an actor walks straight through."
            yield f"{cause} Move it, or add waypoints that lead round.", ("actors", index, "waypoints", waypoint)


def _tiny(sizes: Mapping[KeyPath, float]) -> _Found:
    """One habit is behind them all, so they share one hint."""
    if tiny := [path for path, size in sizes.items() if 0 < size < _LEAST_LIKELY_SIZE]:
        size = sizes[tiny[0]]
        others = f" (one of {len(tiny):,} sizes under {LENGTH.show(_LEAST_LIKELY_SIZE)})" if tiny[1:] else ""
        advice = f"A bare number is millimetres: for metres write the unit, as in {LENGTH.from_si(size):g} m."
        yield f"this measures only {LENGTH.show(size)}{others}. {advice}", tiny[0]


def _wheels_without_drive(robot: RobotSpec) -> _Found:
    wheels = [index for index, part in enumerate(robot.tree.parts) if part.wheel is not None]
    if wheels and not any(is_moved(robot.tree.parts[index]) for index in wheels):
        advice = "Give each its own, such as drive: {type: continuous_servo, port: D0}."
        yield f"no wheel has a drive, so neither ports nor cmd_vel can move the robot. {advice}", ("parts", wheels[0])


def _driven_wheels(robot: RobotSpec) -> list[tuple[int, float]]:
    """Return the index of each driven wheel's part, and how far to the left it is."""
    indexes = {part.name: index for index, part in enumerate(robot.tree.parts)}
    parts = [(robot.links[wheel.link].part, wheel.y) for wheel in robot.wheelbase.wheels]
    return [(indexes[part.name], y) for part, y in parts if part and part.drive]


def _both_sides_on_one_port(robot: RobotSpec) -> _Found:
    """This is what an assembly comes to that is used twice with its own ports."""
    sides: dict[object, float] = {}
    for index, y in () if robot.wheelbase.steering else _driven_wheels(robot):
        drive, use = robot.tree.parts[index].drive, robot.tree.part_origins[index].path[:2]
        assert drive is not None
        if sides.setdefault((drive.board, *drive.ports.values()), y) * y < 0 and use[0] == "assemblies":
            cause = f"wheels on both sides are on {', '.join(drive.ports.values())}, so the robot cannot steer."
            yield f"{cause} Give this use of the assembly its own ports, with ports or port_offset.", use
            return


def _driven_wheels_on_one_side(robot: RobotSpec) -> _Found:
    driven = [] if robot.wheelbase.steering else _driven_wheels(robot)
    for side, sign, other in (("left", 1, "negative"), ("right", -1, "positive")):
        if driven and all(sign * y > _ON_CENTRE_LINE for _, y in driven):
            advice = f"A differential drive needs a wheel with a drive on the other side too, at a {other} Y."
            yield f"every driven wheel is on the {side}. {advice}", ("parts", driven[-1][0], "joint", "position")


def _slide_without_calibration(robot: RobotSpec) -> _Found:
    for index, part in enumerate(robot.tree.parts):
        if isinstance(part.joint, PrismaticJoint) and isinstance(part.drive, ServoSpec) and not part.drive.calibration:
            ends = zip(robot.servo_range, part.joint.limits, strict=True)
            rows = ", ".join(f"[{position:g}, {LENGTH.from_si(limit):g}]" for position, limit in ends)
            cause = "with no calibration the servo's range spans -90 to 90 mm, whatever the joint's limits are."
            yield f"{cause} To span the limits, write calibration: [{rows}].", ("parts", index, "drive")


_ROBOT_RULES: Sequence[Callable[[RobotSpec], _Found]] = (
    _robot_in_metres,
    lambda robot: part_scales(robot.tree),
    _accelerations_in_si,
    _wheels_without_drive,
    _both_sides_on_one_port,
    _driven_wheels_on_one_side,
    wheels_at_odds,
    wheels_off_the_floor,
    joints_without_drive,
    _slide_without_calibration,
    narrow_calibrations,
    ports_used_twice,
)
_WORLD_RULES: Sequence[Callable[[WorldSpec], _Found]] = (
    _world_in_metres,
    obstacle_scales,
    _actors_in_si,
    _routes_through_things,
)
