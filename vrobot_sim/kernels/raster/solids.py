"""Splits each shape of solid into patches. A new shape is one more branch of `draw_solid`."""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.hits import Vector, dot, hit_shape
from vrobot_sim.kernels.raster.canvas import Canvas, Single, Tiles, fill
from vrobot_sim.kernels.raster.curved import Axis, Curve, draw_curved
from vrobot_sim.kernels.raster.flat import TOUCH, Flat, draw_flat
from vrobot_sim.kernels.raster.ramps import View, column_of, mix, offset_of, scale
from vrobot_sim.kernels.raster.shading import BURIED, Color, shade
from vrobot_sim.kernels.records import BOX, CAPSULE, CONE, CYLINDER, SPHERE, Record

_OVERLAP = 5e-7
"""Patches grow by this share of their distance, so that rounding opens no crack between them."""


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
    axis = Axis(mix(cos, x, sin, y), mix(-sin, x, cos, y), z, distance, eye[2], solid["half"][0])
    for index in range(3 if solid["shape"] == CAPSULE else 1):
        draw_curved(canvas, view, tiles, axis, _curve(solid, index, overlap), _color(solid))


@helper
def _draw_faces(canvas: Canvas, view: View, tiles: Tiles, solid: Record, eye: Vector, overlap: float) -> None:
    pose, half, shape = solid["pose"], solid["half"], solid["shape"]
    for z in range(3):
        has_face = shape == BOX or (z == 2 and (shape == CYLINDER or (shape == CONE and eye[z] < 0)))
        if has_face and abs(eye[z]) >= half[z] - TOUCH:
            x, y, normal = (z + 1) % 3, (z + 2) % 3, scale(math.copysign(1.0, eye[z]), column_of(pose, z))
            face = Flat(
                centre=mix(1.0, offset_of(pose, view.eye), half[z], normal),
                x_axis=column_of(pose, x),
                y_axis=column_of(pose, y),
                normal=normal,
                half_x=half[x] + overlap,
                half_y=half[y] + overlap,
                is_disc=shape != BOX,
                grid_spacing=solid["grid_spacing"] if z == 2 else 0.0,
            )
            draw_flat(canvas, view, tiles, face, _color(solid))


@helper
def _color(solid: Record) -> Color:
    return Single(solid["color"][0]), Single(solid["color"][1]), Single(solid["color"][2])


@helper
def _holds(solid: Record, eye: Vector) -> bool:
    half = solid["half"][0] - TOUCH, solid["half"][1] - TOUCH, solid["half"][2] - TOUCH
    in_box = abs(eye[0]) < half[0] and abs(eye[1]) < half[1] and abs(eye[2]) < half[2]
    return bool(in_box and hit_shape(solid["shape"], eye, (1.0, 0.0, 0.0), half) == 0)


@helper
def draw_solid(canvas: Canvas, view: View, tiles: Tiles, solid: Record) -> None:
    """Draw a solid into a run of tiles. From inside it there is nothing else, at a depth of 0, as for a lidar."""
    pose = solid["pose"]
    centre = offset_of(pose, view.eye)
    eye = -dot(centre, column_of(pose, 0)), -dot(centre, column_of(pose, 1)), -dot(centre, column_of(pose, 2))
    if _holds(solid, eye):
        fill(canvas, Single(math.inf), shade(_color(solid), BURIED))
        return
    overlap = _OVERLAP * (abs(eye[0]) + abs(eye[1]) + abs(eye[2]) + solid["bound"])
    _draw_faces(canvas, view, tiles, solid, eye, overlap)
    if solid["shape"] != BOX:
        _draw_curves(canvas, view, tiles, solid, eye, overlap)
