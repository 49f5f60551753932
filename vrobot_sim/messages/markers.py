"""The true world, as markers for rviz: all of it at first, and then what has changed."""

import math
from collections.abc import Iterator, Mapping
from copy import copy
from typing import NamedTuple

import numpy as np
from transforms3d.quaternions import mat2quat

from vrobot_sim.design.links import WORLD
from vrobot_sim.kernels import records
from vrobot_sim.kernels.records import Record
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.body import Body
from vrobot_sim.sim.scenery import Scenery
from vrobot_sim.sim.simulation import Simulation

MARKERS_TYPE = "visualization_msgs/msg/MarkerArray"

_MARKER_TYPE = "visualization_msgs/msg/Marker"
_DELETE, _DELETE_ALL = 2, 3
_SHAPES = {records.BOX: 1, records.SPHERE: 2, records.CYLINDER: 3, records.CONE: 3, records.CAPSULE: 3}

_Key = tuple[str, int]
"""A marker's namespace and id."""


class _Look(NamedTuple):
    shape: int
    half: list[float]
    color: list[int]
    pose: list[list[float]]
    """The top three rows of world_from_solid."""


_Looks = Mapping[_Key, _Look]


def _look(solid: Record) -> _Look:
    return _Look(int(solid["shape"]), solid["half"].tolist(), solid["color"].tolist(), solid["pose"].tolist())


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
            number = self._fixture_ids.setdefault(fixture.label, len(self._fixture_ids))
            yield ("walls" if fixture.category == records.WALL else "obstacles", number), _look(solid)

    def _moving_looks(self) -> Iterator[tuple[_Key, _Look]]:
        pieces, rigs = self._simulation._context.pieces, self._simulation._rigs
        for piece in pieces.by_id.values():
            (x, y, yaw), z = pieces.place(piece)
            cos, sin = math.cos(yaw), math.sin(yaw)
            pose = [[cos, -sin, 0.0, x], [sin, cos, 0.0, y], [0.0, 0.0, 1.0, z]]
            yield ("pieces", piece.id), _look(piece.body.solids[0])._replace(pose=pose)
        for name, walker in self._simulation.world._walkers.items():
            yield from self._body_looks(f"actors/{name}", walker.body)
        if len(rigs) > 1:  # rviz shows one robot from its description. It has no tf for the others.
            for name, rig in rigs.items():
                yield from self._body_looks(f"robots/{name}", rig.body)

    def _body_looks(self, namespace: str, body: Body) -> Iterator[tuple[_Key, _Look]]:
        self._stage.frame_pose(body, 0)  # Asking for one frame places all the solids.
        return (((namespace, number), _look(solid)) for number, solid in enumerate(body.solids))

    def _changes(self, before: _Looks, now: _Looks) -> Iterator[Message]:
        yield from (self._marker(key, action=_DELETE) for key in before if key not in now)
        yield from (self._shown(key, look) for key, look in now.items() if look != before.get(key))

    def _shown(self, key: _Key, look: _Look) -> Message:
        position = _vector("geometry_msgs/msg/Point", [row[3] for row in look.pose])
        red, green, blue = (level / 255 for level in look.color)
        return self._marker(
            key,
            type=_SHAPES[look.shape],
            pose=message("geometry_msgs/msg/Pose", position=position, orientation=_orientation(look.pose)),
            scale=_vector("geometry_msgs/msg/Vector3", [2 * half for half in look.half]),
            color=message("std_msgs/msg/ColorRGBA", r=red, g=green, b=blue, a=1.0),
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
    if pose[2][2] == 1:  # Most things stand upright, and the general way is slow.
        half_yaw = math.atan2(pose[1][0], pose[0][0]) / 2
        w, x, y, z = math.cos(half_yaw), 0.0, 0.0, math.sin(half_yaw)
    else:
        w, x, y, z = mat2quat(np.array(pose)[:, :3]).tolist()
    return message("geometry_msgs/msg/Quaternion", w=w, x=x, y=y, z=z)
