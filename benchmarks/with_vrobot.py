"""The scene in vrobot, through its public API alone."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks import scene as s
from vrobot_sim import Simulation


def _m(*lengths: float) -> list[str]:
    return [f"{length} m" for length in lengths]


def _wheel(name: str, y: int, port: str) -> dict[str, object]:
    return {
        "name": name,
        "joint": {"type": "continuous", "position": [0, y, 40], "axis": "+y", "top_speed": 720},
        "shape": {"type": "cylinder", "diameter": 80, "length": 24, "rotation": [90, 0, 0]},
        "drive": {"type": "continuous_servo", "port": port},
        "wheel": True,
    }


def make_robot() -> dict[str, object]:
    radius, diameter, height, middle = _m(s.ROBOT_RADIUS, 2 * s.ROBOT_RADIUS, s.ROBOT_HEIGHT, s.ROBOT_HEIGHT / 2)
    body = {"type": "cylinder", "diameter": diameter, "length": height, "offset": [0, 0, middle]}
    mount = {"position": _m(0, 0, s.SENSOR_HEIGHT), "min_range": 10}
    lidar = {"beams": s.BEAMS, "rate": s.SWEEP_RATE, "max_range": f"{s.LIDAR_RANGE} m"}
    camera = {"width": s.WIDTH, "height": s.HEIGHT, "fov": f"{s.FOV} rad", "max_range": f"{s.CAMERA_RANGE} m"}
    return {
        "name": "robot",
        "footprint_radius": radius,
        "parts": [{"name": "Body", "shape": body}, _wheel("Left", 85, "D0"), _wheel("Right", -85, "D1")],
        "devices": [
            {"name": "Lidar", "type": "lidar", **mount, **lidar},
            {"name": "Camera", "type": "camera", "depth": True, **mount, **camera},
        ],
    }


def _obstacle(obstacle: s.Obstacle) -> dict[str, object]:
    size = _m(*obstacle.size)
    shape = (
        {"type": "box", "size": size}
        if obstacle.is_box
        else {"type": "cylinder", "diameter": size[0], "height": size[2]}
    )
    return {
        **shape,
        "position": _m(obstacle.x, obstacle.y),
        "heading": f"{obstacle.heading} rad",
        "color": obstacle.color,
    }


def _start(place: s.Place) -> dict[str, object]:
    return {"start": {"position": _m(place.x, place.y), "heading": f"{place.heading} rad"}}


def make_world(scene: s.Scene, robots: int, folder: Path) -> dict[str, object]:
    obstacles = [_obstacle(obstacle) for obstacle in scene.obstacles]
    if scene.statue is not None:
        scene.statue.export(folder / "statue.stl")
        obstacles.append({"type": "mesh", "file": str(folder / "statue.stl"), "units": "m", "anchor": "origin"})
    return {
        "rate": s.STEP_RATE,
        "floor": {"size": _m(scene.side, scene.side), "wall_height": f"{s.WALL_HEIGHT} m"},
        "robots": [_start(place) for place in scene.places[:robots]],
        "obstacles": obstacles,
    }


class Vrobot:
    """Robots that drive in circles, from the first of the scene's places, and see each other."""

    def __init__(self, scene: s.Scene, robots: int = 1) -> None:
        self.scene = scene
        with TemporaryDirectory() as folder:
            self.simulation = Simulation.load(make_robot(), world=make_world(scene, robots, Path(folder)))
        self._robots = list(self.simulation.robots.values())
        for robot in self._robots:
            robot.drive(s.SPEED, s.TURN_RATE)

    def put(self, *places: s.Place) -> None:
        """Move each robot to a place."""
        for robot, place in zip(self._robots, places, strict=True):
            robot.set_pose(*place)

    def positions(self) -> NDArray[np.float64]:
        return np.array([robot.get_pose()[:2] for robot in self._robots])

    def drive(self, sweeps: int) -> None:
        """Step, and read every sweep."""
        for _ in range(sweeps):
            self.simulation.step(s.STEPS_PER_SWEEP)
            for robot in self._robots:
                robot.get_lidar_scan("Lidar")

    def ranges(self) -> NDArray[np.float64]:
        """Return a sweep for each robot, with inf for no echo."""
        ranges = np.array([robot.get_lidar_scan("Lidar") for robot in self._robots])
        return np.where(ranges > 0, ranges, np.inf)

    def draw(self) -> None:
        self._robots[0].get_image_and_depth("Camera")

    def depths(self) -> NDArray[np.float32]:
        return self._robots[0].get_depth("Camera")
