"""Convex outlines on the floor, and the exact distances between them. Points are complex numbers, x + iy."""

import cmath
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.kernels.records import Floats, Record, Records
from vrobot_sim.sim.body import Pose

Points = NDArray[np.complex128]
_Number = TypeVar("_Number", np.float64, np.complex128)

_NO_AREA = 1e-12
"""Square metres. With less than this, rounding decides which side of an edge a point is on."""


@dataclass(frozen=True)
class Outlines:
    """Each is all that lies within its radius of a convex polygon, which may be a mere line or point."""

    corners: Points
    """(n, k), in order around each. One that has fewer than k repeats some."""
    radii: Floats

    @classmethod
    def of_polygons(cls, corners: Points) -> "Outlines":
        return cls(corners, np.zeros(len(corners)))

    @classmethod
    def of_record(cls, outline: Record, corners: Records) -> "Outlines":
        """Return one of the kernels' outlines, in its own frame."""
        own = corners[: outline["corner_count"]]
        return cls((own["x"] + 1j * own["y"])[None], np.array([outline["radius"]]))

    @classmethod
    def joined(cls, groups: "list[Outlines]") -> "Outlines":
        width = max((group.corners.shape[1] for group in groups), default=1)
        padded = [group.corners.take(range(width), axis=1, mode="clip") for group in groups]
        radii = [group.radii for group in groups]
        return cls(np.concatenate([np.zeros((0, width), complex), *padded]), np.concatenate([np.zeros(0), *radii]))

    def __len__(self) -> int:
        return len(self.radii)

    def placed(self, pose: Pose) -> "Outlines":
        return Outlines(self.corners * cmath.rect(1, pose.yaw) + complex(pose.x, pose.y), self.radii)

    def only(self, chosen: NDArray[np.int64]) -> "Outlines":
        return Outlines(self.corners[chosen], self.radii[chosen])

    @cached_property
    def _circles(self) -> tuple[Points, Floats]:
        """A point inside each, and the radius of a circle round it from there."""
        centres = self.corners.mean(axis=1)
        return centres, np.abs(self.corners - centres[:, None]).max(axis=1) + self.radii

    def candidates(self, place: complex, reach: float) -> NDArray[np.int64]:
        """Return the indexes of all that may be the nearest to something that lies within a reach of a place."""
        centres, bounds = self._circles
        distances = np.abs(centres - place)
        return np.flatnonzero(distances - bounds <= distances.min(initial=np.inf) + 2 * reach)

    def gaps_to(self, one: "Outlines") -> Floats:
        """Return the distance from each to a single outline. It is 0 where they touch or overlap."""
        origin = one.corners[0, 0]  # A map may be in UTM coordinates.
        own, other = self.corners - origin, one.corners - origin
        (there, sides), (back, sides_back) = _against_edges(other, own), _against_edges(own, other)
        overlap = _holds(sides) | _holds(sides_back)
        overlap |= (_straddles(sides) & _straddles(sides_back).transpose(0, 2, 1)).any(axis=(1, 2))
        return np.where(overlap, 0.0, np.maximum(np.minimum(there, back) - self.radii - one.radii, 0.0))


def _following(values: NDArray[_Number]) -> NDArray[_Number]:
    return np.concatenate([values[:, 1:], values[:, :1]], axis=1)


def _against_edges(points: Points, polygons: Points) -> tuple[Floats, Floats]:
    """Return the least distance from each row's points to its edges, and which side of each edge each point is on."""
    edges = (_following(polygons) - polygons)[:, None, :]
    offsets = points[:, :, None] - polygons[:, None, :]
    products = offsets * edges.conj()
    shares = np.clip(products.real / np.maximum(edges.real**2 + edges.imag**2, 1e-300), 0, 1)
    return np.abs(offsets - shares * edges).min(axis=(1, 2)), products.imag


def _holds(sides: Floats) -> NDArray[np.bool_]:
    """Return whether the first point is inside the polygon. Its sides add up to twice the polygon's area."""
    first = sides[:, 0]
    return np.asarray(((first >= 0).all(axis=1) | (first <= 0).all(axis=1)) & (np.abs(first.sum(axis=1)) > _NO_AREA))


def _straddles(sides: Floats) -> NDArray[np.bool_]:
    return sides * _following(sides) < -(_NO_AREA**2)


def cut_between(triangles: Floats, low: float, high: float) -> Outlines:
    """Return the parts of (n, 3, 3) triangles that lie between two heights, as seen from above."""
    heights = triangles[:, :, 2]
    kept = triangles[(heights.max(axis=1) > low) & (heights.min(axis=1) < high)]
    starts, levels = kept[:, :, 0] + 1j * kept[:, :, 1], kept[:, :, 2]
    ends, end_levels = np.roll(starts, -1, axis=1), np.roll(levels, -1, axis=1)
    rises = np.where(end_levels == levels, 1.0, end_levels - levels)
    enter = starts + (ends - starts) * (np.clip(levels, low, high) - levels) / rises
    leave = ends + (ends - starts) * (np.clip(end_levels, low, high) - end_levels) / rises
    # An edge that lies wholly above or below gives way to the end of the edge before it. At most one does.
    missed = (np.maximum(levels, end_levels) < low) | (np.minimum(levels, end_levels) > high)
    before = np.roll(leave, 1, axis=1)
    pairs = np.stack([np.where(missed, before, enter), np.where(missed, before, leave)], axis=2)
    return Outlines.of_polygons(pairs.reshape(-1, 6))
