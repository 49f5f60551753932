"""What things look like, as coloured points on their surfaces."""

import math
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.design.links import Transform, transform
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.errors import DesignError

Points = NDArray[np.float64]
"""(n, 3), in metres."""


_Z_UP_FROM_Y_UP = transform((0, 0, 0), (math.pi / 2, 0, 0))
_AROUND = np.linspace(0, math.tau, 96, endpoint=False)
_RING = np.column_stack([np.cos(_AROUND), np.sin(_AROUND)]) / 2
_UNIT_SHAPES: dict[str, Points] = {
    "box": np.array(list(product((-0.5, 0.5), repeat=3))),
    "cylinder": np.array([(x, y, z) for z in (-0.5, 0.5) for x, y in _RING]),
    "sphere": np.array(
        [(*(xy * math.sin(tilt)), math.cos(tilt) / 2) for tilt in np.linspace(0, math.pi, 25) for xy in _RING]
    ),
}


def move(points: Points, new_from_old: Transform) -> Points:
    return points @ new_from_old[:3, :3].T + new_from_old[:3, 3]


@dataclass(frozen=True)
class Visual:
    """The convex solid around some points, or a mesh."""

    points: Points
    color: tuple[int, ...]
    is_mesh: bool = False
    """Whether each three points are a triangle."""
    triangle_colors: NDArray[np.uint8] | None = None

    @classmethod
    def of(cls, shape: str, size: ArrayLike, rgb: ArrayLike) -> "Visual":
        """Return a centred box, cylinder or sphere, whose red, green and blue run from 0 to 1."""
        return cls(_UNIT_SHAPES[shape] * np.asarray(size), _levels(rgb))

    @classmethod
    def of_mesh(cls, address: str, scale: ArrayLike, rgb: ArrayLike) -> "Visual | None":
        """Return a mesh as rviz reads it, or None if that cannot be done on this machine."""
        path = Path(unquote(address.removeprefix("file://")))
        try:
            mesh = read_mesh(path)
        except (DesignError, ValueError):
            return None
        points = mesh.corners.reshape(-1, 3) * (mesh.unit or 1.0)
        if path.suffix.lower() in {".glb", ".gltf"}:
            points = move(points, _Z_UP_FROM_Y_UP)
        color = _levels(rgb if mesh.colors is None else mesh.colors.mean(axis=0) / 255)
        return cls(points * np.asarray(scale), color, True, mesh.colors)

    def moved(self, new_from_old: Transform) -> "Visual":
        return replace(self, points=move(self.points, new_from_old))


@dataclass(frozen=True)
class Blocks:
    """Many boxes, such as the walls of a map."""

    corners: NDArray[np.float64]
    """(n, 4, 3): the corners of each one's middle, in order around it."""
    color: tuple[int, ...]

    @classmethod
    def of(cls, centres: Points, size: ArrayLike, rgb: ArrayLike, pose: Transform) -> "Blocks":
        around = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]) * np.asarray(size)
        return cls(move(centres[:, None] + around, pose), _levels(rgb))


@dataclass(frozen=True)
class Sweep:
    """A lidar's scan."""

    origin: NDArray[np.float64]
    ends: Points
    """How far each beam got."""
    echoes: Points


@dataclass(frozen=True)
class Moment:
    """A world and one robot in it at a simulated time, all in the world's frame."""

    time: float
    floor: list[Visual]
    fixtures: list[Visual]
    robot: list[Visual]
    world_from_base: Transform
    sweeps: list[Sweep]
    blocks: list[Blocks]
    name: str
    other_robots: dict[str, list[Visual]]


def _levels(rgb: ArrayLike) -> tuple[int, ...]:
    return tuple(round(255 * float(level)) for level in np.clip(rgb, 0, 1))
