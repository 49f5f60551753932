"""The scene in ir-sim, with no plots or log, and with a sweep only when one is due."""

import ctypes
import io
import math
import platform
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from ruamel.yaml import YAML

from benchmarks import scene as s
from benchmarks.outlines import circle, outlines

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def _keep_freed_memory() -> None:
    """Otherwise a third of ir-sim's time goes on page faults, for the large arrays that each sweep makes anew."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)


def _polygon(corners: NDArray[np.float64]) -> dict[str, object]:
    return {"name": "polygon", "vertices": corners.tolist()}


def _obstacles(scene: s.Scene, robots: int) -> list[dict[str, object]]:
    """Join the obstacles, since each step visits every object: all into one, or for a fleet into 3 x 3 tiles."""
    parts = defaultdict(list)
    for place, corners in outlines(scene):
        tile = tuple(math.floor((each / scene.side + 0.5) * 3) for each in (place.x, place.y))
        parts[tile if robots > 1 else ()].append({**_polygon(corners), "pose": list(place)})
    return [{"shape": {"name": "compound", "parts": each}, "state": [0, 0, 0]} for each in parts.values()]


def _robot(place: s.Place) -> dict[str, object]:
    gap = math.tau / s.BEAMS
    # Its fan has a beam at both ends, and is centred on the mount's heading.
    fan = {"number": s.BEAMS, "angle_range": math.tau - gap, "offset": [0, 0, -gap / 2]}
    return {
        "kinematics": {"name": "diff"},
        "shape": _polygon(circle(s.ROBOT_RADIUS)),
        "state": list(place),
        "vel_max": [s.SPEED, s.TURN_RATE],
        "sensors": [{"name": "lidar2d", "range_max": s.LIDAR_RANGE, **fan}],
    }


class Irsim:
    """Robots that drive in circles, from the first of the scene's places, and see each other."""

    def __init__(self, scene: s.Scene, robots: int = 1) -> None:
        with redirect_stdout(io.StringIO()):  # it lists the window systems that it lacks
            import irsim

        _keep_freed_memory()
        self.scene = scene
        world = {
            "world": {"step_time": 1 / s.STEP_RATE, "collision_mode": "stop"},
            "robot": [_robot(place) for place in scene.places[:robots]],
            "obstacle": _obstacles(scene, robots),
        }
        with TemporaryDirectory() as folder:
            path = Path(folder, "world.yaml")
            YAML(typ="safe").dump(world, path)
            self._world = irsim.make(str(path), headless=True, log_level="ERROR")
        self._robots = self._world.robot_list
        self._speeds = [np.array([[s.SPEED], [s.TURN_RATE]])] * robots
        for robot in self._robots:
            robot.sensors = []  # or each step would take a sweep, whatever the lidar's `scan_time`

    def put(self, *places: s.Place) -> None:
        """Move each robot to a place."""
        for robot, place in zip(self._robots, places, strict=True):
            robot.set_state(list(place))

    def positions(self) -> NDArray[np.float64]:
        return np.array([robot.state[:2, 0] for robot in self._robots])

    def drive(self, sweeps: int) -> None:
        """Step, and read every sweep."""
        for _ in range(sweeps):
            for _ in range(s.STEPS_PER_SWEEP):
                self._world.step(self._speeds)
            self._sweep()

    def _sweep(self) -> list[dict]:
        for robot in self._robots:
            robot.lidar.step(robot.state)
        return [robot.get_lidar_scan() for robot in self._robots]

    def ranges(self) -> NDArray[np.float64]:
        """Return a sweep for each robot, with inf for no echo."""
        self._world.refresh()
        return np.array([np.where(scan["valid"], scan["ranges"], np.inf) for scan in self._sweep()])
