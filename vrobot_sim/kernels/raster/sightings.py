"""Finds the solids in a camera's view, and puts the nearest first so that they hide the others early."""

import math
from typing import NamedTuple

import numpy as np

from vrobot_sim.kernels.compiling import helper, hot_kernel
from vrobot_sim.kernels.raster.canvas import TILE_HEIGHT, TILE_WIDTH
from vrobot_sim.kernels.raster.ramps import column_of, offset_of
from vrobot_sim.kernels.records import FLOOR, Floats, Indexes, Record, Records
from vrobot_sim.kernels.vectors import Vector, dot

_SIGHTING = np.dtype(
    [
        ("first_band", "i4"),
        ("end_band", "i4"),
        ("first_tile", "i8"),
        ("end_tile", "i8"),
        ("nearness", "f4"),  # no part of it is nearer
        ("layer", "i4"),  # grows with the depth of its far side
        ("solid", "i4"),
    ],
    align=True,
)
_LAYERS = 128


class Lens(NamedTuple):
    """A pinhole camera, with its sizes in pixels, and the depths that it measures."""

    width: int
    height: int
    focal_length: float
    min_range: float
    max_range: float


class Sightings(NamedTuple):
    """Room for a list of the solids in view."""

    found: Records
    ordered: Records
    layer_starts: Indexes


def new_sightings(solid_count: int) -> Sightings:
    return Sightings(
        np.zeros(solid_count, _SIGHTING), np.zeros(solid_count, _SIGHTING), np.zeros(_LAYERS + 1, np.int64)
    )


@helper
def _extent(solid: Record, axis: Vector) -> float:
    """Return how far a solid's bounding box reaches from its centre along an axis."""
    extent = 0.0
    for index in range(3):
        extent += solid["half"][index] * abs(dot(column_of(solid["pose"], index), axis))
    return extent


@helper
def _pixels(middle: float, extent: float, nearest: float, farthest: float, size: int) -> tuple[int, int]:
    """Return the range of columns or rows that a box covers. Its place and extent come times the focal length."""
    low, high, centre = middle - extent, middle + extent, (size - 1) / 2
    first = centre + low * (nearest if low < 0 else farthest)
    last = centre + high * (nearest if high > 0 else farthest)
    return math.ceil(min(max(first - 0.01, 0.0), size)), math.floor(min(max(last + 1.01, 0.0), size))


@hot_kernel
def find_sightings(
    solids: Records, unseen: tuple[int, int], pose: Floats, lens: Lens, reach: float, sightings: Sightings
) -> int:
    """Fill `sightings.ordered` with what is along the +X of a pose, and return the count. All bodies must be placed.

    A range of solids is left out, and all that is deeper than `reach`.
    """
    forward, left, up, eye = column_of(pose, 0), column_of(pose, 1), column_of(pose, 2), column_of(pose, 3)
    focal, slope = lens.focal_length, lens.width / (2 * lens.focal_length)
    widening = math.sqrt(1 + slope * slope)
    starts = sightings.layer_starts
    starts[:] = 0
    count = 0
    for index in range(len(solids)):
        solid = solids[index]
        centre = offset_of(solid["pose"], eye)
        depth, right = dot(centre, forward), -dot(centre, left)
        if abs(right) > slope * depth + widening * solid["bound"] or unseen[0] <= index < unseen[1]:
            continue
        thickness = _extent(solid, forward)
        if depth + thickness <= 0 or depth - thickness > reach:
            continue
        nearest, farthest = 1 / max(depth - thickness, 1e-30), 1 / (depth + thickness)
        columns = _pixels(focal * right, focal * _extent(solid, left), nearest, farthest, lens.width)
        rows = _pixels(-focal * dot(centre, up), focal * _extent(solid, up), nearest, farthest, lens.height)
        if columns[0] >= columns[1] or rows[0] >= rows[1]:
            continue
        found = sightings.found[count]
        found["first_band"], found["end_band"] = rows[0] // TILE_HEIGHT, (rows[1] - 1) // TILE_HEIGHT + 1
        found["first_tile"], found["end_tile"] = columns[0] // TILE_WIDTH, (columns[1] - 1) // TILE_WIDTH + 1
        found["nearness"], found["solid"] = nearest, index
        # The floor goes first: until it is there, the tiles on the horizon hide nothing.
        found["layer"] = 0 if solid["category"] == FLOOR else int(min(10 * math.sqrt(depth + thickness), _LAYERS - 1))
        starts[found["layer"] + 1] += 1
        count += 1
    _order(sightings, count)
    return count


@helper
def _order(sightings: Sightings, count: int) -> None:
    """Finish a counting sort by layer."""
    starts = sightings.layer_starts
    for layer in range(_LAYERS):
        starts[layer + 1] += starts[layer]
    for index in range(count):
        layer = sightings.found[index]["layer"]
        sightings.ordered[starts[layer]] = sightings.found[index]
        starts[layer] += 1
