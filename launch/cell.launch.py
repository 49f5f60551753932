"""Runs the arm cell, and shows it in rviz: `ros2 launch vrobot_sim cell.launch.py`."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from vrobot_sim.ros.launching import arguments, cell


def generate_launch_description():
    declared = arguments(
        robot="A design whose arm has a ur_controller. Default: ur5e.",
        world="A file or a template. Default: cell.",
        rviz="Open rviz2: true, false, or a file of its settings. Default: true, if it is installed and has a display.",
        robot_only="Leave the cell controller out, for your own PLC: true or false. Default: false.",
        feed_period="Seconds between the feeder's parts. Default: 6.",
    )
    return LaunchDescription([*declared, OpaqueFunction(function=cell)])
