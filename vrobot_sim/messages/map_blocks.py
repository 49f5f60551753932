"""A map's walls as few blocks of few sizes, since all the cubes of one marker share a size."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.occupancy import OCCUPIED, Occupancy

MOST_BLOCKS = 50_000
_LENGTHS = (1, 4, 16, 64)  # cells

_Cells = NDArray[np.bool_]


def wall_blocks(occupancy: Occupancy) -> dict[tuple[float, float], NDArray[np.float64]]:
    """Return the (n, 2) centres of the blocks of each size, in metres from the map's origin.

    They cover the occupied cells exactly. If that takes too many, they cover cells that are twice as wide, and so on.
    """
    walls, side = occupancy.cells == OCCUPIED, occupancy.resolution
    while sum(map(np.count_nonzero, (by_size := _merged(walls)).values())) > MOST_BLOCKS:
        walls, side = _coarser(_coarser(walls).T).T, 2 * side
    return {
        (length * side, width * side): (np.argwhere(blocks)[:, ::-1] + 0.5) * (length * side, width * side)
        for (length, width), blocks in by_size.items()
        if blocks.any()
    }


def _merged(walls: _Cells) -> dict[tuple[int, int], _Cells]:
    """Return, for each size of block, a grid with cells of that size."""
    padded = np.pad(walls, [(0, -count % _LENGTHS[-1]) for count in walls.shape])
    return {(length, width): blocks for width, strips in _runs(padded) for length, blocks in _runs_across(strips)}


def _runs(cells: _Cells) -> Iterator[tuple[int, _Cells]]:
    """Join each four rows into one where all four are set, again and again."""
    for length in _LENGTHS[:-1]:
        fours = cells.reshape(-1, 4, cells.shape[1])
        cells = np.asarray(fours.all(axis=1))
        yield length, (fours & ~cells[:, None]).reshape(-1, cells.shape[1])
    yield _LENGTHS[-1], cells


def _runs_across(cells: _Cells) -> Iterator[tuple[int, _Cells]]:
    return ((length, blocks.T) for length, blocks in _runs(np.ascontiguousarray(cells.T)))


def _coarser(cells: _Cells) -> _Cells:
    halved = cells[::2].copy()
    halved[: len(cells) // 2] |= cells[1::2]
    return halved
