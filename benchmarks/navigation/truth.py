"""Judges by the true shapes of things, with shapely. It shares no geometry with the simulator or its map writer."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import affinity

from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.world import WorldSpec

NEAR_A_WALL = 0.1
_WALL_SAMPLE = 0.025
_VIEWPOINT_SPACING = 0.25


def placed(shape: shapely.Geometry, x: float, y: float, yaw: float) -> shapely.Geometry:
    return affinity.translate(affinity.rotate(shape, yaw, (0, 0), use_radians=True), x, y)


def _rectangle(length: float, width: float) -> shapely.Geometry:
    return shapely.box(-length / 2, -width / 2, length / 2, width / 2)


def solid_ground(world: WorldSpec) -> shapely.Geometry:
    """Return all that the walls, a map's cells, boxes and cylinders cover."""
    shapes = []
    if world.floor.walls:
        floor = placed(_rectangle(*world.floor.size), *world.floor_pose)
        shapes.append(floor.buffer(0.3, join_style="mitre") - floor)
    if grid := world.occupancy:
        rows, columns = np.nonzero(grid.cells == 100)
        cells = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))
        shapes.append(placed(affinity.scale(cells, grid.resolution, grid.resolution, origin=(0, 0)), *grid.origin))
    for each in world.obstacles:
        shape = {"box": _rectangle, "cylinder": lambda width, _: shapely.Point(0, 0).buffer(width / 2, 64)}[each.type]
        shapes.append(placed(shape(*each.size[:2]), *each.position, each.heading))
    return shapely.union_all(shapes)


def footprints(robot: RobotSpec, poses: np.ndarray) -> np.ndarray:
    """Return a robot's outline at each x, y and yaw."""
    corners = robot.footprint or shapely.Point(0, 0).buffer(robot.footprint_radius, 16).exterior.coords
    points = np.array([complex(*corner) for corner in corners]) * np.exp(1j * poses[:, 2:]) + poses[:, :2] @ [[1], [1j]]
    return shapely.polygons(np.stack([points.real, points.imag], axis=-1))


def clearance(solid: shapely.Geometry, tracks: Sequence[tuple[RobotSpec, np.ndarray]]) -> float:
    """Return the least gap that there ever was from a robot to anything solid, or to another robot.

    A track's rows are time, x, y and yaw.
    """
    parts, gaps = shapely.STRtree(shapely.get_parts(solid)), []
    outlines = [footprints(robot, track[:, 1:]) for robot, track in tracks]
    for index, (_, track) in enumerate(tracks):
        gaps.append(parts.query_nearest(outlines[index], return_distance=True)[1].min())
        for other, (_, other_track) in enumerate(tracks[:index]):
            _, here, there = np.intersect1d(track[:, 0], other_track[:, 0], return_indices=True)
            gaps.append(shapely.distance(outlines[index][here], outlines[other][there]).min())
    return float(min(gaps))


def score_map(solid: shapely.Geometry, occupied: np.ndarray, route: np.ndarray, reach: float) -> tuple[float, float]:
    """Return the share of occupied cells that are near a true surface, and of the surface on the route that has one.

    The surface on the route is all that is in sight, and within the lidar's reach, of some point on it.
    """
    right = shapely.distance(shapely.points(occupied), solid.boundary) <= NEAR_A_WALL
    surface = _spaced(shapely.get_parts(solid.boundary), _WALL_SAMPLE)
    blocking, in_sight = solid.buffer(-0.001), np.zeros(len(surface), bool)
    shapely.prepare(blocking)
    for viewpoint in _spaced([shapely.LineString(route)], _VIEWPOINT_SPACING):
        asked = np.flatnonzero(~in_sight & (np.hypot(*(surface - viewpoint).T) <= reach))
        rays = shapely.linestrings(np.stack([np.broadcast_to(viewpoint, (len(asked), 2)), surface[asked]], axis=1))
        in_sight[asked] = ~shapely.intersects(blocking, rays)
    found = KDTree(occupied).query(surface[in_sight])[0] <= NEAR_A_WALL
    return float(right.mean()), float(found.mean())


def _spaced(lines: Sequence[shapely.Geometry], spacing: float) -> np.ndarray:
    points = [shapely.line_interpolate_point(line, np.arange(0, line.length, spacing)) for line in lines]
    return shapely.get_coordinates(np.concatenate(points))
