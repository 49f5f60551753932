"""One band of the picture, in tiles. A band stays in the processor's cache, and a tile is one vectorised loop."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.raster.ramps import Ramp

TILE_WIDTH, TILE_HEIGHT = 16, 16
TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT
_ROWS, _COLUMNS = np.indices((TILE_HEIGHT, TILE_WIDTH), np.float32).reshape(2, TILE_PIXELS).copy()
_RUN = np.dtype([("pixels", "u4", (TILE_WIDTH,))])  # copied whole, which a loop over pixels is not

Single = np.float32
"""Work for each pixel is in single precision. Constants must be too, or numba widens the whole loop."""
TileRamp = tuple[Single, Single, Single]
Tiles = tuple[int, int]
"""The first of a run of tiles, and the one after its last."""


class Canvas(NamedTuple):
    """What has been drawn in a band so far."""

    nearness: NDArray[np.float32]
    """For each tile and pixel, 1 / depth."""
    paint: NDArray[np.uint32]
    """For each tile and pixel, 0xBBGGRR. It is empty if no colour is wanted."""
    least_nearness: NDArray[np.float32]
    """For each tile. Nothing that is farther can show in it."""
    unsettled: NDArray[np.int32]
    """For each tile, how many rows of triangles were drawn since its least nearness was worked out."""
    line: NDArray[np.uint32]
    """Room for one row of pixels."""


def new_canvas(width: int, colored: bool) -> Canvas:
    tiles = -(-width // TILE_WIDTH)
    return Canvas(
        np.zeros((tiles, TILE_PIXELS), np.float32),
        np.zeros((tiles, TILE_PIXELS * colored), np.uint32),
        np.zeros(tiles, np.float32),
        np.zeros(tiles, np.int32),
        np.zeros(tiles * TILE_WIDTH, np.uint32),
    )


@helper
def fill(canvas: Canvas, nearness: Single, paint: np.uint32) -> None:
    for tile in range(len(canvas.nearness)):
        canvas.least_nearness[tile], canvas.unsettled[tile] = nearness, 0
        for pixel in range(TILE_PIXELS):
            canvas.nearness[tile, pixel] = nearness
        for pixel in range(canvas.paint.shape[1]):
            canvas.paint[tile, pixel] = paint


@helper
def nearness_if(shows: bool, new: Single, old: Single) -> Single:
    """Choose a pixel's nearness. The sum changes nothing, and is there for the reason that `beams.nearer` gives."""
    return (new if shows else old) + Single(0)


@helper
def paint_if(shows: bool, new: np.uint32, old: np.uint32) -> np.uint32:
    """As `nearness_if`. No paint has the highest bit."""
    return np.uint32((new if shows else old) & np.uint32(0x7FFF_FFFF))


@helper
def gather_row(tiles: NDArray[np.uint32], row: int, line: NDArray[np.uint32]) -> None:
    """Copy one row of pixels out of a band's tiles."""
    source, target = tiles.view(_RUN), line.view(_RUN)
    for tile in range(len(source)):
        target[tile] = source[tile, row]


@helper
def in_tile(ramp: Ramp, tile: int) -> TileRamp:
    return Single(ramp[0]), Single(ramp[1]), Single(ramp[2] + ramp[0] * (tile * TILE_WIDTH))


@helper
def at(ramp: TileRamp, pixel: int) -> Single:
    value: Single = ramp[0] * _COLUMNS[pixel] + ramp[1] * _ROWS[pixel] + ramp[2]
    return value


@helper
def _highest_in_first_tile(ramp: Ramp) -> float:
    return ramp[2] + max(ramp[0], 0.0) * (TILE_WIDTH - 1) + max(ramp[1], 0.0) * (TILE_HEIGHT - 1)


@helper
def within(tiles: Tiles, edge: Ramp) -> Tiles:
    """Narrow a run of tiles to those in which `edge` is anywhere positive."""
    first, end = tiles
    highest, step = _highest_in_first_tile(edge), edge[0] * TILE_WIDTH
    starts_inside, ends_inside = highest + step * first >= 0, highest + step * (end - 1) >= 0
    if first >= end or starts_inside == ends_inside:
        return first, end if starts_inside else first
    crossing = int(-highest / step)
    return (first, min(crossing + 1, end)) if starts_inside else (max(crossing + 1, first), end)


@helper
def is_hidden(least_nearness: Single, nearness: Ramp, tile: int) -> bool:
    """Say whether all of a tile is nearer than a ramp of nearness."""
    return bool(_highest_in_first_tile(nearness) + nearness[0] * (tile * TILE_WIDTH) < least_nearness)


@helper
def least(nearness: NDArray[np.float32]) -> Single:
    """Return the least of a tile. Positive floats sort as their bits do, and only a minimum of integers vectorises."""
    bits = Single(np.inf).view(np.int32)
    for pixel in range(TILE_PIXELS):
        bits = min(bits, Single(nearness[pixel]).view(np.int32))
    return np.int32(bits).view(np.float32)
