"""Level cuts through solids, and the cells of a grid that they cross or enclose. Points are complex numbers."""

import numpy as np
from numpy.typing import NDArray

Segments = NDArray[np.complex128]
"""(n, 2): where each starts and ends. The solid is on its left."""

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]
"""Rows and columns. The cell in row r and column c is the unit square from c + rj."""

FLOOR_LEVEL = 0.01
"""What a mesh has below this height is the floor of a building, and in nobody's way."""

_SAME_POINT = 1e-7


def polygon(corners: NDArray[np.complex128]) -> Segments:
    return np.column_stack([corners, np.roll(corners, -1)])


def rectangle(length: float, width: float) -> Segments:
    return polygon(np.array([-length - 1j * width, length - 1j * width, length + 1j * width, -length + 1j * width]) / 2)


def cut(corners: NDArray[np.float64], height: float) -> Segments:
    """Return where (n, 3, 3) triangles pass through a height. A top that is right at that height counts."""
    above = corners[..., 2] >= height
    through = above.any(axis=1) & ~above.all(axis=1)
    corners, above = corners[through], above[through]
    following, next_above = np.roll(corners, -1, axis=1), np.roll(above, -1, axis=1)
    down, up = above & ~next_above, ~above & next_above
    # Each edge is followed upwards, so that the two triangles that share it find the very same point.
    starts, ends = _at(following[down], corners[down], height), _at(corners[up], following[up], height)
    return np.asarray(np.column_stack([starts, ends])[starts != ends])


def cut_for_lidar(corners: NDArray[np.float64], height: float) -> Segments:
    """Cut at a lidar's height, or halfway up a mesh that is too low for that."""
    bottom, top = max(corners[..., 2].min(), FLOOR_LEVEL), corners[..., 2].max()
    return cut(corners, height if top >= height else (bottom + top) / 2)


def edges_between(corners: NDArray[np.float64], bottom: float, top: float) -> Segments:
    """Return the edges, seen from above, of what triangles have between two heights."""
    edges = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 3)
    edges = edges[(edges[..., 2].max(axis=1) >= bottom) & (edges[..., 2].min(axis=1) <= top)]
    first, second = edges[:, 0], edges[:, 1]
    ends = [_at(one, other, one[:, 2].clip(bottom, top)) for one, other in ((first, second), (second, first))]
    return np.concatenate([np.column_stack(ends), cut(corners, bottom), cut(corners, top)])


def _at(start: NDArray[np.float64], end: NDArray[np.float64], height: float | NDArray[np.float64]) -> Segments:
    rise = end[:, 2] - start[:, 2]
    along = np.divide(height - start[:, 2], rise, out=np.zeros_like(rise), where=rise != 0)[:, None]
    points = start * (1 - along) + end * along
    return np.asarray(points[:, 0] + 1j * points[:, 1])


def _corner_numbers(segments: Segments) -> NDArray[np.intp]:
    """Return a number for each end, which ends at the same point share."""
    return np.unique(np.round(segments.ravel() / _SAME_POINT), return_inverse=True)[1].reshape(-1, 2)


def is_closed(segments: Segments) -> bool:
    """Return whether they form loops, and so have an inside."""
    starts, ends = np.sort(_corner_numbers(segments), axis=0).T
    return bool(np.array_equal(starts, ends))


def shrunk(segments: Segments, distance: float) -> Segments:
    """Move segments a tiny distance into the solid, and keep them joined."""
    numbers, along = _corner_numbers(segments), segments[:, 1] - segments[:, 0]
    shifts = np.zeros(segments.size, np.complex128)
    np.add.at(shifts, numbers, np.exp(1j * np.angle(1j * along))[:, None])
    return np.asarray(segments + distance * shifts[numbers])


def surrounds(segments: Segments, point: complex) -> bool:
    """Return whether a point is inside closed segments."""
    starts, ends = (segments - point).T
    return bool(abs(np.angle(ends * starts.conj()).sum()) > np.pi)


def crossed(segments: Segments, shape: tuple[int, ...]) -> Cells:
    """Return the cells of a grid that segments pass through, some of them more than once."""
    x, y = segments.real, segments.imag
    _, lines_y, at_x = _crossings(y, x, shape[0] + 1)
    _, lines_x, at_y = _crossings(x, y, shape[1] + 1)
    rows = np.floor(np.concatenate([y.ravel(), lines_y - 1, lines_y, at_y, at_y]))
    columns = np.floor(np.concatenate([x.ravel(), at_x, at_x, lines_x - 1, lines_x]))
    on_grid = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
    return rows[on_grid].astype(np.intp), columns[on_grid].astype(np.intp)


def fill(cells: NDArray[np.bool_], segments: Segments) -> None:
    """Set the cells whose centres are inside closed segments."""
    index, rows, x = _crossings(segments.imag - 0.5, segments.real - 0.5, len(cells))
    if not len(rows):
        return
    columns = np.ceil(x).clip(0, cells.shape[1]).astype(np.intp)
    bottom, top, left, right = rows.min(), rows.max() + 1, columns.min(), columns.max()
    turns = np.zeros((top - bottom, right - left + 1), np.int8)
    np.add.at(
        turns, (rows - bottom, columns - left), np.where(segments[index, 1].imag > segments[index, 0].imag, 1, -1)
    )
    cells[bottom:top, left:right] |= turns.cumsum(axis=1, dtype=np.int8)[:, :-1] != 0


def _crossings(
    across: NDArray[np.float64], along: NDArray[np.float64], lines: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """Find where segments cross the lines `across` = 0, 1, 2... Return the segment, the line and `along` of each."""
    first, end = (np.floor(np.sort(across, axis=1)) + 1).clip(0, lines).astype(np.intp).T
    counts = end - first
    index = np.repeat(np.arange(len(across)), counts)
    line = np.arange(len(index)) - np.repeat(np.cumsum(counts) - counts - first, counts)
    share = (line - across[index, 0]) / (across[index, 1] - across[index, 0])
    return index, line, along[index, 0] + share * (along[index, 1] - along[index, 0])
