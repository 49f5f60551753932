"""Lays the keys of a wrapper over those that its URDF gives."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from vrobot_sim.design.explain import find_key
from vrobot_sim.design.model import InvalidValueError, fold
from vrobot_sim.design.units import LENGTH, Quantity
from vrobot_sim.design.yaml_tree import YamlList, YamlMapping
from vrobot_sim.errors import suggest

_Data = Mapping[str, Any]

DISPLACED = {
    "footprint_radius": ("footprint",),
    "footprint": ("footprint_radius",),
    "angle": ("min_angle", "max_angle"),
}
"""Imported keys that cannot stay beside a key that is written."""
_KEPT_BY_ANOTHER_TYPE = ("name", "part", "position", "rotation", "frame")
_PLACING = {"part", "position", "rotation"}
_OF_A_NEW_PART = (("shape", "type"), ("joint", "type"), ("joint", "position"), ("joint", "rotation"))


def lay_over(imported: _Data, written: _Data) -> dict[Any, Any]:
    """Return the keys of a robot, or raise `InvalidValueError` for an entry that matches nothing."""
    _check_names(imported, written)
    return _merge(_with_true_frames(imported, written), written)


def value_of(mapping: _Data, wanted: str) -> Any:
    return None if (key := find_key(mapping, wanted)) is None else mapping[key]


def _entries(robot: _Data, key: str) -> Iterator[tuple[int, str, _Data]]:
    """Yield the parts or the devices that are written with a name, each after its index and that name."""
    items = value_of(robot, key)
    for index, item in enumerate(items if isinstance(items, list | tuple) else ()):
        if isinstance(item, Mapping) and (name := value_of(item, "name")) is not None:
            yield index, str(name).strip(), item


def _inner(item: _Data, key: str, inner: str) -> Any:
    return value_of(value, inner) if isinstance(value := value_of(item, key), Mapping) else None


def wheel_radii(written: _Data) -> Iterator[tuple[str, float]]:
    for _, name, part in _entries(written, "parts"):
        with suppress(InvalidValueError):  # Validation names the mistake.
            if (radius := _inner(part, "wheel", "radius")) is not None:
                yield name, Quantity(LENGTH, above=0).parse(radius)


def _check_names(imported: _Data, written: _Data) -> None:
    """An entry that is too little to be a new part or device was meant for one of the URDF's."""
    parts = [part[key] for key in ("name", "joint_name") for part in imported["parts"] if key in part]
    for index, name, part in _entries(written, "parts"):
        placing = (
            value_of(part, "parent"),
            value_of(part, "shapes"),
            *(_inner(part, *keys) for keys in _OF_A_NEW_PART),
        )
        if name not in parts and len(part) > 1 and not any(placing):
            cause = f"the URDF has no part {name!r}. {suggest(name, parts)} A new part needs a parent or a shape."
            raise InvalidValueError(cause, "parts", index, "name")
    devices = [device["name"] for device in imported["devices"]]
    by_frame = {device.get("frame"): device["name"] for device in imported["devices"]}
    for index, name, device in _entries(written, "devices"):
        if name not in devices and value_of(device, "type") is None:
            advice = f"{suggest(by_frame.get(name, name), devices)} A new device needs a type."
            raise InvalidValueError(f"the URDF has no device {name!r}. {advice}", "devices", index, "name")


def _with_true_frames(imported: _Data, written: _Data) -> _Data:
    """A device that is moved no longer measures from the link that was its frame, so it gets a frame of its own."""
    links = {part["name"] for part in imported["parts"]}
    moved = {name for _, name, device in _entries(written, "devices") if set(map(fold, device)) & _PLACING}
    devices = [
        {key: value for key, value in each.items() if not (key == "frame" and each["name"] in moved and value in links)}
        for each in imported["devices"]
    ]
    return {**imported, "devices": devices}


def copy_of(mapping: _Data) -> dict[Any, Any]:
    if not isinstance(mapping, YamlMapping):
        return dict(mapping)
    copy = YamlMapping(mapping)
    copy.lines = dict(mapping.lines)
    return copy


def _merge(imported: _Data, written: _Data) -> dict[Any, Any]:
    """Return the written keys, with their lines, and the imported ones that they leave standing."""
    kind = value_of(written, "type")
    if kind is not None and fold(kind) != imported.get("type"):
        kept = (*_KEPT_BY_ANOTHER_TYPE, *(() if fold(kind) in ("fixed", "ball") else ("axis",)))
        imported = {key: imported[key] for key in kept if key in imported}
    displaced = {other for key in written for other in DISPLACED.get(fold(key), ())}
    merged = copy_of(written)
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
    return written if key in ("shape", "drive") and value_of(written, "type") else _merge(imported, written)


def _merge_by_name(imported: Sequence[_Data], written: Any) -> Any:
    if not isinstance(written, list | tuple):
        return written
    merged = YamlList(imported)
    merged.lines = [0] * len(imported)
    places = {item["joint_name"]: index for index, item in enumerate(imported) if "joint_name" in item}
    places |= {item["name"]: index for index, item in enumerate(imported)}
    for item, line in zip(written, getattr(written, "lines", [0] * len(written)), strict=True):
        index = places.pop(str(value_of(item, "name")).strip(), None) if isinstance(item, Mapping) else None
        if index is None:
            merged.append(item)
            merged.lines.append(line)
        else:
            merged[index], merged.lines[index] = _merge_item(imported[index], item), line
    return merged


def _merge_item(imported: _Data, written: _Data) -> _Data:
    shape, joint = value_of(written, "shape"), value_of(written, "joint")
    dropped = ["shapes"] if isinstance(shape, Mapping) and value_of(shape, "type") else []
    if isinstance(joint, Mapping) and fold(value_of(joint, "type")) == "fixed":
        dropped += ["drive", "wheel", "steers"]
    merged = _merge({key: value for key, value in imported.items() if key not in dropped}, written)
    merged[find_key(merged, "name")] = imported["name"]
    return merged
