"""How things look: the light, the sky and the floor's grid."""

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.raster.canvas import (
    TILE_HEIGHT,
    TILE_PIXELS,
    TILE_WIDTH,
    Canvas,
    Single,
    TileRamp,
    at,
    in_tile,
    paint_if,
)
from vrobot_sim.kernels.raster.ramps import Color, Ramp, View, ray_along
from vrobot_sim.kernels.records import Record

BURIED = Single(0.15)
"""The share of a solid's colour that fills the picture of a camera inside it."""

_LINE_WIDTH = Single(0.024)  # as a share of the grid's spacing
_LINE_DARKNESS = Single(0.42)

BARE_FLOOR = np.uint32(1 << 24)
"""The paint of a pixel that waits for `paint_grid`."""

_ZERO, _HALF, _ONE = Single(0), Single(0.5), Single(1)


@helper
def color_of(thing: Record) -> Color:
    return Single(thing["color"][0]), Single(thing["color"][1]), Single(thing["color"][2])


@helper
def brightness(view: View, facing_light: Single) -> Single:
    """Return the share of its colour that a surface shows, given the dot product of its normal and the light."""
    return max(min(Single(view.light.ambient) + facing_light, _ONE), _ZERO)


@helper
def _pack(red: Single, green: Single, blue: Single) -> np.uint32:
    return np.uint32(np.int32(red) | np.int32(green) << 8 | np.int32(blue) << 16)


@helper
def shade(color: Color, share: Single) -> np.uint32:
    return _pack(color[0] * share, color[1] * share, color[2] * share)


@helper
def paint_sky(canvas: Canvas, view: View) -> None:
    """Fill the pixels in which nothing was drawn, from one colour at the horizon and below it to another overhead."""
    rays = ray_along(view, (1.0, 0.0, 0.0)), ray_along(view, (0.0, 1.0, 0.0)), ray_along(view, (0.0, 0.0, 1.0))
    horizon, zenith = view.light.horizon, view.light.zenith
    for tile in range(len(canvas.paint)):
        if canvas.least_nearness[tile] > 0:
            continue
        nearness, paint = canvas.nearness[tile], canvas.paint[tile]
        ray_x, ray_y, ray_z = in_tile(rays[0], tile), in_tile(rays[1], tile), in_tile(rays[2], tile)
        for pixel in range(TILE_PIXELS):
            x, y, z = at(ray_x, pixel), at(ray_y, pixel), max(at(ray_z, pixel), _ZERO)
            blue = z / (z + _HALF * np.sqrt(x * x + y * y) + Single(1e-9))
            sky = _pack(
                horizon[0] + blue * (zenith[0] - horizon[0]),
                horizon[1] + blue * (zenith[1] - horizon[1]),
                horizon[2] + blue * (zenith[2] - horizon[2]),
            )
            paint[pixel] = paint_if(nearness[pixel] <= _ZERO, sky, paint[pixel])


@helper
def _line_cover(cells: TileRamp, nearness: TileRamp, depth: Single, pixel: int) -> Single:
    """Return the share of a pixel that one set of lines covers. Far away, it tends to the lines' share of the floor."""
    place = at(cells, pixel) * depth
    blur = (abs(cells[0] - place * nearness[0]) + abs(cells[1] - place * nearness[1])) * depth
    blur = min(blur, _ONE - _LINE_WIDTH)
    overlap = _HALF * (_LINE_WIDTH + blur) - abs(place - np.rint(place))
    cover: Single = max(min(overlap, _LINE_WIDTH, blur), _ZERO) / blur
    return cover


@helper
def _is_between_lines(cells: TileRamp, nearness: TileRamp) -> bool:
    """Say whether a tile, with a margin of a pixel, lies between two of one set of lines."""
    low, high = Single(np.inf), Single(-np.inf)
    for column in (Single(-1), Single(TILE_WIDTH)):
        for row in (Single(-1), Single(TILE_HEIGHT)):
            near = nearness[0] * column + nearness[1] * row + nearness[2]
            if near <= 0:
                return False
            place = (cells[0] * column + cells[1] * row + cells[2]) / near
            low, high = min(low, place), max(high, place)
    return bool(np.floor(low - _HALF * _LINE_WIDTH) == np.floor(high + _HALF * _LINE_WIDTH))


@helper
def paint_grid(paint: NDArray[np.uint32], tile: int, ramps: tuple[Ramp, Ramp, Ramp], color: Color, lit: Single) -> None:
    """Paint the bare floor in a tile. The ramps are nearness, and X and Y in grid cells times nearness."""
    nearness, x, y = in_tile(ramps[0], tile), in_tile(ramps[1], tile), in_tile(ramps[2], tile)
    if _is_between_lines(x, nearness) and _is_between_lines(y, nearness):
        plain = shade(color, lit)
        for pixel in range(TILE_PIXELS):
            paint[pixel] = paint_if(paint[pixel] == BARE_FLOOR, plain, paint[pixel])
        return
    for pixel in range(TILE_PIXELS):
        depth = _ONE / at(nearness, pixel)
        cover = max(_line_cover(x, nearness, depth, pixel), _line_cover(y, nearness, depth, pixel))
        floor = shade(color, lit * (_ONE - _LINE_DARKNESS * cover))
        paint[pixel] = paint_if(paint[pixel] == BARE_FLOOR, floor, paint[pixel])
