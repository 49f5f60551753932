"""Runs the simulator: `ros2 launch vrobot_sim sim.launch.py robot:=rover world:=room`."""

import json

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

# The parameters of sim_node. One that is left empty keeps the node's own default.
ARGUMENTS = {
    "robot": "A design, URDF or xacro file, or the name of a template. Default: rover.",
    "world": "A file, a Nav2 map or a template. Default: the robot's own, or room.",
    "seed": "The seed of all noise. Default: 0.",
    "rate": "Steps a second. Default: the world's.",
    "speed": "A multiple of real time, or max. Default: 1.",
    "paused": "Start with time standing still: true or false. Default: false.",
    "duration": "Stop after this many simulated seconds. Default: never.",
    "state_rate": "The rate of clock, tf, odometry and joints, in hertz. Default: 50.",
    "cmd_vel_timeout": "Stop a robot that gets no cmd_vel for this many seconds; 0 never does. Default: 0.5.",
    "xacro_args": "The arguments of a xacro file, as in 'lidar:=true prefix:=a_'.",
    "package_paths": "Folders in which to look for a URDF's packages, with ':' between them.",
}


def generate_launch_description():
    arguments = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in ARGUMENTS.items()]
    return LaunchDescription([*arguments, OpaqueFunction(function=_simulator)])


def _simulator(context):
    # The node parses text itself. Quoted, 007 and 1e3 reach it as typed; launch's `parameters` would make some numbers.
    ros_arguments = []
    for name in ARGUMENTS:
        if text := context.launch_configurations[name]:
            ros_arguments += ["--param", f"{name}:={json.dumps(text, ensure_ascii=False)}"]
    return [
        Node(package="vrobot_sim", executable="sim_node", ros_arguments=ros_arguments, output="screen", on_exit=_end)
    ]


def _end(event, context):
    if context.is_shutdown:
        return None
    if event.returncode != 0:  # Only an exception makes `ros2 launch` itself fail.
        raise RuntimeError(f"The simulator ended with status {event.returncode}. Its own message is above.")
    return Shutdown(reason="The simulator has ended.")
