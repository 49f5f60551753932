"""Rotations, where a library's general method would cost more than all the rest of a reading."""

import math
from collections.abc import Sequence


def quaternion_of(rotation: Sequence[Sequence[float]]) -> tuple[float, float, float, float]:
    """Return the w, x, y and z of a matrix's top left 3x3, with w not negative."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation[0][:3], rotation[1][:3], rotation[2][:3]
    # Each row is the quaternion times four of one of its parts. That of the largest part is the most exact.
    rows = (
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    )
    squares = rows[0][0], rows[1][1], rows[2][2], rows[3][3]
    w, x, y, z = rows[squares.index(max(squares))]
    length = math.copysign(math.hypot(w, x, y, z), w)
    return w / length + 0.0, x / length + 0.0, y / length + 0.0, z / length + 0.0  # The sums turn -0 into 0.
