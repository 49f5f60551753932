"""Runs the simulator with slam_toolbox, fitted to each robot: `ros2 launch vrobot_sim slam.launch.py world:=flat`."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from vrobot_sim.ros.launching import arguments, navigation


def generate_launch_description():
    declared = arguments(params_file="A file of ROS parameters, which is laid over the fitted settings.")
    return LaunchDescription([*declared, OpaqueFunction(function=navigation, args=["slam"])])
