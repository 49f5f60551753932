"""The map that Nav2 is given."""

import cmath
import math

import numpy as np

from vrobot_sim.design.map_drawing import draw_map
from vrobot_sim.design.occupancy import OCCUPIED, UNKNOWN, Occupancy
from vrobot_sim.design.world import WorldSpec

_LOWEST_CUT = 0.01
_QUARTERS = (0.25 + 0.25j, 0.75 + 0.25j, 0.25 + 0.75j, 0.75 + 0.75j)


def navigation_map(world: WorldSpec, lidar_height: float) -> Occupancy:
    """Return the world as a lidar at this height would map it. The map's frame is the world's."""
    return _hollowed(_unturned(draw_map(world, lidar_height=max(lidar_height, _LOWEST_CUT))))


def _unturned(turned: Occupancy) -> Occupancy:
    """Draw a map again along the world's axes, since AMCL and the costmaps ignore the yaw of its origin."""
    x, y, yaw = turned.origin
    if not yaw:
        return turned
    (height, width), turn, side = turned.cells.shape, cmath.rect(1, yaw), turned.resolution
    corners = np.round(np.array([0, width, 1j * height, width + 1j * height]) * turn, 6)
    first = complex(corners.real.min(), corners.imag.min())
    cells = np.full((math.ceil(np.ptp(corners.imag)), math.ceil(np.ptp(corners.real))), UNKNOWN, np.int8)
    surrounded = np.pad(turned.cells, 1, constant_values=UNKNOWN)
    for row, line in enumerate(cells):
        for quarter in _QUARTERS:  # One sample for each cell would leave gaps in a thin wall.
            source = (first + quarter + 1j * row + np.arange(len(line))) / turn + (1 + 1j)
            found = surrounded[source.imag.clip(0, height + 1).astype(int), source.real.clip(0, width + 1).astype(int)]
            np.maximum(line, found, out=line)
    return Occupancy(cells, side, (x + first.real * side, y + first.imag * side, 0.0))


def _hollowed(occupancy: Occupancy) -> Occupancy:
    """Make the inside of thick walls unknown. AMCL takes a beam that ends deep in a filled wall for a perfect match."""
    walls = np.pad(occupancy.cells == OCCUPIED, 1)
    wide = walls[:, :-2] & walls[:, 1:-1] & walls[:, 2:]
    inside = wide[:-2] & wide[1:-1] & wide[2:]
    return Occupancy(np.where(inside, np.int8(UNKNOWN), occupancy.cells), occupancy.resolution, occupancy.origin)
