"""Where a map is known to be free."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.occupancy import OCCUPIED, UNKNOWN, Occupancy
from vrobot_sim.sim.body import Pose, beside, offset_between

_ELBOW_ROOM = 0.05
_FIRST_LOOK = 32
"""Cells."""


def is_free(occupancy: Occupancy, pose: Pose) -> bool:
    column, row = _in_cells(occupancy, pose)
    rows, columns = occupancy.cells.shape
    return 0 <= column < columns and 0 <= row < rows and bool(_free(occupancy.cells[int(row), int(column)]))


def free_places(occupancy: Occupancy, pose: Pose, radius: float) -> Iterator[Pose]:
    """Yield the centres of the cells that have only free ones within a radius and a little more, the nearest first."""
    column, row = _in_cells(occupancy, pose)
    (rows, columns), reach = occupancy.cells.shape, (radius + _ELBOW_ROOM) / occupancy.resolution + math.sqrt(0.5)
    searched = -1.0
    while searched < math.hypot(max(column, columns - column), max(row, rows - row)):
        look = max(2 * searched, _FIRST_LOOK)
        (first_row, end_row), (first_column, end_column) = (
            (max(int(middle - look - reach) - 1, 0), max(int(middle + look + reach) + 2, 0)) for middle in (row, column)
        )
        found = np.argwhere(_eroded(_free(occupancy.cells[first_row:end_row, first_column:end_column]), reach))
        centres = found[:, ::-1] + (first_column + 0.5, first_row + 0.5)
        distances = np.hypot(*(centres - (column, row)).T)
        new = np.flatnonzero((searched < distances) & (distances <= look))
        for centre in centres[new[np.argsort(distances[new], kind="stable")]]:
            x, y, _ = beside(Pose(*occupancy.origin), *(centre * occupancy.resolution).tolist())
            yield Pose(round(x, 3) + 0.0, round(y, 3) + 0.0, pose.yaw)
        searched = look


def _in_cells(occupancy: Occupancy, pose: Pose) -> tuple[float, float]:
    x, y = offset_between(Pose(*occupancy.origin), pose)
    return x / occupancy.resolution, y / occupancy.resolution


def _free(cells: NDArray[np.int8]) -> NDArray[np.bool_]:
    return np.asarray((cells != OCCUPIED) & (cells != UNKNOWN))


def _eroded(free: NDArray[np.bool_], reach: float) -> NDArray[np.bool_]:
    """Return which cells have only free ones within reach. What lies beyond the edge is not free."""
    most, (rows, columns) = int(reach), free.shape
    if 2 * most >= min(rows, columns) or not free.any():
        return np.zeros_like(free)
    taken = np.cumsum(np.pad(~free, ((most, most), (most + 1, most)), constant_values=True), axis=1, dtype=np.int32)
    kept = free.copy()
    for rise in range(-most, most + 1):
        run, band = int(math.sqrt(reach**2 - rise**2)), taken[most + rise :][:rows]
        kept &= band[:, most + 1 + run :][:, :columns] == band[:, most - run :][:, :columns]
    return kept
