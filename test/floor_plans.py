"""What makes a world fit to navigate: where a robot has room, and whether a scan tells one place from another."""

import numpy as np
import shapely

from plan_view import outline

BEAMS = 120


def free_space(world, floor_size, radius):
    """Return where the centre of a round robot can be."""
    x, y = floor_size[0] / 2 - radius, floor_size[1] / 2 - radius
    taken = shapely.union_all([outline(obstacle).buffer(radius) for obstacle in world.obstacles.values()])
    return shapely.box(-x, -y, x, y).difference(taken)


def places(space, spacing):
    left, bottom, right, top = space.bounds
    x, y = (each.ravel() for each in np.meshgrid(np.arange(left, right, spacing), np.arange(bottom, top, spacing)))
    return np.column_stack([x, y])[shapely.contains_xy(space, x, y)]


def scans(space, points, reach):
    """Return the distances from each point to the edge of a space, all around."""
    rings = [shapely.get_coordinates(ring) @ [1, 1j] for ring in shapely.get_rings(shapely.get_parts(space))]
    beams = np.exp(2j * np.pi * np.arange(BEAMS) / BEAMS)
    origins, ranges = points @ [1, 1j], np.full((len(points), BEAMS), float(reach))
    for ring in rings:
        for start, edge in zip(ring, np.diff(ring), strict=False):
            near = np.abs(start + edge / 2 - origins) < reach + abs(edge) / 2
            offset = (start - origins[near])[:, None].conj()
            with np.errstate(divide="ignore", invalid="ignore"):
                across = (beams.conj() * edge).imag
                distance, along = (offset * edge).imag / across, (offset * beams).imag / across
            hit = (distance > 0) & (along >= 0) & (along <= 1)
            ranges[near] = np.minimum(ranges[near], np.where(hit, distance, reach))
    return ranges


def most_alike(space, reach):
    """Return the least RMS difference between scans taken over 1 m apart, at any headings, and the two places."""
    space = space.simplify(0.02)
    roomy = space.buffer(-0.3)
    here, there = places(roomy, 0.6), places(roomy, 0.2)
    ours, theirs = scans(space, here, reach), scans(space, there, reach)
    squares, ranked = (theirs**2).sum(axis=1), np.sort(theirs, axis=1)
    turns = (np.arange(BEAMS)[:, None] + np.arange(BEAMS)) % BEAMS
    found = []
    for place, scan in zip(here, ours, strict=True):
        # No turn brings two scans closer than sorting both does, which rules out most places at little cost.
        close = np.linalg.norm(ranked - np.sort(scan), axis=1) <= min(found, default=[reach])[0] * BEAMS**0.5
        close &= np.hypot(*(there - place).T) > 1
        if close.any():
            errors = scan @ scan + squares[close] - 2 * (scan[turns] @ theirs[close].T).max(axis=0)
            least = float(np.sqrt(max(errors.min(), 0) / BEAMS))
            found.append((least, place.tolist(), there[close][errors.argmin()].tolist()))
    return min(found)
