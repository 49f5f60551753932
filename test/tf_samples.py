"""Transforms and scans as messages, for tests that need no ROS."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from vrobot_sim.messages.types import message


def header(seconds, frame):
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    stamp = message("builtin_interfaces/msg/Time", sec=sec, nanosec=nanosec)
    return message("std_msgs/msg/Header", stamp=stamp, frame_id=frame)


def edge(parent, child, seconds=0.0, position=(0, 0, 0), rpy=(0, 0, 0), xyzw=None):
    made = message("geometry_msgs/msg/TransformStamped", header=header(seconds, parent), child_frame_id=child)
    to, turn = made.transform.translation, made.transform.rotation
    to.x, to.y, to.z = map(float, position)
    turn.x, turn.y, turn.z, turn.w = map(float, Rotation.from_euler("xyz", rpy).as_quat() if xyzw is None else xyzw)
    return made


def scan(seconds, ranges, frame="laser", **fields):
    """Its beams begin straight ahead, and share a full turn."""
    layout = {"angle_increment": math.tau / max(len(ranges), 1), "range_min": 0.1, "range_max": 10.0} | fields
    return message(
        "sensor_msgs/msg/LaserScan", header=header(seconds, frame), ranges=np.array(ranges, np.float32), **layout
    )


def for_rclpy(sample):
    """Return a sample as rclpy's message, once ROS is activated."""
    from rclpy.serialization import deserialize_message

    from ros_probe import ros_type
    from vrobot_sim.messages.types import encode

    return deserialize_message(encode(sample), ros_type(sample.__msgtype__))
