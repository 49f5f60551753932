"""From a LaserScan to its echoes, as the robot's base sees them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.ros.tf_buffer import Matrix

Floats = NDArray[np.float64]

_NO_ECHO_SHARE_OF_RANGE = 0.9


class Echoes:
    """Tells one lidar's echoes from its other readings.

    Some lidars give a finite value just below their range for no echo, and a LaserScan has no field that says so.
    Unless it is given, such a value is learnt when neighbouring beams have it to the last bit, as their furthest.
    """

    def __init__(self, no_echo: Iterable[float], heights: tuple[float, float]) -> None:
        self._no_echo = np.array(list(no_echo), np.float32)
        self._may_learn, self._heights = not len(self._no_echo), heights

    def from_base(self, scan: Any, base_from_lidar: Matrix) -> tuple[Floats, Floats]:
        """Return their distances along the floor and their bearings, in order of bearing."""
        ranges = np.asarray(scan.ranges, np.float32)
        if self._may_learn:
            self._learn(ranges, scan.range_max)
        in_range = (ranges > 0) & (ranges >= scan.range_min) & (ranges < scan.range_max)
        beams = np.flatnonzero(in_range & ~np.isin(ranges, self._no_echo))
        with np.errstate(invalid="ignore"):  # A beam whose angle is not finite has no height, and is left out below.
            angles = scan.angle_min + scan.angle_increment * beams
            in_lidar = ranges[beams] * np.array([np.cos(angles), np.sin(angles)])
        x, y, z = base_from_lidar[:3, :2] @ in_lidar + base_from_lidar[:3, 3:]
        wanted = (self._heights[0] <= z) & (z <= self._heights[1])
        distances, bearings = np.hypot(x, y)[wanted], np.arctan2(y, x)[wanted]
        order = np.argsort(bearings, kind="stable")
        return distances[order], bearings[order]

    def _learn(self, ranges: NDArray[np.float32], range_max: float) -> None:
        furthest = np.fmax.reduce(ranges, initial=0.0)
        if furthest >= range_max:  # This lidar says it in the usual way.
            self._no_echo, self._may_learn = self._no_echo[:0], False
        elif furthest >= _NO_ECHO_SHARE_OF_RANGE * range_max and furthest > self._no_echo.max(initial=0.0):
            same = ranges == furthest
            if (same[:-2] & same[1:-1] & same[2:]).any():
                self._no_echo = np.array([furthest])
