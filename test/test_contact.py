"""The footprint stops a robot at walls and obstacles, and never traps it."""

import math

import numpy as np
import pytest

from builders import FOOTPRINT, WHEEL_RADIUS, box, cart, cluttered_room, drum, load, room
from oracles import clearance, fixtures_of, pose_after
from vrobot_sim import CommandError, DesignError

RACER = cart(top_speed=1e7)
"""Its top speed is about 7 km/s."""


def near(value):
    return pytest.approx(value, abs=1e-7)


def go(sim, seconds, forward, turn=0.0):
    sim.robot.drive(forward, turn)
    sim.run(seconds)
    return sim.robot.get_pose()


@pytest.mark.parametrize("rate", [0.1, 3, 100, 2000])
@pytest.mark.parametrize("speed", [0.3, 20, 5000])
@pytest.mark.parametrize(
    ("obstacles", "face"), [((), 3), ([box(1000.005, 0, 0.01, 2000)], 1), ([drum(1000.5, 0, 1, height=1)], 1)]
)
def test_it_stops_at_a_wall_a_foil_or_a_pin_at_any_speed_and_step_rate(rate, speed, obstacles, face):
    sim = load(RACER, room(*obstacles), rate=rate)
    assert go(sim, 10, speed)[:2] == near((face - FOOTPRINT, 0))
    assert go(sim, 10, -0.05).x == near(face - FOOTPRINT - 0.5)


@pytest.mark.parametrize("heading", [0, 30, 45, 90, 135, 180, -135, -100, -45])
def test_it_stops_on_its_line_at_every_wall_and_corner_and_can_back_out(heading):
    sim = load(cart(), room() | {"start": {"heading": heading}})
    direction = np.array([math.cos(math.radians(heading)), math.sin(math.radians(heading))])
    stop = direction * (3 - FOOTPRINT) / np.abs(direction).max()
    assert go(sim, 20, 0.4)[:2] == near(stop)
    assert go(sim, 1, -0.4)[:2] == near(stop - 0.4 * direction)


@pytest.mark.parametrize("aside", [0, 0.05, 0.119, 0.119999])
@pytest.mark.parametrize("rate", [0.2, 100])
def test_it_stops_where_its_circle_meets_a_corner_or_a_drum(aside, rate):
    corner = load(cart(), room(box(1200, 200 + 1000 * aside, 400, 400)), rate=rate)
    assert go(corner, 5, 0.4).x == pytest.approx(1 - math.sqrt(FOOTPRINT**2 - aside**2), abs=1e-5)
    round_one = load(cart(), room(drum(1000, 200 + 1000 * aside, 400)), rate=rate)
    assert go(round_one, 5, 0.4).x == pytest.approx(
        1 - math.sqrt((FOOTPRINT + 0.2) ** 2 - (aside + 0.2) ** 2), abs=1e-5
    )


@pytest.mark.parametrize("rate", [0.2, 100])
@pytest.mark.parametrize("obstacle", [box(1000, 320.001, 400, 400), drum(1000, 320.001, 400)])
def test_a_miss_by_a_micrometre_does_not_slow_it(obstacle, rate):
    assert go(load(cart(), room(obstacle), rate=rate), 5, 0.4) == near((2, 0, 0))


@pytest.mark.parametrize("heading", [0, 17, 90, -135])
def test_it_slides_through_a_corridor_of_its_own_width_past_every_seam(heading):
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    tiles = [
        box(x * cos - y * sin, x * sin + y * cos, 200, 100, heading=heading)
        for x in range(400, 2000, 200)
        for y in (170, -170)
    ]
    sim = load(cart(), room(*tiles) | {"start": {"heading": heading}})
    assert go(sim, 6, 0.4)[:2] == near((2.4 * cos, 2.4 * sin))


def test_it_cannot_squeeze_through_a_seam_or_a_gap_that_is_just_too_narrow():
    for gap in (0, 239.9):
        sim = load(RACER, room(*(box(1100, side * (500 + gap / 2), 200, 1000) for side in (1, -1))))
        assert go(sim, 1, 100).x == pytest.approx(1 - math.sqrt(FOOTPRINT**2 - (gap / 2000) ** 2), abs=1e-6)


