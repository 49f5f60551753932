"""What the page needs of Nav2. `ros/` provides it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from vrobot_sim.sim.body import Pose


class Plan(NamedTuple):
    points: Sequence[tuple[float, float]]
    """In the robot's `odom` frame."""
    age: float
    """Wall seconds since it came."""


class Navigator(Protocol):
    """Any thread may call it. A robot is named by the prefix of its topics."""

    def plan(self, prefix: str) -> Plan | None:
        """Return the latest plan, which may be empty, or None if no Nav2 listens for goals."""

    def send_goal(self, prefix: str, goal: Pose) -> None:
        """Send a pose in the world. Raises `CommandError` if no Nav2 listens."""
