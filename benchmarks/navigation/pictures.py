"""Draws a run from above: the true world, the true paths, the goals, and what SLAM took for walls."""

import math
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw

from benchmarks.navigation.measuring import Outcome

_LONGER_SIDE, _FINER = 640, 3
_SOLID, _CELL, _GOAL, _PATHS = "#c5c9d0", "#d9453b", "#1b1e23", ("#2f6fed", "#e08a00")
_A_JUMP = 0.3


def draw(outcome: Outcome, path: Path) -> None:
    left, bottom, right, top = outcome.solid.bounds
    scale = _FINER * _LONGER_SIDE / max(right - left, top - bottom)
    image = Image.new("RGB", (round((right - left) * scale), round((top - bottom) * scale)), "white")
    pen = ImageDraw.Draw(image)

    def pixels(points: object) -> list[tuple[float, float]]:
        return [((x - left) * scale, (top - y) * scale) for x, y in np.asarray(points)]

    for part in sorted(shapely.get_parts(outcome.solid), key=lambda it: -it.envelope.area):
        pen.polygon(pixels(part.exterior.coords), _SOLID)
        for hole in part.interiors:
            pen.polygon(pixels(hole.coords), "white")
    for x, y in () if outcome.occupied is None else outcome.occupied:
        pen.rectangle(pixels([(x - 0.025, y + 0.025), (x + 0.025, y - 0.025)]), _CELL)
    for track, color in zip(outcome.tracks, _PATHS, strict=False):
        points = track[:, 1:3]
        for stretch in np.split(points, 1 + np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > _A_JUMP)):
            pen.line(pixels(stretch), color, 2 * _FINER)
    for number, (x, y, yaw) in enumerate(outcome.goals, 1):
        ((column, row),), dot, cos, sin = pixels([(x, y)]), 4 * _FINER, math.cos(yaw), -math.sin(yaw)
        pen.ellipse((column - dot, row - dot, column + dot, row + dot), _GOAL)
        pen.line((column, row, column + 4 * dot * cos, row + 4 * dot * sin), _GOAL, 2 * _FINER)
        pen.text((column - 4 * dot * cos, row - 4 * dot * sin), str(number), _GOAL, anchor="mm", font_size=4 * dot)
    image.reduce(_FINER).quantize(48).save(path, optimize=True)
