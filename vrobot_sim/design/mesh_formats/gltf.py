"""glTF 2, as text and as GLB."""

import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from trimesh.exchange.gltf import load_gltf

from vrobot_sim.design.mesh_data import check_count
from vrobot_sim.design.mesh_formats.common import (
    Floats,
    Neighbours,
    Patch,
    Reading,
    face_colors,
    join,
    mean_color,
    placed,
)
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.text import read_text

_OWN_BUFFER = "\0binary chunk"
_GLB_HEADER = struct.Struct("<4sIII4s")
_TRIANGLE_FAN = 6
_NOT_READ = {
    "KHR_draco_mesh_compression": "Draco compression",
    "EXT_meshopt_compression": "meshopt compression",
    "KHR_meshopt_compression": "meshopt compression",
    "KHR_mesh_quantization": "quantization",
    "EXT_mesh_gpu_instancing": "GPU instancing",
}


def read(path: Path, content: bytes) -> Reading:
    text, binary = _chunks(content) if content.startswith(b"glTF") else (read_text(path), b"")
    try:
        tree = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"it is cut short, or is not valid JSON: {error.msg.lower()}. Copy or export it again."
        raise FileError(Mistake(cause, str(path), error.lineno)) from None
    for mesh in tree.get("meshes", ()):  # The format says to skip a primitive without points.
        mesh["primitives"] = [each for each in mesh["primitives"] if "POSITION" in each["attributes"]]
    _check(tree)
    for buffer in tree.get("buffers", ()):
        buffer.setdefault("uri", _OWN_BUFFER)
    nodes = tree.get("nodes", [])
    for node in nodes:
        node.pop("camera", None)  # trimesh would leave its node out, and what hangs from that.
    children = {child for node in nodes for child in node.get("children", ())}
    tree.setdefault("scenes", [{"nodes": [index for index in range(len(nodes)) if index not in children]}])
    neighbours: Any = Neighbours(path, {_OWN_BUFFER: binary})
    scene = load_gltf(io.BytesIO(json.dumps(tree).encode()), neighbours)
    return Reading(*join(_patches(scene)), unit=1.0, up="y", sought=neighbours.sought)


def _chunks(content: bytes) -> tuple[str, bytes]:
    if len(content) < _GLB_HEADER.size or _GLB_HEADER.unpack_from(content)[2] > len(content):
        raise InvalidValueError("it is cut short. Copy or export it again.")
    _, version, _, length, _ = _GLB_HEADER.unpack_from(content)
    if version != 2:
        raise InvalidValueError(f"it is glTF {version}. Export it as glTF 2.")
    end = _GLB_HEADER.size + length
    return content[_GLB_HEADER.size : end].decode("utf-8-sig").rstrip("\0"), content[end + 8 :]


def _check(tree: Any) -> None:
    """trimesh reads each of these as zeros or as nothing."""
    if not (version := str(tree.get("asset", {}).get("version", "2"))).startswith("2"):
        raise InvalidValueError(f"it is glTF {version}. Export it as glTF 2.")
    for accessor in tree.get("accessors", ()):
        check_count(accessor.get("count", 0) // 3)
    check_count(sum(it.get("count", 0) for it in tree.get("accessors", ()) if "bufferView" not in it) // 3)
    primitives = [primitive for mesh in tree.get("meshes", ()) for primitive in mesh["primitives"]]
    used = [*tree.get("extensionsUsed", ()), *tree.get("extensionsRequired", ())]
    used += [name for primitive in primitives for name in primitive.get("extensions", ())]
    features = [_NOT_READ[name] for name in used if name in _NOT_READ]
    for primitive in primitives:
        if primitive.get("mode") == _TRIANGLE_FAN:
            features.append("triangle fans")
        if "sparse" in tree["accessors"][primitive["attributes"]["POSITION"]]:
            features.append("sparse accessors")
    if any(any(each.get("weights", ())) for each in (*tree.get("meshes", ()), *tree.get("nodes", ()))):
        features.append("morph weights")
    if features:
        raise InvalidValueError(f"it uses {features[0]}, which vrobot does not read. Export it without that.")


def _patches(scene: Any) -> Iterator[Patch]:
    file_from: dict[str, Floats] = {scene["base_frame"]: np.eye(4)}
    for node in scene["graph"]:  # Parents come first.
        file_from_node = file_from[node["frame_to"]] = file_from[node["frame_from"]] @ node["matrix"]
        if "faces" in (geometry := scene["geometry"].get(node.get("geometry"), {})):
            yield Patch(placed(geometry, file_from_node), _colors(geometry))


def _colors(geometry: dict[str, Any]) -> Floats | None:
    """The factors multiply as amounts of light. Only textures are in sRGB, as our colours are."""
    factors, painted = [], geometry.get("vertex_colors")
    if (visual := geometry.get("visual")) is not None:
        painted = visual.vertex_attributes.get("color")
        factor = visual.material.baseColorFactor
        factors.append(np.ones(3) if factor is None else factor[:3] / 255)
        if (mean := mean_color(visual.material.baseColorTexture)) is not None:
            factors.append(np.where(mean <= 0.04045, mean / 12.92, ((mean + 0.055) / 1.055) ** 2.4))
    if painted is not None:
        factors.append(face_colors(painted, geometry["faces"]))
    if not factors:
        return None
    light = np.prod(np.broadcast_arrays(*factors), axis=0).clip(0, 1)
    return np.asarray(np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055))