def test_blocked_its_wheels_keep_turning_and_it_turns_on_the_spot_and_follows_the_wall():
    sim = load(cart(), room())
    go(sim, 10, 0.4)
    assert sim.robot.joint_states.position == pytest.approx([4 / WHEEL_RADIUS] * 2)
    assert sim.robot.joint_states.velocity == pytest.approx([0.4 / WHEEL_RADIUS] * 2)
    assert go(sim, 1, 0, math.pi / 2) == near((3 - FOOTPRINT, 0, math.pi / 2))
    assert go(sim, 2, 0.4) == near((3 - FOOTPRINT, 0.8, math.pi / 2))
    assert go(sim, 2, 0.2, 0.3) == near(pose_after(2, 0.2, 0.3, start=(3 - FOOTPRINT, 0.8, math.pi / 2)))


def test_a_robot_with_an_off_centre_axle_can_turn_round_in_a_corner():
    sim = load(cart(x=-80), room() | {"start": {"heading": 45}})
    go(sim, 15, 0.4)
    x, y, yaw = go(sim, 2, 0, math.pi / 2)
    assert yaw == near(-3 * math.pi / 4)
    assert go(sim, 1, 0.4)[:2] == near((x - 0.4 / math.sqrt(2), y - 0.4 / math.sqrt(2)))


@pytest.mark.parametrize("angle", [1e-2, 1e-4, 1e-6])
def test_a_grazing_touch_stops_it_and_it_can_back_away(angle):
    sim = load(cart(), room())
    sim.robot.set_pose(0, 3 - FOOTPRINT - math.tan(angle), angle)
    x = go(sim, 5, 0.4).x
    assert x == pytest.approx(1, abs=3e-9 / angle)
    assert go(sim, 1, -0.4).x == near(x - 0.4 * math.cos(angle))


@pytest.mark.parametrize("rate", [0.5, 1, 100])
def test_an_arc_stops_where_the_circle_meets_the_wall(rate):
    sim = load(cart(), room(box(670, 0, 100, 4000)), rate=rate)
    assert go(sim, 2, 0.4, 0.4)[:2] == near((0.5, 1 - math.cos(math.pi / 6)))


def test_one_step_that_is_a_whole_circle_still_meets_what_is_on_the_way():
    sim = load(RACER, room(drum(0, 2000, 100)), rate=1)
    angle = math.pi - 2 * math.asin((FOOTPRINT + 0.05) / 2)
    assert go(sim, 1, math.tau, math.tau)[:2] == near((math.sin(angle), 1 - math.cos(angle)))


@pytest.mark.parametrize(("rate", "speed"), [(100, 0.4), (1, 0.4), (0.1, 0.4), (1, 1000)])
@pytest.mark.parametrize("gap", [10, 0.1])
def test_it_circles_close_round_a_drum_unhindered(rate, speed, gap):
    sim = load(RACER, room(drum(0, 500, 2 * (380 - gap))), rate=rate)
    assert go(sim, 10, speed, 2 * speed) == pytest.approx(pose_after(10, speed, 2 * speed), abs=1e-6)


def test_it_backs_out_of_a_narrow_wedge():
    sim = load(cart(), room(box(1500, 130, 2000, 10, heading=-2), box(1500, -130, 2000, 10, heading=2)))
    x = go(sim, 10, 0.4).x
    assert x == pytest.approx(1.5 + (0.13 - 0.125 / math.cos(math.radians(2))) / math.tan(math.radians(2)), abs=1e-6)
    assert go(sim, 2, -0.4).x == near(x - 0.8)


def test_a_robot_set_down_just_touching_can_leave_but_not_go_deeper():
    sim = load(cart(), room())
    start = 3 - FOOTPRINT + 5e-7
    sim.robot.set_pose(start, 0)
    assert go(sim, 1, 0.4).x == pytest.approx(start, abs=1e-9)
    assert go(sim, 1, -0.4).x == near(start - 0.4)


