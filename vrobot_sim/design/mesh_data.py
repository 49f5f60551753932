"""A mesh in the numbers of its file, before a design says how large it is and which way up."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.model import InvalidValueError

Up = Literal["x", "y", "z"]

MOST_TRIANGLES = 5_000_000
_LARGEST, _LARGEST_UNIT = 1e15, 1e9
_GRAIN = 1e-8  # of its size. CAD programs write one point as 0 here and as 1e-17 there.
_SCRAMBLERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


@dataclass(frozen=True, eq=False)
class MeshData:
    """What a mesh file holds."""

    corners: NDArray[np.float64] = field(repr=False)
    """(n, 3, 3). The file's own transforms are applied, but not its unit or its up axis."""
    colors: NDArray[np.uint8] | None = field(repr=False)
    """(n, 3), if the file has colours."""
    seams: NDArray[np.float64] = field(repr=False)
    """(m, 3, 3): the triangles without area. They show nothing, but may be what joins their neighbours."""
    closed: bool
    unit: float | None
    """The metres in one of its numbers, if the format tells."""
    up: Up
    name: str
    path: Path | None = None
    """Absolute. A mesh that is stored in a design has none."""
    portable: bool = False
    """Whether the file is so plain that other programs surely read it as we do, and needs no file beside it."""
    neighbours: tuple[Path, ...] = ()
    """The files that it was read with, such as textures."""


def check_count(triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise InvalidValueError(f"it has more than {MOST_TRIANGLES:,} triangles. Simplify it, or export it coarser.")


def mesh_data(
    corners: NDArray[np.float64],
    colors: NDArray[np.uint8] | None,
    unit: float | None,
    up: Up,
    name: str,
    path: Path | None = None,
    portable: bool = False,
) -> MeshData:
    """Check triangles as a file has them, and set those without area aside."""
    check_count(len(corners))
    if (unit or 0) > _LARGEST_UNIT:
        raise InvalidValueError(f"its unit is {unit:g} metres, and the most is {_LARGEST_UNIT:g}. Export it again.")
    if not len(corners):
        raise InvalidValueError("it holds no triangles. Export surfaces or solids, not only points or lines.")
    if not (sound := (np.abs(corners) < _LARGEST).all(axis=(1, 2))).all():
        raise InvalidValueError(
            f"triangle {int(sound.argmin()) + 1:,} has a corner that is not a finite number (NaN or infinity). "
            "Repair the mesh, or export it again."
        )
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    if not (kept := normals.any(axis=1)).any():
        raise InvalidValueError("none of its triangles has any area. Export it again, with more decimals.")
    colors = None if colors is None else colors[kept]
    closed = _is_closed(corners, normals)
    return MeshData(corners[kept], colors, corners[~kept], closed, unit, up, name, path, portable)


def weld(corners: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return the distinct points in the order of their first use, and each triangle's three indexes into them."""
    points = np.ascontiguousarray(corners.reshape(-1, 3) + 0.0)  # The sum turns -0 into 0.
    # Sorting one hash for each point is many times faster than sorting the points.
    hashes = np.zeros(len(points), np.uint64)
    for bits, scrambler in zip(points.view(np.uint64).T, _SCRAMBLERS, strict=True):
        mixed = (bits ^ (bits >> np.uint64(32))) * scrambler
        hashes += (mixed ^ (mixed >> np.uint64(29))) * scrambler
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    twin = first[group]
    own = np.arange(len(points))
    twin = np.where((points[twin] == points).all(axis=1), twin, own)
    is_first = twin == own
    return points[is_first], (np.cumsum(is_first) - 1)[twin].reshape(-1, 3)


def _is_closed(corners: NDArray[np.float64], normals: NDArray[np.float64]) -> bool:
    """Whether each edge is walked as often one way as the other, and each shell has a positive volume."""
    grain = np.ptp(corners) * _GRAIN
    points, faces = weld(np.rint(corners / grain) * grain)
    starts, ends = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    if not np.array_equal(np.sort(starts * len(points) + ends), np.sort(ends * len(points) + starts)):
        return False
    shells = _shells(starts, ends, len(points))[faces[:, 0]]
    cones = np.einsum("ij,ij->i", corners[:, 0] - points[shells], normals)
    return bool((np.bincount(shells, cones)[shells[normals.any(axis=1)]] > 0).all())


def _shells(starts: NDArray[np.intp], ends: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Return, for each point, the lowest index among the points that edges join it to."""
    roots = np.arange(count)
    while (apart := starts > ends).any():
        starts, ends = starts[apart], ends[apart]
        np.minimum.at(roots, starts, ends)
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        starts, ends = np.maximum(roots[starts], roots[ends]), np.minimum(roots[starts], roots[ends])
    return roots
