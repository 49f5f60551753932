"""Writes a design as YAML for another folder, with its values as they were written."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter

from vrobot_sim.design.assemblies import Assembly, AssemblyFile
from vrobot_sim.design.controller import ControllerSpec
from vrobot_sim.design.device import DeviceSpecs
from vrobot_sim.design.editing.style import is_inline
from vrobot_sim.design.files import FORMAT_VERSION, Design, read_design
from vrobot_sim.design.mesh_data import MeshData
from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import fold
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.stored_meshes import store
from vrobot_sim.design.text import path_from
from vrobot_sim.design.world import WorldSpec

_TEXT = "tag:yaml.org,2002:str"
_BARE = frozenset(f"tag:yaml.org,2002:{kind}" for kind in ("int", "float", "bool"))


class DesignCopy:
    """A design with its paths leading from `folder`. With `embed` its meshes and assemblies are inside it."""

    def __init__(self, design: Design, device_specs: DeviceSpecs, folder: Path, embed: bool) -> None:
        self._device_specs, self._folder, self._embed = device_specs, Path(os.path.realpath(folder)), embed
        self._names: dict[MeshData, str] = {}
        self._stored: dict[str, str] = {}
        """The name of each stored text. Two files with the same mesh share one."""
        self.needed: dict[Path, None] = {}
        """The files that the copy still names."""
        self.meshes: dict[MeshData, None] = {}
        content = _plain(design.content)
        self.content: dict[str, Any] = {"vrobot": FORMAT_VERSION}
        for section in ("robot", "assembly"):
            if (spec := getattr(design, section)) is not None:
                self.content[section] = self._move_tree(content[section], spec, design.path)
        if design.robot and design.robot.controller and not embed:
            self._move_controller(self.content["robot"], design.robot.controller, design.path)
        if design.world is not None:
            self.content["world"] = self._move_world(content["world"], design.world, design.path)

    def text(self) -> str:
        meshes = {"meshes": {name: text for text, name in self._stored.items()}} if self._stored else {}
        yaml, stream = YAML(), io.StringIO()
        yaml.Representer, yaml.width = _Representer, 2**20
        yaml.indent(mapping=2, sequence=4, offset=2)
        yaml.dump(_styled({**self.content, **meshes}, 0), stream)
        return f"# Bare numbers are millimetres and degrees. +X is forward, +Y left and +Z up.\n{stream.getvalue()}"

    def _move_tree(self, content: Any, spec: RobotSpec | Assembly, file: Path | None) -> Any:
        for written, part in _pairs(content, "parts", spec.parts):
            self._move_mesh(written.get("shape"), part.shape)
            for shape in _pairs(written, "shapes", part.shapes):
                self._move_mesh(*shape)
        for written, use in _pairs(content, "assemblies", spec.assemblies):
            if not isinstance(use.use, AssemblyFile):
                self._move_tree(written["use"], use.use, file)
            elif self._embed:
                path = path_from(file, use.use.path)
                inside = _plain(read_design(path, self._device_specs).content)["assembly"]
                written["use"] = self._move_tree(inside, use.assembly, path)
            else:
                written["use"] = self._way_to(path_from(file, use.use.path))
        return content

    def _move_controller(self, content: Any, spec: ControllerSpec, file: Path | None) -> None:
        if (path := path_from(file, spec.program)).exists():
            written = content["controller"] if isinstance(content["controller"], dict) else {}
            content["controller"] = written | {"program": self._way_to(path)}

    def _move_world(self, content: Any, world: WorldSpec, file: Path | None) -> Any:
        for obstacle in _pairs(content, "obstacles", world.obstacles):
            self._move_mesh(*obstacle)
        if world.map is not None:
            content["map"] = self._way_to(world.map.path)
            self.needed[world.map.image] = None
        for written, entry in _pairs(content, "robots", world.robots):
            if entry.use is not None and (path := path_from(file, entry.use)).is_file():
                written["use"] = self._way_to(path)
        return content

    def _move_mesh(self, written: Any, shape: object) -> None:
        if isinstance(shape, MeshSettings):
            mesh = shape.file
            self.meshes[mesh] = None
            written["file"] = self._store(mesh) if self._embed or mesh.path is None else self._way_to(mesh.path)

    def _store(self, mesh: MeshData) -> str:
        """The name has no ending, so no path of a mesh can be mistaken for it."""
        if mesh not in self._names:
            name = stem = Path(mesh.name).stem.replace(".", "_").strip() or "mesh"
            taken, number = set(self._stored.values()), 1
            while name in taken:
                name = f"{stem} {(number := number + 1)}"
            self._names[mesh] = self._stored.setdefault(store(mesh), name)
        return self._names[mesh]

    def _way_to(self, path: Path) -> str:
        self.needed[path] = None
        way = os.path.relpath(Path(os.path.realpath(path.parent), path.name), self._folder)
        return way if Path(way).suffix and not way.startswith("~") else f"./{way}"  # not a template, nor a home


def _pairs(content: Any, key: str, specs: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(content.get(key, ()), specs, strict=True)


def _plain(value: Any, is_settings: bool = True) -> Any:
    """Return a copy that shares nothing, and has the keys that lead to a path in their usual spelling."""
    if isinstance(value, Mapping):
        usual = {key: fold(key) if is_settings and fold(key) in _LEADING_KEYS else key for key in value}
        return {
            usual[key]: _plain(item, usual[key] in _LEADING_KEYS) for key, item in value.items() if item is not None
        }
    return [_plain(item, is_settings) for item in value] if isinstance(value, list | tuple) else value


_LEADING_KEYS = frozenset(
    {
        "robot",
        "world",
        "assembly",
        "parts",
        "shape",
        "shapes",
        "assemblies",
        "use",
        "obstacles",
        "map",
        "robots",
        "file",
        "controller",
        "program",
    }
)


def _styled(value: Any, depth: int) -> Any:
    """What is short goes on one line, as in the templates."""
    if isinstance(value, dict):
        node: Any = CommentedMap((key, _styled(item, depth + 1)) for key, item in value.items())
    elif isinstance(value, list):
        node = CommentedSeq(_styled(item, depth + 1) for item in value)
    else:
        return value
    if is_inline(value, depth):
        node.fa.set_flow_style()
    return node


class _Representer(RoundTripRepresenter):
    def represent_text(self, text: str) -> ScalarNode:
        """Numbers are still text after parsing, and should not gain quotes."""
        tag = str(self.dumper.resolver.resolve(ScalarNode, text, (True, False)))
        return self.represent_scalar(tag if tag in _BARE else _TEXT, text, style="|" if "\n" in text else None)


_Representer.add_representer(str, _Representer.represent_text)