@pytest.mark.parametrize("seed", range(12))
def test_random_driving_never_ends_inside_anything_or_outside_the_walls(seed):
    random = np.random.default_rng(seed)
    world = cluttered_room(random, 25, size=(4000, 5000))
    sim = load(cart(top_speed=1e7, x=(0, 70)[seed % 2]), world, rate=(1, 30, 500)[seed % 3])
    places = []
    for _ in range(300):
        sim.robot.drive(random.normal() * 10 ** random.uniform(-1, 3), random.choice([0, 1, 30]) * random.normal())
        for steps in (1, 1, 20):
            sim.step(steps)
            places.append(sim.robot.get_pose()[:2])
    gaps = clearance(fixtures_of(world), places) - FOOTPRINT
    assert gaps.min() > -1e-7
    assert (gaps < 1e-7).sum() > 50
    assert (np.abs(places) < (2, 2.5)).all()


@pytest.mark.parametrize("rate", [1, 100])
def test_wherever_random_arcs_stop_it_it_can_turn_to_the_open_and_leave(rate):
    random = np.random.default_rng(rate)
    world = cluttered_room(random, 40, size=(4000, 4000))
    fixtures, sim, touches = fixtures_of(world), load(RACER, world, rate=rate), 0
    headings = np.radians(np.arange(360))
    moves = 0.001 * np.column_stack([np.cos(headings), np.sin(headings)])
    for _ in range(100):
        x, y, yaw = go(sim, 1, *random.normal(size=2) * (5, 1))
        touches += clearance(fixtures, (x, y))[0] < FOOTPRINT + 1e-7
        best = clearance(fixtures, moves + np.array([x, y])).argmax()
        go(sim, 1, 0, headings[best] - yaw)
        assert go(sim, 1, 0.001)[:2] == near(moves[best] + (x, y))
    assert touches > 50


@pytest.mark.parametrize(
    ("size", "count"), [((6000, 6000), 30), ((60_000, 25_000), 150), ((900_000, 700_000), 150)], ids=str
)
def test_a_straight_run_goes_to_its_first_touch_and_back_in_a_world_of_any_size(size, count):
    random = np.random.default_rng(count)
    world = cluttered_room(random, count, size)
    fixtures, sim = fixtures_of(world), load(RACER, world, rate=10)
    starts = random.uniform(-0.5, 0.5, (60, 2)) * size / 1000
    starts = starts[clearance(fixtures, starts) > FOOTPRINT]
    stops = []
    for start in starts:
        sim.robot.set_pose(*start, random.uniform(-4, 4))
        stops.append(go(sim, 2, max(size) / 1000)[:2])
        assert go(sim, 1, -math.dist(start, stops[-1]))[:2] == pytest.approx(start, abs=1e-6)
    assert len(stops) > 20
    assert clearance(fixtures, stops) == near(FOOTPRINT)
    assert clearance(fixtures, np.linspace(starts, stops, 500)).min() > FOOTPRINT - 1e-7


def test_set_pose_refuses_just_the_places_that_overlap_something():
    random = np.random.default_rng(3)
    world = cluttered_room(random, 120, size=(12_000, 9000))
    robot, places = load(cart(), world).robot, random.uniform(-0.53, 0.53, (300, 2)) * (12, 9)
    for place, gap in zip(places, clearance(fixtures_of(world), places), strict=True):
        if gap < FOOTPRINT:
            with pytest.raises(CommandError, match="inside"):
                robot.set_pose(*place)
        else:
            robot.set_pose(*place)
            assert robot.get_pose()[:2] == tuple(place)


def test_without_walls_it_drives_off_the_floor_and_still_meets_obstacles_there():
    sim = load(cart(), room(drum(-20_000, 0, 200), walls=False))
    assert go(sim, 100, 0.4).x == near(40)
    assert go(sim, 200, -0.4).x == near(-19.9 + FOOTPRINT)


def test_a_footprint_of_0_passes_through_everything():
    sim = load(cart(footprint_radius=0), room(box(0, 0, 500, 500), drum(1500, 0, 500)))
    assert go(sim, 10, 0.4).x == near(4)
    sim.robot.set_pose(1.5, 0)
    assert sim.robot.get_x() == 1.5


def test_a_footprint_wider_than_the_cells_of_the_index_stops_in_time():
    sim = load(cart(footprint_radius="7 m"), room(drum(15_000, 0, 100), size=(50_000, 50_000)))
    assert go(sim, 30, 0.4).x == near(15 - 0.05 - 7)


def test_a_start_inside_an_obstacle_is_a_design_error():
    with pytest.raises(DesignError, match=r"inside the obstacle 'obstacle 1'.*clear position nearby"):
        load(cart(), room(drum(0, 0, 300)))
