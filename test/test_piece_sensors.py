"""The colour probe and the contact switch."""

import itertools
import math

import numpy as np
import pytest
from scipy.optimize import linprog

from builders import box, cart, load, room
from device_bench import GIMBAL, ON_GIMBAL, ball, bench, device, pose_gimbal, with_pieces
from oracles import fixtures_of
from vrobot_sim import ColorReading, Simulation

PROBE = device("color_probe", position=[0, 0, 30], max_range=100, cone=60, ambient=[1, 2, 3]) | {
    "colors": {"red": [900, 10, 20], "Blue": [30, 40, 800]}
}
AMBIENT = ColorReading(red=1, green=2, blue=3, distance=0.1524)


def probed(*pieces, **settings):
    return bench(PROBE | settings, world=with_pieces(*pieces)).robot.read("It")


def test_the_probe_measures_to_the_surface_up_to_its_range():
    assert probed(ball(130, 0, kind="red")) == ColorReading(red=900, green=10, blue=20, distance=pytest.approx(0.1))
    assert probed(ball(130.01, 0, kind="red")) == probed(ball(-60, 0)) == probed() == AMBIENT


def test_the_probe_sees_a_piece_whose_edge_is_in_its_cone():
    def at(bearing):
        return probed(ball(90 * math.cos(bearing), 90 * math.sin(bearing), kind="red"))

    grazing = math.radians(30) + math.asin(30 / 90)
    assert at(grazing + 1e-4) == AMBIENT
    assert at(grazing - 1e-4).red == 900
    off_edge = math.radians(10)
    expected = 0.09 * math.cos(off_edge) - math.sqrt(0.03**2 - (0.09 * math.sin(off_edge)) ** 2)
    assert at(math.radians(40)).distance == pytest.approx(expected, abs=1e-6)


def test_the_nearest_surface_wins_and_not_the_nearest_centre():
    slab = {"type": "box", "size": [200, 20, 60], "position": [150, -15], "kind": "Blue"}
    assert probed(ball(90, 26, kind="red"), slab).blue == 800


@pytest.mark.parametrize(("ids", "red"), [((3, 8), 900), ((8, 3), 30)])
def test_a_tie_goes_to_the_lowest_id(ids, red):
    assert probed(ball(90, 35, kind="red", id=ids[0]), ball(90, -35, kind="Blue", id=ids[1])).red == red


def test_a_kind_with_no_counts_shows_its_own_colour_and_the_distance_is_capped():
    seen = probed(ball(120, 0, color=[255, 1, 0]), max_distance=50)
    assert seen == ColorReading(red=65535, green=257, blue=0, distance=0.05)


def test_a_held_piece_shows_only_to_sensors_that_are_told_of_the_gripper():
    sim = bench(
        device("gripper", "Claw", port="D0", position=[80, 0, 30]),
        PROBE,
        PROBE | {"name": "Told", "gripper": "Claw"},
        device("contact_switch", "Touch", position=[80, 0, 30]),
        device("contact_switch", "Full", gripper="Claw"),
        device("range_finder", "Ray", position=[0, 0, 30]),
        world=with_pieces(ball(80, 0, kind="red")),
    )
    read = sim.robot.read
    assert (read("It").red, read("Touch"), read("Full"), read("Ray").target) == (900, True, False, "piece")
    sim.board().set_digital("D0", True)
    sim.step()
    assert (read("It"), read("Touch"), read("Full"), read("Ray").target) == (AMBIENT, False, True, "nothing")
    assert read("Told") == ColorReading(red=900, green=10, blue=20, distance=0)


def test_a_switch_at_the_edge_of_the_footprint_is_pressed_by_the_wall_that_stops_it():
    sim = load(cart(devices=[device("contact_switch", position=[110, 0, 0])]), room(size=(1000, 1000)))
    sim.robot.set_pose(0.38 - 1e-5, 0)
    assert not sim.robot.get_button("It")
    sim.robot.drive(0.1)
    sim.step()
    assert sim.robot.get_button("It")


@pytest.mark.parametrize("thing", ["obstacle", "piece", "actor", "robot"])
def test_a_switch_feels_true_solids_of_every_kind(thing):
    hull = {"name": "Hull", "shape": {"type": "cylinder", "diameter": 200, "length": 200}}
    world = room() | {
        "obstacle": {"obstacles": [box(600, 0, 200, 200)]},
        "piece": {"pieces": [ball(600, 0, 200)]},
        "actor": {"actors": [{"waypoints": [[600, 0]], "diameter": 200}]},
    }.get(thing, {})
    low, high = (device("contact_switch", name, position=[0, 0, z]) for name, z in (("Low", 100), ("High", 1800)))
    sim = bench(low, high, world=world, parts=[hull])
    if thing == "robot":
        sim.add_robot({"robot": {"parts": [hull], "footprint_radius": 0}}, "other", (0.6, 0, 0))
    for x, pressed in ((0.48999, False), (0.49, True), (0.6, True), (0.71, True), (0.71001, False)):
        sim.robot.set_pose(x, 0)
        assert (sim.robot.get_button("Low"), sim.robot.get_button("High")) == (pressed, False)


def test_a_tilted_switch_agrees_with_linear_programming():
    random, half = np.random.default_rng(4), np.array([0.5, 0.15, 0.02])
    places = itertools.product((-1500, 0, 1500), repeat=2)
    world = room(*(box(x, y, 700, 300, 350, random.uniform(0, 180)) for x, y in places), walls=False)
    robot = bench(device("contact_switch", size=list(2000 * half), **ON_GIMBAL), world=world, parts=GIMBAL).robot

    def overlap(*boxes):
        rows = np.vstack([side * pose[:3, :3].T for _, pose in boxes for side in (1, -1)])
        ends = np.hstack([size + side * pose[:3, 3] @ pose[:3, :3] for size, pose in boxes for side in (1, -1)])
        return linprog(np.zeros(3), rows, ends, bounds=(None, None)).success

    answers = []
    for _ in range(200):
        pose = pose_gimbal(robot, random)
        near = [each for each in fixtures_of(world) if math.dist(each.world_from_solid[:3, 3], pose[:3, 3]) < 1]
        answers.append(any(overlap((half, pose), each[1:]) for each in near))
        assert robot.get_button("It") is answers[-1]
    assert 20 < sum(answers) < 180


@pytest.mark.parametrize(("other", "yaw"), [("rover", 0), ("mecanum", 0), ("mecanum", 0.4)])
def test_a_contact_switch_is_pressed_by_the_footprint_that_stops_its_robot(other, yaw):
    sim = Simulation.load("mecanum", world={})
    sim.add_robot(other, "other", pose=(-1, 0, yaw))
    sim.robot.drive(-0.3)
    sim.run(4)
    assert sim.robot.get_button("Bumper")
    sim.robot.set_pose(sim.robot.get_x() + 0.002, 0)
    assert not sim.robot.get_button("Bumper")
