"""The sensors that give a few numbers. Those are NaN until the first sample."""

from __future__ import annotations

import math
from typing import Any

from .base import NAN, Sensor, needs_forces
from .node_types import NodeTypes


class _OneValue(Sensor):
    def getValue(self) -> float:
        return float(self._sample([NAN])[0])


class PositionSensor(_OneValue):
    ROTATIONAL, LINEAR = 0, 1
    _kind, _node_type = "position_sensor", NodeTypes.POSITION_SENSOR

    def getType(self) -> int:
        return int(self._facts[0])

    def getMotor(self) -> Any:
        from .robot import device_at

        return device_at(int(self._facts[1])) if self._facts[1] >= 0 else None


class DistanceSensor(_OneValue):
    GENERIC, INFRA_RED, SONAR, LASER = range(4)
    _kind, _node_type = "distance_sensor", NodeTypes.DISTANCE_SENSOR

    def getType(self) -> int:
        return int(self._facts[0])

    def getAperture(self) -> float:
        return self._facts[1]

    def getLookupTable(self) -> list[float]:
        return self._facts[2:]

    def getMinValue(self) -> float:
        return min(self._facts[3::3])

    def getMaxValue(self) -> float:
        return max(self._facts[3::3])


class TouchSensor(_OneValue):
    BUMPER, FORCE, FORCE3D = range(3)
    _kind, _node_type = "touch_sensor", NodeTypes.TOUCH_SENSOR

    getValues = needs_forces("TouchSensor.getValues")

    def getType(self) -> int:
        return self.BUMPER

    def getLookupTable(self) -> list[float]:
        return []


class GPS(Sensor):
    LOCAL, WGS84 = 0, 1
    _kind, _node_type = "gps", NodeTypes.GPS

    def getValues(self) -> list[float]:
        return list(self._sample([NAN] * 6)[:3])

    def getSpeedVector(self) -> list[float]:
        return list(self._sample([NAN] * 6)[3:6])

    def getSpeed(self) -> float:
        return math.hypot(*self.getSpeedVector())

    def getCoordinateSystem(self) -> int:
        return self.LOCAL

    value = property(getValues)


class Gyro(Sensor):
    _kind, _node_type = "inertial_unit", NodeTypes.GYRO

    def getValues(self) -> list[float]:
        return list(self._sample([NAN] * 7)[4:7])

    def getLookupTable(self) -> list[float]:
        return []

    value = property(getValues)


class InertialUnit(Gyro):
    """An IMU of vrobot is both."""

    _node_type = NodeTypes.INERTIAL_UNIT

    def getQuaternion(self) -> list[float]:
        return list(self._sample([NAN] * 7)[:4])

    def getRollPitchYaw(self) -> list[float]:
        x, y, z, w = self.getQuaternion()
        across, up = 2 * (w * x + y * z), 1 - 2 * (x * x + y * y)
        pitch = math.atan2(2 * (w * y - z * x), math.hypot(across, up))
        return [math.atan2(across, up), pitch, math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))]

    def getNoise(self) -> float:
        return self._facts[0]
