"""COLLADA."""

import io
import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

import numpy as np
from trimesh.exchange.dae import load_collada

from vrobot_sim.design.mesh_data import Up
from vrobot_sim.design.mesh_formats.common import (
    DECIMAL_COMMA,
    Floats,
    Neighbours,
    Patch,
    Reading,
    bad_numbers,
    face_colors,
    join,
    mean_color,
    placed,
)
from vrobot_sim.design.mesh_formats.polygons import triangulate
from vrobot_sim.design.mistakes import FileError, Mistake
from vrobot_sim.design.model import InvalidValueError, quote
from vrobot_sim.design.text import line_at, read_text

_NAMESPACE = "{http://www.collada.org/2005/11/COLLADASchema}"
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>", re.IGNORECASE)
_NOT_FINITE = re.compile(r"\S*(?:nan|inf|#ind)\S*", re.IGNORECASE)
_UP: dict[str, Up] = {"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}
_NUMBERS = ("float_array", "matrix", "translate", "rotate", "scale")
_MOST_TAGS, _MOST_NODES = 2_000_000, 50_000
_SURFACES = ("triangles", "polylist", "polygons", "tristrips", "trifans")


def read(path: Path, content: bytes) -> Reading:
    text = read_text(path)
    root = _parse(text, path)
    _check_numbers(root, text, path)
    _check_nodes(root)
    if root.find(".//{*}instance_controller") is not None:
        raise InvalidValueError("it is skinned or morphed, which vrobot does not read. Export it without an armature.")
    _check_layouts(root)
    mended = _normalise_axes(root)
    for mesh in root.iterfind(".//{*}mesh"):
        for polygons in (*mesh.findall("{*}polylist"), *mesh.findall("{*}polygons")):
            _make_triangles(polygons, mesh)
    neighbours, unit, up = Neighbours(path), _unit(root, path), _up(root)
    scene = _load(root, neighbours)
    if lost := _lost(root, scene):  # The library drops a whole geometry for a fault in its material.
        for instance in root.iterfind(".//{*}instance_geometry"):
            del instance[:]
        if _lost(root, scene := _load(root, neighbours)):
            raise InvalidValueError(f"its geometry {quote(lost[0])} is damaged. Export it again, as triangles.")
    portable = content.startswith(b"<?xml") and b"\0" not in content[:16] and not (neighbours.asked or lost or mended)
    return Reading(*join(_patches(scene)), unit, up, portable, neighbours.sought)


def _parse(text: str, path: Path) -> Element:
    if "<!ENTITY" in text:
        raise InvalidValueError("it defines XML entities, which a mesh has no use for. Export it again.")
    if text.count("<") > _MOST_TAGS:
        raise InvalidValueError(f"it has more than {_MOST_TAGS:,} tags. Export it as triangles.")
    try:
        root = fromstring(_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text))
    except ParseError as error:
        cause = f"it is cut short, or is not valid XML: {str(error).partition(':')[0]}. Copy or export it again."
        raise FileError(Mistake(cause, str(path), error.position[0])) from None
    for element in root.iter():
        element.tag = _NAMESPACE + element.tag.rpartition("}")[2]
    if root.tag != f"{_NAMESPACE}COLLADA":
        raise InvalidValueError("this is XML, but not COLLADA.")
    return root


def _check_nodes(root: Element) -> None:
    """A node may place others many times over, and the library spells them all out."""
    nodes = {f"#{node.get('id')}": node for node in root.iterfind(".//{*}node")}

    @cache
    def size(node: Element) -> int:
        used = [nodes[url] for each in node.iterfind("{*}instance_node") if (url := each.get("url", "")) in nodes]
        return 1 + len(node.findall("{*}instance_geometry")) + sum(map(size, node.findall("{*}node") + used))

    try:
        count = sum(map(size, root.iterfind(".//{*}visual_scene")))
    except RecursionError:
        raise InvalidValueError("its nodes hold each other without end. Export it again.") from None
    if count > _MOST_NODES:
        raise InvalidValueError(f"it places more than {_MOST_NODES:,} nodes and geometries. Join them into fewer.")


def _position_sources(root: Element) -> set[str]:
    return {each.get("source", "")[1:] for each in root.iterfind(".//{*}input[@semantic='POSITION']")}


def _check_numbers(root: Element, text: str, path: Path) -> None:
    """The library reads NaN as 0, and leaves out what it cannot parse."""
    positions = _position_sources(root)
    for parent in root.iter():
        for element in parent:
            if (tag := element.tag.removeprefix(_NAMESPACE)) not in _NUMBERS:
                continue
            numbers, bad = element.text or "", None
            if "," in numbers and DECIMAL_COMMA.search(numbers):
                bad = next(word for word in numbers.split() if DECIMAL_COMMA.search(word))
            elif (tag != "float_array" or parent.get("id") in positions) and re.search("[nN]", numbers):
                bad = next(iter(_NOT_FINITE.findall(numbers)), None)
            if bad:
                raise bad_numbers(bad, path, line_at(text, max(text.find(numbers), 0) + numbers.index(bad)))


def _check_layouts(root: Element) -> None:
    """The library reads each of these wrongly, and says nothing."""
    positions = _position_sources(root)
    for source in root.iterfind(".//{*}mesh/{*}source"):
        for it in source.iterfind(".//{*}accessor") if source.get("id") in positions else ():
            if int(it.get("offset", "0")) or int(it.get("stride", "3")) > 3:
                raise InvalidValueError("it has interleaved points, which vrobot does not read. Export it again.")
    for node in (*root.iterfind(".//{*}lookat/.."), *root.iterfind(".//{*}skew/..")):
        is_skewed = any(float(angle) for it in node.iterfind("{*}skew") for angle in (it.text or "").split()[:1])
        has_shapes = any(node.find(f".//{{*}}instance_{kind}") is not None for kind in ("geometry", "node"))
        if has_shapes and (is_skewed or node.find("{*}lookat") is not None):
            raise InvalidValueError("it uses skew or lookat, which vrobot does not read. Export it with matrices.")


