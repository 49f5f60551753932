"""A map, as the simulation takes it."""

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
