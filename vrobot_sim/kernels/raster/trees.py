"""Draws a mesh or a map into a band, from near to far, and passes over the nodes that are out of sight or hidden."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.raster.canvas import TILE_HEIGHT, TILE_WIDTH, Canvas, Tiles, least
from vrobot_sim.kernels.raster.ramps import View
from vrobot_sim.kernels.raster.shading import color_of
from vrobot_sim.kernels.raster.solids import draw_solid
from vrobot_sim.kernels.raster.triangles import Sight, draw_triangle
from vrobot_sim.kernels.records import BOX, MAP, Record, Scene
from vrobot_sim.kernels.trees import box_of, corners_of, next_node, tree_of
from vrobot_sim.kernels.vectors import (
    Vector,
    blend,
    box_extent,
    cross,
    dot,
    minus,
    offset_from,
    scaled,
    unturn,
    vector_of,
)

_ROWS_BEFORE_SETTLING = 2 * TILE_HEIGHT
_MARGIN = 0.01


@helper
def draw_tree(canvas: Canvas, view: View, tiles: Tiles, scene: Scene, solid: Record) -> None:
    nodes, triangles = tree_of(scene, solid)
    sight = _sight(view, solid)
    eye, index = sight.rays.eye, 0
    while index >= 0:
        node = nodes[index]
        centre, half = box_of(node)
        first, end = _showing(canvas, sight, tiles, minus(centre, eye), half)
        if first < end and node["count"] and solid["shape"] == MAP:
            draw_solid(canvas, view, (first, end), solid, (BOX, half, minus(eye, centre)))
        elif first < end:
            for number in range(node["first"], node["first"] + node["count"]):
                triangle = triangles[number]
                color = color_of(triangle) if triangle["has_color"] else color_of(solid)
                draw_triangle(canvas, sight, (first, end), corners_of(triangle), color)
        index = next_node(nodes, index, first < end, eye)


@helper
def _sight(view: View, solid: Record) -> Sight:
    pose, half = solid["pose"], vector_of(solid["half"])
    eye = unturn(pose, offset_from(pose, view.eye))
    own = View(eye, unturn(pose, view.per_column), unturn(pose, view.per_row), unturn(pose, view.first_ray), view.light)
    focal_squared = 1 / dot(own.per_column, own.per_column)
    forward = scaled(cross(own.per_column, own.per_row), focal_squared)
    to_column = blend(own.per_column, focal_squared, forward, -dot(own.first_ray, own.per_column) * focal_squared)
    to_row = blend(own.per_row, focal_squared, forward, -dot(own.first_ray, own.per_row) * focal_squared)
    outside = abs(eye[0]) > half[0] or abs(eye[1]) > half[1] or abs(eye[2]) > half[2]
    up, to_light = unturn(pose, (0.0, 0.0, 1.0)), unturn(pose, view.light.towards)
    return Sight(own, forward, to_column, to_row, to_light, up, view.eye[2], solid["closed"] and outside)


@helper
def _is_outside(centre: Vector, half: Vector, forward: Vector, axis: Vector, first: int, end: int) -> bool:
    """Say whether a box lies wholly before a run of columns or rows, or wholly after it."""
    before, after = blend(axis, 1.0, forward, _MARGIN - first), blend(axis, 1.0, forward, 1 - _MARGIN - end)
    return dot(centre, before) < -box_extent(half, before) or dot(centre, after) > box_extent(half, after)


@helper
def _showing(canvas: Canvas, sight: Sight, tiles: Tiles, centre: Vector, half: Vector) -> Tiles:
    """Narrow a run of tiles to those in which a box may show. Its centre is measured from the eye."""
    (first, end), forward = tiles, sight.forward
    if _is_outside(centre, half, forward, sight.to_row, 0, TILE_HEIGHT):
        return 0, 0
    depth, thickness = dot(centre, forward), box_extent(half, forward)
    if depth + thickness <= 0 or _is_outside(
        centre, half, forward, sight.to_column, first * TILE_WIDTH, end * TILE_WIDTH
    ):
        return 0, 0
    if depth <= thickness:
        return first, end
    nearness, column = 1 / (depth - thickness), dot(centre, sight.to_column) / depth
    spread = box_extent(half, blend(sight.to_column, 1.0, forward, -column)) * nearness + _MARGIN
    first = math.ceil(min(max(column - spread, first * TILE_WIDTH), end * TILE_WIDTH)) // TILE_WIDTH
    end = math.floor(max(min(column + spread, end * TILE_WIDTH - 1), -1)) // TILE_WIDTH + 1
    while first < end and _hides(canvas, first, nearness):
        first += 1
    while first < end and _hides(canvas, end - 1, nearness):
        end -= 1
    return first, end


@helper
def _hides(canvas: Canvas, tile: int, nearness: float) -> bool:
    if canvas.unsettled[tile] >= _ROWS_BEFORE_SETTLING:
        canvas.least_nearness[tile], canvas.unsettled[tile] = least(canvas.nearness[tile]), 0
    return bool(canvas.least_nearness[tile] > nearness)
