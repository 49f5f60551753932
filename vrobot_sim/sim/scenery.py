"""The things in a world that stand still, and the grid that indexes them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vrobot_sim.design.obstacles import Obstacle
from vrobot_sim.design.world import Floor
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Floats, Indexes, Records
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.geometry import Triple, fill_outline, fill_solid, join, place_outline, upright_pose

_FLOOR_THICKNESS = 0.02
_FLOOR_COLOR = (150, 150, 150)
_GRID_SPACING = 0.5
_WALL_THICKNESS = 0.1
_WALL_COLOR = (222, 218, 208)
_SMALLEST_CELL = 2.0
_MOST_CELLS_ACROSS = 256


@dataclass(frozen=True, eq=False)
class Fixture:
    """A wall or an obstacle."""

    name: str
    category: int
    shape: str
    size: Triple
    pose: Pose
    color: tuple[int, int, int]

    @property
    def label(self) -> str:
        return f"the wall at {self.name}" if self.category == records.WALL else f"the obstacle {self.name!r}"

    @cached_property
    def arrays(self) -> tuple[Records, Records, Records]:
        """Its solid, its outline and its corners."""
        solids, outlines = np.zeros(1, records.SOLID), np.zeros(1, records.OUTLINE)
        x, y, yaw = self.pose
        fill_solid(solids[0], self.shape, self.size, self.color, self.category)
        solids[0]["pose"] = upright_pose(x, y, self.size[2] / 2, yaw)
        place_outline(outlines[0], x, y, yaw)
        return solids, outlines, fill_outline(outlines[0], self.shape, self.size)


class Scenery:
    """It never changes. Fixture i is outline i and solid i + 1, since solid 0 is the floor."""

    def __init__(self, floor: Floor, obstacles: Iterable[Fixture]) -> None:
        self.floor = floor
        self.obstacles = {obstacle.name: obstacle for obstacle in obstacles}
        self.fixtures = [*_walls(floor), *self.obstacles.values()]
        arrays = [fixture.arrays for fixture in self.fixtures]
        self.solids, _ = join([_floor_solid(floor), *(solid for solid, _, _ in arrays)], records.SOLID)
        self.outlines, _ = join([outline for _, outline, _ in arrays], records.OUTLINE)
        self.corners, self.outlines["first_corner"] = join([corners for _, _, corners in arrays], records.CORNER)
        self._index()

    def _index(self) -> None:
        centres = self.solids["pose"][:, :2, 3]
        reaches = np.einsum("nij,nj->ni", np.abs(self.solids["pose"][:, :2, :3]), self.solids["half"])
        low, high = centres - reaches, centres + reaches
        self.grid = _cover(low.min(axis=0), high.max(axis=0))
        self.cells = np.zeros(self.grid[0]["columns"] * self.grid[0]["rows"], records.CELL)
        outline_entries, starts = _file(self.grid, low[1:], high[1:])
        self.cells["first_outline"], self.cells["end_outline"] = starts[:-1], starts[1:]
        solid_entries = outline_entries.copy()
        solid_entries["item"] += 1
        self.cells["first_solid"], self.cells["end_solid"] = starts[:-1] + starts[-1], starts[1:] + starts[-1]
        self.entries = np.concatenate([outline_entries, solid_entries])


def _walls(floor: Floor) -> Iterator[Fixture]:
    if not floor.walls:
        return
    (length, width), thick, height = floor.size, _WALL_THICKNESS, floor.wall_height
    for sign, side in ((1, "+"), (-1, "-")):
        for axis, size, position in (
            ("X", (thick, width + 2 * thick, height), (sign * (length + thick) / 2, 0.0)),
            ("Y", (length + 2 * thick, thick, height), (0.0, sign * (width + thick) / 2)),
        ):
            yield Fixture(f"{side}{axis}", records.WALL, "box", size, Pose(*position, 0.0), _WALL_COLOR)


def obstacle_fixture(name: str, obstacle: Obstacle) -> Fixture:
    pose = Pose(*obstacle.position, obstacle.heading)
    return Fixture(name, records.OBSTACLE, obstacle.type, obstacle.size, pose, obstacle.color)


def _floor_solid(floor: Floor) -> Records:
    solids = np.zeros(1, records.SOLID)
    fill_solid(solids[0], "box", (*floor.size, _FLOOR_THICKNESS), _FLOOR_COLOR, records.FLOOR)
    solids["pose"] = upright_pose(0.0, 0.0, -_FLOOR_THICKNESS / 2, 0.0)
    solids["grid_spacing"] = _GRID_SPACING if floor.grid else 0.0
    return solids


def _cover(low: Floats, high: Floats) -> Records:
    """Return a grid over a rectangle."""
    grid = np.zeros(1, records.GRID)
    cell = max(_SMALLEST_CELL, float(np.max(high - low)) / _MOST_CELLS_ACROSS)
    grid["x"], grid["y"], grid["cells_per_metre"] = *low, 1 / cell
    grid["columns"], grid["rows"] = (max(math.ceil(extent / cell), 1) for extent in high - low)
    return grid


def _file(grids: Records, low: Floats, high: Floats) -> tuple[Records, Indexes]:
    """List rectangles under every cell that they touch. Return the entries, and where each cell's start."""
    grid = grids[0]
    first, last = (
        np.clip((corner - (grid["x"], grid["y"])) * grid["cells_per_metre"], 0, (grid["columns"] - 1, grid["rows"] - 1))
        for corner in (low, high)
    )
    first = first.astype(np.int64)
    spans = last.astype(np.int64) - first + 1
    counts = spans.prod(axis=1)
    items = np.repeat(np.arange(len(low)), counts)
    rows, columns = np.divmod(np.arange(len(items)) - np.repeat(np.cumsum(counts) - counts, counts), spans[items, 0])
    cells = (first[items, 1] + rows) * grid["columns"] + first[items, 0] + columns
    order = np.argsort(cells, kind="stable")
    entries = np.zeros(len(items), records.ENTRY)
    entries["item"], (entries["column"], entries["row"]) = items[order], first[items[order]].T
    return entries, np.searchsorted(cells[order], np.arange(grid["columns"] * grid["rows"] + 1))
