"""Where an actor's route runs into the walls and obstacles, seen from above. Points are complex numbers."""

import cmath
import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vrobot_sim.design.hints.rule import Found
from vrobot_sim.design.movers import ActorSpec, Person
from vrobot_sim.design.obstacles import CylinderObstacle, MeshObstacle, Obstacle
from vrobot_sim.design.occupancy import OCCUPIED, Occupancy
from vrobot_sim.design.sections import FLOOR_LEVEL, Segments, edges_between
from vrobot_sim.design.triangles import Triangles
from vrobot_sim.design.world import WorldSpec

_GRAZE = 1e-9

_Points = complex | NDArray[np.complex128]


def width_of(actor: ActorSpec) -> float:
    return actor.diameter if isinstance(actor, Person) else actor.size[1]


def routes_through_things(world: WorldSpec) -> Found:
    for index, actor in enumerate(world.actors):
        if crossing := next(crossings(actor, world), None):
            waypoint, thing = crossing
            cause = f"the way to this waypoint runs into {thing}, and an actor walks straight through."
            yield f"{cause} Move it, or add waypoints that lead round.", ("actors", index, "waypoints", waypoint)


def crossings(actor: ActorSpec, world: WorldSpec) -> Iterator[tuple[int, str]]:
    """Yield the index of each waypoint that is reached through something, and what that is."""
    points, reach = [complex(*waypoint) for waypoint in actor.waypoints], width_of(actor) / 2 - _GRAZE
    order = [0, *range(len(points)), *([0] if actor.repeat == "loop" else [])]
    height = actor.height if isinstance(actor, Person) else actor.size[2]
    distances = [_distance_to(obstacle, height) for obstacle in world.obstacles]
    for before, index in pairwise(order):
        start, end = points[before], points[index]
        if world.floor.walls and _is_off_floor(world, end, reach):
            yield index, "a wall"
        if world.occupancy and _meets_wall(world.occupancy, start, end, reach):
            yield index, "a wall of the map"
        for number, (obstacle, distance) in enumerate(zip(world.obstacles, distances, strict=True), start=1):
            pose = (*obstacle.position, obstacle.heading)
            if distance(_seen_from(pose, start), _seen_from(pose, end)) < reach:
                yield index, repr(obstacle.name or f"obstacle {number}")


def _seen_from(pose: tuple[float, float, float], point: complex) -> complex:
    x, y, yaw = pose
    return (point - complex(x, y)) / cmath.rect(1, yaw)


def _is_off_floor(world: WorldSpec, point: complex, reach: float) -> bool:
    (length, width), point = world.floor.size, _seen_from(world.floor_pose, point)
    return abs(point.real) + reach > length / 2 or abs(point.imag) + reach > width / 2


def _meets_wall(occupancy: Occupancy, start: complex, end: complex, reach: float) -> bool:
    start, end = (_seen_from(occupancy.origin, point) / occupancy.resolution for point in (start, end))
    reach /= occupancy.resolution
    (left, right), (bottom, top) = (
        (max(math.floor(min(ends) - reach), 0), max(math.ceil(max(ends) + reach), 0))
        for ends in ((start.real, end.real), (start.imag, end.imag))
    )
    rows, columns = np.nonzero(occupancy.cells[bottom:top, left:right] == OCCUPIED)
    centres = columns + left + 0.5 + 1j * (rows + bottom + 0.5)
    near = centres[_between(centres, start, end) < reach + math.sqrt(0.5)]
    return any(_to_box(0.5, 0.5, start - centre, end - centre) < reach for centre in near.tolist())


def _distance_to(obstacle: Obstacle, height: float) -> Callable[[complex, complex], float]:
    """Return what measures how near a stretch of the route, in the obstacle's frame, comes to it."""
    if isinstance(obstacle, MeshObstacle):
        return partial(_to_mesh, _within_reach(obstacle.triangles, height))
    if isinstance(obstacle, CylinderObstacle):
        return lambda start, end: _to_segment(0, start, end) - obstacle.diameter / 2
    return partial(_to_box, obstacle.size[0] / 2, obstacle.size[1] / 2)


@lru_cache(maxsize=64)
def _within_reach(triangles: Triangles, height: float) -> Segments:
    return edges_between(triangles.corners, FLOOR_LEVEL, height)


def _to_mesh(edges: Segments, start: complex, end: complex) -> float:
    first, second = edges.T
    route_parts_edge = _side(first, start, end) * _side(second, start, end) < 0
    if (route_parts_edge & (_side(start, first, second) * _side(end, first, second) < 0)).any():
        return 0.0
    gaps = _between(edges, start, end), _between(start, first, second), _between(end, first, second)
    return min(float(each.min(initial=math.inf)) for each in gaps)


def _side(point: _Points, start: _Points, end: _Points) -> NDArray[np.float64]:
    return np.asarray((point - start) * np.conj(end - start)).imag


def _between(point: _Points, start: _Points, end: _Points) -> NDArray[np.float64]:
    """`_to_segment` for many at once."""
    stretch = end - start
    along = ((point - start) / np.where(stretch == 0, 1, stretch)).real.clip(0, 1)
    return np.asarray(np.abs(start + along * stretch - point))


def _to_box(x: float, y: float, start: complex, end: complex) -> float:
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
