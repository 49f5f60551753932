"""Slow, plain geometry to check the simulator against. It shares no code with it. Results are metres and radians."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import expm
from scipy.spatial.transform import Rotation

WALL_THICKNESS, FLOOR_THICKNESS = 100, 20


class Solid(NamedTuple):
    shape: str
    half: np.ndarray
    world_from_solid: np.ndarray


def placement(position=(0, 0, 0), rotation=(0, 0, 0)):
    """The 4x4 transform of a design's millimetres, and its degrees about the fixed X, Y and Z."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("xyz", rotation, degrees=True).as_matrix()
    matrix[:3, 3] = np.divide(position, 1000)
    return matrix


def world_from_base(x, y, yaw):
    return placement((1000 * x, 1000 * y, 0), (0, 0, math.degrees(yaw)))


def pose_after(seconds, forward, turn, left=0.0, start=(0, 0, 0)):
    """Where a steady twist leads, by the matrix exponential."""
    motion = expm(seconds * np.array([[0, -turn, 0, forward], [turn, 0, 0, left], [0, 0, 0, 0], [0, 0, 0, 0]]))
    end = world_from_base(*start) @ motion
    return end[0, 3], end[1, 3], math.atan2(end[1, 0], end[0, 0])


def fixtures_of(world):
    """The walls and obstacles of a world from `builders.room`."""
    (length, width), floor, thick = world["floor"]["size"], world["floor"], WALL_THICKNESS
    things = [
        (
            each["type"],
            each.get("size") or [each["diameter"]] * 2 + [each["height"]],
            each["position"],
            each.get("heading", 0),
        )
        for each in world["obstacles"]
    ]
    for sign in (1, -1) if floor["walls"] else ():
        things.append(("box", [thick, width + 2 * thick, floor["wall_height"]], [sign * (length + thick) / 2, 0], 0))
        things.append(("box", [length + 2 * thick, thick, floor["wall_height"]], [0, sign * (width + thick) / 2], 0))
    return [
        Solid(shape, np.divide(size, 2000), placement((*position, size[2] / 2), (0, 0, heading)))
        for shape, size, position, heading in things
    ]


def solids_of(world):
    size = (*world["floor"]["size"], FLOOR_THICKNESS)
    return [Solid("box", np.divide(size, 2000), placement((0, 0, -FLOOR_THICKNESS / 2))), *fixtures_of(world)]


def clearance(fixtures, points):
    """The distance, seen from above, from each (x, y) to the nearest fixture."""
    points = np.reshape(points, (-1, 2))
    nearest = np.full(len(points), np.inf)
    for shape, half, pose in fixtures:
        local = (points - pose[:2, 3]) @ pose[:2, :2]
        if shape == "box":
            distance = np.linalg.norm(local - np.clip(local, -half[:2], half[:2]), axis=1)
        else:
            distance = np.linalg.norm(local, axis=1) - half[0]
        nearest = np.minimum(nearest, distance)
    return nearest


def cast(solids, origins, directions):
    """The distance along each unit direction to the first solid: 0 from inside one, and inf for a miss."""
    nearest = np.full(len(directions), np.inf)
    for shape, half, pose in solids:
        local = (origins - pose[:3, 3]) @ pose[:3, :3], directions @ pose[:3, :3]
        nearest = np.minimum(nearest, cast_at_shape(shape, half, *local))
    return nearest


def cast_at_shape(shape, half, origins, directions):
    """Try each ray's start and all its crossings of the shape's surfaces, and keep the first that is in the shape."""
    origins = np.broadcast_to(origins, directions.shape)
    with np.errstate(all="ignore"):
        tries = np.array([np.zeros(len(directions)), *_crossings(shape, half, origins, directions)])
        points = origins + tries[..., None] * directions
        return np.where((tries >= 0) & (_outside_by(shape, half, points) <= 1e-10), tries, np.inf).min(axis=0)


def _outside_by(shape, half, points):
    across, z = np.hypot(points[..., 0], points[..., 1]), points[..., 2]
    radius, height = half[0], half[2]
    if shape == "box":
        return (np.abs(points) - half).max(axis=-1)
    if shape in ("sphere", "capsule"):
        return np.hypot(across, np.maximum(np.abs(z) - (height - radius), 0)) - radius
    width = radius * (height - z) / (2 * height) if shape == "cone" else radius
    return np.maximum(across - width, np.abs(z) - height)


def _crossings(shape, half, origins, directions):
    for axis in range(3) if shape == "box" else [2]:
        yield from ((side * half[axis] - origins[:, axis]) / directions[:, axis] for side in (1, -1))
    radius, height = half[0], half[2]
    tube = [((1, 1, 0), 0, radius)]
    balls = [((1, 1, 1), side * (height - radius), radius) for side in (1, -1)]
    cone = [((1, 1, -((radius / (2 * height)) ** 2)), height, 0)]
    quadrics = {"box": [], "cylinder": tube, "sphere": balls, "capsule": tube + balls, "cone": cone}
    for weights, centre_z, size in quadrics[shape]:
        start = origins - (0, 0, centre_z)
        a, b, c = directions**2 @ weights, 2 * (start * directions) @ weights, start**2 @ weights - size**2
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        yield from (q / a, c / q)
