"""The true world, as markers for rviz: all of it at first, and then what has changed."""

import math
from collections.abc import Iterator, Mapping
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from vrobot_sim.design.links import WORLD
from vrobot_sim.design.occupancy import Occupancy
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record
from vrobot_sim.messages.map_blocks import wall_blocks
from vrobot_sim.messages.mesh_resources import mesh_fields
from vrobot_sim.messages.types import Message, Stamp, message, message_class
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.fixtures import MapFixture
from vrobot_sim.sim.rotations import quaternion_of
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.simulation import Simulation

MARKERS_TYPE = "visualization_msgs/msg/MarkerArray"

_MARKER_TYPE = "visualization_msgs/msg/Marker"
_POINT = "geometry_msgs/msg/Point"
_DELETE, _DELETE_ALL = 2, 3
_CUBE, _SPHERE, _CYLINDER, _CUBE_LIST, _MESH_RESOURCE = 1, 2, 3, 6, 10
_ROUND = {records.SPHERE: _SPHERE, records.CYLINDER: _CYLINDER, records.CONE: _CYLINDER, records.CAPSULE: _CYLINDER}

_Key = tuple[str, int]
"""A marker's namespace and id."""


class _Look(NamedTuple):
    type: int
    scale: list[float]
    color: list[int]
    pose: list[list[float]]
    """The top three rows of world_from_solid."""
    fields: Mapping[str, object] = {}
    """The marker's other fields."""


_Looks = Mapping[_Key, _Look]


def _look(solid: Record, triangles: Triangles | None = None) -> _Look:
    color, pose = solid["color"].tolist(), solid["pose"].tolist()
    if triangles is None or not (fields := mesh_fields(triangles)):
        return _Look(_ROUND.get(int(solid["shape"]), _CUBE), [2 * half for half in solid["half"].tolist()], color, pose)
    return _Look(_MESH_RESOURCE, [1.0, 1.0, 1.0], color, pose, fields)


@lru_cache(maxsize=1)
def _map_looks(occupancy: Occupancy, height: float, color: tuple[int, ...]) -> list[_Look]:
    point, pose = message_class(_POINT), _upright(*occupancy.origin, z=height / 2)
    return [
        _Look(_CUBE_LIST, [*size, height], list(color), pose, {"points": [point(x, y, 0.0) for x, y in at.tolist()]})
        for size, at in wall_blocks(occupancy).items()
    ]


def _upright(x: float, y: float, yaw: float, z: float) -> list[list[float]]:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return [[cos, -sin, 0.0, x], [sin, cos, 0.0, y], [0.0, 0.0, 1.0, z]]


class WorldMarkers:
    """Makes the messages on `/world/markers`. Their stamp is 0, which tf takes as the latest."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._stage = simulation, simulation._context.stage
        self._blank = message(_MARKER_TYPE, header=Stamp().header(WORLD), frame_locked=True)
        self._fixture_ids: dict[str, int] = {}
        self.start_again()

    def start_again(self) -> None:
        """Have the next message clear everything, and show the whole world."""
        self._scenery: Scenery | None = None
        self._fixed: _Looks = {}
        self._moving: _Looks = {}

    def __call__(self) -> Message | None:
        """Return what has changed since the last message, or None if nothing has."""
        markers = [self._marker(("", 0), action=_DELETE_ALL)] if self._scenery is None else []
        if self._scenery is not self._stage.scenery:
            self._scenery, before = self._stage.scenery, self._fixed
            self._fixed = dict(self._scenery_looks(self._scenery))
            markers += self._changes(before, self._fixed)
        before, self._moving = self._moving, dict(self._moving_looks())
        markers += self._changes(before, self._moving)
        return message(MARKERS_TYPE, markers=markers) if markers else None

    def _scenery_looks(self, scenery: Scenery) -> Iterator[tuple[_Key, _Look]]:
        yield ("floor", 0), _look(scenery.solids[0])
        for fixture, solid in zip(scenery.fixtures, scenery.solids[1:], strict=True):
            if isinstance(fixture, MapFixture):
                looks = _map_looks(fixture.occupancy, fixture.size[2], fixture.color)
                yield from ((("map", number), look) for number, look in enumerate(looks))
            else:
                number = self._fixture_ids.setdefault(fixture.label, len(self._fixture_ids))
                namespace = "walls" if fixture.category == records.WALL else "obstacles"
                yield (namespace, number), _look(solid, fixture.triangles)

    def _moving_looks(self) -> Iterator[tuple[_Key, _Look]]:
        pieces, rigs = self._simulation._context.pieces, self._simulation._rigs
        for piece in pieces.by_id.values():
            (x, y, yaw), z = pieces.place(piece)
            yield ("pieces", piece.id), _look(piece.body.solids[0])._replace(pose=_upright(x, y, yaw, z))
        for name, walker in self._simulation.world._walkers.items():
            yield from self._body_looks(f"actors/{name}", walker.body)
        if len(rigs) > 1:  # rviz shows one robot from its description. It has no tf for the others.
            for name, rig in rigs.items():
                yield from self._body_looks(f"robots/{name}", rig.body)

    def _body_looks(self, namespace: str, body: Body) -> Iterator[tuple[_Key, _Look]]:
        self._stage.frame_pose(body, 0)  # Asking for one frame places all the solids.
        for number, solid in enumerate(body.solids):
            yield (namespace, number), _look(solid, body.meshes.get(number))

    def _changes(self, before: _Looks, now: _Looks) -> Iterator[Message]:
        yield from (self._marker(key, action=_DELETE) for key in before if key not in now)
        yield from (self._shown(key, look) for key, look in now.items() if look != before.get(key))

    def _shown(self, key: _Key, look: _Look) -> Message:
        position = _vector(_POINT, [row[3] for row in look.pose])
        # rviz would tint a mesh's own colours with any colour but all zeros.
        own_colors = look.fields.get("mesh_use_embedded_materials")
        red, green, blue, alpha = (0.0 if own_colors else level / 255 for level in (*look.color, 255))
        return self._marker(
            key,
            type=look.type,
            pose=message("geometry_msgs/msg/Pose", position=position, orientation=_orientation(look.pose)),
            scale=_vector("geometry_msgs/msg/Vector3", look.scale),
            color=message("std_msgs/msg/ColorRGBA", r=red, g=green, b=blue, a=alpha),
            **look.fields,
        )

    def _marker(self, key: _Key, **fields: object) -> Message:
        """A marker has many fields that stay blank. All markers share those."""
        marker = copy(self._blank)
        marker.ns, marker.id = key
        for name, value in fields.items():
            setattr(marker, name, value)
        return marker


def _vector(type_name: str, xyz: list[float]) -> Message:
    x, y, z = xyz
    return message(type_name, x=x, y=y, z=z)


def _orientation(pose: list[list[float]]) -> Message:
    w, x, y, z = quaternion_of(pose)
    return message("geometry_msgs/msg/Quaternion", w=w, x=x, y=y, z=z)
