"""What `Robot.read` returns for the devices that measure more than one plain value."""

from dataclasses import dataclass
from typing import Literal

from transforms3d.euler import quat2euler

FULL_ANALOG = 4095
FULL_COLOR = 65535

Target = Literal["nothing", "floor", "wall", "obstacle", "robot", "actor", "piece"]
"""In the order of the kernels' categories."""


@dataclass(frozen=True, kw_only=True)
class RangeReading:
    """The nearest thing along a ray or within a cone."""

    distance: float
    """In metres. With nothing in range it is inf, or the sensor's `no_echo`."""
    target: Target


@dataclass(frozen=True, kw_only=True)
class ColorReading:
    """A colour probe's counts, from 0 to 65535."""

    red: int
    green: int
    blue: int
    distance: float
    """Metres to the piece that it sees, at most its `max_distance`. That is also what it reads with none."""


@dataclass(frozen=True, kw_only=True)
class ImuReading:
    """The motion of an IMU, along its own axes, as in REP 145."""

    orientation: tuple[float, float, float, float]
    """How it is turned in the world, as a quaternion: x, y, z, w."""
    angular_velocity: tuple[float, float, float]
    linear_acceleration: tuple[float, float, float]
    """At rest it is 9.80665 m/s² upwards."""

    @property
    def roll_pitch_yaw(self) -> tuple[float, float, float]:
        """The orientation, as radians about the world's X, Y and Z."""
        x, y, z, w = self.orientation
        roll, pitch, yaw = quat2euler((w, x, y, z))
        return roll, pitch, yaw


@dataclass(frozen=True, kw_only=True)
class GpsReading:
    """A place, in metres from the floor's centre, and in degrees and metres on the WGS 84 ellipsoid."""

    x: float
    y: float
    z: float
    latitude: float
    longitude: float
    altitude: float


@dataclass(frozen=True, kw_only=True)
class EncoderReading:
    """A joint's position and velocity, in ticks."""

    ticks: int
    ticks_per_second: float


@dataclass(frozen=True, kw_only=True)
class GripperReading:
    """What a gripper or an intake holds."""

    held: tuple[int, ...]
    """The ids of the pieces, in the order in which they were picked up."""
