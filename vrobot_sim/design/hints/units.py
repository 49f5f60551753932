"""Hints at bare numbers that were probably meant as metres or radians."""

import math
from collections.abc import Mapping

from vrobot_sim.design.device import RangingSpec
from vrobot_sim.design.hints.mesh_scales import keyed_shapes
from vrobot_sim.design.hints.routes import width_of
from vrobot_sim.design.hints.rule import Found
from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.tree import Tree
from vrobot_sim.design.units import ACCELERATION, LENGTH, SPEED, TURN_ACCELERATION, Dimension
from vrobot_sim.design.world import WorldSpec

_LEAST_LIKELY_SIZE = 0.002
_LEAST_LIKELY_ROUTE = 0.03
_LEAST_LIKELY_RATE = 10  # as a bare number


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


def tree_in_metres(tree: Tree) -> Found:
    return _tiny(_sizes(tree))


def robot_in_metres(robot: RobotSpec) -> Found:
    reach = max((abs(coordinate) for corner in robot.footprint or () for coordinate in corner), default=0.0)
    return _tiny(_sizes(robot.tree) | {("footprint_radius",): robot.footprint_radius, ("footprint",): reach})


def accelerations_in_si(robot: RobotSpec) -> Found:
    yield from _slow(robot.max_acceleration, ACCELERATION, "m/s²", "max_acceleration")
    yield from _slow(robot.max_turn_acceleration, TURN_ACCELERATION, "rad/s²", "max_turn_acceleration")


def _slow(rate: float | None, dimension: Dimension, si_unit: str, *path: str | int) -> Found:
    if rate is not None and (bare := dimension.from_si(rate)) < _LEAST_LIKELY_RATE:
        advice = f"A bare number is {dimension.bare_unit}: for {si_unit} write the unit, as in {bare:g} {si_unit}."
        yield f"this is only {dimension.show(rate)}. {advice}", path


def world_in_metres(world: WorldSpec) -> Found:
    sizes: dict[KeyPath, float] = {("floor", "size"): max(world.floor.size)}
    if world.floor.walls:
        sizes["floor", "wall_height"] = world.floor.wall_height
    sizes |= {("obstacles", index): max(each.size) for index, each in enumerate(world.obstacles) if each.type != "mesh"}
    sizes |= {("pieces", index): max(each.size) for index, each in enumerate(world.pieces)}
    return _tiny(sizes | {("actors", index): width_of(each) for index, each in enumerate(world.actors)})


def actors_in_si(world: WorldSpec) -> Found:
    for index, actor in enumerate(world.actors):
        yield from _slow(actor.speed, SPEED, "m/s", "actors", index, "speed")
        if 0 < (span := max(math.dist(actor.waypoints[0], each) for each in actor.waypoints)) < _LEAST_LIKELY_ROUTE:
            advice = "A bare number is millimetres: for metres write the unit, as in [2 m, 1 m]."
            yield f"this route spans only {LENGTH.from_si(span):.3g} mm. {advice}", ("actors", index, "waypoints")


def _tiny(sizes: Mapping[KeyPath, float]) -> Found:
    """One habit is behind them all, so they share one hint."""
    if tiny := [path for path, size in sizes.items() if 0 < size < _LEAST_LIKELY_SIZE]:
        size = sizes[tiny[0]]
        others = f" (one of {len(tiny):,} sizes under {LENGTH.show(_LEAST_LIKELY_SIZE)})" if tiny[1:] else ""
        advice = f"A bare number is millimetres: for metres write the unit, as in {LENGTH.from_si(size):g} m."
        yield f"this measures only {LENGTH.show(size)}{others}. {advice}", tiny[0]
