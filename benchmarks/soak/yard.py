"""The soaks' scene: three noisy robots and two people among obstacles, and the plain geometry that judges it."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchmarks.measuring import BenchmarkError
from benchmarks.scene import ROBOT_RADIUS, Obstacle, make_scene
from benchmarks.with_vrobot import make_robot, make_world

ROBOTS = "a", "b", "c"
_SCENE = make_scene(obstacles=16, places=len(ROBOTS))
_PERSON_RADIUS = 0.2
_MOST_OVERLAP = 1e-6
_TOUCHING = 1e-6


def write_design(folder: Path) -> str:
    robot, world = make_robot(), make_world(_SCENE, len(ROBOTS), folder)
    robot["odometry"] = {"source": "wheels", "slip": "2 %"}
    lidar, camera = robot["devices"]
    lidar["noise"], camera["rate"] = 10, 10
    robot["devices"].append({"name": "IMU", "type": "imu", "gyro_noise": 1, "rate": 10})
    for entry, name in zip(world["robots"], ROBOTS, strict=True):
        entry["name"] = name
    routes = [[-3700, -3700], [3700, -3700], [3700, 3700], [-3700, 3700]], [[-3700, 0], [3700, 0]]
    world["actors"] = [{"waypoints": route, "diameter": 2000 * _PERSON_RADIUS} for route in routes]
    (path := folder / "yard.json").write_text(json.dumps({"vrobot": 1, "robot": robot, "world": world}))
    return str(path)


def judge_places(robots: ArrayLike, people: ArrayLike | None = None) -> str:
    """Fail if a robot is inside anything. Both are (instants, who, 2)."""
    robots = np.asarray(robots)
    gaps = [_SCENE.side / 2 - np.abs(robots).max(axis=2), *(_from(each, robots) for each in _SCENE.obstacles)]
    pairs = combinations(robots.swapaxes(0, 1), 2)
    gaps += [np.linalg.norm(one - other, axis=1, keepdims=True) - ROBOT_RADIUS for one, other in pairs]
    if people is not None:
        everyone = np.asarray(people).swapaxes(0, 1)
        gaps += [np.linalg.norm(robots - person[:, None], axis=2) - _PERSON_RADIUS for person in everyone]
    least = np.min([each.min(axis=1) for each in gaps], axis=0) - ROBOT_RADIUS
    if not least.min() >= -_MOST_OVERLAP:
        raise BenchmarkError(f"a robot was {-least.min():g} m inside something, at instant {least.argmin()}.")
    if not (touching := np.count_nonzero(least < _TOUCHING)):
        raise BenchmarkError("no robot ever touched anything, so this shows nothing.")
    return f"{len(least):,} instants, {touching:,} with a robot touching something; least gap {least.min():.1e} m"


def _from(obstacle: Obstacle, points: NDArray[np.float64]) -> NDArray[np.float64]:
    offsets = points - (obstacle.x, obstacle.y)
    if not obstacle.is_box:
        return np.linalg.norm(offsets, axis=2) - obstacle.size[0] / 2
    cos, sin = np.cos(obstacle.heading), np.sin(obstacle.heading)
    beyond = np.abs(offsets @ [[cos, -sin], [sin, cos]]) - np.divide(obstacle.size[:2], 2)
    return np.linalg.norm(np.maximum(beyond, 0), axis=2)
