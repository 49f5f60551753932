"""Polygon footprints, against closed forms and shapely."""

import math

import numpy as np
import pytest
from shapely import MultiPoint, Polygon

from builders import box, cart, cluttered_room, drum, load, room
from plan_view import depth_of_overlap, outline, placed
from vrobot_sim import CommandError, DesignError

OBLONG = [[300, 100], [-300, 100], [-300, -100], [300, -100]]


def drive(world, forward, turn, seconds=5, footprint=OBLONG, **options):
    sim = load(cart(footprint=footprint), world, **options)
    sim.robot.drive(forward, turn)
    sim.run(seconds)
    return sim


@pytest.mark.parametrize("rate", [1, 100])
def test_the_nose_stops_at_a_wall_and_can_back_away(rate):
    sim = drive(room(size=(2000, 2000)), 0.5, 0, rate=rate)
    assert sim.robot.get_pose() == pytest.approx((0.7, 0, 0), abs=1e-8)
    sim.robot.drive(-0.1)
    sim.run(1)
    assert sim.robot.get_x() == pytest.approx(0.6)


def test_it_passes_a_gap_that_its_circle_would_not():
    gate = room(drum(1000, 151, 100), drum(1000, -151, 100))
    assert drive(gate, 0.4, 0).robot.get_x() == pytest.approx(2)


@pytest.mark.parametrize("rate", [1, 100])
@pytest.mark.parametrize("way", [1, -1])
def test_a_corridor_blocks_turning_where_the_corner_meets_the_wall(way, rate):
    sim = drive(room(size=(4000, 400)), 0, 2 * way, rate=rate)
    touching = math.asin(0.2 / math.hypot(0.3, 0.1)) - math.atan2(0.1, 0.3)
    assert sim.robot.get_pose() == pytest.approx((0, 0, way * touching), abs=1e-7)
    sim.robot.drive(0, -0.1 * way)
    sim.run(1)
    assert sim.robot.get_yaw() == pytest.approx(way * (touching - 0.1), abs=1e-7)


def test_a_thin_pole_stops_a_side_that_swings_fast():
    assert drive(room(drum(0, 250, 2)), 0, 5, rate=1).robot.get_yaw() == pytest.approx(math.acos(101 / 250), abs=1e-7)


def test_set_pose_takes_the_heading_into_account():
    robot = load(cart(footprint=OBLONG), room(box(0, 300, 100, 100))).robot
    with pytest.raises(CommandError, match="inside"):
        robot.set_pose(0, 0, math.pi / 2)
    robot.set_pose(0, 0, math.pi)
    assert robot.get_yaw() == math.pi


@pytest.mark.parametrize("seed", range(6))
def test_a_random_polygon_on_a_random_drive_is_never_inside_anything_and_is_stopped_only_by_touch(seed):
    random = np.random.default_rng(seed)
    hull = MultiPoint(random.uniform(-100, 100, (7, 2))).convex_hull
    corners, world = [list(corner) for corner in hull.exterior.coords], cluttered_room(random, 40, (3000, 3000))
    sim = load(cart(footprint=corners), world, rate=10)
    fixed = [outline(each) for each in sim.world.obstacles.values()]
    fixed.append(Polygon([(-1.5, -1.5), (1.5, -1.5), (1.5, 1.5), (-1.5, 1.5)]).exterior)
    stops = 0
    for _ in range(300):
        forward, turn, before = random.uniform(-0.3, 0.3), random.uniform(-2, 2), sim.robot.get_pose()
        sim.robot.drive(forward, turn)
        sim.step(5)
        pose = sim.robot.get_pose()
        body = placed(Polygon(np.divide(corners, 1000)), pose)
        assert depth_of_overlap(body, fixed) < 1e-6
        if abs(math.remainder(pose.yaw - before.yaw - turn / 2, math.tau)) > 1e-6 and pose == before:
            assert min(body.distance(other) for other in fixed) < 1e-4
            stops += 1
    assert stops


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([[0, 0], [100, 0]], "3 to 64 different corners, not 2"),
        ([[0, 0], [100, 0], [200, 0]], "convex"),
        ([[100, 100], [0, 20], [-100, 100], [-100, -100], [100, -100]], r"footprint\[1\]: a footprint must be convex"),
        ([[100, 100], [-100, -100], [-100, 100], [100, -100]], "convex"),
        ([[100, 0], [-81, 59], [31, -95], [31, 95], [-81, -59]], "edges cross"),
    ],
)
def test_a_footprint_that_is_no_convex_polygon_is_a_design_error(corners, cause):
    with pytest.raises(DesignError, match=cause):
        load(cart(footprint=corners))


def test_a_robot_has_one_footprint():
    with pytest.raises(DesignError, match="not both"):
        load(cart(footprint=OBLONG, footprint_radius=100))
