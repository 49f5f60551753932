"""What a robot knows of itself and what its devices give, as bounded arrays.

A device is known only by the kinds of reading that it puts out, so a new type needs no code here.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from vrobot_sim.sim import readings
from vrobot_sim.sim.devices.base import Device
from vrobot_sim.sim.results import FULL_COLOR, ColorReading
from vrobot_sim.sim.rig import Rig

HUGE = float(np.finfo(np.float32).max)
"""The bound of what has none. Gymnasium advises against infinity."""

Bounds = tuple[ArrayLike, ArrayLike]
_UNBOUNDED: Bounds = -HUGE, HUGE


class Source(NamedTuple):
    """One observation, before it is known whether anyone wants it."""

    measure: Callable[[], ArrayLike]
    bounds: Callable[[], Bounds]
    dtype: type[Any] = np.float32
    on_request: bool = False
    device: str | None = None

    def space(self) -> Box:
        shape = np.atleast_1d(self.measure()).shape
        low, high = (np.broadcast_to(bound, shape).astype(self.dtype) for bound in self.bounds())
        return Box(low, high, shape, self.dtype)


def within(space: Box, values: ArrayLike) -> NDArray[Any]:
    """Return a new array that a space holds. So too near is 0, and no echo is the greatest range."""
    array = np.atleast_1d(values)
    if array.dtype != np.uint8 or space.dtype != np.uint8:
        array = np.fmin(np.fmax(array, space.low), space.high)
    return array.astype(space.dtype)


class _Kind(NamedTuple):
    values: Callable[[Any], ArrayLike]
    bounds: Callable[[Any, Any], Bounds] = lambda _reading, _spec: _UNBOUNDED
    dtype: type[Any] = np.float32
    on_request: bool = False


def _inertia(reading: readings.Inertia) -> ArrayLike:
    felt = reading.measured
    return *felt.orientation, *felt.angular_velocity, *felt.linear_acceleration


def _range_bounds(reading: Any, _spec: Any) -> Bounds:
    return 0.0, reading.max_range


_IMU_MOST = np.array([1.0] * 4 + [HUGE] * 6)
_KINDS: Mapping[type, _Kind] = {
    bool: _Kind(float, lambda *_: (0, 1)),
    int: _Kind(float),
    float: _Kind(float),
    readings.Scan: _Kind(lambda scan: scan.ranges, _range_bounds),
    readings.Range: _Kind(lambda echo: echo.distance, _range_bounds),
    readings.Inertia: _Kind(_inertia, lambda *_: (-_IMU_MOST, _IMU_MOST)),
    readings.WorldPoint: _Kind(lambda point: (point.x, point.y, point.z)),
    readings.Ids: _Kind(lambda held: len(held.ids), lambda _, spec: (0, getattr(spec, "capacity", HUGE))),
    ColorReading: _Kind(lambda seen: np.divide((seen.red, seen.green, seen.blue), FULL_COLOR), lambda *_: (0, 1)),
    readings.Fix: _Kind(
        lambda fix: (fix.measured.latitude, fix.measured.longitude, fix.measured.altitude),
        lambda *_: ((-90, -180, -HUGE), (90, 180, HUGE)),
        np.float64,
        on_request=True,
    ),
    readings.ColorImage: _Kind(lambda image: image.pixels, lambda *_: (0, 255), np.uint8, on_request=True),
    readings.DepthImage: _Kind(
        lambda image: image.metres, lambda _, spec: (0, getattr(spec, "max_range", HUGE)), on_request=True
    ),
}
"""Text and a camera's calibration are not observed."""


def sources(rig: Rig) -> dict[str, Source]:
    """Return all that can be observed of a robot, by name."""
    found = _base_sources(rig) if rig.spec.wheelbase.wheels else {}
    found["pose"] = Source(lambda: rig.body.pose, _pose_bounds)
    if rig.joints:
        found |= _joint_sources(rig)
    for name, device in rig.devices.items():
        for output in device.outputs:
            if kind := _KINDS.get(output.reading):
                found[f"{name}/{output.name}"] = _device_source(device, output.name, kind)
    return found


def _pose_bounds() -> Bounds:
    return (-HUGE, -HUGE, -math.pi), (HUGE, HUGE, math.pi)


def _base_sources(rig: Rig) -> dict[str, Source]:
    def velocity() -> ArrayLike:
        record = rig.body.record
        forward, sideways, turn = (record["odometry"] if rig.spec.odometry.from_wheels else record)["twist"].tolist()
        return forward, turn, sideways

    return {
        "odometry": Source(lambda: rig.body.record["odometry"]["pose"], _pose_bounds),
        "velocity": Source(velocity, lambda: _UNBOUNDED),
    }


def _joint_sources(rig: Rig) -> dict[str, Source]:
    limits = np.array([joint.spec.limits for joint in rig.joints.values()])
    endless = ~np.isfinite(limits).all(axis=1)
    limits[endless] = -math.pi, math.pi
    limits[limits[:, 0] == limits[:, 1]] += -1.0, 1.0  # A space needs some width, even for a joint that is locked.

    def positions() -> ArrayLike:
        position = rig.body.joints["position"]
        return np.where(endless, (position + math.pi) % math.tau - math.pi, position)

    return {
        "joint_positions": Source(positions, lambda: (limits[:, 0], limits[:, 1])),
        "joint_velocities": Source(lambda: rig.body.joints["velocity"], lambda: _UNBOUNDED),
    }


def _device_source(device: Device[Any], output: str, kind: _Kind) -> Source:
    def reading() -> object:
        return device.sample((output,))[output]

    return Source(
        lambda: kind.values(reading()),
        lambda: kind.bounds(reading(), device.spec),
        kind.dtype,
        kind.on_request,
        device.spec.name,
    )
