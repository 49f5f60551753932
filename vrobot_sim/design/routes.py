"""Where an actor's route runs into the walls and obstacles, seen from above. Points are complex numbers."""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise

from vrobot_sim.design.movers import ActorSpec, Person
from vrobot_sim.design.obstacles import CylinderObstacle, Obstacle
from vrobot_sim.design.world import WorldSpec

_GRAZE = 1e-9


def width_of(actor: ActorSpec) -> float:
    return actor.diameter if isinstance(actor, Person) else actor.size[1]


def crossings(actor: ActorSpec, world: WorldSpec) -> Iterator[tuple[int, str]]:
    """Yield the index of each waypoint that is reached through something, and what that is."""
    points, reach = [complex(*waypoint) for waypoint in actor.waypoints], width_of(actor) / 2 - _GRAZE
    order = [0, *range(len(points)), *([0] if actor.repeat == "loop" else [])]
    length, width = world.floor.size
    for before, index in pairwise(order):
        start, end = points[before], points[index]
        if world.floor.walls and (abs(end.real) + reach > length / 2 or abs(end.imag) + reach > width / 2):
            yield index, "a wall"
        for number, obstacle in enumerate(world.obstacles, start=1):
            if _distance(obstacle, start, end) < reach:
                yield index, repr(obstacle.name or f"obstacle {number}")


def _distance(obstacle: Obstacle, start: complex, end: complex) -> float:
    start, end = ((point - complex(*obstacle.position)) / cmath.rect(1, obstacle.heading) for point in (start, end))
    if isinstance(obstacle, CylinderObstacle):
        return _to_segment(0, start, end) - obstacle.diameter / 2
    x, y = obstacle.size[0] / 2, obstacle.size[1] / 2
    corners = [complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y)]
    sides = [((corner - start) * (end - start).conjugate()).imag for corner in corners]
    spans_x = min(start.real, end.real) <= x and max(start.real, end.real) >= -x
    spans_y = min(start.imag, end.imag) <= y and max(start.imag, end.imag) >= -y
    if spans_x and spans_y and min(sides) <= 0 <= max(sides):
        return 0.0
    from_ends = [math.hypot(max(abs(point.real) - x, 0), max(abs(point.imag) - y, 0)) for point in (start, end)]
    return min(*from_ends, *(_to_segment(corner, start, end) for corner in corners))


def _to_segment(point: complex, start: complex, end: complex) -> float:
    along = 0.0 if start == end else min(max(((point - start) / (end - start)).real, 0.0), 1.0)
    return abs(start + along * (end - start) - point)
