"""Curved patches: the sides of cylinders and cones, and spheres or halves of them. Each is solved, not faceted."""

import math
from typing import NamedTuple

import numpy as np

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.raster.canvas import (
    TILE_PIXELS,
    Canvas,
    Single,
    Tiles,
    at,
    in_tile,
    is_hidden,
    least,
    nearness_if,
    paint_if,
    within,
)
from vrobot_sim.kernels.raster.ramps import Color, Ramp, View, ray_along
from vrobot_sim.kernels.raster.shading import brightness, shade
from vrobot_sim.kernels.vectors import Vector, blend, dot, scaled


class Axis(NamedTuple):
    """A round solid's frame, turned about its Z so that the eye is at (-distance, 0, eye_z)."""

    x: Vector
    y: Vector
    z: Vector
    distance: float
    eye_z: float
    radius: float
    """Of the solid, at its widest."""


class Curve(NamedTuple):
    """The surface x² + y² + bend (z - centre)² = radius², from `bottom` to `top`."""

    bend: float
    radius: float
    centre: float
    bottom: float
    top: float


@helper
def _bound(tiles: Tiles, rays: tuple[Ramp, Ramp, Ramp], axis: Axis, curve: Curve) -> tuple[Tiles, Ramp]:
    """Return the tiles that the cylinder around a patch may cover, and a nearness that it does not exceed."""
    front, back = axis.distance - axis.radius, axis.distance + axis.radius
    if front <= 0:
        return tiles, (0.0, 0.0, math.inf)
    x, y, z = rays
    tangent, top, bottom = math.sqrt(front * back), curve.top - axis.eye_z, curve.bottom - axis.eye_z
    for edge in (
        blend(x, axis.radius, y, tangent),
        blend(x, axis.radius, y, -tangent),
        blend(x, max(top / front, top / back), z, -1.0),
        blend(x, -min(bottom / front, bottom / back), z, 1.0),
    ):
        tiles = within(tiles, edge)
    return tiles, scaled(x, 1 / front)


@helper
def draw_curved(canvas: Canvas, view: View, tiles: Tiles, axis: Axis, curve: Curve, color: Color) -> None:
    """Draw the outside of a patch.

    A ray meets it where c nearness² + 2 b nearness + a = 0. The discriminant is written with cross products, and the
    root without a difference, so that single precision is enough both far from the surface and next to it.
    """
    rays = ray_along(view, axis.x), ray_along(view, axis.y), ray_along(view, axis.z)
    tiles, nearest = _bound(tiles, rays, axis, curve)
    height = axis.eye_z - curve.centre
    skew = blend(rays[2], axis.distance, rays[0], height)
    power = axis.distance**2 + curve.bend * height**2
    bend, radius2, eye_power = Single(curve.bend), Single(curve.radius**2), Single(power)
    eye_x, eye_z, c = Single(-axis.distance), Single(height), Single(power - curve.radius**2)
    bottom, top = Single(curve.bottom - axis.eye_z), Single(curve.top - axis.eye_z)
    towards = view.light.towards
    light = Single(dot(axis.x, towards)), Single(dot(axis.y, towards)), Single(dot(axis.z, towards))
    colored = canvas.paint.size > 0

    for tile in range(tiles[0], tiles[1]):
        if is_hidden(canvas.least_nearness[tile], nearest, tile):
            continue
        nearness, paint = canvas.nearness[tile], canvas.paint[tile]
        x_ramp, y_ramp, z_ramp = in_tile(rays[0], tile), in_tile(rays[1], tile), in_tile(rays[2], tile)
        skew_ramp = in_tile(skew, tile)
        for pixel in range(TILE_PIXELS):
            x, y, z, cross = at(x_ramp, pixel), at(y_ramp, pixel), at(z_ramp, pixel), at(skew_ramp, pixel)
            a, b = x * x + y * y + bend * z * z, eye_x * x + bend * eye_z * z
            root = np.sqrt(radius2 * a - eye_power * y * y - bend * cross * cross)  # NaN, for a miss, fails each test
            near = (root - b if b < Single(0) else -a) / (c if b < Single(0) else root + b)
            shows = (near > nearness[pixel]) & (bottom * near <= z) & (z <= top * near)
            nearness[pixel] = nearness_if(shows, near, nearness[pixel])
            if colored:
                normal_x, normal_z = eye_x * near + x, bend * (eye_z * near + z)
                length = np.sqrt(normal_x * normal_x + y * y + normal_z * normal_z + Single(1e-30))
                facing = (normal_x * light[0] + y * light[1] + normal_z * light[2]) / length
                coat = shade(color, brightness(view, facing))
                paint[pixel] = paint_if(shows, coat, paint[pixel])
        canvas.least_nearness[tile] = least(nearness)
