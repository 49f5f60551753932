"""Draws a world, a robot and its scans from above, with +X to the right and +Y up."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from vrobot_sim.design.visuals import Moment, Points, Visual, move

_LONG_SIDE, _SHORTEST_SIDE, _MARGIN, _FOOTER = 880, 480, 40, 24  # pixels
_OVERSAMPLING = 3  # Pillow's shapes have hard edges, so they are drawn large and then reduced.
_WIDEST_VIEW_M = 30.0
_LEAST_ROOM_AROUND_ROBOT_M = 0.1

_PAPER, _FLOOR, _GRID, _INK = (255, 255, 255), (241, 243, 246), (30, 40, 60, 22), (45, 52, 64)
_SWEPT, _ECHO, _HEADING = (47, 111, 237, 30), (230, 30, 90), (47, 111, 237)

_BEARINGS = np.linspace(0, math.tau, 360, endpoint=False) + 1e-3
_DIRECTIONS = np.array([np.cos(_BEARINGS), np.sin(_BEARINGS)])


class _Canvas:
    """A picture on which places are given in metres, and the sizes of marks in pixels."""

    def __init__(self, low: Points, high: Points) -> None:
        self.pixels_per_metre = _LONG_SIDE / float(np.max(high - low))
        self._centre = (low + high) / 2
        self._size = np.maximum(np.rint((high - low) * self.pixels_per_metre), _SHORTEST_SIDE) + 2 * _MARGIN
        width, height = (int(side) * _OVERSAMPLING for side in self._size)
        self.image = Image.new("RGB", (width, height), _PAPER)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def polygon(self, points: ArrayLike, color: tuple[int, ...]) -> None:
        self._draw.polygon(self._pixels(points), color)

    def line(self, points: ArrayLike, color: tuple[int, ...]) -> None:
        self._draw.line(self._pixels(points), color, _OVERSAMPLING, joint="curve")

    def dots(self, points: Points, color: tuple[int, ...], radius: float) -> None:
        radius *= _OVERSAMPLING
        for x, y in self._pixels(points):
            self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), color)

    def solids(self, visuals: Iterable[Visual]) -> None:
        """Draw outlined shapes, the highest last."""
        for visual in sorted(visuals, key=lambda visual: visual.points[:, 2].max()):
            outline = _outline(visual)
            self.polygon(outline, visual.color)
            self.line([*outline, outline[0]], tuple(level * 3 // 5 for level in visual.color))

    def _pixels(self, points: ArrayLike) -> list[tuple[float, float]]:
        from_centre = (np.asarray(points)[:, :2] - self._centre) * (1, -1) * self.pixels_per_metre
        return [(x, y) for x, y in ((from_centre + self._size / 2) * _OVERSAMPLING).tolist()]


def draw_top_view(moment: Moment) -> Image.Image:
    low, high = _view(moment)
    canvas = _Canvas(low, high)
    grid_m = _round_length(float(np.max(high - low)) / 5)
    for floor in moment.floor:
        canvas.polygon(_outline(floor), _FLOOR)
        _draw_grid(canvas, floor, grid_m, low, high)
    for sweep in moment.sweeps:
        canvas.polygon(_swept_area(sweep.origin, sweep.ends), _SWEPT)
    canvas.solids(moment.fixtures)
    for sweep in moment.sweeps:
        canvas.dots(sweep.echoes, _ECHO, radius=2.2)
    canvas.solids(moment.robot)
    _draw_heading(canvas, moment)
    return _with_footer(canvas, grid_m, _caption(moment)).reduce(_OVERSAMPLING)


def _view(moment: Moment) -> tuple[Points, Points]:
    """Return the corners of what to show: everything, or in a large world the part around the robot."""
    base = moment.world_from_base[:2, 3]
    points = [visual.points[:, :2] for visual in (*moment.floor, *moment.fixtures, *moment.robot)]
    everything = np.vstack([*points, base - _LEAST_ROOM_AROUND_ROBOT_M, base + _LEAST_ROOM_AROUND_ROBOT_M])
    low, high = everything.min(axis=0), everything.max(axis=0)
    size = np.minimum(high - low, _WIDEST_VIEW_M)
    low = np.clip(base - size / 2, low, high - size)
    return low, low + size


def _outline(visual: Visual) -> Points:
    """Return the corners of a solid's shadow: the points that lie furthest out in some direction."""
    furthest = np.argmax(visual.points[:, :2] @ _DIRECTIONS, axis=0)
    return np.asarray(visual.points[furthest[furthest != np.roll(furthest, 1)]])


