"""The shapes of parts. Each but a mesh is centred on its offset, and the round ones run along Z."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import model_validator
from transforms3d.euler import euler2mat

from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import ByType, InvalidValueError, Model, setting
from vrobot_sim.design.units import LENGTH, Position, Rotation, Size
from vrobot_sim.design.values import Color

_ROUND_ENOUGH = 0.9  # An octagon is, and a hexagon is not.


class _Shape(Model):
    offset: Position = setting("Where the shape's centre is, from the joint. It moves nothing else.", [0, 0, 0])
    rotation: Rotation = setting("How the shape is turned about its centre. It turns nothing else.", [0, 0, 0])
    color: Color = setting('A name, "#rrggbb" or [red, green, blue].', "#9aa3ad")


class Box(_Shape):
    """A box."""

    type: Literal["box"] = "box"
    size: tuple[Size, Size, Size] = setting("Its extent along X, Y and Z.")


class _RoundShape(_Shape):
    diameter: Size = setting("Its width at the widest.")


class Sphere(_RoundShape):
    """A ball."""

    type: Literal["sphere"] = "sphere"

    @property
    def size(self) -> tuple[float, float, float]:
        return self.diameter, self.diameter, self.diameter


class _LongShape(_RoundShape):
    length: Size = setting("Its whole extent along Z.")

    @property
    def size(self) -> tuple[float, float, float]:
        return self.diameter, self.diameter, self.length


class Cylinder(_LongShape):
    """A cylinder along Z."""

    type: Literal["cylinder"] = "cylinder"


class Cone(_LongShape):
    """A cone whose tip points along +Z. Its centre is halfway from base to tip."""

    type: Literal["cone"] = "cone"


class Capsule(_LongShape):
    """A cylinder along Z with round ends, which count towards its length."""

    type: Literal["capsule"] = "capsule"

    @model_validator(mode="after")
    def _check_length(self) -> "Capsule":
        if self.length < self.diameter:
            raise InvalidValueError(
                f"a capsule's length includes its round ends, so the least is {LENGTH.show(self.diameter)}.", "length"
            )
        return self


class Mesh(MeshSettings, _Shape):
    """Triangles from a file. It is turned, and then its `anchor` goes to `offset`. A `color` replaces the file's."""

    type: Literal["mesh"] = "mesh"

    @property
    def _later_rotation(self) -> Rotation:
        return self.rotation

    def radius_about(self, axis: tuple[float, float, float]) -> float | None:
        """Return its radius as a wheel on a unit axis through its part's joint, or None if it is not round about it."""
        points = self.triangles.corners.reshape(-1, 3) @ euler2mat(*self.rotation, "sxyz").T + self.offset
        flat = points @ np.linalg.svd([axis])[2][1:].T
        radius = float(np.hypot(*flat.T).max())
        bearings = np.linspace(0, math.tau, 24, endpoint=False)
        least = min((flat @ (math.cos(bearing), math.sin(bearing))).max() for bearing in bearings)
        return radius if least >= _ROUND_ENOUGH * radius > 0 else None


Shape = Annotated[Box | Cylinder | Sphere | Cone | Capsule | Mesh, ByType()]
