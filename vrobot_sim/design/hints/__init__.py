"""Hints at what loads, but is hardly what was meant. To add one, write a rule and list it at the end of this file."""

from collections.abc import Callable, Iterable, Sequence

from vrobot_sim.design.files import Design
from vrobot_sim.design.hints.joints import (
    joints_without_drive,
    narrow_calibrations,
    slide_without_calibration,
    wheels_off_the_floor,
)
from vrobot_sim.design.hints.mesh_scales import obstacle_scales, part_scales
from vrobot_sim.design.hints.routes import routes_through_things
from vrobot_sim.design.hints.rule import Found
from vrobot_sim.design.hints.units import (
    accelerations_in_si,
    actors_in_si,
    robot_in_metres,
    tree_in_metres,
    world_in_metres,
)
from vrobot_sim.design.hints.wiring import (
    both_sides_on_one_port,
    driven_wheels_on_one_side,
    ports_used_twice,
    wheels_at_odds,
    wheels_without_drive,
)
from vrobot_sim.design.mistakes import Mistake
from vrobot_sim.design.model import KeyPath, Model
from vrobot_sim.design.rewriting import changed
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.tree import Tree
from vrobot_sim.design.world import WorldSpec


def robot_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's robot, if it has one."""
    if (robot := design.robot) is None:
        return []
    return _in_tree(design, "robot", robot.tree, [hint for rule in _ROBOT_RULES for hint in rule(robot)])


def assembly_hints(design: Design) -> list[Mistake]:
    """Return the hints about a design's assembly that hold wherever it is used."""
    if (assembly := design.assembly) is None:
        return []
    return _in_tree(design, "assembly", assembly.tree, [*tree_in_metres(assembly.tree), *part_scales(assembly.tree)])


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
    return [message for rule in (world_in_metres, actors_in_si, obstacle_scales) for message, _ in rule(world)]


def _in_tree(design: Design, section: str, tree: Tree, found: Iterable[tuple[str, KeyPath]]) -> list[Mistake]:
    """Place hints at what was written. One about an assembly's file is given once, however often that is used."""
    return list(dict.fromkeys(design.place(message, section, *tree.as_written(path)) for message, path in found))


_ROBOT_RULES: Sequence[Callable[[RobotSpec], Found]] = (
    robot_in_metres,
    lambda robot: part_scales(robot.tree),
    accelerations_in_si,
    wheels_without_drive,
    both_sides_on_one_port,
    driven_wheels_on_one_side,
    wheels_at_odds,
    wheels_off_the_floor,
    joints_without_drive,
    slide_without_calibration,
    narrow_calibrations,
    ports_used_twice,
)
_WORLD_RULES: Sequence[Callable[[WorldSpec], Found]] = (
    world_in_metres,
    obstacle_scales,
    actors_in_si,
    routes_through_things,
)
