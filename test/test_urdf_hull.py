"""The footprint of an imported robot, against shapely's convex hull."""

import numpy as np
import pytest
import shapely

from vrobot_sim.design.robot import RobotSpec
from vrobot_sim.design.urdf.hull import footprint_of

AROUND = np.linspace(0, 2 * np.pi, 2000)
CIRCLE = np.column_stack([np.cos(AROUND), np.sin(AROUND)])


@pytest.mark.parametrize(
    "flat",
    [
        np.array([(-1, -0.3), (1, -0.3), (1, 0.21), (0, 0.298), (-1, 0.3)]),
        CIRCLE * 0.01,
        CIRCLE * 0.3,
        CIRCLE * (3, 0.2),
        np.abs(CIRCLE) * 5,
        np.random.default_rng(0).normal(size=(5000, 2)),
    ],
)
def test_the_footprint_holds_every_point_and_little_more(flat):
    corners = footprint_of(np.column_stack([flat, np.zeros(len(flat))]))
    assert len(RobotSpec.model_validate({"footprint": corners}).footprint) == len(corners)
    footprint, points = shapely.Polygon(corners), shapely.points(flat * 1000)
    assert shapely.distance(footprint, points).max() < 0.22
    assert footprint.area < 1.005 * shapely.multipoints(points).convex_hull.area


@pytest.mark.parametrize("points", [[], [(1, 1, 0)], [(0, 0, 0), (1, 1, 0), (2, 2, 5)]])
def test_points_that_cover_no_area_give_none(points):
    assert footprint_of(np.array(points, float)) is None
