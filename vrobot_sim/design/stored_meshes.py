"""Meshes inside a design: each is a binary PLY file, in gzip, in base64. docs/meshes.md defines the format."""

import base64
import gzip
import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, cast

import numpy as np
from pydantic import GetPydanticSchema, PlainValidator, ValidationInfo

from vrobot_sim.design.mesh_data import MOST_TRIANGLES, MeshData, Up, check_count, mesh_data, weld
from vrobot_sim.design.model import InvalidValueError, quote

_MOST_GROWTH = 100
_LONGEST_HEADER = 1024
_GZIP = 16 + zlib.MAX_WBITS
_TYPES = {"float": "<f4", "double": "<f8"}
_COLORS = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
_HEADER = re.compile(
    r"ply\nformat binary_little_endian 1\.0\ncomment up (?P<up>[xyz])\n"
    r"(?:comment unit (?P<unit>\d+(?:\.\d+)?(?:e[+-]?\d{1,2})?)\n)?"
    r"element vertex (?P<vertices>\d{1,10})\n"
    r"property (?P<type>float|double) x\nproperty (?P=type) y\nproperty (?P=type) z\n"
    r"element face (?P<faces>\d{1,10})\nproperty list uchar uint vertex_indices\n"
    rf"(?P<colors>{_COLORS})?end_header\n"
)
_DAMAGED = "this stored mesh is damaged or cut short. Copy the design again, or embed the mesh again."


def store(mesh: MeshData) -> str:
    """Return the text that holds a mesh, in lines of 76 characters."""
    points, indexes = weld(np.concatenate([mesh.corners, mesh.seams]))
    kind = "float" if np.array_equal(points.astype(np.float32), points) else "double"
    faces = np.zeros(len(indexes), _face_type(mesh.colors is not None))
    faces["sides"], faces["indexes"] = 3, indexes
    if mesh.colors is not None:
        faces["color"][: len(mesh.colors)] = mesh.colors
    header = (
        f"ply\nformat binary_little_endian 1.0\ncomment up {mesh.up}\n"
        + ("" if mesh.unit is None else f"comment unit {mesh.unit!r}\n")
        + f"element vertex {len(points)}\nproperty {kind} x\nproperty {kind} y\nproperty {kind} z\n"
        + f"element face {len(faces)}\nproperty list uchar uint vertex_indices\n"
        + ("" if mesh.colors is None else _COLORS)
    )
    content = f"{header}end_header\n".encode() + points.astype(_TYPES[kind]).tobytes() + faces.tobytes()
    packed = gzip.compress(content, 6, mtime=0)
    if len(content) > _MOST_GROWTH * len(packed):
        packed = gzip.compress(content, 0, mtime=0)
    return base64.encodebytes(packed).decode()


def _face_type(colored: bool) -> np.dtype[Any]:
    return np.dtype([("sides", "u1"), ("indexes", "<u4", 3), *([("color", "u1", 3)] if colored else [])])


@lru_cache(maxsize=256)
def _restore(name: str, text: str) -> MeshData:
    try:
        header, body = _unpack(base64.b64decode("".join(text.split()), validate=True))
    except InvalidValueError:
        raise
    except (ValueError, zlib.error):
        raise InvalidValueError(_DAMAGED) from None
    points = np.frombuffer(body, _TYPES[header["type"]], 3 * int(header["vertices"])).reshape(-1, 3)
    faces = np.frombuffer(body, _face_type(bool(header["colors"])), offset=points.nbytes)
    unit = float(header["unit"]) if header["unit"] else None
    if (faces["sides"] != 3).any() or (faces["indexes"] >= len(points)).any() or unit == 0:
        raise InvalidValueError(_DAMAGED)
    colors = faces["color"] if header["colors"] else None
    return mesh_data(points.astype(np.float64)[faces["indexes"]], colors, unit, cast("Up", header["up"]), name)


def _unpack(packed: bytes) -> tuple[re.Match[str], bytes]:
    """Unpack no more than the header announces, and that only if it is within bounds."""
    header = _HEADER.match(zlib.decompressobj(_GZIP).decompress(packed, _LONGEST_HEADER).decode("latin-1"))
    if header is None:
        raise InvalidValueError("this is not a mesh as `vrobot convert --embed` stores it.")
    check_count(faces := int(header["faces"]))
    size = header.end() + faces * _face_type(bool(header["colors"])).itemsize
    size += 3 * int(header["vertices"]) * np.dtype(_TYPES[header["type"]]).itemsize
    if int(header["vertices"]) > 3 * faces or size > _MOST_GROWTH * len(packed):
        raise InvalidValueError(f"this stored mesh would unpack to {size:,} bytes, far more than a real one does.")
    stream = zlib.decompressobj(_GZIP)
    content = stream.decompress(packed, size + 1)
    if len(content) != size or not stream.eof or stream.unused_data:
        raise InvalidValueError(_DAMAGED)
    return header, content[header.end() :]


def _parse(given: object, info: ValidationInfo) -> dict[str, MeshData]:
    """This also leaves the meshes in the context, for the shapes that are validated after it."""
    if not isinstance(given, Mapping):
        raise InvalidValueError(f"expected names, each with the text of a mesh, not {quote(given)}.")
    context = {} if info.context is None else info.context
    context["meshes"] = dict.fromkeys(map(str, given))  # None stands for one that is not read.
    meshes, count = {}, 0
    for name, text in given.items():
        try:
            if not isinstance(text, str):
                raise InvalidValueError(f"expected the text of a stored mesh, not {quote(text)}.")
            mesh = meshes[str(name)] = _restore(str(name), text)
        except InvalidValueError as error:
            raise InvalidValueError(str(error), name) from None
        if (count := count + len(mesh.corners) + len(mesh.seams)) > MOST_TRIANGLES:
            raise InvalidValueError(f"the stored meshes have more than {MOST_TRIANGLES:,} triangles in all.", name)
    context["meshes"] = meshes
    return meshes


StoredMeshes = Annotated[
    Mapping[str, MeshData],
    GetPydanticSchema(lambda _, handler: handler(object)),  # This keeps MeshData out of the JSON Schema.
    PlainValidator(_parse, json_schema_input_type=dict[str, str]),
]
