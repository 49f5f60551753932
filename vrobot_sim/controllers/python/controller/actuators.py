"""Motors and LEDs. What they are told is stored, and sent with the next step."""

from __future__ import annotations

import math
from typing import Any

from .base import Device, needs_forces
from .node_types import NodeTypes


class Motor(Device):
    ROTATIONAL, LINEAR = 0, 1
    _kind = "motor"

    def __init__(self, name: str | int) -> None:
        super().__init__(name)
        slides, self._low, self._high, self._top_speed, self._position, self._sensor = self._facts[:6]
        self._type, self._velocity, self._acceleration = int(slides), self._top_speed, -1.0
        self._gains = (10.0, 0.0, 0.0)

    def setPosition(self, position: float) -> None:
        if math.isnan(position):
            self._say_once("setPosition ignores NaN.")
            return
        is_limited = (self._low or self._high) and math.isfinite(position)
        self._position = min(max(float(position), self._low), self._high) if is_limited else float(position)
        if abs(self._position - position) > 1e-9:
            self._say_once(f"positions are kept from {self._low:g} to {self._high:g}.")
        self._store()

    def setVelocity(self, velocity: float) -> None:
        if math.isnan(velocity):
            self._say_once("setVelocity ignores NaN.")
            return
        if abs(velocity) > self._top_speed * (1 + 1e-9):
            self._say_once(f"velocities are kept within its top speed, {self._top_speed:g}.")
        self._velocity = min(max(float(velocity), -self._top_speed), self._top_speed)
        self._store()

    def setAcceleration(self, acceleration: float) -> None:
        self._acceleration = float(acceleration) if 0 < acceleration < 1e12 else -1.0
        self._store()

    def setControlPID(self, p: float, i: float, d: float) -> None:
        if not (0 < p < 1e12 and abs(i) < 1e12 and abs(d) < 1e12):
            raise ValueError(f"P must be above 0, and all three finite, not {p}, {i} and {d}.")
        self._gains = float(p), float(i), float(d)
        self._store()

    def getTargetPosition(self) -> float:
        return self._position

    def getVelocity(self) -> float:
        return self._velocity

    def getAcceleration(self) -> float:
        return self._acceleration

    def getMaxVelocity(self) -> float:
        return self._top_speed

    def getMinPosition(self) -> float:
        return self._low

    def getMaxPosition(self) -> float:
        return self._high

    def getType(self) -> int:
        return self._type

    def getNodeType(self) -> int:
        return NodeTypes.LINEAR_MOTOR if self._type else NodeTypes.ROTATIONAL_MOTOR

    def getPositionSensor(self) -> Any:
        from .robot import device_at

        return device_at(int(self._sensor))

    target_position = property(getTargetPosition, setPosition)
    target_velocity = velocity = property(getVelocity, setVelocity)
    target_acceleration = acceleration = property(getAcceleration, setAcceleration)

    def _store(self) -> None:
        self._link.stored["motor", self._index] = self._position, self._velocity, self._acceleration, *self._gains


for _quantity in ("Torque", "Force"):
    for (
        _pattern
    ) in "set{} setAvailable{} getAvailable{} getMax{} enable{}Feedback disable{}Feedback get{}Feedback".split():  # noqa: SIM905
        setattr(Motor, _pattern.format(_quantity), needs_forces(f"Motor.{_pattern.format(_quantity)}"))
    setattr(Motor, _quantity.lower(), property(fset=needs_forces(f"Motor.{_quantity.lower()}")))


class LED(Device):
    _kind, _node_type = "led", NodeTypes.LED
    _value = 0

    def set(self, v: int) -> None:
        self._value = int(v)
        self._link.stored["led", self._index] = (self._value,)

    def get(self) -> int:
        return self._value

    value = property(get, set)  # noqa: A003
