"""The arm's motions: a path for its joints, and a trapezoidal profile along it."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from vrobot_sim.errors import CommandError
from vrobot_sim.sim.arm.build import Build
from vrobot_sim.sim.arm.kinematics import Frame, Joints, turn_between, turned

JOINT_SPEED, JOINT_ACCELERATION = math.radians(60), math.radians(120)
_NO_WAY = 1e-9
_BETWEEN_SAMPLES = (0.005, 0.02)
"""Metres and radians between the places at which a line is checked."""
_LARGEST_JUMP = 0.5
"""Radians that a joint may turn between two of those. More is a change to another solution."""


class Path(NamedTuple):
    """A way from 0 to 1, and the most speed and acceleration along it."""

    joints_at: Callable[[float], Joints]
    speed: float
    acceleration: float


def _per_way(*limits_and_ways: tuple[float, float]) -> float:
    return min(limit / max(way, _NO_WAY) for limit, way in limits_and_ways)


def _between(start: Sequence[float], end: Sequence[float], share: float) -> tuple[float, ...]:
    return tuple([a + (b - a) * share for a, b in zip(start, end, strict=True)])


def joint_path(build: Build, start: Joints, end: Joints, speed: float, acceleration: float) -> Path:
    """Return a straight line for all joints, so that they start and arrive together."""
    ways = [abs(b - a) for a, b in zip(start, end, strict=True)]
    top = _per_way((speed, max(ways)), *zip(build.top_speeds, ways, strict=True))
    return Path(lambda share: _between(start, end, share), top, _per_way((acceleration, max(ways))))


def tool_path(build: Build, start: Joints, end: Frame, speed: float, acceleration: float) -> Path:
    """Return a straight line for the flange, which turns evenly on the way. Raises `CommandError`."""
    first = build.kinematics.forward(start)
    turn = turn_between(first, end)
    length, angle = math.dist(first.position, end.position), math.hypot(*turn)

    def solve(share: float, near: Joints) -> Joints | None:
        x, y, z = _between(first.position, end.position, share)
        return build.nearest(turned(first, [part * share for part in turn], (x, y, z)), near)

    count = max(math.ceil(length / _BETWEEN_SAMPLES[0]), math.ceil(angle / _BETWEEN_SAMPLES[1]), 1)
    samples = [start]
    for index in range(1, count + 1):
        if (joints := solve(index / count, samples[-1])) is None:
            raise CommandError("the straight line leaves the arm's reach. Use movej, or a waypoint between.")
        if math.dist(joints, samples[-1]) > _LARGEST_JUMP:
            raise CommandError("the straight line passes a singularity or a joint's limit. Use movej there.")
        samples.append(joints)

    def joints_at(share: float) -> Joints:
        index = min(int(share * count), count - 1)
        guess = _between(samples[index], samples[index + 1], share * count - index)
        return solve(share, guess) or guess

    steepest = [count * max(abs(b[joint] - a[joint]) for a, b in pairwise(samples)) for joint in range(6)]
    top = _per_way((speed, length), (JOINT_SPEED, angle), *zip(build.top_speeds, steepest, strict=True))
    return Path(joints_at, top, _per_way((acceleration, length), (JOINT_ACCELERATION, angle)))


class Motion:
    """Follows a path from rest to rest. Its top speed may change on the way."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._share = self._speed = 0.0
        self._scale: float | None = None

    @property
    def joints(self) -> Joints:
        return self._path.joints_at(self._share)

    def advance(self, seconds: float, scale: float) -> float | None:
        """Go on at a share of the top speed. On arrival, return the time that is left over."""
        if scale != self._scale:
            self._plan(scale)
        self._time += seconds
        self._share, self._speed, left = *self._start, self._time
        for duration, acceleration in self._phases:
            time = min(left, duration)
            self._share += (self._speed + acceleration * time / 2) * time
            self._speed += acceleration * time
            if left < duration:
                return None
            left -= duration
        self._share = 1.0
        return left

    def _plan(self, scale: float) -> None:
        way, speed, most = max(1 - self._share, 0.0), self._speed, self._path.acceleration
        peak = min(self._path.speed * scale, math.sqrt(most * way + speed**2 / 2))
        change, braking = abs(peak - speed) / most, peak / most
        cruise = max(way - (speed + peak) / 2 * change - peak / 2 * braking, 0.0)
        holding = math.inf if cruise > _NO_WAY else 0.0
        self._phases = (
            (change, math.copysign(most, peak - speed)),
            (cruise / peak if peak else holding, 0.0),
            (braking, -most),
        )
        self._scale, self._start, self._time = scale, (self._share, speed), 0.0
