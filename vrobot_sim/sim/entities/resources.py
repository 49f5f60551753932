"""Reading what is to be spawned. Text comes over a network, so it never reaches xacro, which can run code."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from vrobot_sim.design.explain import find_key
from vrobot_sim.design.file_names import ADDRESS, FILE_ADDRESS
from vrobot_sim.design.files import Design, read_design, read_item, templates
from vrobot_sim.design.mesh_files import MESH_ENDINGS
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import fold
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.obstacles import Obstacle
from vrobot_sim.design.text import is_xml
from vrobot_sim.design.urdf.notes import Notes
from vrobot_sim.design.urdf.options import UrdfOptions
from vrobot_sim.design.urdf.packages import Packages, how_to_supply, package_in
from vrobot_sim.design.urdf.wrapping import check_received
from vrobot_sim.design.urdf.xml_text import parse_xml
from vrobot_sim.design.yaml_text import parse_yaml
from vrobot_sim.errors import DesignError, suggest
from vrobot_sim.sim.devices import device_specs
from vrobot_sim.sim.entities.errors import (
    BadMeshError,
    FormatError,
    MissingMeshError,
    NoResourceError,
    ResourceNotFoundError,
)

_TEXT = "resource_string"
_ITEM_SPECS: Mapping[str, Any] = {"obstacle": Obstacle, "piece": PieceSpec, "actor": ActorSpec}
_FOREIGN_ENDINGS = (".sdf", ".world", ".mjcf", ".usd", ".usda", ".usdc", ".usdz", ".proto", ".prefab")
_WHAT_IS_READ = "vrobot spawns URDF, its own YAML, and meshes."


class Item(NamedTuple):
    """An obstacle, a piece or an actor."""

    kind: str
    content: Mapping[str, object]
    spec: Any


def read_resource(uri: str, text: str, options: UrdfOptions) -> Design | Item:
    """Read a template or a file of this machine, or else text. A `Design` has a robot."""
    uri, text = uri.strip(), text.lstrip("\ufeff")
    if not uri and not text.strip():
        raise NoResourceError(f"Give a uri or a {_TEXT}. The templates are: {', '.join(templates('robot'))}.")
    with _naming_meshes():
        resource = _from_uri(uri, options) if uri else _from_text(text, options)
    if isinstance(resource, Design):
        _check_robot(resource)
    return resource


def _from_uri(uri: str, options: UrdfOptions) -> Design | Item:
    path = _locate(uri, options)
    if path.suffix.lower() in _FOREIGN_ENDINGS:
        raise FormatError(f"{path.name} is in a format that is not read. {_WHAT_IS_READ}")
    if (template := find_key(templates("robot"), uri)) is not None:
        return read_design(template, device_specs(), "robot", options)
    if not os.path.isfile(path):
        hint = "" if os.sep in uri else f" {suggest(uri, templates('robot'))}"
        raise ResourceNotFoundError(f"{uri!r} is neither a file on the simulator's machine nor a template.{hint}")
    if path.suffix.lower() in MESH_ENDINGS:
        return as_item("obstacle", {"type": "mesh", "file": str(path), "name": path.stem})
    return read_design(path, device_specs(), "robot", options)


def _locate(uri: str, options: UrdfOptions) -> Path:
    if package := package_in(uri):
        here = Path(_TEXT).absolute()
        packages = Packages(here, options.package_paths, Notes())
        if (found := packages.locate(uri, here)) is None:
            raise ResourceNotFoundError(f"There is no {uri}." if packages.find(package) else how_to_supply(package))
        return found
    if scheme := FILE_ADDRESS.match(uri):
        return Path(unquote(uri[scheme.end() :]))
    if ADDRESS.match(uri):
        raise FormatError(f"{uri} is not fetched. Give a template, a path, or a file:// or package:// address.")
    return Path(os.path.expanduser(uri))


def _from_text(text: str, options: UrdfOptions) -> Design | Item:
    if is_xml(text):
        return _from_urdf(text, options)
    if text.lstrip().startswith("#usda"):
        raise FormatError(f"{_TEXT} is USD. {_WHAT_IS_READ}")
    if not isinstance(content := parse_yaml(text, _TEXT), Mapping):
        raise DesignError(f"{_TEXT}: expected URDF, or YAML with keys and values. A template or a path goes in uri.")
    keys = [key for key in content if fold(key) != "vrobot"]
    if kinds := [key for key in keys if fold(key) in _ITEM_SPECS]:
        if len(keys) > 1 or not isinstance(content[kinds[0]], Mapping):
            raise DesignError(f"{_TEXT}: one entity is spawned at a time. Put all of its keys under '{kinds[0]}:'.")
        return as_item(fold(kinds[0]), content[kinds[0]])
    check_received(content)
    return read_design(content, device_specs(), "robot", options)


def _from_urdf(text: str, options: UrdfOptions) -> Design:
    from vrobot_sim.design.urdf.expansion import is_xacro
    from vrobot_sim.design.urdf.importer import import_urdf

    root = parse_xml(text, path := Path(_TEXT))
    if root.tag.casefold() != "robot":
        raise FormatError(f"{_TEXT} is XML with a <{root.tag}>, and not a <robot>. {_WHAT_IS_READ}")
    if is_xacro(root):
        raise FormatError(f"{_TEXT} is xacro, which can run code. Expand it first, or give its path as uri.")
    content, imported = import_urdf(path, text, options, apply_acceleration_limits=False, radii={})
    design = read_design({"robot": content}, device_specs(), "robot")
    assert design.robot is not None
    design.robot._imported = imported
    return design


def as_item(kind: str, content: Mapping[str, object]) -> Item:
    return Item(kind, content, read_item(_ITEM_SPECS[kind], content, f"the {kind}"))


def _check_robot(design: Design) -> None:
    """An import makes do without a mesh, and warns. Whoever spawns it is told by a refusal."""
    if design.robot is None:
        raise design.error("it lists robots, but has no robot of its own.")
    for warning in design.urdf.texts("warning") if design.urdf else ():
        for opening, error in (("Meshes are missing", MissingMeshError), ("Cannot read", BadMeshError)):
            if warning.startswith(opening):
                raise error(warning)


@contextmanager
def _naming_meshes() -> Iterator[None]:
    try:
        yield
    except FileError as error:
        if not all((mistake.where or "").rpartition(".")[2] == "file" for mistake in error.mistakes):
            raise
        raise (MissingMeshError if "no such file" in str(error) else BadMeshError)(str(error)) from None
