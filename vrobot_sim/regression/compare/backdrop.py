"""The world under the paths, seen from above: from a bag's own designs, or else its markers or its map."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from vrobot_sim.design import sections
from vrobot_sim.design.links import WORLD, Transform
from vrobot_sim.design.visuals import Blocks, Visual, move
from vrobot_sim.errors import VrobotError
from vrobot_sim.messages.geometry import matrix_of
from vrobot_sim.messages.marker_shapes import blocks_of, is_finite, visual_of
from vrobot_sim.messages.markers import MARKERS_TYPE, WorldMarkers
from vrobot_sim.messages.outputs import MARKERS
from vrobot_sim.messages.types import Message
from vrobot_sim.regression.compare.sides import Side
from vrobot_sim.regression.packing import load_packed

Points = NDArray[np.float64]
"""(n, 2), in metres."""

_GRID_TYPE = "nav_msgs/msg/OccupancyGrid"
_CUT_HEIGHT_M = 0.2
_OVERSAMPLING = 2
_PAPER, _FLOOR, _WALL = (255, 255, 255), (241, 243, 246), (96, 103, 115)


class View(NamedTuple):
    """A rectangle of the world as a picture, with +X to the right and +Y up."""

    left: float
    top: float
    pixels_per_metre: float
    width: int
    height: int

    def pixels(self, points: Points) -> Points:
        from_corner = (points[..., :2] - (self.left, self.top)) * (1, -1) * self.pixels_per_metre
        return np.asarray(np.clip(np.nan_to_num(from_corner), -1e6, 1e6))


@dataclass
class Backdrop:
    frame: str
    source: str
    """Where it is from, in words."""
    floor: list[Visual] = field(default_factory=list)
    solids: list[Visual] = field(default_factory=list)
    blocks: list[Blocks] = field(default_factory=list)
    grid: Message | None = None

    def extent(self) -> Points:
        """Return points whose bounds hold it all. Most of a map's rectangle may be unknown, and does not count."""
        points = [visual.points for visual in (*self.solids, *([] if self.blocks else self.floor))]
        points += [blocks.corners.reshape(-1, 3) for blocks in self.blocks]
        if self.grid is not None and (known := _cells(self.grid) >= 0).any():
            x, y = (np.flatnonzero(known.any(axis=axis))[[0, -1]] + (0, 1) for axis in (0, 1))
            corners = np.array([(column, row, 0) for column in x for row in y]) * self.grid.info.resolution
            points.append(move(corners, _origin(self.grid)))
        found = np.vstack([np.empty((0, 3)), *points])[:, :2]
        return np.asarray(found[np.isfinite(found).all(axis=1)])

    def picture(self, view: View) -> Image.Image:
        # Pillow's shapes have hard edges, so they are drawn large and then reduced.
        view = View(view.left, view.top, *(_OVERSAMPLING * each for each in view[2:]))  # type: ignore[arg-type]
        image = Image.new("RGB", (view.width, view.height), _PAPER) if self.grid is None else _map(self.grid, view)
        draw = ImageDraw.Draw(image)
        for visual in self.floor:
            draw.polygon(_hull(view.pixels(visual.points)), _FLOOR)
        for blocks in self.blocks:
            for corners in view.pixels(blocks.corners).reshape(-1, 8).tolist():
                draw.polygon(corners, _WALL)
        for visual in sorted(self.solids, key=lambda visual: visual.points[:, 2].max()):
            if visual.is_mesh:  # As a floor plan shows it, for it may be a whole building.
                cut = sections.cut_for_lidar(visual.points.reshape(-1, 3, 3), _CUT_HEIGHT_M)
                for ends in view.pixels(np.stack([cut.real, cut.imag], axis=-1)).reshape(-1, 4).tolist():
                    draw.line(ends, _WALL, 2 * _OVERSAMPLING)
            else:  # pale, so that the paths stand out
                pale = tuple((level + 2 * 235) // 3 for level in visual.color)
                draw.polygon(outline := _hull(view.pixels(visual.points)), pale)
                draw.line([*outline, outline[0]], _WALL, _OVERSAMPLING)
        return image.reduce(_OVERSAMPLING)


def find_backdrop(side: Side) -> Backdrop | None:
    for find in (_from_designs, _from_markers, _from_map):
        try:
            if backdrop := find(side):
                return backdrop
        except VrobotError:  # A picture is no reason to withhold a verdict, and the next source may do.
            continue
    return None


def _from_designs(side: Side) -> Backdrop | None:
    if side.run is None:
        return None
    whole = WorldMarkers(load_packed(side.run.folder, side.run.seed, side.run.rate))()
    return _of_markers(whole, f"the world of {side.label} as the run began")


def _from_markers(side: Side) -> Backdrop | None:
    bag = side.bag
    if MARKERS.name in bag.topics and bag.topics[MARKERS.name].type_name == MARKERS_TYPE:
        for _, _, data in bag.messages([MARKERS.name]):
            return _of_markers(bag.decode(MARKERS.name, data), f"the first markers of {side.label}")
    return None


def _from_map(side: Side) -> Backdrop | None:
    names = [name for name, topic in side.bag.topics.items() if topic.type_name == _GRID_TYPE]
    for name in sorted((name for name in names if name.rpartition("/")[2] == "map"), key=len):
        last = None
        for _, _, data in side.bag.messages([name]):
            last = data
        grid = last and side.bag.decode(name, last)
        if grid and 0 < len(grid.data) == grid.info.width * grid.info.height and 0 < grid.info.resolution < math.inf:
            return Backdrop(grid.header.frame_id, f"the last {name} of {side.label}", grid=grid)
    return None


def _of_markers(array: Message, source: str) -> Backdrop | None:
    backdrop = Backdrop(WORLD, source)
    for marker in array.markers:
        if marker.action or marker.ns.startswith(("robots/", "actors/")) or not is_finite(marker):
            continue
        if blocks := blocks_of(marker):
            backdrop.blocks.append(blocks)
        elif visual := visual_of(marker):
            (backdrop.floor if marker.ns == "floor" else backdrop.solids).append(visual)
    return backdrop if backdrop.floor or backdrop.solids or backdrop.blocks else None


def _hull(points: Points) -> list[tuple[float, float]]:
    """Return the outline of a convex solid, as its furthest point in each direction."""
    bearings = np.radians(np.arange(0.01, 360))
    furthest = np.argmax(points @ np.array([np.cos(bearings), np.sin(bearings)]), axis=0)
    corners = [(x, y) for x, y in points[list(dict.fromkeys(furthest.tolist()))].tolist()]
    return corners if len(corners) > 1 else 2 * corners


def _origin(grid: Message) -> Transform:
    return matrix_of(grid.info.origin.position, grid.info.origin.orientation)


def _cells(grid: Message) -> NDArray[np.int8]:
    return np.asarray(grid.data).reshape(grid.info.height, grid.info.width)


def _map(grid: Message, view: View) -> Image.Image:
    """Give each pixel the cell under it. Cells that are smaller than a pixel are joined first, so no wall is lost."""
    cells, side = _cells(grid), grid.info.resolution
    while side * view.pixels_per_metre < 1 and cells.size > 1:
        cells = np.pad(cells, [(0, count % 2) for count in cells.shape], constant_values=-1)
        cells, side = cells.reshape(len(cells) // 2, 2, -1, 2).max(axis=(1, 3)), 2 * side
    step = 1 / view.pixels_per_metre
    world_from_pixel = np.array([[step, 0, view.left], [0, -step, view.top], [0, 0, 0], [0, 0, 1]])
    cell_from_pixel = np.linalg.pinv(np.nan_to_num(_origin(grid))) @ world_from_pixel / side
    levels = Image.fromarray((np.clip(cells, -1, 100) + 1).astype(np.uint8))
    levels = levels.transform((view.width, view.height), Image.Transform.AFFINE, cell_from_pixel[:2].ravel().tolist())
    colors = np.vstack([_PAPER, np.linspace(_FLOOR, _WALL, 101)]).round().astype(np.uint8)
    return Image.fromarray(colors[np.asarray(levels)])
