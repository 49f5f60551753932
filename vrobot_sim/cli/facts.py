"""Describes what `vrobot check` found as data for programs, in SI units."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args

from vrobot_sim.cli.findings import Findings, Listed, ros_names, uses_in
from vrobot_sim.design.assemblies import Assembly, AssemblyFile, AssemblyUse
from vrobot_sim.design.drives import ServoSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.maps import Map
from vrobot_sim.design.mesh_data import MeshData
from vrobot_sim.design.meshes import MeshSettings
from vrobot_sim.design.model import Model
from vrobot_sim.design.occupancy import FREE, OCCUPIED, UNKNOWN
from vrobot_sim.design.parts import Part
from vrobot_sim.design.rewiring import ports_of
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.urdf.notes import Imported, Kind
from vrobot_sim.design.urdf.options import UrdfUse
from vrobot_sim.sim.body import Pose

_Facts = dict[str, object]


def facts(findings: Findings) -> _Facts:
    robot, world, assembly = findings.robot, findings.world, findings.assembly
    driving = {"driving": findings.driving and asdict(findings.driving)}
    lineup = {"robots": list(map(_listed, findings.robots)), "start_used": findings.start and _start(findings.start)}
    return {
        "robot": robot and _contents(robot, ros_names(robot)) | driving,
        "urdf": robot and robot.imported and _urdf(robot.imported),
        "world": world and _settings(world) | lineup,
        "assembly": assembly and _contents(assembly, {}),
    }


def _urdf(imported: Imported) -> _Facts:
    notes = {"warnings" if kind == "warning" else kind: imported.texts(kind) for kind in get_args(Kind)}
    return {"file": str(imported.path), **notes}


def map_facts(found: Map) -> dict[str, Any]:
    cells = found.occupancy.cells
    counts = {"occupied": OCCUPIED, "free": FREE, "unknown": UNKNOWN}
    return {
        "file": str(found.path),
        "image": str(found.image),
        "cells": cells.shape[::-1],
        "resolution": found.occupancy.resolution,
        "origin": found.occupancy.origin,
        **{name: int((cells == value).sum()) for name, value in counts.items()},
    }


def _contents(design: RobotSpec | Assembly, in_ros: Mapping[str, str]) -> _Facts:
    tree = design.tree
    return _settings(design, *Assembly.model_fields, *UrdfUse.model_fields) | {
        "parts": [
            _part(part) | {"ros_name": in_ros.get(part.name), "freedoms": tree.freedoms.get(part.name, [])}
            for part in tree.parts
        ],
        "devices": [
            _settings(device) | {"ros_name": in_ros.get(device.name), "ports": ports_of(device)}
            for device in tree.devices
        ],
        "assemblies": [_use(use) | {"name": name} for name, use in uses_in(design)],
    }


def _part(part: Part) -> _Facts:
    shown = _settings(part) | {"wheel": part.wheel and _settings(part.wheel) | {"radius": part.wheel_radius}}
    if not isinstance(joint := part.joint, MovingJoint):
        return shown
    if isinstance(part.drive, ServoSpec) and part.drive.calibration:
        rows = [[position, joint.dimension.to_si(*value)] for position, value in part.drive.calibration]
        shown["drive"] = _settings(part.drive) | {"calibration": rows}
    if joint.mimic is not None:
        mimic = _settings(joint.mimic) | {"offset": joint.dimension.to_si(*joint.mimic.offset)}
        shown["joint"] = _settings(joint) | {"mimic": mimic}
    return shown


def _use(use: AssemblyUse) -> _Facts:
    return _settings(use, "use") | {"use": use.use.path if isinstance(use.use, AssemblyFile) else None}


def _listed(robot: Listed) -> _Facts:
    return asdict(robot) | {"start": _start(robot.start)}


def _start(pose: Pose) -> _Facts:
    return {"position": [pose.x, pose.y], "heading": pose.yaw}


def _settings(model: Model, *left_out: str) -> _Facts:
    return {key: _as_data(getattr(model, key)) for key in type(model).model_fields if key not in left_out}


def _as_data(value: object) -> object:
    if isinstance(value, MeshSettings):
        return _settings(value) | {"triangles": len(value.triangles.corners), "size": value.size}
    if isinstance(value, MeshData):
        return str(value.path or value.name)
    if isinstance(value, Map):
        return map_facts(value)
    if isinstance(value, Model):
        return _settings(value)
    if isinstance(value, Mapping):
        return {key: _as_data(item) for key, item in value.items()}
    return [_as_data(item) for item in value] if isinstance(value, tuple) else value
