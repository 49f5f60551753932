"""Runs the simulator with Nav2, fitted to each robot: `ros2 launch vrobot_sim nav2.launch.py world:=flat`."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from vrobot_sim.ros.launching import arguments, navigation


def generate_launch_description():
    declared = arguments(
        localization="What tells a robot where it is: amcl, slam or truth. Default: amcl.",
        params_file="A file of ROS parameters, which is laid over the fitted settings.",
    )
    return LaunchDescription([*declared, OpaqueFunction(function=navigation, args=["nav2"])])
