"""The flat tops that a piece can be laid on."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from vrobot_sim.sim.body import Pose, offset_between
from vrobot_sim.sim.geometry import Triple


class Top(NamedTuple):
    """The upper face of something that stands upright."""

    shape: str
    size: Triple
    pose: Pose
    height: float

    def is_under(self, pose: Pose) -> bool:
        ahead, left = offset_between(self.pose, pose)
        if self.shape == "box":
            return abs(ahead) <= self.size[0] / 2 and abs(left) <= self.size[1] / 2
        return self.shape == "cylinder" and math.hypot(ahead, left) <= self.size[0] / 2


def highest_under(pose: Pose, tops: Iterable[Top]) -> float:
    """Return the height of the highest top that is under a point. That of the floor is 0."""
    return max((top.height for top in tops if top.is_under(pose)), default=0.0)
