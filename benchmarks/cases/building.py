import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchmarks import scene as s
from benchmarks.measuring import Row, race, require_agreement
from benchmarks.with_vrobot import Vrobot, make_robot
from vrobot_sim import Simulation

_CELLS, _RESOLUTION = 4000, 0.05
_ROOM, _DOOR = 200, 24
"""In cells."""
_SWEEPS_AT_EACH_PLACE = 100


def _walls() -> NDArray[np.bool_]:
    """Return rooms with doors and furniture, as ragged and speckled as SLAM draws them."""
    random = np.random.default_rng(0)
    along = np.arange(_CELLS) % _ROOM
    line, solid = along < 2, abs(along - _ROOM // 2) > _DOOR // 2
    walls: NDArray[np.bool_] = np.outer(line, solid) | np.outer(solid, line)
    for row, column, rows, columns in random.integers((0, 0, 6, 6), (_CELLS, _CELLS, 20, 20), (10_000, 4)):
        walls[row : row + rows, column : column + columns] = True
    edges = np.logical_or.reduce([np.roll(walls, step, axis) for step in (-1, 1) for axis in (0, 1)])
    chance = random.random(walls.shape, np.float32)
    return np.asarray(walls | (edges & (chance < 0.3)) | (chance < 1e-4))


def _places(walls: NDArray[np.bool_]) -> list[s.Place]:
    random = np.random.default_rng(1)
    cells = (cell for cell in random.integers(300, _CELLS - 300, (100, 2)))
    clear = [(column, row) for row, column in cells if not walls[row - 5 : row + 6, column - 5 : column + 6].any()]
    return [s.Place(*(np.add(cell, random.random(2)) * _RESOLUTION), random.uniform(-3, 3)) for cell in clear[:12]]


def _plain_ranges(walls: NDArray[np.bool_], place: s.Place) -> NDArray[np.float64]:
    """Try every beam on every occupied cell within range."""
    corners = np.argwhere(walls)[:, ::-1] * _RESOLUTION - place[:2]
    corners = corners[np.hypot(*corners.T) < s.LIDAR_RANGE + 1]
    ranges = []
    for bearing in place.heading + np.linspace(-math.pi, math.pi, s.BEAMS, endpoint=False):
        crossings = np.array([corners, corners + _RESOLUTION]) / (math.cos(bearing), math.sin(bearing))
        enter, leave = crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
        ranges.append(enter[(enter > 0) & (enter <= leave) & (enter <= s.LIDAR_RANGE)].min(initial=math.inf))
    return np.nan_to_num(ranges, posinf=0)


def _sweep(simulation: Simulation, places: Sequence[s.Place]) -> None:
    """Turn a little between sweeps, so that the processor cannot learn one by heart."""
    robot = simulation.robot
    robot.drive(0, s.TURN_RATE)
    for place in places:
        robot.set_pose(*place)
        for _ in range(_SWEEPS_AT_EACH_PLACE):
            simulation.step()
            robot.get_lidar_scan("Lidar")


def building(repeats: int) -> Iterator[Row]:
    """A sweep in a map of 4,000 x 4,000 cells, against one in the room; and loading that map."""
    walls = _walls()
    places, room = _places(walls), Vrobot(s.make_scene())
    with TemporaryDirectory() as folder:
        Image.fromarray(np.where(walls[::-1], 0, 254).astype(np.uint8)).save(Path(folder, "map.pgm"))
        keys = f"resolution: {_RESOLUTION}, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196"
        Path(folder, "map.yaml").write_text(f"{{image: map.pgm, {keys}}}")
        start = {"position": [f"{places[0].x} m", f"{places[0].y} m"]}
        loads = []
        for _ in range(3):
            began = time.perf_counter()
            simulation = Simulation.load(make_robot(), world={"map": f"{folder}/map.yaml", "start": start})
            loads.append(time.perf_counter() - began)
    ranges, robot = [], simulation.robot
    for place in places:
        robot.set_pose(*place)
        ranges.append((robot.get_lidar_scan("Lidar"), _plain_ranges(walls, place)))
    require_agreement("ranges", ranges, tolerance=1e-9)
    result = race(lambda: _sweep(room.simulation, room.scene.places), lambda: _sweep(simulation, places), repeats)
    in_room, in_map = (f"{1e6 * seconds / len(places) / _SWEEPS_AT_EACH_PLACE:.1f} µs" for seconds in result[:2])
    yield Row("A sweep in a map of 4,000 x 4,000 cells", in_map, f"The room: {in_room}", result.ratio("times the cost"))
    yield Row("Loading that map", f"{sorted(loads)[1]:.2f} s ({min(loads):.2f} to {max(loads):.2f})")
