"""The scene from above, as polygons, for the engines that are flat and have no true circles."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from benchmarks import scene as s

ROUNDNESS = 0.01
"""How far a polygon may stray from the circle that it stands for. Fewer sides make those engines faster."""

_WALL_THICKNESS = 0.1
_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2


def circle(radius: float) -> NDArray[np.float64]:
    """Return the fewest corners that will do. They lie as far outside the circle as the sides lie inside."""
    for sides in itertools.count(3):
        reach = 2 * radius / (1 + math.cos(math.pi / sides))
        if reach - radius <= ROUNDNESS:
            break
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    return reach * np.column_stack([np.cos(angles), np.sin(angles)])


def outlines(scene: s.Scene) -> list[tuple[s.Place, NDArray[np.float64]]]:
    """Return where each obstacle and wall stands, and its corners in its own frame."""
    obstacles = [
        (s.Place(each.x, each.y, each.heading), _CORNERS * each.size[:2] if each.is_box else circle(each.size[0] / 2))
        for each in scene.obstacles
    ]
    away, wall = (scene.side + _WALL_THICKNESS) / 2, _CORNERS * (_WALL_THICKNESS, scene.side)
    headings = [quarter * math.pi / 2 for quarter in range(4)]
    return obstacles + [(s.Place(away * math.cos(each), away * math.sin(each), each), wall) for each in headings]
