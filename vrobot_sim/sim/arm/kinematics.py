"""The closed-form kinematics of an arm that is built as Universal Robots' are.

Its classic DH twists are 90°, 0, 0, 90°, -90° and 0. All is in plain floats, since numpy is slower on one pose.
"""

import math
from collections.abc import Iterator, Sequence
from math import atan2, cos, sin
from typing import NamedTuple

Vector = tuple[float, float, float]
Joints = tuple[float, ...]

_ROUNDING = 1e-9
_TRIES_AT_A_SINGULARITY = 72


class Frame(NamedTuple):
    """The axes and the origin of the flange, in the base frame."""

    x: Vector
    y: Vector
    z: Vector
    position: Vector


class Kinematics(NamedTuple):
    """The DH lengths, in metres."""

    d1: float
    a2: float
    a3: float
    d4: float
    d5: float
    d6: float

    def forward(self, joints: Sequence[float]) -> Frame:
        d1, a2, a3, d4, d5, d6 = self
        q1, q2, q3, q4, q5, q6 = joints
        c1, s1, c5, s5, c6, s6 = cos(q1), sin(q1), cos(q5), sin(q5), cos(q6), sin(q6)
        c234, s234 = cos(q2 + q3 + q4), sin(q2 + q3 + q4)

        def from_plane(out: float, across: float, up: float) -> Vector:
            """Joints 2 to 4 work in one upright plane, and their axes point across it."""
            return c1 * out + s1 * across, s1 * out - c1 * across, up

        out = a2 * cos(q2) + a3 * cos(q2 + q3) + d5 * s234 - d6 * c234 * s5
        up = d1 + a2 * sin(q2) + a3 * sin(q2 + q3) - d5 * c234 - d6 * s234 * s5
        return Frame(
            from_plane(c234 * c5 * c6 - s234 * s6, s5 * c6, s234 * c5 * c6 + c234 * s6),
            from_plane(-c234 * c5 * s6 - s234 * c6, -s5 * s6, c234 * c6 - s234 * c5 * s6),
            from_plane(-c234 * s5, c5, -s234 * s5),
            from_plane(out, d4 + d6 * c5, up),
        )

    def velocity(self, joints: Sequence[float], speeds: Sequence[float], flange: Frame) -> tuple[float, ...]:
        """Return the linear and the angular velocity of the flange."""
        _, a2, a3, _, d5, d6 = self
        (q1, q2, q3, q4, _, _), (v1, v2, v3, v4, v5, v6) = joints, speeds
        (zx, zy, zz), (x, y, _), v234 = flange.z, flange.position, v2 + v3 + v4
        c1, s1, c234, s234 = cos(q1), sin(q1), cos(q2 + q3 + q4), sin(q2 + q3 + q4)
        out = d5 * c234 * v234 - a2 * sin(q2) * v2 - a3 * sin(q2 + q3) * (v2 + v3)
        up = d5 * s234 * v234 + a2 * cos(q2) * v2 + a3 * cos(q2 + q3) * (v2 + v3)
        wx, wy = s1 * v234 + c1 * s234 * v5 + zx * v6, s1 * s234 * v5 - c1 * v234 + zy * v6
        wz = v1 - c234 * v5 + zz * v6
        return (
            c1 * out - (y - d6 * zy) * v1 + d6 * (wy * zz - wz * zy),
            s1 * out + (x - d6 * zx) * v1 + d6 * (wz * zx - wx * zz),
            up + d6 * (wx * zy - wy * zx),
            *(wx, wy, wz),
        )

    def inverse(self, flange: Frame, free_wrist: float = 0.0) -> list[Joints]:
        """Return up to eight solutions, from -π to π: two each for the shoulder, the wrist and the elbow.

        With wrist 2 straight, wrist 3 is free. It then gets `free_wrist`, or the nearest angle that reaches.
        """
        x, y, z = (flange.position[axis] - self.d6 * flange.z[axis] for axis in range(3))
        if (radius := math.hypot(x, y)) < abs(self.d4) - _ROUNDING:
            return []
        bearing, aside = atan2(y, x), math.asin(_within_one(self.d4 / radius)) if radius else 0.0
        return [
            tuple(math.remainder(angle, math.tau) + 0.0 for angle in joints)
            for q1 in (bearing + aside, bearing + math.pi - aside)
            for joints in self._from_shoulder(q1, flange, cos(q1) * x + sin(q1) * y, z - self.d1, free_wrist)
        ]

    def _from_shoulder(self, q1: float, flange: Frame, out: float, up: float, free_wrist: float) -> Iterator[Joints]:
        c1, s1 = cos(q1), sin(q1)
        x_across, y_across, c5 = (s1 * axis[0] - c1 * axis[1] for axis in flange[:3])

        def elbows(q5: float, q6: float) -> list[Joints]:
            ax, ay, c234 = (sin(q6) * a + cos(q6) * b for a, b in zip(flange.x, flange.y, strict=True))
            s234 = -c1 * ax - s1 * ay
            found = self._two_links(out - self.d5 * s234, up + self.d5 * c234)
            return [(q1, q2, q3, atan2(s234, c234) - q2 - q3, q5, q6) for q2, q3 in found]

        if (s5 := math.hypot(x_across, y_across)) > _ROUNDING:
            for side in (1, -1):
                yield from elbows(atan2(side * s5, c5), atan2(-side * y_across, side * x_across))
            return
        turns = sorted(range(-_TRIES_AT_A_SINGULARITY // 2, _TRIES_AT_A_SINGULARITY // 2), key=abs)
        tries = (elbows(atan2(0.0, c5), free_wrist + math.tau * turn / _TRIES_AT_A_SINGULARITY) for turn in turns)
        yield from next(filter(None, tries), ())

    def _two_links(self, out: float, up: float) -> list[tuple[float, float]]:
        c3 = (out**2 + up**2 - self.a2**2 - self.a3**2) / (2 * self.a2 * self.a3)
        if abs(c3) > 1 + _ROUNDING:
            return []
        bend = math.acos(_within_one(c3))
        return [(atan2(up, out) - atan2(self.a3 * sin(q3), self.a2 + self.a3 * cos(q3)), q3) for q3 in (bend, -bend)]


def _within_one(value: float) -> float:
    return min(max(value, -1.0), 1.0)


def rotation_vector(frame: Frame) -> Vector:
    """Return a frame's turn. Half a turn has two vectors, of which this keeps to one, whatever the rounding."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz), _ = frame
    # Each row is the quaternion times four times one of its own parts. The largest loses no digits.
    rows = (
        (1 + xx + yy + zz, yz - zy, zx - xz, xy - yx),
        (yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz),
        (zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy),
        (xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz),
    )
    diagonal = rows[0][0], rows[1][1], rows[2][2], rows[3][3]
    w, x, y, z = rows[diagonal.index(max(diagonal))]
    if not (length := math.hypot(x, y, z)):
        return 0.0, 0.0, 0.0
    sign = math.copysign(1.0, next(part for part in (w, y, x, z) if abs(part) > _ROUNDING / 10))
    scale = sign * 2 * atan2(length, abs(w)) / length
    return x * scale + 0.0, y * scale + 0.0, z * scale + 0.0


def turned(frame: Frame, turn: Sequence[float], position: Vector) -> Frame:
    """Return a frame that is turned by a rotation vector of the base frame, and put at a position."""
    if not (angle := math.hypot(*turn)):
        return frame._replace(position=position)
    (kx, ky, kz), c, s = (part / angle for part in turn), cos(angle), sin(angle)

    def turn_axis(axis: Vector) -> Vector:
        x, y, z = axis
        along = (kx * x + ky * y + kz * z) * (1 - c)
        return (
            x * c + (ky * z - kz * y) * s + kx * along,
            y * c + (kz * x - kx * z) * s + ky * along,
            z * c + (kx * y - ky * x) * s + kz * along,
        )

    return Frame(turn_axis(frame.x), turn_axis(frame.y), turn_axis(frame.z), position)


def turn_between(start: Frame, end: Frame) -> Vector:
    """Return the shortest rotation vector, of the base frame, that turns one frame's axes into another's."""

    def image(axis: int) -> Vector:
        x, y, z = (sum(end[each][row] * start[each][axis] for each in range(3)) for row in range(3))
        return x, y, z

    return rotation_vector(Frame(image(0), image(1), image(2), end.position))


BASE = Frame((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, 0.0))
