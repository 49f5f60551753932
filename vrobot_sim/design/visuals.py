"""What things look like, as coloured points on their surfaces, and how to read that from a robot's description."""

import math
from dataclasses import dataclass
from itertools import product
from urllib.parse import unquote, urlparse
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.design.links import Transform, transform

Points = NDArray[np.float64]
"""(n, 3), in metres."""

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
    """The convex solid around some points."""

    points: Points
    color: tuple[int, ...]

    @classmethod
    def of(cls, shape: str, size: ArrayLike, rgb: ArrayLike) -> "Visual":
        """Return a centred box, cylinder or sphere, whose red, green and blue run from 0 to 1."""
        return cls(_UNIT_SHAPES[shape] * np.asarray(size), _levels(rgb))

    def moved(self, new_from_old: Transform) -> "Visual":
        return Visual(move(self.points, new_from_old), self.color)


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


def read_visuals(urdf: str) -> dict[str, list[Visual]]:
    """Return the visuals of each link of a URDF from `write_urdf`, in the link's frame."""
    root = fromstring(urdf)
    colors = {material.attrib["name"]: _numbers(material[0], "rgba")[:3] for material in root.findall("material")}
    return {
        link.attrib["name"]: [_visual(visual, colors) for visual in link.findall("visual")]
        for link in root.findall("link")
    }


def _visual(visual: Element, colors: dict[str, list[float]]) -> Visual:
    children = {child.tag: child for child in visual}
    x, y, z, roll, pitch, yaw = _numbers(children["origin"], "xyz", "rpy")
    link_from_shape = transform((x, y, z), (roll, pitch, yaw))
    color = colors[children["material"].attrib["name"]]
    return Visual(move(_points(children["geometry"][0]), link_from_shape), _levels(color))


def _points(shape: Element) -> Points:
    if shape.tag == "mesh":
        return _mesh_points(shape.attrib["filename"]) * _numbers(shape, "scale")
    if shape.tag == "box":
        return np.asarray(_UNIT_SHAPES["box"] * _numbers(shape, "size"))
    diameter = 2 * float(shape.attrib["radius"])
    return _UNIT_SHAPES[shape.tag] * (diameter, diameter, float(shape.get("length", diameter)))


def _mesh_points(address: str) -> Points:
    import trimesh

    try:
        with open(unquote(urlparse(address).path), "rb") as file:
            return np.asarray(trimesh.load_mesh(file, file_type=address.rpartition(".")[2]).vertices)
    except OSError:  # The simulator is on another machine. Its meshes fill this box.
        return _UNIT_SHAPES["box"]


def _numbers(element: Element, *attributes: str) -> list[float]:
    return [float(word) for attribute in attributes for word in element.attrib[attribute].split()]


def _levels(rgb: ArrayLike) -> tuple[int, ...]:
    return tuple(round(255 * float(level)) for level in np.asarray(rgb))
