"""What the rules share."""

from collections.abc import Iterator

from vrobot_sim.design.model import KeyPath
from vrobot_sim.design.robot import RobotSpec

Found = Iterator[tuple[str, KeyPath]]
"""What a rule yields: messages, each with the keys that lead to its cause from the robot or the world."""


def part_indexes(robot: RobotSpec) -> dict[str, int]:
    return {part.name: index for index, part in enumerate(robot.tree.parts)}
