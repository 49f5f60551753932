"""Putting poses into messages."""

import math
from collections.abc import Iterable

from vrobot_sim.messages.types import Message


def set_vector(vector: Message, xyz: Iterable[float]) -> None:
    vector.x, vector.y, vector.z = xyz


def set_quaternion(quaternion: Message, wxyz: Iterable[float]) -> None:
    """Set a rotation from transforms3d's order, which has the scalar first."""
    quaternion.w, quaternion.x, quaternion.y, quaternion.z = wxyz


def set_planar(position: Message, quaternion: Message, x: float, y: float, yaw: float) -> None:
    position.x, position.y = x, y
    quaternion.w, quaternion.z = math.cos(yaw / 2), math.sin(yaw / 2)
