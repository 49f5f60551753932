"""The rules by which ports move joints, and the reverse: the signals that give a wanted motion."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from vrobot_sim.design.drives import ContinuousServoSpec, DriveSpec, HBridgeSpec, PwmMotorSpec, ServoSpec
from vrobot_sim.design.joints import MovingJoint
from vrobot_sim.errors import CommandError
from vrobot_sim.sim.ports import FULL_DUTY, Port, Signal, level

_Spec = TypeVar("_Spec", bound=DriveSpec)
_MotorSpec = TypeVar("_MotorSpec", bound=ContinuousServoSpec | PwmMotorSpec | HBridgeSpec)

_ROUNDING = 1e-9
"""Floats put 90.7 more than 0.7 from 90, and can ask the wheel that a robot pivots on to creep backwards."""

Writes = list[tuple[Port, Signal]]


class Motion(NamedTuple):
    """Where a joint heads for, and how fast."""

    goal: float
    speed: float

    @classmethod
    def at(cls, velocity: float) -> "Motion":
        return cls(float("inf") if velocity > 0 else float("-inf"), abs(velocity))


STILL = Motion(0.0, 0.0)


class Drive(ABC, Generic[_Spec]):
    """What stands between some ports and one joint."""

    def __init__(
        self, spec: _Spec, part: str, joint: MovingJoint, ports: Mapping[str, Port], servo_range: tuple[float, float]
    ) -> None:
        self.spec = spec
        self.ports = ports
        self._part = part
        self._joint = joint
        self._lowest, self._highest = servo_range

    @abstractmethod
    def motion(self) -> Motion:
        """Return what the ports ask of the joint now."""


class Servo(Drive[ServoSpec]):
    def motion(self) -> Motion:
        port = self.ports["port"]
        position = port.signal.servo_position
        if position is None:
            return STILL
        (first, first_value), (last, last_value) = self._rows()
        slowdown = port.servo_speed + 1 if port.name.startswith("D") else 1
        return Motion(_between(first_value, last_value, first, last, position), self._joint.top_speed / slowdown)

    def writes_for(self, joint_position: float) -> Writes:
        (first, first_value), (last, last_value) = self._rows()
        position = _between(first, last, first_value, last_value, joint_position)
        return [(self.ports["port"], Signal("servo", min(max(position, self._lowest), self._highest)))]

    def reach(self) -> tuple[float, float]:
        """Return the lowest and highest joint value that its port can ask for."""
        (first, first_value), (last, last_value) = self._rows()
        ends = [_between(first_value, last_value, first, last, end) for end in (self._lowest, self._highest)]
        return min(ends), max(ends)

    def _rows(self) -> list[tuple[float, float]]:
        rows = self.spec.calibration or ((self._lowest, (-90.0, "")), (self._highest, (90.0, "")))
        return [(position, self._joint.dimension.to_si(*value)) for position, value in rows]


def _between(start: float, end: float, given_start: float, given_end: float, given: float) -> float:
    """Follow a straight line from `start` to `end`, and hold at the nearer beyond them."""
    share = 0.0 if given_start == given_end else min(max((given - given_start) / (given_end - given_start), 0.0), 1.0)
    return start * (1 - share) + end * share


class Motor(Drive[_MotorSpec]):
    """A drive whose ports set a speed. Its throttle is that speed as a share of top speed, from -1 to 1."""

    def motion(self) -> Motion:
        return Motion.at(self._throttle() * self._full_speed())

    def writes_for(self, velocity: float) -> Writes:
        """Return the signals that give a velocity, or top speed if that is less. Refuse if no signals do."""
        return self._writes(min(max(velocity / self._full_speed(), -1.0), 1.0))

    def _full_speed(self) -> float:
        return -self._joint.top_speed if self.spec.invert else self._joint.top_speed

    @abstractmethod
    def _throttle(self) -> float: ...

    @abstractmethod
    def _writes(self, throttle: float) -> Writes: ...


class ContinuousServo(Motor[ContinuousServoSpec]):
    def _throttle(self) -> float:
        signal, stop = self.ports["port"].signal, self._stop()
        if signal.kind != "servo":
            return 0.0
        offset = signal.value - stop
        if abs(offset) <= self.spec.dead_band + _ROUNDING and not signal.exact:
            return 0.0
        return min(max(offset / self._span(offset), -1.0), 1.0)

    def _writes(self, throttle: float) -> Writes:
        return [(self.ports["port"], Signal("servo", self._stop() + throttle * self._span(throttle), exact=True))]

    def _stop(self) -> float:
        return (self._lowest + self._highest) // 2 if self.spec.stop is None else self.spec.stop

    def _span(self, side: float) -> float:
        return self._highest - self._stop() if side > 0 else self._stop() - self._lowest


class PwmMotor(Motor[PwmMotorSpec]):
    def _throttle(self) -> float:
        direction = self.ports.get("direction_port")
        throttle = self.ports["port"].signal.duty / FULL_DUTY
        return -throttle if direction and direction.signal.high else throttle

    def _writes(self, throttle: float) -> Writes:
        direction = self.ports.get("direction_port")
        if direction is None and throttle < -_ROUNDING:
            raise CommandError(f"The motor of {self._part!r} cannot run backwards: its drive has no direction_port.")
        writes = [(self.ports["port"], Signal("pwm", abs(throttle) * FULL_DUTY))]
        return [*writes, (direction, level(throttle < 0))] if direction and throttle else writes


class HBridge(Motor[HBridgeSpec]):
    def _throttle(self) -> float:
        enable = self.ports.get("enable_port")
        way = self.ports["port_a"].signal.high - self.ports["port_b"].signal.high
        return way * (enable.signal.duty / FULL_DUTY if enable else 1.0)

    def _writes(self, throttle: float) -> Writes:
        if "enable_port" not in self.ports:
            raise CommandError(f"The H-bridge of {self._part!r} cannot vary its speed: its drive has no enable_port.")
        return [
            (self.ports["port_a"], level(throttle > 0)),
            (self.ports["port_b"], level(throttle < 0)),
            (self.ports["enable_port"], Signal("pwm", abs(throttle) * FULL_DUTY)),
        ]


DRIVE_TYPES: Mapping[str, type[Servo] | type[Motor[Any]]] = {
    "servo": Servo,
    "continuous_servo": ContinuousServo,
    "pwm_motor": PwmMotor,
    "h_bridge": HBridge,
}
