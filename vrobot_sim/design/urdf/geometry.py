"""The visual and collision shapes of a URDF's links."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from vrobot_sim.design.limits import MOST_SHAPES, MOST_TRIANGLES_IN_ALL, check_most
from vrobot_sim.design.links import Transform, transform
from vrobot_sim.design.mesh_files import read_mesh
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.design.shapes import Mesh
from vrobot_sim.design.units import LENGTH, Quantity
from vrobot_sim.design.urdf.colors import Palette, as_hex
from vrobot_sim.design.urdf.packages import how_to_supply, package_in
from vrobot_sim.design.urdf.skeleton import Skeleton
from vrobot_sim.design.urdf.source import Source
from vrobot_sim.design.urdf.writing import Data, length, placement
from vrobot_sim.design.visuals import Points, move

_AS_RVIZ_READS: dict[str, Data] = {".dae": {"up": "z"}, ".gltf": {}, ".glb": {}}
_IN_METRES = {"units": "m"}
_AROUND = np.linspace(0, math.tau, 64, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_AROUND), np.sin(_AROUND), np.zeros_like(_AROUND)])
_BALL = np.concatenate([_CIRCLE * math.cos(tilt) + (0, 0, math.sin(tilt)) for tilt in _AROUND[::2]])


@dataclass(frozen=True)
class Shape:
    data: Data
    """As a design has it."""
    link_from_shape: Transform
    is_seen: bool
    outline: Points | None
    """Points in its own frame whose hull is the shape. A mesh has its corners instead."""

    @cached_property
    def points(self) -> Points:
        """In its link's frame."""
        own = Mesh.model_validate(self.data).triangles.corners.reshape(-1, 3) if self.outline is None else self.outline
        return move(own, self.link_from_shape)


