"""Two outlines: how far apart they are, and how far one can move before it touches the other.

Two convex outlines that do not overlap have a straight line between them: along an edge of either, or, when one is a
circle, across the way from its centre to the other's nearest corner. Everything here tries those lines.
"""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.records import Record, Records

Placed = tuple[float, float, float, float, float, int, int]
"""An outline where it is or might be: x, y, cos, sin, radius, first corner and count of corners."""
Twist = tuple[float, float, float]
"""Motion in a body's own frame: forward, left and round."""
_Line = tuple[float, float, float]
"""A unit normal, and the line's distance from the origin along it."""
_Spin = tuple[float, float, float, float, float]
"""A rigid motion in the world: a point, its velocity, and the rate of turn."""

MOST_OVERLAP = 1e-6
"""A footprint that only touches something, as one that was stopped by it does, is not inside it."""
_SKIN = 1e-9
"""The gap that is left at a contact, so that rounding never leaves a body inside something."""
_ON_THE_LINE = 1e-7
_PARALLEL = 1e-9
_MOST_ADVANCES = 2000


@helper
def placed(outline: Record) -> Placed:
    return placed_at(outline, outline["x"], outline["y"], outline["cos"], outline["sin"])


@helper
def placed_at(outline: Record, x: float, y: float, cos: float, sin: float) -> Placed:
    return x, y, cos, sin, outline["radius"], int(outline["first_corner"]), int(outline["corner_count"])


@helper
def arc(twist: Twist, fraction: float) -> tuple[float, float]:
    """Return how far forward and left a fraction of a twist takes a body: the chord of its exact arc."""
    half_turn = 0.5 * twist[2] * fraction
    cos, sin = math.cos(half_turn), math.sin(half_turn)
    chord = fraction if half_turn == 0 else fraction * sin / half_turn
    return chord * (cos * twist[0] - sin * twist[1]), chord * (sin * twist[0] + cos * twist[1])


@helper
def _corner(corners: Records, outline: Placed, number: int) -> tuple[float, float]:
    x, y, cos, sin, _, first, _ = outline
    corner = corners[first + number]
    return x + cos * corner["x"] - sin * corner["y"], y + sin * corner["x"] + cos * corner["y"]


@helper
def _line_count(owner: Placed, visitor: Placed) -> int:
    return (owner[6] if owner[6] > 1 else 0) + (1 if visitor[6] == 1 else 0)


@helper
def _line(corners: Records, owner: Placed, visitor: Placed, number: int) -> _Line:
    """Return one of the lines that touch `owner` and may have `visitor` beyond them."""
    _, _, cos, sin, radius, first, count = owner
    if count > 1 and number < count:
        corner = corners[first + number]
        normal_x = cos * corner["normal_x"] - sin * corner["normal_y"]
        normal_y = sin * corner["normal_x"] + cos * corner["normal_y"]
    else:
        normal_x, normal_y, least = 1.0, 0.0, math.inf
        for other in range(count):
            x, y = _corner(corners, owner, other)
            distance = math.sqrt((visitor[0] - x) ** 2 + (visitor[1] - y) ** 2)
            if 0 < distance < least:
                normal_x, normal_y, least = (visitor[0] - x) / distance, (visitor[1] - y) / distance, distance
    offset = -math.inf
    for other in range(count):
        x, y = _corner(corners, owner, other)
        offset = max(offset, normal_x * x + normal_y * y)
    return normal_x, normal_y, offset + radius


@helper
def _widest_gap(corners: Records, owner: Placed, visitor: Placed) -> tuple[float, float, float]:
    widest = (-math.inf, 1.0, 0.0)
    for number in range(_line_count(owner, visitor)):
        normal_x, normal_y, offset = _line(corners, owner, visitor, number)
        gap = math.inf
        for point in range(visitor[6]):
            x, y = _corner(corners, visitor, point)
            gap = min(gap, normal_x * x + normal_y * y - offset - visitor[4])
        if gap > widest[0]:
            widest = (gap, normal_x, normal_y)
    return widest


@helper
def separation(corners: Records, a: Placed, b: Placed) -> tuple[float, float, float]:
    """Return the gap between two outlines, negative if they overlap, and the direction across it from `a` to `b`."""
    from_a, from_b = _widest_gap(corners, a, b), _widest_gap(corners, b, a)
    return from_a if from_a[0] >= from_b[0] else (from_b[0], -from_b[1], -from_b[2])


@helper
def _time_to_line(gap: float, away: float, speed: float, turn: float) -> float:
    """Return a time for which a point that moves on a circle surely does not cross a line."""
    bend = speed * abs(turn)
    if gap < -_ON_THE_LINE:
        return 0.0
    if away < -_PARALLEL * speed:
        room = gap - _SKIN
        return 0.0 if room <= _SKIN else 2 * room / (math.sqrt(away**2 + 2 * bend * room) - away)
    if bend == 0:
        return math.inf
    room, away = max(gap - _SKIN, _SKIN / 2), max(away, 0.0)
    return (math.sqrt(away**2 + 2 * bend * room) + away) / bend


@helper
def _safe_time(corners: Records, owner: Placed, visitor: Placed, spin: _Spin, overlap: float) -> float:
    """Return the longest time for which one of the owner's lines keeps the moving visitor beyond it."""
    centre_x, centre_y, velocity_x, velocity_y, turn = spin
    longest = 0.0
    for number in range(_line_count(owner, visitor)):
        normal_x, normal_y, offset = _line(corners, owner, visitor, number)
        time = math.inf
        for point in range(visitor[6]):
            x, y = _corner(corners, visitor, point)
            along_x, along_y = velocity_x - turn * (y - centre_y), velocity_y + turn * (x - centre_x)
            gap = normal_x * x + normal_y * y - offset - visitor[4] + overlap
            away = normal_x * along_x + normal_y * along_y
            time = min(time, _time_to_line(gap, away, math.sqrt(along_x**2 + along_y**2), turn))
        longest = max(longest, time)
    return longest


@helper
def first_touch(corners: Records, start: Placed, twist: Twist, other: Placed, limit: float) -> float:
    """Return the fraction of a twist, at most `limit`, that an outline can follow before it touches another.

    It advances by times that are surely safe, so nothing is ever jumped over. Outlines that already overlap can move
    in any way that does not deepen the overlap.
    """
    overlap = max(-separation(corners, start, other)[0], 0.0)
    mover, fraction = start, 0.0
    for _ in range(_MOST_ADVANCES):
        x, y, cos, sin, radius, first, count = mover
        along_x, along_y = cos * twist[0] - sin * twist[1], sin * twist[0] + cos * twist[1]
        time = _safe_time(corners, other, mover, (x, y, along_x, along_y, twist[2]), overlap)
        if count > 1:
            time = max(time, _safe_time(corners, mover, other, (x, y, -along_x, -along_y, -twist[2]), overlap))
        if fraction + time >= limit or fraction * abs(twist[2]) >= math.tau:  # a second lap meets nothing new
            return limit
        if time == 0:
            break
        fraction += time
        forward, left = arc(twist, fraction)
        x, y, cos, sin = start[:4]
        turn_cos, turn_sin = math.cos(twist[2] * fraction), math.sin(twist[2] * fraction)
        x, y = x + cos * forward - sin * left, y + sin * forward + cos * left
        mover = (x, y, cos * turn_cos - sin * turn_sin, sin * turn_cos + cos * turn_sin, radius, first, count)
    return fraction
