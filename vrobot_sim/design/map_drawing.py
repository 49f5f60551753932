"""Draws a world as a lidar would map it."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design import sections
from vrobot_sim.design.map_images import MOST_CELLS
from vrobot_sim.design.maps import LARGEST_CELL, SMALLEST_CELL
from vrobot_sim.design.obstacles import CylinderObstacle, MeshObstacle, Obstacle
from vrobot_sim.design.occupancy import FREE, OCCUPIED, UNKNOWN, Occupancy
from vrobot_sim.design.sections import Segments
from vrobot_sim.design.world import WorldSpec
from vrobot_sim.errors import DesignError

_USUAL_RESOLUTION = 0.05
_MARGIN = 4  # cells
_CYLINDER_SIDES = 256
_TIE_BREAK = 1e-5
"""In cells. A surface that lies right on a cell's edge is drawn in the cell behind it."""


class _Outline(NamedTuple):
    segments: Segments
    filled: bool
    """Whether what it surrounds is solid."""
    seen: bool
    """Whether it reaches the lidar's height."""


def draw_map(world: WorldSpec, resolution: float | None = None, lidar_height: float = 0.2) -> Occupancy:
    """Return the walls and obstacles as outlines with unknown interiors, on top of the world's own map if it has one.

    Lengths are in metres. The resolution is by default that of the world's map, or else 0.05.
    """
    if not 0 < lidar_height < math.inf:
        raise DesignError(f"The lidar's height must be above 0 m, not {lidar_height:g}.")
    base = world.occupancy
    side, (x, y, yaw) = _frame(world, resolution)
    one_column = cmath.rect(side, yaw)

    def in_cells(segments: Segments) -> Segments:
        return sections.shrunk((segments - complex(x, y)) / one_column, _TIE_BREAK)

    *centre, turn = world.floor_pose
    room = in_cells((sections.rectangle(*world.floor.size) * cmath.rect(1, turn) + complex(*centre))[:, ::-1])
    outlines = [each._replace(segments=in_cells(each.segments)) for each in _outlines(world, lidar_height)]
    drawn = [room] if world.floor.walls else [each.segments for each in outlines]
    first, shape = _extent(drawn if base else [room, *drawn], base, side)
    cells = np.full(shape, UNKNOWN if base else FREE, np.int8)
    if base:
        cells[-int(first.imag) :, -int(first.real) :][: len(base.cells), : base.cells.shape[1]] = base.cells
    outlines = [each._replace(segments=each.segments - first) for each in outlines]
    _draw(cells, outlines, room - first if world.floor.walls else None)
    if first:
        corner = complex(x, y) + first * one_column
        x, y = round(corner.real, 9), round(corner.imag, 9)
    return Occupancy(cells, side, (x, y, yaw))


def _frame(world: WorldSpec, resolution: float | None) -> tuple[float, tuple[float, float, float]]:
    """Return the side of a cell, and the pose of some cell's corner."""
    if base := world.occupancy:
        if resolution is not None and not math.isclose(resolution, base.resolution):
            raise DesignError(
                f"The world's own map has cells of {base.resolution:g} m, which are kept. Leave the resolution out."
            )
        return base.resolution, base.origin
    side = _USUAL_RESOLUTION if resolution is None else resolution
    if not SMALLEST_CELL <= side <= LARGEST_CELL:
        raise DesignError(f"A map's resolution must be from {SMALLEST_CELL:g} to {LARGEST_CELL:g} m, not {side:g}.")
    if 2 * side > min(world.floor.size):
        raise DesignError(
            f"A resolution of {side:g} m leaves no free cell on this floor. It is in metres: 5 cm is 0.05."
        )
    # The floor's edges run through the middles of cells, or as near as can be on both sides alike.
    x, y = (-(round(extent / side) + 1) * side / 2 for extent in world.floor.size)
    return side, (x, y, 0.0)


def _outlines(world: WorldSpec, lidar_height: float) -> Iterator[_Outline]:
    starts = [complex(*start.position) for start in (world.start, *(each.start for each in world.robots)) if start]
    for obstacle in world.obstacles:
        segments = _section(obstacle, lidar_height) * cmath.rect(1, obstacle.heading) + complex(*obstacle.position)
        if not isinstance(obstacle, MeshObstacle):
            yield _Outline(segments, True, obstacle.size[2] >= lidar_height)
        elif len(segments):
            # A room whose walls are single sheets differs from a solid only in that a robot starts inside it.
            is_room = not obstacle.triangles.closed and any(sections.surrounds(segments, start) for start in starts)
            seen = obstacle.triangles.bounds[1, 2] >= lidar_height
            yield _Outline(segments, sections.is_closed(segments) and not is_room, seen)


def _section(obstacle: Obstacle, lidar_height: float) -> Segments:
    if isinstance(obstacle, MeshObstacle):
        return sections.cut_for_lidar(obstacle.triangles.corners, lidar_height)
    if isinstance(obstacle, CylinderObstacle):
        bearings = np.linspace(0, math.tau, _CYLINDER_SIDES, endpoint=False)
        return sections.polygon(obstacle.diameter / 2 * np.exp(1j * bearings))
    return sections.rectangle(*obstacle.size[:2])


def _extent(drawn: Sequence[Segments], base: Occupancy | None, side: float) -> tuple[complex, tuple[int, int]]:
    """Return the first cell and the shape of a grid that holds everything. A base map grows only as far as it must."""
    corners = [0.5 + 0.5j, complex(*base.cells.shape[::-1]) - (0.5 + 0.5j)] if base else []
    points = np.concatenate([corners, *(segments.ravel() for segments in drawn)])
    margin = 0 if base else _MARGIN
    left, bottom = (math.floor(part.min()) - margin for part in (points.real, points.imag))
    columns, rows = (math.floor(part.max()) + 1 + margin for part in (points.real - left, points.imag - bottom))
    if rows * columns > MOST_CELLS:
        raise DesignError(
            f"The map would have {columns:,} x {rows:,} cells of {side:g} m, and the most is {MOST_CELLS:,}. "
            "Use larger cells, or a smaller world."
        )
    return complex(left, bottom), (rows, columns)


def _draw(cells: NDArray[np.int8], outlines: Sequence[_Outline], room: Segments | None) -> None:
    """Low things come second, because they hide nothing from the lidar."""
    solid, surface = np.zeros(cells.shape, bool), np.zeros(cells.shape, bool)
    walls = cells == OCCUPIED
    if room is not None:
        sections.fill(solid, room)
        np.logical_not(solid, out=solid)
        surface[sections.crossed(room, cells.shape)] = True
    for seen in (True, False):
        for outline in (each for each in outlines if each.seen == seen):
            surface[sections.crossed(outline.segments, cells.shape)] = True
            if outline.filled:
                sections.fill(solid, outline.segments)
        solid |= surface
        walls |= surface & _with_neighbours(~solid)
    cells[solid] = UNKNOWN
    cells[walls] = OCCUPIED


def _with_neighbours(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    padded = np.pad(cells, 1)
    wide = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return np.asarray(wide[:-2] | wide[1:-1] | wide[2:])
