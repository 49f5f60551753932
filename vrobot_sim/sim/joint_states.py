"""The state of all of a robot's joints, as programs see it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.sim.joints import Joint


class JointStates(Mapping[str, float]):
    """Every moving joint at one instant, in metres and radians.

    `name`, `position` and `velocity` are those of the `joint_states` topic. It is also a mapping from each name to its
    position, in which a part's design name works too.
    """

    def __init__(self, joints: Sequence[Joint], position: NDArray[np.float64], velocity: NDArray[np.float64]) -> None:
        self.name = [joint.ros_name for joint in joints]
        self.position = position
        self.velocity = velocity
        self._joints = joints

    def __getitem__(self, name: str) -> float:
        names = self.name if name in self.name else [joint.name for joint in self._joints]
        if name not in names:
            raise KeyError(name)
        return float(self.position[names.index(name)])

    def __iter__(self) -> Iterator[str]:
        return iter(self.name)

    def __len__(self) -> int:
        return len(self.name)

    def __repr__(self) -> str:
        return f"JointStates({dict(self)})"
