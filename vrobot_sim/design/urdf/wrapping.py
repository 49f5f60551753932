"""A design that starts from a URDF: its keys are laid over those that the import gives."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vrobot_sim.design.explain import Document, find_key
from vrobot_sim.design.mesh_paths import find_ignoring_case
from vrobot_sim.design.mistakes import FileError
from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.text import is_xml, path_from, read_text
from vrobot_sim.design.urdf.notes import Imported, Notes
from vrobot_sim.design.urdf.options import UrdfOptions, UrdfUse, folder_at
from vrobot_sim.design.urdf.packages import Packages, how_to_supply, package_in
from vrobot_sim.design.yaml_tree import YamlList, YamlMapping
from vrobot_sim.errors import DesignError, suggest

_Data = Mapping[str, Any]

_DISPLACED = {
    "footprint_radius": ("footprint",),
    "footprint": ("footprint_radius",),
    "angle": ("min_angle", "max_angle"),
}
"""Imported keys that cannot stay beside a key that is written."""
_KEPT_BY_ANOTHER_TYPE = ("name", "part", "position", "rotation", "frame")
_NOT_IN_A_URDF = {"name", "drive", "wheel", "steers", "joint", "home", "top_speed", "command"}
"""The keys of a part and its joint that can change while `robot_description` stays true."""


def unwrap(document: Document, path: Path | None, options: UrdfOptions) -> tuple[Document, Imported | None]:
    """Return a document with its robot's URDF spelt out. One that names no URDF stays as it is."""
    content = document.content
    if not isinstance(content, Mapping) or not isinstance(written := _get(content, "robot"), Mapping):
        return document, None
    if not (keys := _urdf_keys(written)):
        return document, None
    try:
        use = UrdfUse.model_validate({key: written[key] for key in keys})
    except ValidationError as error:
        raise FileError(*document.explain(error, within=("robot",))) from None
    try:
        robot, imported = _import(use, document, path, options)
        kept = _without(robot, use.remove)
    except InvalidValueError as error:
        raise FileError(document.mistake(str(error), ("robot", *error.path))) from None
    merged = _merge(kept, written)
    for key in keys:
        del merged[key]
    parts = _get(merged, "parts")
    same_parts = isinstance(parts, list) and len(parts) == len(kept["parts"]) == len(robot["parts"])
    if not same_parts or _moves_links(written):
        imported = replace(imported, description=None)
    whole = _copy(content)
    whole[find_key(content, "robot")] = merged
    return replace(document, content=whole), imported


def check_received(content: object) -> None:
    """Refuse what a design that came over a network must not do, which is to have any say in a run of xacro."""
    if isinstance(content, str) and is_xml(content):
        raise DesignError("the design: XML text is not taken, since xacro can run code. Give the path of its file.")
    robot = (_get(content, "robot") or content) if isinstance(content, Mapping) else None
    for key in ("xacro_args", "package_paths"):
        if isinstance(robot, Mapping) and any(fold(each) == key for each in robot):
            raise DesignError(
                f"the design: {key} is not taken from a request, since xacro can run code. "
                "Put the design in a file on the simulator's machine, and give its path."
            )


def _get(mapping: _Data, wanted: str) -> Any:
    return None if (key := find_key(mapping, wanted)) is None else mapping[key]


def _urdf_keys(robot: _Data) -> list[str]:
    return [key for key in robot if fold(key) in UrdfUse.model_fields and robot[key] is not None]


def _import(use: UrdfUse, document: Document, path: Path | None, options: UrdfOptions) -> tuple[_Data, Imported]:
    from vrobot_sim.design.urdf.importer import import_urdf

    if use.urdf is None:
        key = min(use.model_fields_set)
        raise InvalidValueError(f"{key} belongs to a robot that starts from a URDF. Add urdf:, with its path.", key)
    try:
        folders = tuple(folder_at(path_from(path, name)) for name in use.package_paths)
    except InvalidValueError as error:
        raise InvalidValueError(str(error), "package_paths") from None
    options = UrdfOptions({**use.xacro_args, **options.xacro_args}, options.package_paths + folders)
    if path is not None and is_xml(document.text):
        return import_urdf(path, document.text, options, use.apply_acceleration_limits)
    try:
        file = _find(use.urdf, path, options)
        return import_urdf(file, read_text(file), options, use.apply_acceleration_limits)
    except FileError as error:
        here = document.mistake("", ("robot", "urdf"))
        raise FileError(*(mistake.reached_from(here) for mistake in error.mistakes)) from None


