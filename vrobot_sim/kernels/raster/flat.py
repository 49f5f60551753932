"""Flat patches: the faces of boxes, and the ends of cylinders and cones."""

from typing import NamedTuple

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
from vrobot_sim.kernels.raster.ramps import Color, View, ray_along
from vrobot_sim.kernels.raster.shading import BARE_FLOOR, brightness, paint_grid, shade
from vrobot_sim.kernels.vectors import Vector, blend, dot, scaled

TOUCH = 1e-9
"""An eye this close to a surface, such as that of a camera at the floor's own height, is just outside it."""


class Flat(NamedTuple):
    """A rectangle, or the disc inside it."""

    centre: Vector
    """From the eye."""
    x_axis: Vector
    y_axis: Vector
    normal: Vector
    half_x: float
    half_y: float
    is_disc: bool
    grid_spacing: float


@helper
def draw_flat(canvas: Canvas, view: View, tiles: Tiles, flat: Flat, color: Color) -> None:
    """Draw the side of a patch that its normal points out of."""
    gap = min(dot(flat.centre, flat.normal), -TOUCH)
    plane = scaled(ray_along(view, flat.normal), 1 / gap)
    # Where a ray meets the plane, times nearness: first in metres from the centre, then from -1 to 1 over the patch.
    x_metres = blend(ray_along(view, flat.x_axis), 1.0, plane, -dot(flat.centre, flat.x_axis))
    y_metres = blend(ray_along(view, flat.y_axis), 1.0, plane, -dot(flat.centre, flat.y_axis))
    across, along = scaled(x_metres, 1 / flat.half_x), scaled(y_metres, 1 / flat.half_y)
    for side in (-1.0, 1.0):
        tiles = within(within(tiles, blend(plane, 1.0, across, side)), blend(plane, 1.0, along, side))

    colored, ruled = canvas.paint.size > 0, flat.grid_spacing > 0
    lit = brightness(view, Single(dot(flat.normal, view.light.towards)))
    coat = BARE_FLOOR if ruled else shade(color, lit)
    for tile in range(tiles[0], tiles[1]):
        if is_hidden(canvas.least_nearness[tile], plane, tile):
            continue
        nearness, paint = canvas.nearness[tile], canvas.paint[tile]
        near_ramp, x_ramp, y_ramp = in_tile(plane, tile), in_tile(across, tile), in_tile(along, tile)
        for pixel in range(TILE_PIXELS):
            near, x, y = at(near_ramp, pixel), at(x_ramp, pixel), at(y_ramp, pixel)
            inside = x * x + y * y <= near * near if flat.is_disc else max(abs(x), abs(y)) <= near
            shows = inside & (near > nearness[pixel])
            nearness[pixel] = nearness_if(shows, near, nearness[pixel])
            if colored:
                paint[pixel] = paint_if(shows, coat, paint[pixel])
        canvas.least_nearness[tile] = least(nearness)
        if colored and ruled:
            cells = 1 / flat.grid_spacing
            paint_grid(paint, tile, (plane, scaled(x_metres, cells), scaled(y_metres, cells)), color, lit)
