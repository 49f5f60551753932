"""A world seen from above, in shapely, which shares no code or method with the contact kernels."""

import shapely
from shapely import affinity

_SEGMENTS = 256  # a quarter circle's; the chords are within 5e-6 radii of the arc


def placed(shape, pose):
    return affinity.translate(affinity.rotate(shape, pose.yaw, origin=(0, 0), use_radians=True), pose.x, pose.y)


def disc(pose, radius):
    return shapely.Point(pose.x, pose.y).buffer(radius, _SEGMENTS)


def outline(thing):
    """Return the outline of an obstacle or a piece."""
    x, y = thing.size[0] / 2, thing.size[1] / 2
    return placed(shapely.box(-x, -y, x, y), thing.pose) if thing.type == "box" else disc(thing.pose, x)


def depth_of_overlap(shape, others):
    """Return the least of some depths by which a shape must be shrunk to be clear of the others."""
    depths = (0, 1e-7, 1e-5, 1e-3)
    return next((depth for depth in depths if not shapely.intersects(shape.buffer(-depth), others).any()), 1.0)
