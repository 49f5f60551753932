"""A mesh, as the simulation takes it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Triangles:
    """At least one triangle. Things that share one instance share its memory and its index in the simulation."""

    corners: NDArray[np.float64]
    """(n, 3, 3): finite metres, anticlockwise as seen from outside."""
    colors: NDArray[np.uint8] | None = None
    """(n, 3), if the triangles have colours of their own."""
    closed: bool = False
    """Whether they surely enclose solid volumes, and all face outwards."""

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """(2, 3): the lowest and the highest X, Y and Z."""
        return np.array([self.corners.min(axis=(0, 1)), self.corners.max(axis=(0, 1))])

    @property
    def centre(self) -> NDArray[np.float64]:
        return np.asarray(self.bounds.mean(axis=0))

    @property
    def size(self) -> tuple[float, float, float]:
        x, y, z = (self.bounds[1] - self.bounds[0]).tolist()
        return x, y, z
