"""Splits each shape of solid into patches. A new shape is one more branch of `draw_solid`."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.hits import hit_shape
from vrobot_sim.kernels.raster.canvas import Canvas, Single, Tiles, fill
from vrobot_sim.kernels.raster.curved import Axis, Curve, draw_curved
from vrobot_sim.kernels.raster.flat import TOUCH, Flat, draw_flat
from vrobot_sim.kernels.raster.ramps import View, column_of
from vrobot_sim.kernels.raster.shading import BURIED, color_of, shade
from vrobot_sim.kernels.records import BOX, CAPSULE, CONE, CYLINDER, SPHERE, Record
from vrobot_sim.kernels.vectors import Vector, blend, out_of, plane_of, scaled

_OVERLAP = 5e-7
"""Patches grow by this share of their distance, so that rounding opens no crack between them."""

Block = tuple[int, Vector, Vector]
"""A shape, its half size, and where the eye is from its centre, along the axes of its solid."""


@helper
def _curve(solid: Record, index: int, overlap: float) -> Curve:
    """Return the side of a round solid for an index of 0, and the ends of a capsule for 1 and 2."""
    radius, half = solid["half"][0], solid["half"][2]
    end = half + overlap
    if solid["shape"] == SPHERE:
        return Curve(1.0, radius, 0.0, -end, end)
    if solid["shape"] == CONE:
        return Curve(-((radius / (2 * half)) ** 2), 0.0, half, -end, half)
    straight = half - radius if solid["shape"] == CAPSULE else half
    if index == 0:
        return Curve(0.0, radius, 0.0, -straight - overlap, straight + overlap)
    if index == 1:
        return Curve(1.0, radius, straight, straight - overlap, end)
    return Curve(1.0, radius, -straight, -end, overlap - straight)


@helper
def _draw_curves(canvas: Canvas, view: View, tiles: Tiles, solid: Record, eye: Vector, overlap: float) -> None:
    x, y, z = column_of(solid["pose"], 0), column_of(solid["pose"], 1), column_of(solid["pose"], 2)
    distance = math.sqrt(eye[0] ** 2 + eye[1] ** 2)
    cos, sin = (-eye[0] / distance, -eye[1] / distance) if distance > 0 else (1.0, 0.0)
    axis = Axis(blend(x, cos, y, sin), blend(x, -sin, y, cos), z, distance, eye[2], solid["half"][0])
    for index in range(3 if solid["shape"] == CAPSULE else 1):
        draw_curved(canvas, view, tiles, axis, _curve(solid, index, overlap), color_of(solid))


@helper
def _draw_faces(canvas: Canvas, view: View, tiles: Tiles, solid: Record, block: Block, overlap: float) -> None:
    pose, (shape, half, eye) = solid["pose"], block
    for z in range(3):
        has_face = shape == BOX or (z == 2 and (shape == CYLINDER or (shape == CONE and eye[z] < 0)))
        if has_face and abs(eye[z]) >= half[z] - TOUCH:
            x, y, normal = (z + 1) % 3, (z + 2) % 3, scaled(column_of(pose, z), math.copysign(1.0, eye[z]))
            face = Flat(
                centre=blend(out_of(plane_of(pose), eye), -1.0, normal, half[z]),
                x_axis=column_of(pose, x),
                y_axis=column_of(pose, y),
                normal=normal,
                half_x=half[x] + overlap,
                half_y=half[y] + overlap,
                is_disc=shape != BOX,
                grid_spacing=solid["grid_spacing"] if z == 2 else 0.0,
            )
            draw_flat(canvas, view, tiles, face, color_of(solid))


@helper
def _holds(block: Block) -> bool:
    shape, size, eye = block
    half = size[0] - TOUCH, size[1] - TOUCH, size[2] - TOUCH
    in_box = abs(eye[0]) < half[0] and abs(eye[1]) < half[1] and abs(eye[2]) < half[2]
    return bool(in_box and hit_shape(shape, eye, (1.0, 0.0, 0.0), half) == 0)


@helper
def draw_solid(canvas: Canvas, view: View, tiles: Tiles, solid: Record, block: Block) -> None:
    """Draw a solid, or a block of a map. From inside it there is nothing else, at a depth of 0, as for a lidar."""
    shape, half, eye = block
    if _holds(block):
        fill(canvas, Single(math.inf), shade(color_of(solid), BURIED))
        return
    overlap = _OVERLAP * (abs(eye[0]) + abs(eye[1]) + abs(eye[2]) + half[0] + half[1] + half[2])
    _draw_faces(canvas, view, tiles, solid, block, overlap)
    if shape != BOX:
        _draw_curves(canvas, view, tiles, solid, eye, overlap)
