"""Telling a reset from motion."""

import math

_LEEWAY = 2.0
"""Odometry may overrate each wheel by half."""
_SLACK = 0.02


class JumpDetector:
    """Watches a robot's odometry, which only a reset moves faster than the wheels can, or back in time."""

    def __init__(self, top_speed: float, top_turn_speed: float) -> None:
        self._top_speed, self._top_turn_speed = top_speed, top_turn_speed
        self._last: tuple[float, float, float, float] | None = None

    def has_jumped(self, time: float, x: float, y: float, yaw: float) -> bool:
        last, self._last = self._last, (time, x, y, yaw)
        if last is None:
            return False
        elapsed = time - last[0]
        return (
            elapsed < 0
            or math.hypot(x - last[1], y - last[2]) > _LEEWAY * self._top_speed * elapsed + _SLACK
            or abs(math.remainder(yaw - last[3], math.tau)) > _LEEWAY * self._top_turn_speed * elapsed + _SLACK
        )
