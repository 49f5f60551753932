"""Any design as a Gymnasium environment. Importing this registers `vrobot/Robot-v0`. The modules below are private."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    raise ModuleNotFoundError(
        "vrobot_sim.gym needs Gymnasium, which is not installed. Install vrobot with its `gymnasium` extra (in its "
        "clone: pip install '.[gymnasium]').",
        name="gymnasium",
    ) from None

from vrobot_sim.gym.env import RobotEnv
from vrobot_sim.gym.reach_goal import ReachGoal
from vrobot_sim.gym.task import Task

__all__ = ["ReachGoal", "RobotEnv", "Task"]

gymnasium.register("vrobot/Robot-v0", entry_point="vrobot_sim.gym:RobotEnv", max_episode_steps=500)
