"""Finds a ROS 2, sourced or from wheels, and completes it with vrobot's interfaces."""

from vrobot_sim.ros.runtime.environment import ros_environment
from vrobot_sim.ros.runtime.process import activate

__all__ = ["activate", "ros_environment"]
