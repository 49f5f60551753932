"""Draws a world, a robot and its scans from above, with +X to the right and +Y up."""

import math
from itertools import chain

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vrobot_sim.cli.canvas import MARGIN, OVERSAMPLING, PAPER, Canvas, outline
from vrobot_sim.design.names import ros_name
from vrobot_sim.design.visuals import Moment, Points, Visual, move

_FOOTER = 24  # pixels
_USUAL_LIDAR_HEIGHT_M = 0.2
_WIDEST_VIEW_M = 30.0
_LEAST_ROOM_AROUND_ROBOT_M = 0.1

_FLOOR, _GRID, _INK = (241, 243, 246), (30, 40, 60, 22), (45, 52, 64)
_SWEPT, _ECHO, _HEADING = (47, 111, 237, 30), (230, 30, 90), (47, 111, 237)


def draw_top_view(moment: Moment) -> Image.Image:
    low, high = _view(moment)
    canvas = Canvas(low, high)
    grid_m = _round_length(float(np.max(high - low)) / 5)
    for floor in moment.floor:
        canvas.polygon(outline(floor), _FLOOR)
        _draw_grid(canvas, floor, grid_m, low, high)
    meshes = [visual for visual in moment.fixtures if visual.is_mesh]
    canvas.shadows(meshes)
    for sweep in moment.sweeps:
        canvas.polygon(_swept_area(sweep.origin, sweep.ends), _SWEPT)
    for blocks in moment.blocks:
        canvas.blocks(blocks)
    height = min((sweep.origin[2] for sweep in moment.sweeps), default=_USUAL_LIDAR_HEIGHT_M)
    canvas.cuts(meshes, height, complex(*moment.world_from_base[:2, 3]))
    canvas.solids(
        [*(visual for visual in moment.fixtures if not visual.is_mesh), *chain(*moment.other_robots.values())]
    )
    for sweep in moment.sweeps:
        canvas.dots(sweep.echoes, _ECHO, radius=2.2)
    canvas.solids(moment.robot)
    _draw_heading(canvas, moment)
    if moment.other_robots:
        _draw_names(canvas, moment)
    return _with_footer(canvas, grid_m, _caption(moment)).reduce(OVERSAMPLING)


def _view(moment: Moment) -> tuple[Points, Points]:
    """Return the corners of what to show: everything, or in a large world the part around the robot."""
    base = moment.world_from_base[:2, 3]
    floor = [] if moment.blocks else moment.floor  # Most of a map's rectangle may be unknown.
    visuals = chain(floor, moment.fixtures, moment.robot, *moment.other_robots.values())
    points = [visual.points[:, :2] for visual in visuals]
    points += [blocks.corners.reshape(-1, 3)[:, :2] for blocks in moment.blocks]
    everything = np.vstack([*points, base - _LEAST_ROOM_AROUND_ROBOT_M, base + _LEAST_ROOM_AROUND_ROBOT_M])
    low, high = everything.min(axis=0), everything.max(axis=0)
    size = np.minimum(high - low, _WIDEST_VIEW_M)
    low = np.clip(base - size / 2, low, high - size)
    return low, low + size


def _swept_area(origin: Points, ends: Points) -> Points:
    """A full circle closes on itself, and any other fan at the lidar."""
    first, second, last = (ends[index] - origin for index in (0, 1, -1))
    step, gap = (math.atan2(np.linalg.norm(np.cross(first, other)), first @ other) for other in (second, last))
    return ends if len(ends) > 3 and gap < 1.5 * step else np.vstack([origin, ends])


def _round_length(most: float) -> float:
    decade = 10.0 ** math.floor(math.log10(most))
    return max((step * decade for step in (2, 5) if step * decade <= most), default=decade)


def _draw_grid(canvas: Canvas, floor: Visual, spacing: float, low: Points, high: Points) -> None:
    """The lines follow the world's axes, and end at the edge of a floor that may be turned."""
    beyond = float(np.max(high - low))  # The picture shows a little more than the view.
    corners = outline(floor)[:, :2]
    for axis in (0, 1):
        first = math.ceil((low[axis] - beyond) / spacing) * spacing
        for level in np.arange(first, high[axis] + beyond, spacing):
            ends = [
                start + (end - start) * (level - start[axis]) / (end[axis] - start[axis])
                for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True)
                if (start[axis] <= level) != (end[axis] <= level)
            ]
            if ends:
                canvas.line(np.clip(ends, low - beyond, high + beyond), _GRID)


def _draw_heading(canvas: Canvas, moment: Moment) -> None:
    """Put an arrowhead ahead of the robot. It keeps its size, so that even a small robot can be found."""
    base_from_world = np.linalg.inv(moment.world_from_base).astype(np.float64)
    nose = max((visual.moved(base_from_world).points[:, 0].max() for visual in moment.robot), default=0.0)
    arrow = np.array([(6, 7, 0), (20, 0, 0), (6, -7, 0), (9, 0, 0)]) / canvas.pixels_per_metre + (nose, 0, 0)
    canvas.polygon(move(arrow, moment.world_from_base), _HEADING)


def _draw_names(canvas: Canvas, moment: Moment) -> None:
    for name, visuals in {**moment.other_robots, moment.name: moment.robot}.items():
        if visuals:
            text = name if name.isascii() else ros_name(name)  # Pillow's own font has few letters.
            canvas.label(text, np.vstack([visual.points for visual in visuals]), _INK)


def _caption(moment: Moment) -> str:
    pose = moment.world_from_base
    x, y = (round(value, 2) + 0.0 for value in pose[:2, 3])
    yaw = round(math.degrees(math.atan2(pose[1, 0], pose[0, 0])))
    return f"x {x:.2f} m     y {y:.2f} m     yaw {yaw}°     time {moment.time:.2f} s"


def _with_footer(canvas: Canvas, bar_m: float, caption: str) -> Image.Image:
    unit, (width, height) = OVERSAMPLING, canvas.image.size
    image = Image.new("RGB", (width, height + _FOOTER * unit), PAPER)
    image.paste(canvas.image)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(15 * unit)
    left, middle = MARGIN * unit, height - 4 * unit
    right = left + bar_m * canvas.pixels_per_metre * unit
    draw.rectangle((0, middle - 22 * unit, *image.size), PAPER)
    draw.line([(left, middle), (right, middle)], _INK, 2 * unit)
    for end in (left, right):
        draw.line([(end, middle - 5 * unit), (end, middle + 5 * unit)], _INK, 2 * unit)
    draw.text((right + 8 * unit, middle), f"{bar_m:g} m", _INK, font, anchor="lm")
    draw.text((width - left, middle), caption, _INK, font, anchor="rm")
    return image
