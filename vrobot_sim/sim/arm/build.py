"""What a controller knows of its arm, as measured from the design's tree of parts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrobot_sim.design.links import Link, Transform, poses_at
from vrobot_sim.design.model import InvalidValueError
from vrobot_sim.sim.arm.kinematics import Frame, Joints, Kinematics

_TRIALS = ((0.0,) * 6, (0.3, -1.1, 0.7, 2.1, -0.9, 1.3), (-2.0, 0.5, -1.7, -0.4, 2.3, -2.6))
_CLOSE_ENOUGH = 1e-6
"""A URDF's right angles are rounded."""


class Build(NamedTuple):
    kinematics: Kinematics
    limits: tuple[tuple[float, float], ...]
    top_speeds: Joints

    def nearest(self, flange: Frame, near: Joints) -> Joints | None:
        """Return the solution that is the shortest way from some joints, with whole turns as the limits allow."""
        solutions = (self._unwrapped(each, near) for each in self.kinematics.inverse(flange, near[5]))
        return min(filter(None, solutions), key=lambda joints: math.dist(joints, near), default=None)

    def _unwrapped(self, joints: Joints, near: Joints) -> Joints | None:
        found = []
        for angle, wanted, (low, high) in zip(joints, near, self.limits, strict=True):
            nearest = wanted + math.remainder(angle - wanted, math.tau)
            nearest += math.tau * ((nearest < low - _CLOSE_ENOUGH) - (nearest > high + _CLOSE_ENOUGH))
            if not low - _CLOSE_ENOUGH <= nearest <= high + _CLOSE_ENOUGH:
                return None
            found.append(nearest)
        return tuple(found)


def measure(links: Sequence[Link], carrier: str | None, mounting: Transform, parts: Sequence[str], tool: str) -> Build:
    """Measure the arm whose base frame is mounted on a part. Raises `InvalidValueError` unless it is built as UR's."""
    by_name = {link.design_name: link for link in links}

    def places(joints: Joints) -> list[Transform]:
        """Return the six joints' frames, and then the tool's."""
        positions: dict[str | None, float] = dict(zip(parts, joints, strict=True))
        poses = poses_at(links, [positions.get(link.design_name, 0.0) for link in links])
        named = {link.design_name: pose for link, pose in zip(links, poses, strict=True)} | {None: np.eye(4)}
        base_from_root = np.linalg.inv(named[carrier] @ mounting)
        return [base_from_root @ named[name] for name in (*parts, tool)]

    _, shoulder, elbow, wrist_1, wrist_2, wrist_3, flange = (pose[:3, 3].tolist() for pose in places(_TRIALS[0]))
    d1, d4 = shoulder[2], -wrist_2[1]
    kinematics = Kinematics(d1, elbow[0], wrist_1[0] - elbow[0], d4, d1 - wrist_3[2], -flange[1] - d4)
    error = max(np.abs(places(joints)[-1][:3].T - kinematics.forward(joints)).max() for joints in _TRIALS)
    if error > _CLOSE_ENOUGH or min(abs(kinematics.a2), abs(kinematics.a3)) < _CLOSE_ENOUGH:
        raise InvalidValueError(
            f"these joints do not move {tool!r} as those of a Universal Robots arm move its flange. Any lengths will "
            "do, but the axes, the zeros and the controller's own frame must be as in the template ur5e.",
            "joints",
        )
    moving = [joint for name in parts if (joint := by_name[name].joint)]
    return Build(kinematics, tuple(each.limits for each in moving), tuple(each.top_speed for each in moving))