class Geometry:
    def __init__(self, source: Source, skeleton: Skeleton) -> None:
        self._source, self._skeleton, self._palette = source, skeleton, Palette(source)
        self.files: dict[Element, Path | None] = {}
        """Where each <mesh> was found, if it can be read."""
        self.shown: dict[str, list[Shape]] = {}
        self._solid: dict[str, list[Shape]] = {}
        self._shapes = self._triangles = 0
        has_visuals = source.root.find("link/visual") is not None
        for name, link in skeleton.links.items():
            visuals, lacks_one = self._read_all(link, "visual")
            collisions, lacks_collision = self._read_all(link, "collision")
            shown = visuals + collisions if lacks_one or not has_visuals else visuals
            self.shown[name] = [shape for shape in shown if shape.is_seen]
            self._solid[name] = collisions + visuals if lacks_collision else collisions or visuals
            if lacks_one and collisions:
                source.notes.add("guessed", "Collision shapes are shown in place of the meshes of: {}.", name)
            elif (lacks_one or lacks_collision) and not self._solid[name]:
                source.notes.add("warning", "Without their meshes, these links have no shape at all: {}.", name)

    def points(self, links: list[str]) -> Points:
        """Return points whose hull is that of some links, in the root's frame, with every joint at 0."""
        poses = self._skeleton.poses
        return np.concatenate([np.zeros((0, 3)), *(move(self.points_of(link), poses[link]) for link in links)])

    def points_of(self, link: str) -> Points:
        """Return those of one link, in its frame. They are of its collision shapes, if it has any."""
        return np.concatenate([np.zeros((0, 3)), *(shape.points for shape in self._solid[link])])

    def radii(self, link: str) -> list[float]:
        """Return those of the cylinders and spheres of a link, and of the links that are fixed to it."""
        shapes = [shape for each in self._skeleton.fixed_to(link) for shape in self._solid[each]]
        return [Quantity(LENGTH).parse(shape.data["diameter"]) / 2 for shape in shapes if "diameter" in shape.data]

    def _read_all(self, link: Element, purpose: str) -> tuple[list[Shape], bool]:
        """Return a link's shapes, and whether a mesh among them could not be read."""
        shapes, lacks_one = [], False
        for element in link.iterfind(purpose):
            figure = element.find("geometry/*")
            if figure is None:
                continue
            made = self._mesh(figure) if figure.tag == "mesh" else self._primitive(figure, link.attrib["name"])
            lacks_one |= made is None and figure.tag == "mesh"
            rgba = self._palette.color(element, link.attrib["name"]) or self._color_of(link)
            if made is None:
                continue
            data, outline = made
            self._count(element, len(read_mesh(Path(data["file"])).corners) if outline is None else 0)
            has_own_colors = figure.tag == "mesh" and read_mesh(Path(data["file"])).colors is not None
            position, rotation = self._source.origin(element)
            data |= placement(position, rotation, "offset")
            data |= {"color": as_hex(rgba)} if rgba and not has_own_colors else {}
            shapes.append(Shape(data, transform(position, rotation), not rgba or rgba[3:] != (0,), outline))
        return shapes, lacks_one

    def _count(self, element: Element, triangles: int) -> None:
        """Each use of a mesh counts, since the hull is made from all their corners."""
        self._shapes, self._triangles = self._shapes + 1, self._triangles + triangles
        try:
            check_most(self._shapes, MOST_SHAPES, "shapes")
            check_most(self._triangles, MOST_TRIANGLES_IN_ALL, "triangles in all")
        except InvalidValueError as error:
            raise self._source.error(element, str(error)) from None

    def _color_of(self, link: Element) -> tuple[float, ...] | None:
        """A shape without a colour has that of its link's first visual, as in rviz."""
        first = link.find("visual")
        return None if first is None else self._palette.color(first, link.attrib["name"])

    def _primitive(self, figure: Element, link: str) -> tuple[Data, Points] | None:
        source = self._source
        if figure.tag == "box":
            size = np.abs(source.triple(figure, "size"))
            data: Data = {"size": [length(side or 1e-6) for side in size.tolist()]}
            corners = np.array(list(product((-0.5, 0.5), repeat=3))) * size
            return ({"type": "box", **data}, corners) if size.any() else None
        if figure.tag not in ("sphere", "cylinder", "capsule"):
            source.notes.add("ignored", "Shapes of unknown kinds: {}.", f"<{figure.tag}> in {link}")
            return None
        radius, along = (abs(source.number(figure, key) or 0.0) for key in ("radius", "length"))
        if not radius + along < 1e6:
            raise source.error(figure, "it is too large.")
        data = {"type": figure.tag, "diameter": length(2 * radius)}
        if figure.tag != "sphere":
            data["length"] = length((along or 1e-6) + (2 * radius if figure.tag == "capsule" else 0.0))
        end = (_CIRCLE if figure.tag == "cylinder" else _BALL) * radius
        shift = np.array([0, 0, along / 2])
        return (data, np.concatenate([end - shift, end + shift])) if radius else None

    def _mesh(self, figure: Element) -> tuple[Data, None] | None:
        notes, address = self._source.notes, figure.get("filename", "")
        path = self.files[figure] = self._source.packages.locate(address, self._source.path.absolute())
        if path is None:
            package = package_in(address)
            advice = f" {how_to_supply(package)}" if package and not self._source.packages.find(package) else ""
            notes.add("warning", f"Meshes are missing: {{}}.{advice}", _short(address))
            return None
        try:
            self._source.packages.used |= dict.fromkeys(read_mesh(path).neighbours)
        except FileError as error:
            self.files[figure] = None
            notes.add("warning", f"Cannot read {{}}: {error.mistakes[0].message}", _short(address))
            return None
        scale = self._source.numbers(figure, "scale", [1, 3]) or (1.0,)
        if not all(1e-9 <= abs(factor) < 1e9 for factor in scale):
            notes.add("ignored", "Meshes whose scale leaves nothing of them: {}.", _short(address))
            return None
        data = {"type": "mesh", "file": str(path), **_AS_RVIZ_READS.get(path.suffix.lower(), _IN_METRES)}
        if set(scale) != {1}:
            data["scale"] = list(scale) if len(set(scale)) > 1 else scale[0]
            figure.set("scale", " ".join(map(repr, scale * (3 // len(scale)))))
        return data, None


def _short(address: str) -> str:
    return address[address.find("package://") :] if "package://" in address else address or "(no filename)"
