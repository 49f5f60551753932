"""Describes designs for the page. It reads only what never changes, so any thread may call it."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, cast

import numpy as np

from vrobot_sim.design.device import DeviceSpec
from vrobot_sim.design.links import Link, home_poses
from vrobot_sim.design.movers import ActorSpec, PieceSpec
from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.shapes import Mesh, Shape
from vrobot_sim.kernels import records
from vrobot_sim.server import protocol
from vrobot_sim.server.geometry import Geometry
from vrobot_sim.sim.actors import stacked_shapes
from vrobot_sim.sim.body import Pose
from vrobot_sim.sim.devices import device_type
from vrobot_sim.sim.devices.analog import Analog
from vrobot_sim.sim.devices.camera import Camera, CameraSpec
from vrobot_sim.sim.devices.led import Led
from vrobot_sim.sim.devices.switch import Switch
from vrobot_sim.sim.devices.ur_controller import UrControllerSpec
from vrobot_sim.sim.fixtures import Fixture, MapFixture
from vrobot_sim.sim.geometry import Triple
from vrobot_sim.sim.rig import named_frames
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.simulation import Simulation

_Role = Literal["camera", "light", "button", "knob", "sensor"]
_ROLES: Sequence[tuple[type, _Role]] = ((Camera, "camera"), (Led, "light"), (Switch, "button"), (Analog, "knob"))
_ZERO = (0.0, 0.0, 0.0)
_CIRCLE = [(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau, 48, endpoint=False)]
_FASTEST_TURN = 2.0
"""Radians a second that a person can steer by."""


class Cast(NamedTuple):
    """Who is on the stage, noted on the runner's thread."""

    scenery: Scenery
    robots: list[tuple[str, RobotSpec, Pose]]
    pieces: list[tuple[int, PieceSpec]]
    actors: list[tuple[str, ActorSpec]]

    @classmethod
    def of(cls, simulation: Simulation) -> "Cast":
        return cls(
            simulation._context.stage.scenery,
            [(rig.name, rig.spec, rig.start) for rig in simulation._rigs.values()],
            [(piece.id, piece.spec) for piece in simulation._context.pieces.by_id.values()],
            [(name, walker.spec) for name, walker in simulation.world._walkers.items()],
        )


def describe_scene(cast: Cast, geometry: Geometry, ros: bool) -> protocol.Scene:
    specs = {id(spec): spec for _, spec, _ in cast.robots}
    models = {key: describe_model(spec, geometry) for key, spec in specs.items()}
    return protocol.Scene(
        type="scene",
        ros=ros,
        scenery=describe_scenery(cast.scenery, geometry),
        models=list({model["id"]: model for model in models.values()}.values()),
        robots=[protocol.Robot(name=name, model=models[id(spec)]["id"], start=at) for name, spec, at in cast.robots],
        movers=[*(describe_piece(*each) for each in cast.pieces), *(describe_actor(*each) for each in cast.actors)],
    )


def describe_scenery(scenery: Scenery, geometry: Geometry) -> protocol.Scenery:
    floor = protocol.Floor(size=scenery.floor.size, pose=scenery.floor.pose, grid=scenery.floor.grid)
    fixtures = [_fixture(fixture, geometry) for fixture in scenery.fixtures]
    spec = scenery.lighting
    lighting = protocol.Lighting(
        background=spec.background and css_color(spec.background),
        ambient=spec.ambient,
        lights=[(it.direction, it.strength) for it in spec.lights] if spec.model_fields_set - {"background"} else None,
    )
    return protocol.Scenery(id=_digest(floor, fixtures, lighting), floor=floor, fixtures=fixtures, lighting=lighting)


def css_color(color: Sequence[int]) -> str:
    return f"#{bytes(color).hex()}"


def describe_piece(number: int, spec: PieceSpec) -> protocol.Mover:
    return protocol.Mover(name=f"{spec.kind} {number}", shapes=_stack([(spec.type, spec.size)], spec.color))


def describe_actor(name: str, spec: ActorSpec) -> protocol.Mover:
    return protocol.Mover(name=name, shapes=_stack(stacked_shapes(spec), spec.color))


