"""What devices measure. Each kind of reading has one ROS message, so a new device needs no code for ROS."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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


Reading = Scan | ColorImage | DepthImage | Pinhole