def _find(name: str, design: Path | None, options: UrdfOptions) -> Path:
    if (package := package_in(name)) is None:
        path = find_ignoring_case(path_from(design, name))
        if os.path.exists(path) and not os.path.isfile(path):
            raise InvalidValueError(f"{name!r} is a folder or a device. Name a URDF or xacro file.", "urdf")
        return path
    beside = (design or Path("design")).absolute()
    packages = Packages(beside, options.package_paths, Notes())
    if (found := packages.locate(name, beside)) is None:
        raise InvalidValueError("there is no such file." if packages.find(package) else how_to_supply(package), "urdf")
    return found


def _without(robot: _Data, names: Sequence[str]) -> _Data:
    known = [item["name"] for item in (*robot["parts"], *robot["devices"])]
    for index, name in enumerate(names):
        if name not in known:
            raise InvalidValueError(f"the URDF gives no {name!r}. {suggest(name, known)}", "remove", index)
    gone = set(names)
    for part in robot["parts"]:  # parents come first
        if part.get("parent") in gone:
            gone.add(part["name"])
    parts = [part for part in robot["parts"] if part["name"] not in gone]
    devices = [device for device in robot["devices"] if not gone & {device["name"], device.get("part")}]
    return {**robot, "parts": parts, "devices": devices}


def _moves_links(written: _Data) -> bool:
    parts = _get(written, "parts")
    for part in parts if isinstance(parts, list | tuple) else ():
        if isinstance(part, Mapping):
            joint = _get(part, "joint")
            if not set(map(fold, (*part, *(joint if isinstance(joint, Mapping) else ())))) <= _NOT_IN_A_URDF:
                return True
    return bool(_get(written, "assemblies"))


def _copy(mapping: _Data) -> dict[Any, Any]:
    if not isinstance(mapping, YamlMapping):
        return dict(mapping)
    copy = YamlMapping(mapping)
    copy.lines = dict(mapping.lines)
    return copy


def _merge(imported: _Data, written: _Data) -> dict[Any, Any]:
    """Return the written keys, with their lines, and the imported ones that they leave standing."""
    kind = _get(written, "type")
    if kind is not None and fold(kind) != imported.get("type"):
        kept = (*_KEPT_BY_ANOTHER_TYPE, *(() if fold(kind) in ("fixed", "ball") else ("axis",)))
        imported = {key: imported[key] for key in kept if key in imported}
    displaced = {other for key in written for other in _DISPLACED.get(fold(key), ())}
    merged = _copy(written)
    for name, value in imported.items():
        if (key := find_key(written, name)) is not None:
            merged[key] = _merge_values(name, value, written[key])
        elif name not in displaced:
            merged[name] = value
    return merged


def _merge_values(key: str, imported: Any, written: Any) -> Any:
    if key in ("parts", "devices"):
        return imported if written is None else _merge_by_name(imported, written)
    if not isinstance(imported, Mapping) or not isinstance(written, Mapping):
        return written
    return written if key in ("shape", "drive") and _get(written, "type") else _merge(imported, written)


def _merge_by_name(imported: Sequence[_Data], written: Any) -> Any:
    if not isinstance(written, list | tuple):
        return written
    merged = YamlList(imported)
    merged.lines = [0] * len(imported)
    places = {item["joint_name"]: index for index, item in enumerate(imported) if "joint_name" in item}
    places |= {item["name"]: index for index, item in enumerate(imported)}
    for item, line in zip(written, getattr(written, "lines", [0] * len(written)), strict=True):
        index = places.pop(str(_get(item, "name")).strip(), None) if isinstance(item, Mapping) else None
        if index is None:
            merged.append(item)
            merged.lines.append(line)
        else:
            merged[index], merged.lines[index] = _merge_item(imported[index], item), line
    return merged


def _merge_item(imported: _Data, written: _Data) -> _Data:
    shape, joint = _get(written, "shape"), _get(written, "joint")
    dropped = ["shapes"] if isinstance(shape, Mapping) and _get(shape, "type") else []
    if isinstance(joint, Mapping) and fold(_get(joint, "type")) == "fixed":
        dropped += ["drive", "wheel", "steers"]
    merged = _merge({key: value for key, value in imported.items() if key not in dropped}, written)
    merged[find_key(merged, "name")] = imported["name"]
    return merged
