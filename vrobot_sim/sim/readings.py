"""What devices send to their topics. Each kind has one ROS message, so a new device needs no code for ROS."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.sim.arm.state import ArmState
from vrobot_sim.sim.results import ColorReading, GpsReading, ImuReading


@dataclass(slots=True)
class Scan:
    """One sweep, taken in an instant. Ranges follow REP 117: -inf is too near, and +inf is no echo."""

    first_angle: float
    increment: float
    min_range: float
    max_range: float
    period: float
    ranges: NDArray[np.float64]


@dataclass(slots=True)
class ColorImage:
    pixels: NDArray[np.uint8]
    """(height, width, 3), RGB, from the top left."""


@dataclass(slots=True)
class DepthImage:
    metres: NDArray[np.float32]
    """(height, width), along the optical axis. As in REP 117, -inf is too near and +inf is nothing in range."""


@dataclass(slots=True)
class Pinhole:
    """A camera without distortion, whose axis goes through the middle of the picture."""

    width: int
    height: int
    focal_length: float
    """In pixels."""


@dataclass(slots=True, kw_only=True)
class Range:
    """One distance. As in REP 117, -inf is too near and +inf is nothing in range."""

    distance: float
    min_range: float
    max_range: float
    cone: float
    noise: float
    ultrasound: bool = False


@dataclass(slots=True)
class Inertia:
    """What an IMU reads, and the standard deviation of each of its three parts."""

    measured: ImuReading
    noise: tuple[float, float, float]


@dataclass(slots=True)
class Fix:
    """What a GPS reads, and the standard deviation of each coordinate."""

    measured: GpsReading
    noise: float


@dataclass(slots=True)
class WorldPoint:
    x: float
    y: float
    z: float


@dataclass(slots=True)
class Ids:
    ids: tuple[int, ...]


PLAIN_TYPES = (bool, int, float, str)
Reading = (
    Scan
    | ColorImage
    | DepthImage
    | Pinhole
    | Range
    | ColorReading
    | Inertia
    | Fix
    | WorldPoint
    | Ids
    | ArmState
    | float
    | str
)
