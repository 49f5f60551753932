"""Putting poses into messages, and reading them back."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from transforms3d.quaternions import quat2mat

from vrobot_sim.messages.types import Message


def set_vector(vector: Message, xyz: Iterable[float]) -> None:
    vector.x, vector.y, vector.z = xyz


def set_quaternion(quaternion: Message, wxyz: Iterable[float]) -> None:
    """Set a rotation from transforms3d's order, which has the scalar first."""
    quaternion.w, quaternion.x, quaternion.y, quaternion.z = wxyz


def set_planar(position: Message, quaternion: Message, x: float, y: float, yaw: float) -> None:
    position.x, position.y = x, y
    quaternion.w, quaternion.z = math.cos(yaw / 2), math.sin(yaw / 2)


def planar_of(position: Message, quaternion: Message) -> tuple[float, float, float]:
    """Return the x, y and yaw of a pose that is level."""
    return position.x, position.y, 2 * math.atan2(quaternion.z, quaternion.w)


def matrix_of(position: Message, quaternion: Message) -> NDArray[np.float64]:
    matrix = np.eye(4)
    matrix[:3, :3] = quat2mat((quaternion.w, quaternion.x, quaternion.y, quaternion.z))
    matrix[:3, 3] = position.x, position.y, position.z
    return matrix
