"""What an episode is for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from vrobot_sim.gym.env import RobotEnv


class Task:
    """The base of tasks, which gives no reward and never ends. Each environment works on a copy of its own."""

    def reset(self, env: "RobotEnv", options: Mapping[str, Any]) -> None:
        """Set an episode up, once the world is as it was loaded. Draw random numbers from `env.np_random`."""

    def observe(self, env: "RobotEnv") -> Mapping[str, ArrayLike]:  # noqa: ARG002
        """Return further observations, always with the same names and shapes."""
        return {}

    def step(self, env: "RobotEnv") -> tuple[float, bool, Mapping[str, Any]]:  # noqa: ARG002
        """Judge the action that has just run. Return the reward, whether the episode has ended, and any info."""
        return 0.0, False, {}
