"""A joint under a controller program's position or velocity control. It works through the joint's own drive."""

import math
from typing import NamedTuple

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.context import Context
from vrobot_sim.sim.drives import Servo
from vrobot_sim.sim.joints import Joint

_AT_REST = 1e-9


class Order(NamedTuple):
    """In metres, radians and seconds."""

    position: float
    """Infinite for velocity control."""
    velocity: float
    """In position control, the most."""
    acceleration: float
    """The most. 0 or less is no limit."""
    proportional: float
    integral: float
    derivative: float


def _within(value: float, middle: float, most: float) -> float:
    return min(max(value, middle - most), middle + most)


class Governor:
    """It looks at its joint after each step, but only until the joint has got to what it was told."""

    def __init__(self, joint: Joint, context: Context) -> None:
        self._joint, self._context = joint, context
        self._order = Order(math.inf, 0.0, 0.0, 0.0, 0.0, 0.0)
        self._motion: object = None
        self._velocity = self._error_sum = 0.0
        self._error: float | None = None

    def follows(self, order: Order) -> bool:
        """Return whether this is its order already, and nobody has sent the joint anything else since."""
        return order == self._order and self._joint._motion is self._motion

    def obey(self, order: Order) -> None:
        if order.position != self._order.position:
            self._error = None
        if self._joint._motion is not self._motion:
            self._velocity, self._error_sum = self._joint.velocity, 0.0
        self._order = order
        self._act()

    def stop(self) -> None:
        self.obey(Order(math.inf, 0.0, 0.0, 0.0, 0.0, 0.0))

    def close(self) -> None:
        self._context.timers.cancel(self._act)

    def _act(self) -> None:
        joint, clock, order = self._joint, self._context.clock, self._order
        is_free = math.isinf(order.position)
        wanted = math.copysign(1, order.position) * order.velocity if is_free else self._towards_position()
        wanted = _within(wanted, 0.0, joint.spec.top_speed)
        most_change = order.acceleration * clock.period
        self._velocity = velocity = _within(wanted, self._velocity, most_change) if most_change > 0 else wanted
        is_servo = isinstance(joint.drive, Servo)
        try:
            if is_servo:
                joint.command_position(joint.position + velocity * clock.period)
            else:
                joint.command_velocity(velocity)
        except CommandError as error:
            self._context.warnings.once(("governor", str(error)), str(error))
            velocity = wanted = self._velocity = 0.0
        self._motion = joint._motion
        if velocity != wanted or (velocity and (is_servo or not is_free)) or (order.integral and not is_free):
            self._context.timers.set(self._act, clock.steps + 1)
        else:
            self.close()

    def _towards_position(self) -> float:
        order, period, (low, high) = self._order, self._context.clock.period, self._joint.reach
        error = min(max(order.position, low), high) - self._joint.position
        change, self._error = 0.0 if self._error is None else (error - self._error) / period, error
        self._error_sum += error * period if order.integral else 0.0
        velocity = order.proportional * error + order.integral * self._error_sum + order.derivative * change
        return _within(velocity, 0.0, abs(order.velocity)) if abs(velocity) > _AT_REST else 0.0
