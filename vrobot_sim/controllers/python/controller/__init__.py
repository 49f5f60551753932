"""Webots' controller API, served by vrobot. It needs only Python 3.8 and its own library."""

import os
import random

from .actuators import LED, Motor
from .base import Device, NoForcesError, Sensor
from .camera import Camera
from .lidar import Lidar, LidarPoint
from .robot import Robot
from .sensors import GPS, DistanceSensor, Gyro, InertialUnit, PositionSensor, TouchSensor
from .supervisor import Field, Node, Supervisor

__all__ = [
    "GPS",
    "LED",
    "Camera",
    "Device",
    "DistanceSensor",
    "Field",
    "Gyro",
    "InertialUnit",
    "Lidar",
    "LidarPoint",
    "Motor",
    "NoForcesError",
    "Node",
    "PositionSensor",
    "Robot",
    "Sensor",
    "Supervisor",
    "TouchSensor",
]

# A run repeats even if its program never seeds. One that does so afterwards has its own way.
if "VROBOT_CONTROLLER_SEED" in os.environ:
    random.seed(os.environ["VROBOT_CONTROLLER_SEED"])


def __getattr__(name: str) -> object:
    if name[:1].isupper():
        raise ImportError(f"vrobot has no {name}. Of Webots' classes it has: {', '.join(__all__)}.")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
