"""Matching steps to the wall clock. Nothing here has any say in what a step does."""

import time

_MOST_LAG = 0.25
"""Seconds of lateness that are made up for. More is forgotten, so that a stall is not followed by a rush."""
_FLAT_OUT = 1e15
"""Steps a second that no machine reaches."""


class Pace:
    """Says when each step is due, at a multiple of real time. An infinite multiple is flat out."""

    def __init__(self, step_rate: float, speed: float, step: int) -> None:
        self._steps_per_second = max(step_rate * speed, 1 / _FLAT_OUT)
        self.restart(step)

    def restart(self, step: int) -> None:
        self._first_step, self._start = step, time.monotonic()

    def seconds_until(self, step: int) -> float:
        return self._start + (step - self._first_step) / self._steps_per_second - time.monotonic()

    def allow(self, step: int, goal: int) -> int:
        """Return how far a simulation at `step` may go towards `goal` now."""
        if self._steps_per_second > _FLAT_OUT:
            return goal
        lateness = -self.seconds_until(step + 1)
        self._start += max(lateness - _MOST_LAG, 0.0)
        due = self._first_step + int((time.monotonic() - self._start) * self._steps_per_second)
        return max(step, min(goal, due))


class Speedometer:
    """Measures the real-time factor over the last second or so, from one step to another however rare steps are."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.factor: float | None = None
        self._since, self._simulated = time.monotonic(), 0.0

    def count(self, simulated_seconds: float) -> None:
        self._simulated += simulated_seconds
        now = time.monotonic()
        if simulated_seconds and now - self._since >= 1:
            self.factor = self._simulated / (now - self._since)
            self._since, self._simulated = now, 0.0
