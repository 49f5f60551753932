"""A map, as the simulation takes it."""

import cmath
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FREE, OCCUPIED, UNKNOWN = 0, 100, -1


@dataclass(frozen=True, eq=False)
class Occupancy:
    """Square cells, as in an OccupancyGrid. Only those that are OCCUPIED are walls."""

    cells: NDArray[np.int8]
    """(rows, columns). Rows run along the origin's +Y, and columns along its +X."""
    resolution: float
    origin: tuple[float, float, float]
    """The X, Y and yaw of the outer corner of the first cell."""

    @property
    def size(self) -> tuple[float, float]:
        """Its extent along the origin's X and Y."""
        rows, columns = self.cells.shape
        return columns * self.resolution, rows * self.resolution

    @property
    def centre(self) -> tuple[float, float, float]:
        """The X and Y of the middle of its rectangle, and its yaw."""
        x, y, yaw = self.origin
        middle = complex(x, y) + complex(*self.size) / 2 * cmath.rect(1, yaw)
        return middle.real, middle.imag, yaw
