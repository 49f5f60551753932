"""Masses for links, which a design does not have."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.links import transform
from vrobot_sim.design.shapes import Mesh, Shape
from vrobot_sim.design.urdf_writer import numbers

_DENSITY = 500.0  # kg/m³ of a part's bounding box
_LEAST_SIDE = 0.02
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


def add_inertial(link: Element, shapes: Sequence[Shape]) -> None:
    """Gazebo drops a moving link that has no mass. A design knows none, so this is that of an even box."""
    corners = np.concatenate([_box_around(shape) for shape in shapes] or [np.zeros((1, 3))])
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = (high - low).clip(min=_LEAST_SIDE)
    mass = _DENSITY * size.prod()
    ixx, iyy, izz = (f"{moment:.4g}" for moment in mass * (size @ size - size**2) / 12)
    inertial = SubElement(link, "inertial")
    SubElement(inertial, "origin", xyz=numbers(*((low + high) / 2).round(6)), rpy="0 0 0")
    SubElement(inertial, "mass", value=f"{mass:.4g}")
    SubElement(inertial, "inertia", ixx=ixx, ixy="0", ixz="0", iyy=iyy, iyz="0", izz=izz)


def _box_around(shape: Shape) -> NDArray[np.float64]:
    link_from_shape = transform(shape.offset, shape.rotation)
    corners = _CORNERS * shape.size + (shape.triangles.centre if isinstance(shape, Mesh) else 0)
    return np.asarray(corners @ link_from_shape[:3, :3].T + link_from_shape[:3, 3])
