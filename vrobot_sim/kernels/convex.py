"""How far a box or a cone can grow before it touches a solid, by the Gilbert-Johnson-Keerthi algorithm.

All is in the solid's own frame. Nothing is sampled, so no solid is too thin to be found.
"""

import math

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.records import BOX, CONE, CYLINDER, MESH
from vrobot_sim.kernels.vectors import Plane, Vector, blend, cross, dot, into, out_of, scaled

Shape = tuple[int, Vector, Vector]
"""A solid's shape, its half size and anything; or MESH, and the corners of a triangle whose third is the origin."""
Probe = tuple[int, Vector, Plane]
"""A BOX and its half size, or a CONE of radius 1 and a unit vector along its edge; and then its origin and axes.

The cone opens along +X from the origin, and its end is round.
"""

_TOUCH = 1e-10
_NEAR_ENOUGH = 0.999
_MOST_ROUNDS = 64


@helper
def _corner(half: Vector, way: Vector) -> Vector:
    return math.copysign(half[0], way[0]), math.copysign(half[1], way[1]), math.copysign(half[2], way[2])


@helper
def _furthest_of_solid(solid: Shape, way: Vector) -> Vector:
    """Return the point of a solid that is furthest along a unit vector."""
    shape, half, other = solid
    if shape == MESH:
        corner = half if dot(half, way) > dot(other, way) else other
        return corner if dot(corner, way) > 0 else (0.0, 0.0, 0.0)
    if shape == BOX:
        return _corner(half, way)
    across = math.sqrt(way[0] ** 2 + way[1] ** 2)
    to_rim = half[0] / across if across > 0 else 0.0
    if shape == CYLINDER:
        return way[0] * to_rim, way[1] * to_rim, math.copysign(half[2], way[2])
    if shape == CONE:
        at_tip = 2 * half[2] * way[2] > half[0] * across
        return (0.0, 0.0, half[2]) if at_tip else (way[0] * to_rim, way[1] * to_rim, -half[2])
    return way[0] * half[0], way[1] * half[0], way[2] * half[0] + math.copysign(half[2] - half[0], way[2])


@helper
def _furthest_of_probe(probe: Probe, way: Vector) -> Vector:
    """Return the point of a probe that is furthest along a unit vector, measured from the probe's origin."""
    shape, size, plane = probe
    own = into(plane, way)
    across = math.sqrt(own[1] ** 2 + own[2] ** 2)
    if shape == BOX:
        own = _corner(size, own)
    elif own[0] * size[0] + across * size[1] <= 0:
        own = 0.0, 0.0, 0.0
    elif across * size[0] > own[0] * size[1]:
        own = size[0], own[1] * size[1] / across, own[2] * size[1] / across
    return out_of(plane, own)


@helper
def _nearest_of_simplex(new: Vector, a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector, Vector]:
    """Return the point nearest to 0 in the hull of four points, and the two that it needs besides the new one.

    Points may repeat. The edges and faces that this flattens give NaN, which fails every comparison.
    """
    nearest, first, second = new, new, new
    sides_that_hold = 0
    for _ in range(3):
        edge = blend(a, 1.0, new, -1.0)
        share = -dot(new, edge) / dot(edge, edge)
        point = blend(new, 1.0, edge, share)
        if 0 < share <= 1 and dot(point, point) < dot(nearest, nearest):
            nearest, first, second = point, a, a
        other_edge = blend(b, 1.0, new, -1.0)
        normal = cross(edge, other_edge)
        area = dot(normal, normal)
        share, other_share = dot(cross(other_edge, new), normal) / area, dot(cross(new, edge), normal) / area
        point = scaled(normal, dot(normal, new) / area)
        if share > 0 and other_share > 0 and share + other_share <= 1 and dot(point, point) < dot(nearest, nearest):
            nearest, first, second = point, a, b
        sides_that_hold += dot(normal, new) * dot(normal, blend(c, 1.0, new, -1.0)) < 0
        a, b, c = b, c, a
    return ((0.0, 0.0, 0.0) if sides_that_hold == 3 else nearest), first, second


@helper
def _gap(probe: Probe, scale: float, solid: Shape) -> tuple[float, Vector]:
    """Return the width of a slab that parts a scaled probe from a solid, or 0, and its normal towards the solid."""
    origin = probe[2][0]
    nearest = a = b = c = scaled(origin, -1.0)
    gap, normal = 0.0, nearest
    for _ in range(_MOST_ROUNDS):
        distance = math.sqrt(dot(nearest, nearest))
        if distance <= _TOUCH or gap >= _NEAR_ENOUGH * distance:
            break
        way = scaled(nearest, 1 / distance)
        from_origin = blend(_furthest_of_solid(solid, scaled(way, -1.0)), 1.0, origin, -1.0)
        new = blend(from_origin, 1.0, _furthest_of_probe(probe, way), -scale)
        if dot(new, way) > gap:
            gap, normal = dot(new, way), way
        if gap < _NEAR_ENOUGH * distance:
            nearest, b, c = _nearest_of_simplex(new, a, b, c)
            a = new
    return gap, normal


@helper
def grow(probe: Probe, solid: Shape, most: float) -> float:
    """Return the least scale at which a probe touches a solid. Above `most` it may be any larger number."""
    scale = 0.0
    for _ in range(_MOST_ROUNDS):
        gap, normal = _gap(probe, scale, solid)
        if gap <= _TOUCH:
            break
        scale += gap / abs(dot(normal, _furthest_of_probe(probe, normal)))
        if scale > most:
            break
    return scale
