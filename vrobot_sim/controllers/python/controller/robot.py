"""The robot, and its steps."""

from __future__ import annotations

import time
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from .actuators import LED, Motor
from .base import Device, SnakeCase
from .camera import Camera
from .lidar import Lidar
from .link import Link, complain
from .sensors import GPS, DistanceSensor, InertialUnit, PositionSensor, TouchSensor

_CLASSES = (Motor, LED, Camera, Lidar, GPS, DistanceSensor, InertialUnit, PositionSensor, TouchSensor)
_BY_KIND: dict[str, type[Device]] = {each._kind: each for each in _CLASSES}
_REST_AFTER_THE_END = 0.1


@lru_cache(maxsize=None)  # noqa: UP033 - for Python 3.8
def device_at(index: int) -> Device:
    return _BY_KIND[Link.get().devices[index][0]](index)


class Robot(SnakeCase):
    created: Robot | None = None

    def __init__(self) -> None:
        if Robot.created is not None:
            complain("Error: a controller has only one Robot. This one is the same robot again.")
        Robot.created = self
        self.__link = link = Link.get()
        self.__custom_data = unquote(link.robot[4])
        self.devices = {each[1]: device_at(link.names[each[1]]) for each in link.devices}

    def step(self, time_step: float | None = None) -> int:
        """Return -1 if the program must end. Otherwise it is 0, or how many ms late an asynchronous one was."""
        Robot.stepBegin(self, time_step)
        return Robot.stepEnd(self)

    def stepBegin(self, time_step: float | None = None) -> int:
        link = self.__link
        if link.is_over:
            time.sleep(_REST_AFTER_THE_END)  # A program that takes no notice should not spin until it is killed.
            return -1
        commands = [(*key, *values) for key, values in link.stored.items()]
        link.stored.clear()
        link.send(*commands, ("step", link.basic_time_step if time_step is None else float(time_step)))
        link.is_stepping = True
        return 0

    def stepEnd(self) -> int:
        link = self.__link
        if not link.is_stepping and not link.is_over:
            raise RuntimeError("stepEnd() needs a stepBegin() before it.")
        link.is_stepping = False
        _, result, now = link.receive()
        link.time = float(now)
        return int(result)

    def getBasicTimeStep(self) -> float:
        return self.__link.basic_time_step

    def getTime(self) -> float:
        return self.__link.time

    def getName(self) -> str:
        return self.__link.robot[0]

    def getModel(self) -> str:
        return self.__link.robot[1]

    def getSynchronization(self) -> bool:
        return self.__link.robot[3] == "1"

    def getSupervisor(self) -> bool:
        return False

    def getCustomData(self) -> str:
        return self.__custom_data

    def setCustomData(self, data: str) -> None:
        self.__custom_data = data

    custom_data = property(getCustomData, setCustomData)

    def getDevice(self, name: str) -> Any:
        link = self.__link
        if name not in link.names:
            names = ", ".join(each[1] for each in link.devices)
            complain(f"Device {name!r} was not found on {link.robot[0]!r}. It has: {names}.")
            return None
        return device_at(link.names[name])

    def getNumberOfDevices(self) -> int:
        return len(self.__link.devices)

    def getDeviceByIndex(self, index: int) -> Any:
        return device_at(index) if 0 <= index < len(self.__link.devices) else None


def _older_getter(kind: str) -> Any:
    def get(robot: Robot, name: str) -> Any:
        complain(f"Warning: get{kind} is deprecated. Use getDevice.")
        return robot.getDevice(name)

    return get


for _kind in (*(each.__name__ for each in _CLASSES), "Gyro"):
    setattr(Robot, f"get{_kind}", _older_getter(_kind))
