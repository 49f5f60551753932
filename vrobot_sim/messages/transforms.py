"""A robot's tf: `odom` -> `base_footprint` -> its links, and `odom` -> `world`."""

import math
from collections.abc import Sequence

from transforms3d.euler import euler2quat
from transforms3d.quaternions import qmult, rotate_vector

from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.design.links import BASE_FOOTPRINT, ODOM, WORLD, Link
from vrobot_sim.messages.geometry import set_planar, set_quaternion, set_vector
from vrobot_sim.messages.types import Message, Stamp, message
from vrobot_sim.sim.rig import Rig

TF_TYPE = "tf2_msgs/msg/TFMessage"


def _edge(stamp: Stamp, parent: str, child: str) -> Message:
    return message("geometry_msgs/msg/TransformStamped", header=stamp.header(parent), child_frame_id=child)


def _link_edge(stamp: Stamp, rig: Rig, link: Link) -> Message:
    edge = _edge(stamp, rig.spec.links[link.parent].name, link.name)
    set_vector(edge.transform.translation, link.position)
    set_quaternion(edge.transform.rotation, euler2quat(*link.rotation, "sxyz").tolist())
    return edge


def static_transforms(rig: Rig, stamp: Stamp) -> Message:
    """Return every fixed joint in one message, since a late subscriber gets only the last."""
    links = [link for link in rig.spec.links if link.parent >= 0 and link.joint is None]
    return message(TF_TYPE, transforms=[_link_edge(stamp, rig, link) for link in links])


def _blend(first: Sequence[float], first_weight: float, second: Sequence[float], second_weight: float) -> list[float]:
    return [a * first_weight + b * second_weight for a, b in zip(first, second, strict=True)]


class _JointEdge:
    """The transform of one moving joint. What does not depend on its position is worked out once."""

    def __init__(self, edge: Message, link: Link, joint: MovingJoint) -> None:
        self.edge = edge
        self._slides, self._origin = joint.slides, link.position
        at_zero = euler2quat(*link.rotation, "sxyz")
        self._direction: list[float] = rotate_vector(joint.axis, at_zero).tolist()
        self._at_zero: list[float] = at_zero.tolist()
        self._at_half_turn: list[float] = qmult(at_zero, (0.0, *joint.axis)).tolist()
        self._position = math.nan

    def move(self, position: float) -> None:
        if position == self._position:
            return
        self._position, transform = position, self.edge.transform
        if self._slides:
            set_vector(transform.translation, _blend(self._origin, 1.0, self._direction, position))
        else:
            cos, sin = math.cos(position / 2), math.sin(position / 2)
            set_quaternion(transform.rotation, _blend(self._at_zero, cos, self._at_half_turn, sin))


class MovingTransforms:
    """Fills the message on `tf`."""

    def __init__(self, rig: Rig, stamp: Stamp) -> None:
        self._body = rig.body
        self._base, self._world = _edge(stamp, ODOM, BASE_FOOTPRINT), _edge(stamp, ODOM, WORLD)
        self._world.transform.translation.z = 0.0 - rig.spec.links[0].position[2]
        self._joints = [
            _JointEdge(_link_edge(stamp, rig, link), link, link.joint) for link in rig.spec.links if link.joint
        ]
        self._message = message(TF_TYPE, transforms=[self._base, self._world, *(joint.edge for joint in self._joints)])

    def __call__(self) -> Message:
        x, y, yaw = self._body.record["odometry"]["pose"].tolist()
        set_planar(self._base.transform.translation, self._base.transform.rotation, x, y, yaw)
        # The world hangs where it puts the base at its true pose, wherever odometry has that base.
        true_x, true_y, true_yaw = self._body.pose
        turn = math.remainder(yaw - true_yaw, math.tau)
        cos, sin = math.cos(turn), math.sin(turn)
        origin = x - cos * true_x + sin * true_y, y - sin * true_x - cos * true_y
        set_planar(self._world.transform.translation, self._world.transform.rotation, *origin, turn)
        for joint, position in zip(self._joints, self._body.joints["position"].tolist(), strict=True):
            joint.move(position)
        return self._message
