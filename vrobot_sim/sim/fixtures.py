"""The things in a world that stand still: the floor, its walls, obstacles and a map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.obstacles import MeshObstacle, Obstacle
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Floats, Records
from vrobot_sim.sim.body import Pose, beside, offset_between
from vrobot_sim.sim.geometry import Triple, fill_outline, fill_solid, place_outline, upright_pose
from vrobot_sim.sim.trees import Tree, block_tree, map_blocks, map_clearances, mesh_tree

_FLOOR_THICKNESS = 0.02
_FLOOR_COLOR = (150, 150, 150)
_GRID_SPACING = 0.5
_WALL_THICKNESS = 0.1
_WALL_COLOR = (222, 218, 208)


@dataclass(frozen=True, eq=False)
class Fixture:
    """A wall or an obstacle."""

    name: str
    category: int
    shape: str
    size: Triple
    pose: Pose
    color: tuple[int, int, int]
    triangles: Triangles | None = None

    @property
    def label(self) -> str:
        return f"the wall at {self.name}" if self.category == records.WALL else f"the obstacle {self.name!r}"

    @property
    def tree(self) -> Tree | None:
        return None if self.triangles is None else mesh_tree(self.triangles)

    @cached_property
    def arrays(self) -> tuple[Records, Records, Records]:
        """Its solid, its outline and its corners."""
        solids, outlines = np.zeros(1, records.SOLID), np.zeros(1, records.OUTLINE)
        ahead, left, z = (0.0, 0.0, self.size[2] / 2) if self.triangles is None else self.triangles.centre
        x, y, yaw = beside(self.pose, ahead, left)
        fill_solid(solids[0], self.shape, self.size, self.color, self.category)
        solids["pose"], solids["closed"] = upright_pose(x, y, z, yaw), bool(self.triangles and self.triangles.closed)
        place_outline(outlines[0], x, y, yaw)
        return solids, outlines, fill_outline(outlines[0], self.shape, self.size)


@dataclass(frozen=True, eq=False, kw_only=True)
class MapFixture(Fixture):
    """All the walls of a map. Its pose is that of the map's centre."""

    occupancy: Occupancy

    @property
    def label(self) -> str:
        return "a wall of the map"

    @cached_property
    def blocks(self) -> Floats:
        return map_blocks(self.occupancy)

    @cached_property
    def tree(self) -> Tree:
        return block_tree(self.blocks, self.size[2])

    @cached_property
    def clearances(self) -> NDArray[np.uint8]:
        return map_clearances(self.occupancy)


@dataclass(frozen=True)
class Floor:
    size: tuple[float, float]
    pose: Pose
    """Of its centre."""
    walls: bool
    wall_height: float
    grid: bool

    @classmethod
    def of(cls, world: WorldSpec) -> "Floor":
        floor = world.floor
        return cls(floor.size, Pose(*world.floor_pose), floor.walls, floor.wall_height, floor.grid)

    def holds(self, pose: Pose) -> bool:
        ahead, left = offset_between(self.pose, pose)
        return abs(ahead) <= self.size[0] / 2 and abs(left) <= self.size[1] / 2

    def solids(self) -> Records:
        solids, (x, y, yaw) = np.zeros(1, records.SOLID), self.pose
        fill_solid(solids[0], "box", (*self.size, _FLOOR_THICKNESS), _FLOOR_COLOR, records.FLOOR)
        solids["pose"] = upright_pose(x, y, -_FLOOR_THICKNESS / 2, yaw)
        solids["grid_spacing"] = _GRID_SPACING if self.grid else 0.0
        return solids

    def wall_fixtures(self) -> Iterator[Fixture]:
        (length, width), thick, height = self.size, _WALL_THICKNESS, self.wall_height
        for sign, side in ((1, "+"), (-1, "-")) if self.walls else ():
            for axis, size, position in (
                ("X", (thick, width + 2 * thick, height), (sign * (length + thick) / 2, 0.0)),
                ("Y", (length + 2 * thick, thick, height), (0.0, sign * (width + thick) / 2)),
            ):
                yield Fixture(f"{side}{axis}", records.WALL, "box", size, beside(self.pose, *position), _WALL_COLOR)


def obstacle_fixture(name: str, obstacle: Obstacle) -> Fixture:
    pose = Pose(*obstacle.position, obstacle.heading)
    triangles = obstacle.triangles if isinstance(obstacle, MeshObstacle) else None
    return Fixture(name, records.OBSTACLE, obstacle.type, obstacle.size, pose, obstacle.color, triangles)


def map_fixture(occupancy: Occupancy, floor: Floor) -> MapFixture:
    size = (*floor.size, floor.wall_height)
    return MapFixture("map", records.WALL, "map", size, floor.pose, _WALL_COLOR, occupancy=occupancy)