def _swept_area(origin: Points, ends: Points) -> Points:
    """A full circle closes on itself, and any other fan at the lidar."""
    first, second, last = (ends[index] - origin for index in (0, 1, -1))
    step, gap = (math.atan2(np.linalg.norm(np.cross(first, other)), first @ other) for other in (second, last))
    return ends if len(ends) > 3 and gap < 1.5 * step else np.vstack([origin, ends])


def _round_length(most: float) -> float:
    decade = 10.0 ** math.floor(math.log10(most))
    return max((step * decade for step in (2, 5) if step * decade <= most), default=decade)


def _draw_grid(canvas: _Canvas, floor: Visual, spacing: float, low: Points, high: Points) -> None:
    beyond = float(np.max(high - low))  # The picture shows a little more than the view.
    left, bottom = np.maximum(floor.points[:, :2].min(axis=0), low - beyond)
    right, top = np.minimum(floor.points[:, :2].max(axis=0), high + beyond)
    for x in np.arange(math.ceil(left / spacing) * spacing, right, spacing):
        canvas.line([(x, bottom), (x, top)], _GRID)
    for y in np.arange(math.ceil(bottom / spacing) * spacing, top, spacing):
        canvas.line([(left, y), (right, y)], _GRID)


def _draw_heading(canvas: _Canvas, moment: Moment) -> None:
    """Put an arrowhead ahead of the robot. It keeps its size, so that even a small robot can be found."""
    base_from_world = np.linalg.inv(moment.world_from_base).astype(np.float64)
    nose = max((visual.moved(base_from_world).points[:, 0].max() for visual in moment.robot), default=0.0)
    arrow = np.array([(6, 7, 0), (20, 0, 0), (6, -7, 0), (9, 0, 0)]) / canvas.pixels_per_metre + (nose, 0, 0)
    canvas.polygon(move(arrow, moment.world_from_base), _HEADING)


def _caption(moment: Moment) -> str:
    pose = moment.world_from_base
    x, y = (round(value, 2) + 0.0 for value in pose[:2, 3])
    yaw = round(math.degrees(math.atan2(pose[1, 0], pose[0, 0])))
    return f"x {x:.2f} m     y {y:.2f} m     yaw {yaw}°     time {moment.time:.2f} s"


def _with_footer(canvas: _Canvas, bar_m: float, caption: str) -> Image.Image:
    unit, (width, height) = _OVERSAMPLING, canvas.image.size
    image = Image.new("RGB", (width, height + _FOOTER * unit), _PAPER)
    image.paste(canvas.image)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(15 * unit)
    left, middle = _MARGIN * unit, height - 4 * unit
    right = left + bar_m * canvas.pixels_per_metre * unit
    draw.rectangle((0, middle - 22 * unit, *image.size), _PAPER)
    draw.line([(left, middle), (right, middle)], _INK, 2 * unit)
    for end in (left, right):
        draw.line([(end, middle - 5 * unit), (end, middle + 5 * unit)], _INK, 2 * unit)
    draw.text((right + 8 * unit, middle), f"{bar_m:g} m", _INK, font, anchor="lm")
    draw.text((width - left, middle), caption, _INK, font, anchor="rm")
    return image
