"""Vectors, and ramps: quantities that are linear in a pixel's column and row."""

from typing import NamedTuple

import numpy as np

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.records import Floats
from vrobot_sim.kernels.vectors import Vector, dot

Ramp = tuple[float, float, float]
"""The change for each column, the change for each row, and the value at the first pixel of the band."""


Color = tuple[np.float32, np.float32, np.float32]


class Light(NamedTuple):
    """Lights wrap all the way round a surface, so any number of them add up to one."""

    towards: Vector
    """Its length is the strength."""
    ambient: float
    horizon: Color
    zenith: Color


class View(NamedTuple):
    """The rays of a band's pixels, in the world. Each is as long as it takes to gain a metre of depth."""

    eye: Vector
    per_column: Vector
    per_row: Vector
    first_ray: Vector
    light: Light


@helper
def column_of(pose: Floats, index: int) -> Vector:
    """Return an axis of a pose, or its position for an index of 3."""
    return pose[0, index], pose[1, index], pose[2, index]


@helper
def offset_of(pose: Floats, eye: Vector) -> Vector:
    """Return where a pose is, from the eye."""
    return pose[0, 3] - eye[0], pose[1, 3] - eye[1], pose[2, 3] - eye[2]


@helper
def ray_along(view: View, axis: Vector) -> Ramp:
    """Return the part of a pixel's ray that lies along an axis."""
    return dot(view.per_column, axis), dot(view.per_row, axis), dot(view.first_ray, axis)
