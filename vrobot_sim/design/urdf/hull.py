"""The footprint of an imported robot."""

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.footprint import MOST_CORNERS
from vrobot_sim.design.visuals import Points

_LEAST_BULGE = 0.2
"""Millimetres. No point is further outside the footprint than about this."""
_FLAT = 0.01
"""Millimetres. A corner that stands out by less than this is none."""

_Spots = NDArray[np.complex128]


def footprint_of(points: Points) -> list[list[float]] | None:
    """Return the corners, in millimetres, of what some points cover of the floor. None if that is no area."""
    if not len(points):
        return None
    spots = np.round((points[:, 0] + 1j * points[:, 1]) * 1000, 2)
    front, back = complex(spots.max()), complex(spots.min())  # by X, and then by Y
    if front == back:
        return None
    hull = np.array([*_corners_from(front, back, spots), *_corners_from(back, front, spots)])
    while len(hull) > MOST_CORNERS:
        hull = _without_an_edge(hull)
    corners = list(dict.fromkeys(map(complex, hull.round(2))))
    while len(corners) >= 3:
        bulge, index = min((_bulge(corners, index), index) for index in range(len(corners)))
        if bulge >= _FLAT:
            return [[corner.real + 0.0, corner.imag + 0.0] for corner in corners]
        del corners[index]
    return None


def _corners_from(start: complex, end: complex, spots: _Spots) -> list[complex]:
    """Return the hull's corners, anticlockwise from one of them until just before another. This is quickhull."""
    outside = -((spots - start) / (end - start)).imag * abs(end - start)
    if outside.max() < _LEAST_BULGE:
        return [start]
    furthest, beyond = complex(spots[outside.argmax()]), spots[outside > 0]
    return _corners_from(start, furthest, beyond) + _corners_from(furthest, end, beyond)


def _without_an_edge(corners: _Spots) -> _Spots:
    """Let the neighbours of one edge run on until they meet, where that adds least. So nothing is cut off."""
    edges = np.roll(corners, -1) - corners
    before, after = np.roll(edges, 1), np.roll(edges, -1)
    with np.errstate(all="ignore"):
        to_meeting = before * (edges / after).imag / (before / after).imag
        heights = np.where((after / before).imag > 0, np.abs((to_meeting / edges).imag * edges), np.inf)
    index = int(heights.argmin())
    return np.append(np.roll(corners, -index)[2:], corners[index] + to_meeting[index])


def _bulge(corners: list[complex], index: int) -> float:
    """Return how far a corner stands outside the line between its neighbours."""
    before, after = corners[index - 1], corners[(index + 1) % len(corners)]
    return -((corners[index] - before) / (after - before)).imag * abs(after - before)
