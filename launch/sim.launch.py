"""Runs the simulator: `ros2 launch vrobot_sim sim.launch.py robot:=rover world:=room`."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from vrobot_sim.ros.launching import arguments, simulator


def generate_launch_description():
    return LaunchDescription([*arguments(), OpaqueFunction(function=simulator)])
