"""Vectors and frames as tuples, which stay in the processor's registers."""

from vrobot_sim.kernels.compiling import helper
from vrobot_sim.kernels.records import Floats

Flat = tuple[float, float]
Vector = tuple[float, float, float]
Corners = tuple[Vector, Vector, Vector]
Plane = tuple[Vector, Vector, Vector, Vector]
"""An origin, and its X, Y and Z axes."""


@helper
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def scaled(vector: Vector, factor: float) -> Vector:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


@helper
def blend(a: Vector, weight_a: float, b: Vector, weight_b: float) -> Vector:
    return a[0] * weight_a + b[0] * weight_b, a[1] * weight_a + b[1] * weight_b, a[2] * weight_a + b[2] * weight_b


@helper
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def vector_of(numbers: Floats) -> Vector:
    return numbers[0], numbers[1], numbers[2]


@helper
def box_extent(half: Vector, direction: Vector) -> float:
    """Return how far a box reaches from its centre along a direction."""
    return half[0] * abs(direction[0]) + half[1] * abs(direction[1]) + half[2] * abs(direction[2])


@helper
def plane_of(pose: Floats) -> Plane:
    return (
        (pose[0, 3], pose[1, 3], pose[2, 3]),
        (pose[0, 0], pose[1, 0], pose[2, 0]),
        (pose[0, 1], pose[1, 1], pose[2, 1]),
        (pose[0, 2], pose[1, 2], pose[2, 2]),
    )


@helper
def offset_from(pose: Floats, point: Vector) -> Vector:
    return point[0] - pose[0, 3], point[1] - pose[1, 3], point[2] - pose[2, 3]


@helper
def unturn(pose: Floats, vector: Vector) -> Vector:
    """Express a vector of the world along the axes of a pose."""
    _, x_axis, y_axis, z_axis = plane_of(pose)
    return dot(x_axis, vector), dot(y_axis, vector), dot(z_axis, vector)


@helper
def out_of(plane: Plane, vector: Vector) -> Vector:
    """Return the vector that has these parts along a plane's axes."""
    return blend(blend(plane[1], vector[0], plane[2], vector[1]), 1.0, plane[3], vector[2])


@helper
def into(plane: Plane, vector: Vector) -> Vector:
    """Return the parts of a vector along a plane's axes."""
    return dot(plane[1], vector), dot(plane[2], vector), dot(plane[3], vector)


@helper
def within_frame(frame: Plane, plane: Plane) -> Plane:
    """Express one plane in the frame of another."""
    return into(frame, minus(plane[0], frame[0])), into(frame, plane[1]), into(frame, plane[2]), into(frame, plane[3])


@helper
def seen_from(pose: Floats, plane: Plane) -> Plane:
    """Express a plane of the world in the frame of a pose."""
    return within_frame(plane_of(pose), plane)


@helper
def moved_to(plane: Plane, centre: Vector) -> Plane:
    """Express a plane from another origin."""
    return minus(plane[0], centre), plane[1], plane[2], plane[3]