def _normalise_axes(root: Element) -> bool:
    """Return whether any had to be. The library stretches a mesh that turns about an axis whose length is not 1."""
    mended = False
    for rotation in root.iterfind(".//{*}node/{*}rotate"):
        *axis, angle = [float(word) for word in (rotation.text or "").split()] or [0.0]
        if (length := math.hypot(*axis)) and abs(length - 1) > 1e-4:
            rotation.text, mended = " ".join(map(str, [*(each / length for each in axis), angle])), True
    return mended


def _make_triangles(polygons: Element, mesh: Element) -> None:
    """The library cuts each polygon into a fan, which fills a concave one in."""
    if polygons.find("{*}ph") is not None:
        raise InvalidValueError("it has polygons with holes, which vrobot does not read. Export it as triangles.")
    offsets = {each.get("semantic"): int(each.attrib["offset"]) for each in polygons.findall("{*}input")}
    stride = 1 + max(int(each.attrib["offset"]) for each in polygons.findall("{*}input"))
    lists = [(each.text or "").split() for each in polygons.findall("{*}p")]
    stated = [int(word) for word in polygons.findtext("{*}vcount", "").split()]
    counts = np.array(stated or [len(each) // stride for each in lists], np.intp)
    if (counts <= 3).all():
        return
    corners = np.array([word for each in lists for word in each], np.intp).reshape(-1, stride)
    points = _points(mesh)[corners[:, offsets["VERTEX"]]]
    starts = np.cumsum(counts) - counts
    alike = (starts[counts == sides, None] + np.arange(sides) for sides in np.unique(counts[counts >= 3]))
    triangles = np.concatenate([triangulate(points, each).reshape(-1, 3) for each in alike])
    polygons[:] = polygons.findall("{*}input")
    polygons.tag, polygons.attrib["count"] = f"{_NAMESPACE}triangles", str(len(triangles))
    SubElement(polygons, f"{_NAMESPACE}p").text = " ".join(map(str, corners[triangles].ravel().tolist()))


def _points(mesh: Element) -> Floats:
    name = mesh.findall("{*}vertices/{*}input[@semantic='POSITION']")[0].attrib["source"][1:]
    (source,) = (each for each in mesh.findall("{*}source") if each.get("id") == name)
    return np.array(source.findtext("{*}float_array", "").split(), np.float64).reshape(-1, 3)


def _unit(root: Element, path: Path) -> float:
    unit = root.find("{*}asset/{*}unit")
    given = "1" if unit is None else unit.get("meter", "1")
    if DECIMAL_COMMA.search(given):
        raise bad_numbers(f'meter="{given}"', path, None)
    try:
        if 0 < float(given) < math.inf:
            return float(given)
    except ValueError:
        pass
    raise InvalidValueError(f"its unit is {quote(given)} metres. It must be a number above 0.")


def _up(root: Element) -> Up:
    given = (root.findtext("{*}asset/{*}up_axis") or "").strip().upper() or "Y_UP"
    if given not in _UP:
        raise InvalidValueError(f"its up_axis is {quote(given)}. Choose from: {', '.join(_UP)}.")
    return _UP[given]


def _load(root: Element, neighbours: Neighbours) -> Any:
    if root.find("{*}scene/{*}instance_visual_scene") is None:
        raise InvalidValueError("it has no scene, so nothing in it is placed. Export it again.")
    try:
        return load_collada(io.BytesIO(tostring(root)), neighbours)  # type: ignore[no-untyped-call]
    except ImportError:
        raise InvalidValueError("reading COLLADA needs the package pycollada (python3-collada). Install it.") from None


def _lost(root: Element, scene: Any) -> list[str]:
    """Return the geometries that the scene places, and that were not read."""
    shown = {each.get("url", "")[1:] for each in root.iterfind("{*}scene/{*}instance_visual_scene")}
    used = {
        instance.get("url", "")[1:]
        for each in root.iterfind(".//{*}visual_scene")
        if each.get("id") in shown
        for instance in each.iterfind(".//{*}instance_geometry")
    }
    return [
        name
        for geometry in root.iterfind(".//{*}geometry")
        if (name := geometry.get("id", "")) in used and name not in scene["geometry"]
        if any((each.text or "").strip() for kind in _SURFACES for each in geometry.iterfind(f".//{{*}}{kind}/{{*}}p"))
    ]


def _patches(scene: Any) -> Iterator[Patch]:
    for node in scene["graph"]:
        geometry = scene["geometry"][node["geometry"]]
        yield Patch(placed(geometry, np.asarray(node["matrix"], np.float64)), _colors(geometry))


def _colors(geometry: dict[str, Any]) -> Floats | None:
    painted = geometry.get("vertex_colors")
    # Blender gives a mesh white vertices when its colours are in its materials.
    if painted is not None and (geometry["visual"] is None or (painted[:, :3] < 1).any()):
        return face_colors(painted, geometry["faces"])
    if geometry["visual"] is None:
        return None
    material = geometry["visual"].material
    texture = mean_color(material.baseColorTexture)
    return np.asarray(material.baseColorFactor[:3] / 255) if texture is None else texture
