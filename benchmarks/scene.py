"""The scene that every engine is given, in metres, radians and seconds."""

import math
from typing import NamedTuple

import numpy as np
import trimesh

WALL_HEIGHT = 1.0
STEP_RATE = 100
SPEED, TURN_RATE = 0.2, 1.5
ROBOT_RADIUS, ROBOT_HEIGHT, SENSOR_HEIGHT = 0.12, 0.25, 0.2
BEAMS, LIDAR_RANGE, SWEEP_RATE = 360, 12.0, 10
WIDTH, HEIGHT, FOV, CAMERA_RANGE = 640, 480, math.radians(60), 300.0
STEPS_PER_SWEEP = STEP_RATE // SWEEP_RATE

_FLOOR_PER_OBSTACLE = 4.0
_ROOM_TO_CIRCLE = ROBOT_RADIUS + 2 * SPEED / TURN_RATE


class Obstacle(NamedTuple):
    is_box: bool
    """Otherwise it is an upright cylinder."""
    x: float
    y: float
    heading: float
    size: tuple[float, float, float]
    color: tuple[int, int, int]


class Place(NamedTuple):
    x: float
    y: float
    heading: float


class Scene(NamedTuple):
    side: float
    """Of the square floor, inside its walls."""
    obstacles: list[Obstacle]
    places: list[Place]
    """Where a robot can circle without touching an obstacle, or a robot that circles at another."""
    statue: trimesh.Trimesh | None = None
    """A mesh in the middle of the floor."""


def make_scene(obstacles: int = 100, places: int = 12, share: float = 1.0) -> Scene:
    """Scatter boxes and cylinders, equally densely whatever their number. The places are on a share of the floor."""
    random = np.random.default_rng(0)
    side = math.sqrt(obstacles * _FLOOR_PER_OBSTACLE)
    scattered = [_obstacle(random, side, is_box=index % 2 == 0) for index in range(obstacles)]
    return Scene(side, scattered, _free_places(random, side * math.sqrt(share), scattered, places))


def make_statue_scene() -> Scene:
    """Stand a rippled ring of 100,000 triangles on its edge, sunk a little, among the usual obstacles."""
    ring = trimesh.creation.torus(1.6, 0.7, major_sections=400, minor_sections=125)
    ripples = 0.05 * np.sin(9 * ring.vertices).prod(axis=1, keepdims=True) * ring.vertex_normals
    ring.vertices = ((ring.vertices + ripples)[:, [2, 0, 1]] + (0, 0, 1.6)).astype(np.float32)
    scene = make_scene(places=24)
    places = [Place(x, y, math.atan2(-y, -x)) for x, y, _ in scene.places if math.hypot(x, y) > 3]
    return scene._replace(places=places[:12], statue=ring)


def _obstacle(random: np.random.Generator, side: float, is_box: bool) -> Obstacle:
    x, y = random.uniform(1 - side / 2, side / 2 - 1, 2).tolist()
    length, width, height = random.uniform((0.3, 0.3, 0.5), (1.0, 1.0, 1.5)).tolist()
    red, green, blue = random.integers(40, 256, 3).tolist()
    size = length, width if is_box else length, height
    return Obstacle(is_box, x, y, random.uniform(0, math.pi), size, (red, green, blue))


def _free_places(random: np.random.Generator, side: float, obstacles: list[Obstacle], count: int) -> list[Place]:
    taken = np.array([(each.x, each.y, math.hypot(*each.size[:2]) / 2 + _ROOM_TO_CIRCLE) for each in obstacles])
    places: list[Place] = []
    while len(places) < count:
        x, y = random.uniform(1 - side / 2, side / 2 - 1, 2).tolist()
        if (np.hypot(taken[:, 0] - x, taken[:, 1] - y) > taken[:, 2]).all():
            places.append(Place(x, y, random.uniform(-math.pi, math.pi)))
            taken = np.vstack([taken, (x, y, 2 * _ROOM_TO_CIRCLE)])
    return places
