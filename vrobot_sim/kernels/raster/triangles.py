"""Draws one triangle, in the frame of its mesh.

Two triangles work out the edge that they share with the same bits and opposite signs, so no crack opens between them.
"""

import math
from typing import NamedTuple

import numpy as np

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.raster.canvas import (
    TILE_HEIGHT,
    TILE_WIDTH,
    Canvas,
    Single,
    Tiles,
    at,
    in_tile,
    is_hidden,
    nearness_if,
    paint_if,
    within,
)
from vrobot_sim.kernels.raster.flat import TOUCH
from vrobot_sim.kernels.raster.ramps import Color, Ramp, View, ray_along
from vrobot_sim.kernels.raster.shading import brightness, shade
from vrobot_sim.kernels.vectors import Corners, Vector, cross, dot, minus, scaled

_MARGIN = 1e-3
_ON_THE_FLOOR = 1e-6
_OVER_THE_FLOOR = 1 + 2e-5
"""A triangle that lies on the world's floor is drawn this much nearer, or the two would show through each other."""


class Sight(NamedTuple):
    """A band of the picture, in the frame of a mesh."""

    rays: View
    forward: Vector
    to_column: Vector
    """The dot product of this and a point from the eye is the point's column times its depth."""
    to_row: Vector
    to_light: Vector
    up: Vector
    eye_height: float
    fronts_only: bool


@helper
def draw_triangle(canvas: Canvas, sight: Sight, tiles: Tiles, corners: Corners, color: Color) -> None:
    view = sight.rays
    a, b, c = minus(corners[0], view.eye), minus(corners[1], view.eye), minus(corners[2], view.eye)
    normal = cross(minus(b, a), minus(c, a))
    gap = dot(normal, a)
    if sight.fronts_only and gap >= 0:
        return
    rows = 0, TILE_HEIGHT
    depths = dot(a, sight.forward), dot(b, sight.forward), dot(c, sight.forward)
    if min(depths) > TOUCH:
        nearness = 1 / depths[0], 1 / depths[1], 1 / depths[2]
        rows = _covered((a, b, c), nearness, sight.to_row, rows)
        first, end = _covered((a, b, c), nearness, sight.to_column, (tiles[0] * TILE_WIDTH, tiles[1] * TILE_WIDTH))
        if rows[0] >= rows[1] or first >= end:
            return
        tiles = first // TILE_WIDTH, (end - 1) // TILE_WIDTH + 1
    area, side = math.sqrt(dot(normal, normal)), math.copysign(1.0, gap)
    if abs(gap) <= TOUCH * area:
        return
    edges = _edge(view, side, a, b), _edge(view, side, b, c), _edge(view, side, c, a)
    if tiles[1] - tiles[0] > 2:
        tiles = within(within(within(tiles, edges[0]), edges[1]), edges[2])
    height = max(abs(dot(a, sight.up) + sight.eye_height), abs(dot(b, sight.up) + sight.eye_height))
    on_the_floor = max(height, abs(dot(c, sight.up) + sight.eye_height)) < _ON_THE_FLOOR
    plane = scaled(ray_along(view, normal), (_OVER_THE_FLOOR if on_the_floor else 1.0) / gap)
    coat = shade(color, brightness(view, Single(-side * dot(normal, sight.to_light) / area)))
    for tile in range(tiles[0], tiles[1]):
        if not is_hidden(canvas.least_nearness[tile], plane, tile):
            _draw_rows(canvas, tile, rows, (plane, edges[0], edges[1], edges[2]), coat)


@helper
def _edge(view: View, side: float, start: Vector, end: Vector) -> Ramp:
    return scaled(ray_along(view, cross(start, end)), side)


@helper
def _covered(corners: Corners, nearness: Vector, axis: Vector, limits: tuple[int, int]) -> tuple[int, int]:
    """Narrow a run of columns or rows to those whose centres lie within a triangle's span."""
    a, b, c = (
        dot(corners[0], axis) * nearness[0],
        dot(corners[1], axis) * nearness[1],
        dot(corners[2], axis) * nearness[2],
    )
    first, last = min(max(min(a, b, c) - _MARGIN, limits[0]), limits[1]), max(max(a, b, c) + _MARGIN, -1.0)
    return math.ceil(first), math.floor(min(last + 1, limits[1]))


@helper
def _draw_rows(
    canvas: Canvas, tile: int, rows: tuple[int, int], ramps: tuple[Ramp, Ramp, Ramp, Ramp], coat: np.uint32
) -> None:
    plane, a, b, c = in_tile(ramps[0], tile), in_tile(ramps[1], tile), in_tile(ramps[2], tile), in_tile(ramps[3], tile)
    nearness, paint, colored = canvas.nearness[tile], canvas.paint[tile], canvas.paint.size > 0
    for pixel in range(np.uint64(rows[0] * TILE_WIDTH), np.uint64(rows[1] * TILE_WIDTH)):
        near = at(plane, pixel)
        shows = (min(at(a, pixel), at(b, pixel), at(c, pixel)) >= 0) & (near > nearness[pixel])
        nearness[pixel] = nearness_if(shows, near, nearness[pixel])
        if colored:
            paint[pixel] = paint_if(shows, coat, paint[pixel])
    canvas.unsettled[tile] += rows[1] - rows[0]
