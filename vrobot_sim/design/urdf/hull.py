"""The footprint of an imported robot."""

import math

import numpy as np

from vrobot_sim.design.urdf.geometry import Points

_BEARINGS = np.linspace(0, math.tau, 64, endpoint=False)
_LEAST_BULGE = 0.2
"""Millimetres. A corner that adds less than this is left out."""


def footprint_of(points: Points) -> list[list[float]] | None:
    """Return the corners, in millimetres, of what some points cover of the floor. None if that is no area."""
    if not len(points):
        return None
    flat = np.ascontiguousarray(points[:, :2])
    outermost = [flat[np.argmax(flat @ (math.cos(bearing), math.sin(bearing)))] for bearing in _BEARINGS]
    corners = list(dict.fromkeys(complex(*np.round(corner * 1000, 2)) for corner in outermost))
    while len(corners) >= 3:
        bulge, index = min((_bulge(corners, index), index) for index in range(len(corners)))
        if bulge >= _LEAST_BULGE:
            return [[corner.real + 0.0, corner.imag + 0.0] for corner in corners]
        del corners[index]
    return None


def _bulge(corners: list[complex], index: int) -> float:
    """Return how far a corner stands outside the line between its neighbours."""
    before, after = corners[index - 1], corners[(index + 1) % len(corners)]
    return -((corners[index] - before) / (after - before)).imag * abs(after - before)
