"""What things look like, as coloured points on their surfaces, and how to read that from a robot's description."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.design.links import Transform, transform
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.errors import DesignError

Points = NDArray[np.float64]
"""(n, 3), in metres."""

_Colors = Mapping[str | None, list[float]]

_PLAIN = (0.6, 0.62, 0.66)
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


def read_visuals(urdf: str) -> dict[str, list[Visual]]:
    """Return what each link of a URDF looks like, in the link's frame.

    A link that has a visual whose mesh cannot be read here is shown by its collision shapes.
    """
    root = fromstring(urdf)
    # A material that is defined inside one visual can be named in any other.
    materials = [*root.iterfind("link/visual/material"), *root.iterfind("material")]
    colors = {each.get("name"): color for each in materials if (color := _color(each))}
    return {link.get("name", ""): _link_visuals(link, colors) for link in root.iterfind("link")}


def _link_visuals(link: Element, colors: _Colors) -> list[Visual]:
    visuals = [_visual(each, colors) for each in link.iterfind("visual")]
    if not all(visuals):
        visuals += [_visual(each, colors) for each in link.iterfind("collision")]
    return [visual for visual in visuals if visual]


def _visual(element: Element, colors: _Colors) -> Visual | None:
    material, origin = element.find("material"), element.find("origin")
    color = None if material is None else _color(material) or colors.get(material.get("name"))
    try:
        x, y, z, roll, pitch, yaw = (number for key in ("xyz", "rpy") for number in _numbers(origin, key, "0 0 0"))
        shapes = (_shape(shape, color or _PLAIN) for shape in element.iterfind("geometry/*"))
        visual = next(filter(None, shapes), None)
    except ValueError:
        return None
    return visual and visual.moved(transform((x, y, z), (roll, pitch, yaw)))


def _shape(shape: Element, rgb: Sequence[float]) -> Visual | None:
    if shape.tag == "mesh":
        return Visual.of_mesh(shape.get("filename", ""), _numbers(shape, "scale", "1 1 1"), rgb)
    if shape.tag == "box":
        return Visual.of("box", _numbers(shape, "size"), rgb)
    if shape.tag not in {"cylinder", "sphere", "capsule"}:
        return None
    (radius,), (length,) = _numbers(shape, "radius"), _numbers(shape, "length", "0")
    height = length if shape.tag == "cylinder" else length + 2 * radius
    return Visual.of("sphere" if shape.tag == "sphere" else "cylinder", (2 * radius, 2 * radius, height), rgb)


def _color(material: Element) -> list[float] | None:
    try:
        red, green, blue, *_ = _numbers(material.find("color"), "rgba")
    except ValueError:
        return None
    return [red, green, blue]


def _numbers(element: Element | None, attribute: str, default: str = "") -> list[float]:
    text = "" if element is None else element.get(attribute, "")
    return [float(word) for word in text.split() or default.split()]


def _levels(rgb: ArrayLike) -> tuple[int, ...]:
    return tuple(round(255 * float(level)) for level in np.clip(rgb, 0, 1))
