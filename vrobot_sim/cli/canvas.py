"""A picture of things seen from above."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from vrobot_sim.design import sections
from vrobot_sim.design.visuals import Blocks, Points, Visual

OVERSAMPLING = 3
"""Pillow's shapes have hard edges, so they are drawn large and then reduced."""
MARGIN = 40
PAPER = (255, 255, 255)

_LONG_SIDE, _SHORTEST_SIDE = 880, 480  # pixels
_SHADOW_OPACITY = 45
_BEARINGS = np.linspace(0, math.tau, 360, endpoint=False) + 1e-3
_DIRECTIONS = np.array([np.cos(_BEARINGS), np.sin(_BEARINGS)])


def outline(visual: Visual) -> Points:
    """Return the corners of a convex solid's shadow: the points that lie furthest out in some direction."""
    furthest = np.argmax(visual.points[:, :2] @ _DIRECTIONS, axis=0)
    return np.asarray(visual.points[furthest[furthest != np.roll(furthest, 1)]])


def _darker(color: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(level * 3 // 5 for level in color)


class Canvas:
    """Places are given in metres, and the sizes of marks in pixels."""

    def __init__(self, low: Points, high: Points) -> None:
        self.pixels_per_metre = _LONG_SIDE / float(np.max(high - low))
        self._centre = (low + high) / 2
        self._size = np.maximum(np.rint((high - low) * self.pixels_per_metre), _SHORTEST_SIDE) + 2 * MARGIN
        width, height = (int(side) * OVERSAMPLING for side in self._size)
        self.image = Image.new("RGB", (width, height), PAPER)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def polygon(self, points: ArrayLike, color: tuple[int, ...]) -> None:
        self._draw.polygon(self._pixels(points).ravel().tolist(), color)

    def line(self, points: ArrayLike, color: tuple[int, ...]) -> None:
        self._draw.line([(x, y) for x, y in self._pixels(points).tolist()], color, OVERSAMPLING, joint="curve")

    def dots(self, points: Points, color: tuple[int, ...], radius: float) -> None:
        radius *= OVERSAMPLING
        for x, y in self._pixels(points).tolist():
            self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), color)

    def label(self, text: str, above: Points, color: tuple[int, ...]) -> None:
        """Write over the top of some points."""
        pixels, font = self._pixels(above), ImageFont.load_default(13 * OVERSAMPLING)
        place = (pixels[:, 0].min() + pixels[:, 0].max()) / 2, pixels[:, 1].min() - 4 * OVERSAMPLING
        self._draw.text(place, text, color, font, anchor="md", stroke_width=OVERSAMPLING, stroke_fill=PAPER)

    def blocks(self, blocks: Blocks) -> None:
        for corners in self._pixels(blocks.corners).reshape(-1, 8).tolist():
            self._draw.polygon(corners, _darker(blocks.color))

    def solids(self, visuals: Iterable[Visual]) -> None:
        """Draw shaded meshes and outlined shapes, the highest last."""
        for visual in sorted(visuals, key=lambda visual: visual.points[:, 2].max()):
            if visual.is_mesh:
                self._mesh(visual)
            elif len(corners := outline(visual)):
                self.polygon(corners, visual.color)
                self.line([*corners, corners[0]], _darker(visual.color))

    def shadows(self, meshes: Iterable[Visual]) -> None:
        """Tint all that each mesh covers, such as the floor under a roof or a table."""
        for mesh in meshes:
            pixels = self._pixels(mesh.points)
            low, high = self._box(pixels)
            mask = Image.new("L", tuple(high - low))
            draw = ImageDraw.Draw(mask)
            for triangle in (pixels - low).reshape(-1, 6).tolist():
                draw.polygon(triangle, _SHADOW_OPACITY)
            self._draw.bitmap(low.tolist(), mask, mesh.color)

    def cuts(self, meshes: Iterable[Visual], height: float, robot_at: complex) -> None:
        """Draw meshes as a floor plan does, cut at a height. What surrounds the robot is a room, and not filled."""
        for mesh in meshes:
            segments = sections.cut_for_lidar(mesh.points.reshape(-1, 3, 3), height)
            if not len(segments):
                continue
            pixels = self._pixels(np.stack([segments.real, segments.imag], axis=-1))
            low, high = self._box(pixels.reshape(-1, 2))
            if sections.is_closed(segments) and not sections.surrounds(segments, robot_at):
                inside = np.zeros((high - low)[::-1], bool)
                sections.fill(inside, (pixels - low) @ np.array([1, 1j]))
                self._draw.bitmap(low.tolist(), Image.fromarray(inside), mesh.color)
            for ends in pixels.reshape(-1, 4).tolist():
                self._draw.line(ends, _darker(mesh.color), OVERSAMPLING)

    def _mesh(self, mesh: Visual) -> None:
        corners = mesh.points.reshape(-1, 3, 3)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        level = np.abs(normals[:, 2:]) / np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-300)
        light = np.minimum(0.5 + 0.75 * level, 1)  # Only steep faces are darkened.
        colors = np.rint(light * (mesh.color if mesh.triangle_colors is None else mesh.triangle_colors)).astype(int)
        order = np.argsort(corners[..., 2].mean(axis=1))
        triangles = self._pixels(corners[order]).reshape(-1, 6).tolist()
        for triangle, color in zip(triangles, colors[order].tolist(), strict=True):
            self._draw.polygon(triangle, tuple(color))

    def _box(self, pixels: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the corners of the part of the picture that holds some places, or of one pixel at its edge."""
        low = np.clip(pixels.min(axis=0), 0, self.image.size).astype(np.int64)
        return low, np.clip(pixels.max(axis=0), 0, self.image.size).astype(np.int64) + 1

    def _pixels(self, points: ArrayLike) -> NDArray[np.float64]:
        from_centre = (np.asarray(points)[..., :2] - self._centre) * (1, -1) * self.pixels_per_metre
        return np.asarray((from_centre + self._size / 2) * OVERSAMPLING)
