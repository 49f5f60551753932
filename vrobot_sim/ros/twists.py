"""The two types of `cmd_vel`, for those who send it."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped

TWISTS = {"geometry_msgs/msg/Twist": Twist, "geometry_msgs/msg/TwistStamped": TwistStamped}


def twist_message(kind: type, stamp: Any, frame: str, *, forward: float, sideways: float, turn: float) -> Any:
    """A plain Twist has no use for the stamp and the frame."""
    message = twist = kind()
    if isinstance(message, TwistStamped):
        message.header.stamp, message.header.frame_id = stamp, frame
        twist = message.twist
    twist.linear.x, twist.linear.y, twist.angular.z = forward, sideways, turn
    return message