def describe_model(spec: RobotSpec, geometry: Geometry) -> protocol.Model:
    tree, frames = spec.tree, named_frames(spec)
    written = {part.name: list(origin.path) for part, origin in zip(tree.parts, tree.part_origins, strict=True)}
    links = [
        protocol.Link(
            name=link.design_name,
            parent=link.parent,
            position=link.position,
            rotation=link.rotation,
            joint=_joint(link, spec.links),
            shapes=[_part_shape(shape, geometry) for shape in link.part.all_shapes] if link.part else [],
            keys=written[link.part.name] if link.part else None,
        )
        for link in spec.links
    ]
    devices = [
        _device(device, frames[device.name], list(origin.path))
        for device, origin in zip(tree.devices, tree.device_origins, strict=True)
    ]
    radius = spec.footprint_radius
    footprint = list(spec.footprint or [(radius * x, radius * y) for x, y in _CIRCLE if radius])
    reach, speeds = _reach(spec), _top_speeds(spec)
    arm = _arm(tree.devices, frames)
    name = _digest(links, devices, footprint, speeds, arm)
    return protocol.Model(
        id=name, links=links, devices=devices, footprint=footprint, reach=reach, top_speeds=speeds, arm=arm
    )


def _arm(devices: Sequence[DeviceSpec], frames: Mapping[str, int]) -> protocol.Arm | None:
    names = [device.name for device in devices]
    for index, spec in enumerate(devices):
        if isinstance(spec, UrControllerSpec):
            door = names.index(spec.guard_door) if spec.guard_door else None
            return protocol.Arm(controller=index, guard_door=door, tool=frames[spec.tool], safety_zone=spec.safety_zone)
    return None


def _digest(*descriptions: object) -> str:
    return hashlib.sha256(json.dumps(descriptions).encode()).hexdigest()[:16]


def _shape(kind: str, size: Triple, color: Sequence[int], position: Triple, **more: Any) -> protocol.Shape:
    shape = {"type": kind, "size": size, "color": css_color(color), "position": position}
    return cast("protocol.Shape", shape | {"rotation": _ZERO, "data": None} | more)


def _stack(shapes: Sequence[tuple[str, Triple]], color: Sequence[int]) -> list[protocol.Shape]:
    tops = np.cumsum([size[2] for _, size in shapes]).tolist()
    return [_shape(*shape, color, (0.0, 0.0, top - shape[1][2] / 2)) for shape, top in zip(shapes, tops, strict=True)]


def _part_shape(shape: Shape, geometry: Geometry) -> protocol.Shape:
    data = geometry.name(shape.triangles) if isinstance(shape, Mesh) else None
    return _shape(shape.type, shape.size, shape.color, shape.offset, rotation=shape.rotation, data=data)


def _fixture(fixture: Fixture, geometry: Geometry) -> protocol.Fixture:
    source = fixture if isinstance(fixture, MapFixture) else fixture.triangles
    centre = _ZERO if source else (0.0, 0.0, fixture.size[2] / 2)
    shape = _shape(fixture.shape, fixture.size, fixture.color, centre, data=source and geometry.name(source))
    return protocol.Fixture(name=fixture.name, wall=fixture.category == records.WALL, pose=fixture.pose, shape=shape)


def _joint(link: Link, links: Sequence[Link]) -> protocol.Joint | None:
    if (joint := link.joint) is None:
        return None
    follows = None
    if joint.mimic:
        leader = next(each.joint for each in links if each.joint and each.design_name == joint.mimic.part)
        follows = joint.mimic.part, *joint.mimicry(leader)
    limits = joint.limits if math.isfinite(joint.limits[0]) else None
    return protocol.Joint(
        axis=joint.axis, slides=joint.slides, limits=limits, home=joint.home_position, follows=follows
    )


def _device(spec: DeviceSpec, link: int, keys: protocol.Keys) -> protocol.Device:
    roles = (role for kind, role in _ROLES if issubclass(device_type(spec.type), kind))
    view = None
    if isinstance(spec, CameraSpec):
        view = spec.fov, 2 * math.atan(math.tan(spec.fov / 2) * spec.height / spec.width)
    return protocol.Device(name=spec.name, type=spec.type, role=next(roles, "sensor"), link=link, view=view, keys=keys)


def _reach(spec: RobotSpec) -> float:
    reaches = [0.05]
    for link, pose in zip(spec.links, home_poses(spec.links), strict=True):
        for shape in link.part.all_shapes if link.part else ():
            centre = pose[:3, 3] + pose[:3, :3] @ shape.offset
            aside = float(np.linalg.norm(shape.triangles.centre)) if isinstance(shape, Mesh) else 0.0
            reaches.append(float(np.linalg.norm(centre)) + aside + math.hypot(*shape.size) / 2)
    return max(reaches)


def _top_speeds(spec: RobotSpec) -> Triple:
    wheels = [spec.links[link] for link in spec.wheelbase.links]
    if not wheels or not all(wheel.part and wheel.part.drive for wheel in wheels):
        return _ZERO
    forward, sideways, turn = spec.wheelbase.top_speeds(spec.links)
    return forward, sideways, _FASTEST_TURN if spec.wheelbase.steering else min(turn, _FASTEST_TURN)
