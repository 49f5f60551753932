"""Drawing a scene through a lens, on as many threads as the picture is worth."""

import math

import numpy as np

from vrobot_sim.design.links import Transform
from vrobot_sim.kernels.frames import place_bodies
from vrobot_sim.kernels.raster.canvas import Canvas, new_canvas
from vrobot_sim.kernels.raster.picture import Colors, Depths, draw_picture
from vrobot_sim.kernels.raster.ramps import Light
from vrobot_sim.kernels.raster.sightings import Lens, find_sightings, new_sightings
from vrobot_sim.kernels.records import Scene
from vrobot_sim.sim.threads import share_count, share_out

_LEAST_PIXELS_FOR_A_THREAD = 75_000


class Painter:
    """Keeps the room that the rasteriser works in."""

    def __init__(self, lens: Lens) -> None:
        self._lens, self._sightings = lens, new_sightings(0)
        self._canvases: dict[bool, list[Canvas]] = {False: [], True: []}
        """One for each thread, by whether it has colour."""

    def draw(
        self, scene: Scene, light: Light, pose: Transform, unseen: range, colored: bool, deep: bool
    ) -> tuple[Colors, Depths]:
        """Draw what is along the +X of a pose, but for the solids `unseen`. An unwanted picture has no rows."""
        lens, canvases = self._lens, self._canvases[colored]
        if len(self._sightings.found) < len(scene.solids):
            self._sightings = new_sightings(len(scene.solids))
        place_bodies(scene)
        reach = math.inf if colored else lens.max_range
        count = find_sightings(scene.solids, (unseen.start, unseen.stop), pose, lens, reach, self._sightings)
        colors = np.empty((lens.height * colored, lens.width, 3), np.uint8)
        depths = np.empty((lens.height * deep, lens.width), np.float32)
        shares = share_count(lens.width * lens.height, _LEAST_PIXELS_FOR_A_THREAD)
        canvases += [new_canvas(lens.width, colored) for _ in range(len(canvases), shares)]
        seen, rows = self._sightings.ordered[:count], colors.reshape(-1, 3 * lens.width)

        def work(share: int) -> None:
            draw_picture(scene, pose, lens, light, seen, canvases[share], (share, shares), rows, depths)

        share_out(work, shares)
        return colors, depths
