"""Draws a whole picture, one band at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.kernels.compiling import helper, hot_kernel, kernel, release_python, resume_python
from vrobot_sim.kernels.noise import normal
from vrobot_sim.kernels.raster.canvas import TILE_HEIGHT, Canvas, Single, fill, gather_row
from vrobot_sim.kernels.raster.ramps import Light, View, column_of
from vrobot_sim.kernels.raster.shading import paint_sky
from vrobot_sim.kernels.raster.sightings import Lens
from vrobot_sim.kernels.raster.solids import draw_solid
from vrobot_sim.kernels.raster.trees import draw_tree
from vrobot_sim.kernels.records import MESH, Floats, Records, Scene
from vrobot_sim.kernels.vectors import blend, offset_from, scaled, unturn, vector_of

Colors = NDArray[np.uint8]
Depths = NDArray[np.float32]


@hot_kernel
def draw_picture(
    scene: Scene,
    pose: Floats,
    lens: Lens,
    light: Light,
    sightings: Records,
    canvas: Canvas,
    share: tuple[int, int],
    colors: Colors,
    depths: Depths,
) -> None:
    """Draw what `find_sightings` found. With a `share` of (i, n), it draws every nth band from band i.

    `colors` is (height, 3 * width) and `depths` is (height, width). Either may have no rows, to save its work.
    """
    python = release_python() if share[1] > 1 else 0
    for first_row in range(share[0] * TILE_HEIGHT, lens.height, share[1] * TILE_HEIGHT):
        view, rows = _view(pose, lens, light, first_row), slice(first_row, first_row + TILE_HEIGHT)
        _draw_band(canvas, view, first_row // TILE_HEIGHT, scene, sightings)
        if len(colors):
            paint_sky(canvas, view)
        _write_colors(canvas, colors[rows])
        _write_depths(canvas, lens, depths[rows])
    if share[1] > 1:
        resume_python(python)


@kernel
def add_depth_noise(depths: Depths, lens: Lens, noise: float, key: int, step: int) -> None:
    """Disturb the valid readings of a flattened depth picture. They stay within range."""
    for pixel in range(len(depths)):
        if math.isfinite(depths[pixel]):
            depths[pixel] = min(max(depths[pixel] + noise * normal(key, step, pixel), lens.min_range), lens.max_range)


@helper
def _view(pose: Floats, lens: Lens, light: Light, first_row: int) -> View:
    per_column = scaled(column_of(pose, 1), -1 / lens.focal_length)
    per_row = scaled(column_of(pose, 2), -1 / lens.focal_length)
    off_axis = blend(per_column, -(lens.width - 1) / 2, per_row, first_row - (lens.height - 1) / 2)
    return View(column_of(pose, 3), per_column, per_row, blend(column_of(pose, 0), 1.0, off_axis, 1.0), light)


@helper
def _draw_band(canvas: Canvas, view: View, band: int, scene: Scene, sightings: Records) -> None:
    fill(canvas, Single(0), np.uint32(0))
    for index in range(len(sightings)):
        sighting = sightings[index]
        if sighting["first_band"] <= band < sighting["end_band"]:
            first, end = sighting["first_tile"], sighting["end_tile"]
            while first < end and canvas.least_nearness[first] > sighting["nearness"]:
                first += 1
            if first < end:
                solid = scene.solids[sighting["solid"]]
                if solid["shape"] >= MESH:
                    draw_tree(canvas, view, (first, end), scene, solid)
                else:
                    eye = unturn(solid["pose"], offset_from(solid["pose"], view.eye))
                    draw_solid(canvas, view, (first, end), solid, (int(solid["shape"]), vector_of(solid["half"]), eye))


@helper
def _write_colors(canvas: Canvas, colors: Colors) -> None:
    for row in range(len(colors)):
        gather_row(canvas.paint, row, canvas.line)
        line, out = canvas.line, colors[row]
        for column in range(len(out) // 3):
            paint = line[column]
            out[3 * column], out[3 * column + 1], out[3 * column + 2] = paint, paint >> 8, paint >> 16


@helper
def _write_depths(canvas: Canvas, lens: Lens, depths: Depths) -> None:
    nearest, farthest = Single(lens.min_range), Single(lens.max_range)
    for row in range(len(depths)):
        gather_row(canvas.nearness.view(np.uint32), row, canvas.line)
        line, out = canvas.line.view(np.float32), depths[row]
        for column in range(len(out)):
            depth = Single(1) / line[column]
            out[column] = Single(-np.inf) if depth < nearest else Single(np.inf) if depth > farthest else depth
