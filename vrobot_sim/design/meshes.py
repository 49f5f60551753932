"""The settings that a part's mesh and an obstacle's mesh share, and the triangles that they come to."""

import os
from functools import cached_property
from typing import Annotated, Literal, cast
from urllib.parse import unquote
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, GetPydanticSchema, PlainValidator, ValidationInfo, WithJsonSchema, model_validator
from transforms3d.euler import euler2mat

from vrobot_sim.design.file_names import ADDRESS
from vrobot_sim.design.limits import Tally
from vrobot_sim.design.mesh_data import MeshData, Up
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import InvalidValueError, Model, fold, quote, setting
from vrobot_sim.design.text import path_from
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.design.units import LENGTH, Position, Quantity, Rotation

_ZERO = (0.0, 0.0, 0.0)
_LEAST_SCALE = 1e-9
_UPRIGHT_FROM_FILE = {
    "x": np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.eye(3),
}
_in_use: WeakValueDictionary[tuple[object, ...], Triangles] = WeakValueDictionary()


def _parse_file(given: object, info: ValidationInfo) -> MeshData:
    if isinstance(given, MeshData):
        return given
    if not isinstance(given, str | os.PathLike) or not (name := os.fsdecode(given).strip()):
        raise InvalidValueError(f"expected the path of a mesh file, not {quote(given)}.")
    context = info.context or {}
    if name in (stored := context.get("meshes", {})):
        if (mesh := stored[name]) is None:
            raise InvalidValueError(f"{quote(name)} is stored under 'meshes', which cannot be read.")
        return cast("MeshData", mesh)
    if name.lower().startswith("file://"):
        name = unquote(name[len("file://") :])
    if ADDRESS.match(name):
        raise InvalidValueError(f"{quote(name)} is an address. A design names a mesh by its path on this computer.")
    Tally.of(info).check_triangles()
    try:
        return read_mesh(path_from(context.get("file"), name))
    except FileError as error:
        raise InvalidValueError(str(error)) from None


def _parse_scale(given: object) -> tuple[float, float, float]:
    factors = given if isinstance(given, list | tuple) else [given] * 3
    if len(factors) != 3:
        raise InvalidValueError(
            f"expected one number or three, not the {len(factors)} in {quote(given)}. Write decimals with a point."
        )
    x, y, z = map(Quantity().parse, factors)
    if min(abs(x), abs(y), abs(z)) < _LEAST_SCALE:
        raise InvalidValueError("a scale of 0 leaves nothing of the mesh. Write 1 to keep its size.")
    return x, y, z


_File = Annotated[
    MeshData,
    GetPydanticSchema(lambda _, handler: handler(object)),
    PlainValidator(_parse_file),
    WithJsonSchema({"title": "path", "type": "string"}),
]
Scale = Annotated[
    tuple[float, float, float],
    PlainValidator(_parse_scale),
    WithJsonSchema({"title": "number, or 3 numbers", "type": ["number", "string", "array"]}),
]
_Anchor = Annotated[
    Literal["origin", "centre", "bottom"], BeforeValidator(lambda given: "centre" if fold(given) == "center" else given)
]


class MeshSettings(Model):
    """Which mesh, how large, and which way up."""

    file: _File = setting("An STL, OBJ, COLLADA or glTF file, as a path from this file, or a name under `meshes`.")
    scale: Scale = setting("Multiplies its size, or its size along X, Y and Z. A negative number mirrors it.", 1)
    units: Literal["mm", "cm", "m", "in", "ft"] | None = setting(
        "What the file's numbers are. By default mm for STL and OBJ, and otherwise what the file says.", None
    )
    up: Up | None = setting(
        "The file's axis that becomes +Z. By default z for STL and OBJ, y for glTF, and what a COLLADA file says.", None
    )
    anchor: _Anchor = setting(
        "The point that is placed: the file's origin, or the centre or bottom of its bounding box after `rotation`.",
        "origin",
    )

    @model_validator(mode="after")
    def _count(self, info: ValidationInfo) -> "MeshSettings":
        Tally.of(info).add_mesh(self._key, len(self.file.corners))
        return self

    @property
    def _key(self) -> tuple[object, ...]:
        place = self.anchor, self._placement, None if self.anchor == "origin" else self._later_rotation
        return self.file, self.scale, self.unit, self.up, place, self._has_own_colors

    @cached_property
    def triangles(self) -> Triangles:
        """In metres. They have no colours of their own if a `color` is given."""
        if (triangles := _in_use.get(key := self._key)) is None:
            triangles = _in_use[key] = self._make_triangles()
        return triangles

    @property
    def size(self) -> tuple[float, float, float]:
        return self.triangles.size

    @property
    def unit(self) -> float:
        """The metres in one of the file's numbers, before `scale`."""
        return LENGTH.to_si(1, self.units or "mm") if self.units or self.file.unit is None else self.file.unit

    @property
    def _placement(self) -> tuple[Position, Rotation]:
        """The offset and the rotation that are a part of the triangles."""
        return _ZERO, _ZERO

    @property
    def _later_rotation(self) -> Rotation:
        """The rotation that is not a part of the triangles, but that the anchor must allow for."""
        return _ZERO

    @property
    def _has_own_colors(self) -> bool:
        return self.file.colors is not None and "color" not in self.model_fields_set

    def _make_triangles(self) -> Triangles:
        offset, rotation = self._placement
        upright = self.file.corners.reshape(-1, 3) @ _UPRIGHT_FROM_FILE[self.up or self.file.up].T
        points = (upright * np.multiply(self.scale, self.unit)) @ euler2mat(*rotation, "sxyz").T
        corners = (points + (offset - self._anchor_among(points))).reshape(-1, 3, 3)
        if np.prod(np.sign(self.scale)) < 0:
            corners = np.ascontiguousarray(corners[:, ::-1])
        return Triangles(corners, self.file.colors if self._has_own_colors else None, self.file.closed)

    def _anchor_among(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.anchor == "origin":
            return np.zeros(3)
        turn = euler2mat(*self._later_rotation, "sxyz")
        turned = points @ turn.T
        low, high = turned.min(axis=0), turned.max(axis=0)
        x, y, z = (low + high) / 2
        return np.asarray(turn.T @ (x, y, low[2] if self.anchor == "bottom" else z))
