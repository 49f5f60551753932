"""Loose pieces: how footprints push them, and how they come and go."""

import math

import numpy as np
import pytest
import shapely

from builders import FOOTPRINT, box, cart, cluttered_room, load, room
from plan_view import depth_of_overlap, disc, outline
from vrobot_sim import CommandError, DesignError, UnknownNameError

SHAPES = {"sphere": {"diameter": 60}, "cylinder": {"diameter": 60}, "box": {"size": [60, 60, 60]}}


def piece(x, y, shape="sphere", **settings):
    return {"type": shape, "position": [x, y], **SHAPES[shape], **settings}


def push(*pieces, world=None, robot=None, seconds=4, speed=0.25, **options):
    sim = load(robot or cart(), (world or room()) | {"pieces": list(pieces)}, **options)
    sim.robot.drive(speed)
    sim.run(seconds)
    return sim


def places(sim):
    return np.array([each.pose[:2] for each in sim.world.pieces.values()])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rate", [1, 100])
def test_a_piece_dead_ahead_is_pushed_along_without_slowing_the_robot(shape, rate):
    sim = push(piece(300, 0, shape), rate=rate)
    assert sim.robot.get_x() == pytest.approx(1)
    assert places(sim)[0] == pytest.approx((1 + FOOTPRINT + 0.03, 0))


def test_a_ball_off_centre_slides_round_the_footprint_on_a_tractrix():
    sim = push(piece(300, 50), seconds=1.4, rate=2000)
    touching, first = FOOTPRINT + 0.03, math.asin(50 / 150)
    pushed_for = 0.35 - (0.3 - touching * math.cos(first))
    bearing = 2 * math.atan(math.tan(first / 2) * math.exp(pushed_for / touching))
    assert places(sim)[0] == pytest.approx(
        (0.35 + touching * math.cos(bearing), touching * math.sin(bearing)), abs=2e-4
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_a_row_of_pieces_jams_against_a_wall_and_stops_the_robot_which_can_back_away(shape):
    sim = push(*(piece(x, 0, shape) for x in (300, 400, 500)), world=room(size=(2000, 2000)))
    jammed = places(sim)
    assert jammed[:, 0] == pytest.approx([0.85, 0.91, 0.97], abs=1e-5)
    assert sim.robot.get_x() == pytest.approx(0.7, abs=1e-5)
    assert sim.robot.get_odometry() == pytest.approx(sim.robot.get_pose())
    sim.robot.drive(-0.25)
    sim.run(1)
    assert sim.robot.get_x() == pytest.approx(0.45, abs=1e-5)
    assert (places(sim) == jammed).all()


def test_a_ball_that_a_blade_pushes_at_a_slanted_post_slides_along_it_and_stays_ahead_of_the_blade():
    slanted = room(box(1000, -300, 400, 2, heading=30))  # it ends short of the blade's edge, at Y = -200
    blade = cart(footprint=[[100, 300], [-100, 300], [-100, -199], [100, -199]])
    sim = push(piece(300, -195), world=slanted, robot=blade, seconds=6)
    assert sim.robot.get_x() == pytest.approx(1.5)
    assert places(sim)[0] == pytest.approx((1.63, -0.2 + 0.001 * math.cos(math.pi / 6) + 0.03), abs=3e-4)


def test_a_robot_with_no_footprint_passes_through_pieces():
    assert places(push(piece(300, 0), robot=cart(footprint_radius=0))).tolist() == [[0.3, 0]]


def test_a_piece_is_not_pushed_into_another_robot():
    robots = [{"name": "a"}, {"name": "b", "start": {"position": [800, 0]}}]
    sim = push(piece(300, 0), world=room() | {"robots": robots})
    assert places(sim)[0] == pytest.approx((0.65, 0), abs=1e-5)
    assert [robot.get_x() for robot in sim.robots.values()] == pytest.approx([0.5, 0.8], abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_in_a_crowd_nothing_ever_ends_up_inside_anything(seed):
    random = np.random.default_rng(seed)
    sim = load(cart(), cluttered_room(random, 6, (1500, 1500)), rate=random.choice([5, 100]))
    while len(sim.world.pieces) < 60:
        design = piece(*random.uniform(-700, 700, 2), random.choice(list(SHAPES)), heading=random.uniform(0, 90))
        try:
            sim.world.add_piece(design)
        except CommandError:
            continue
    fixed = [*map(outline, sim.world.obstacles.values()), shapely.box(-0.75, -0.75, 0.75, 0.75).exterior]
    first = places(sim)
    for _ in range(25):
        sim.robot.drive(random.uniform(-0.5, 0.5), random.uniform(-1, 1))
        sim.run(2)
        loose = [disc(sim.robot.get_pose(), FOOTPRINT), *map(outline, sim.world.pieces.values())]
        for index, each in enumerate(loose):
            assert depth_of_overlap(each, fixed + loose[:index]) < 1e-6
    assert (places(sim) != first).any(axis=1).sum() > 5


def test_lidars_and_cameras_see_a_piece_where_it_now_is():
    mount = {"position": [0, 0, 30], "min_range": 10}
    devices = [{"name": "Lidar", "type": "lidar", **mount}, {"name": "Eye", "type": "camera", **mount}]
    sim = load(cart(devices=devices), room() | {"pieces": [piece(300, 0, color="#ff0000")]})
    sim.world.move_piece(1, 0.5, 0)
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(0.47)
    red, green, blue = sim.robot.get_image()[240, 320]
    assert red > 100 > green + blue
    sim.world.remove_piece(1)
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(3)


def test_ids_follow_the_highest_and_are_never_used_again():
    world = load(cart(), {"pieces": [piece(300, 0), piece(400, 0, id=7, kind="ball")]}).world
    assert {each.id: each.kind for each in world.pieces.values()} == {8: "piece", 7: "ball"}
    world.remove_piece(8)
    assert world.add_piece("{type: box, kind: cube}", (1, 1, 0.5)) == 9
    assert (world.pieces[9].pose, world.pieces[9].z, world.pieces[9].held_by) == ((1, 1, 0.5), 0.025, None)
    with pytest.raises(CommandError, match="id 7 already"):
        world.add_piece(piece(0, 900, id=7))
    with pytest.raises(UnknownNameError, match=r"no piece 8. Choose from: 7, 9"):
        world.move_piece(8, 0, 1)


def test_a_place_inside_something_is_refused_and_changes_nothing():
    world = load(cart(), {"pieces": [piece(300, 0)]}).world
    before = world.pieces
    with pytest.raises(CommandError, match=r"would be inside piece 1 \(piece\). A clear place nearby"):
        world.add_piece(piece(310, 0))
    with pytest.raises(CommandError, match="would be inside the robot"):
        world.move_piece(1, 0.1, 0)
    assert world.pieces == before
    assert world.add_piece(piece(0, 500)) == 2


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ([piece(500, 0), piece(520, 0)], r"pieces\[1\].position: at its start piece 2 .* is inside piece 1"),
        ([piece(2990, 0)], r"inside the wall at \+X. A clear position nearby is \[2955, 35\]"),
        ([piece(500, 0, id=1), piece(900, 0, id=1)], "the id 1 is a duplicate"),
    ],
)
def test_mistakes_in_a_file(pieces, cause):
    with pytest.raises(DesignError, match=cause):
        load(cart(), {"pieces": pieces})
