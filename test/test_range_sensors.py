"""Ultrasonic, infrared, range finder and bumper, against geometry that is worked out another way."""

import math

import numpy as np
import pytest

from builders import OPEN_FLOOR, box, cluttered_room, drum, room
from device_bench import GIMBAL, ON_GIMBAL, ball, bench, device, pose_gimbal
from oracles import Solid, cast, placement, solids_of
from vrobot_sim import RangeReading

NOTHING = RangeReading(distance=math.inf, target="nothing")
SHAPES = [
    {"type": "box", "size": [300, 200, 100]},
    {"type": "sphere", "diameter": 250},
    *({"type": name, "diameter": 200, "length": 400} for name in ("cylinder", "cone", "capsule")),
]


def facing_wall(distance, type_name, **settings):
    """A device that is some metres from the wall at +X."""
    sim = bench(device(type_name, position=[0, 0, 500], **settings), world=room(size=(20_000, 20_000)))
    sim.robot.set_pose(10 - distance, 0)
    return sim


def nearest_in_cone(solids, pose, angle, random):
    """Search with rays, ever closer around the best so far."""
    best, best_distance, spread = np.zeros(2), math.inf, angle / 2
    for _ in range(40):
        tries = np.vstack([best, best + random.uniform(-spread, spread, (1500, 2))])
        tries *= np.minimum(1, angle / 2 / np.maximum(np.linalg.norm(tries, axis=1, keepdims=True), 1e-300))
        off_axis = np.linalg.norm(tries, axis=1)
        directions = np.column_stack([np.cos(off_axis), tries * np.sinc(off_axis / np.pi)[:, None]])
        distances = cast(solids, pose[:3, 3], directions @ pose[:3, :3].T)
        if distances.min() < math.inf:
            best, best_distance, spread = tries[distances.argmin()], distances.min(), spread * 0.7
    return best_distance


def test_a_ray_from_a_moving_tilted_part_matches_the_oracle():
    random = np.random.default_rng(1)
    world = cluttered_room(random, 25)
    robot = bench(device("range_finder", max_range="3 m", **ON_GIMBAL), world=world, parts=GIMBAL).robot
    targets = set()
    for _ in range(300):
        pose = pose_gimbal(robot, random)
        (expected,) = cast(solids_of(world), pose[:3, 3], pose[None, :3, 0])
        assert robot.read("It").distance == pytest.approx(expected if expected <= 3 else math.inf, abs=1e-9)
        targets.add(robot.read("It").target)
    assert targets == {"nothing", "floor", "wall", "obstacle"}


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["type"])
def test_a_cone_finds_the_nearest_point_of_any_shape(shape):
    random, hits = np.random.default_rng(2), 0
    half = np.divide(shape.get("size") or [shape["diameter"]] * 2 + [shape.get("length", 250)], 2000)
    for angle in (1, 10, 30, 60, 120, 180) * 3:
        aim, turn = random.uniform(-1, 1, 3) * (angle / 2 + 8), random.uniform(-180, 180, 3)
        offset = [int(random.uniform(400, 1200)), 0, 5000]
        sim = bench(device("range_finder", position=[0, 0, 5000], rotation=list(aim), cone=angle))
        target = {"name": "Target", "shape": shape | {"offset": offset, "rotation": list(turn)}}
        sim.add_robot({"robot": {"footprint_radius": 0, "parts": [target]}}, "other")
        solid = Solid(shape["type"], half, placement(offset, turn))
        expected = nearest_in_cone([solid], placement((0, 0, 5000), aim), math.radians(angle), random)
        assert sim.robot.read("It").distance == pytest.approx(expected, abs=2e-6)
        hits += expected < math.inf
    assert hits >= 10


@pytest.mark.parametrize("angle", [2, 15, 30, 90, 180])
def test_a_level_cone_meets_the_floor_at_its_lower_edge(angle):
    seen = bench(device("ultrasonic", port="D0", position=[0, 0, 40], cone=angle)).robot.read("It")
    assert seen.target == "floor"
    assert seen.distance == pytest.approx(0.04 / math.sin(math.radians(angle / 2)), abs=1e-6)


def test_a_cone_misses_no_wire_inside_it_and_sees_none_outside():
    sim = bench(device("range_finder", position=[0, 0, 1000], cone=30), world=room(drum(1500, 0, 0.2, 2000)))
    for degrees in np.linspace(-14.99, 14.99, 101):
        sim.robot.set_pose(0, 0, math.radians(degrees))
        assert sim.robot.get_distance("It") == pytest.approx(1.4999, abs=1e-6)
    for degrees in (-15.01, 15.01, 180):
        sim.robot.set_pose(0, 0, math.radians(degrees))
        assert sim.robot.read("It") == NOTHING


@pytest.mark.parametrize("cone", [0, 1])
@pytest.mark.parametrize(
    ("target", "world"),
    [
        ("wall", room(size=(2000, 2000))),
        ("obstacle", room(box(1100, 0, 200, 200))),
        ("piece", room() | {"pieces": [ball(1030, 0)]}),
        ("actor", room() | {"actors": [{"waypoints": [[1200, 0]], "diameter": 400}]}),
        ("robot", room()),
    ],
)
def test_it_sees_everything_but_its_own_robot(target, world, cone):
    hull = {"name": "Hull", "shape": {"type": "box", "size": [400, 400, 400]}}
    sim = bench(device("range_finder", position=[0, 0, 30], cone=cone), world=world, parts=[hull])
    if target == "robot":
        sim.add_robot({"robot": {"parts": [hull]}}, "other", (1.2, 0, 0))
    seen = sim.robot.read("It")
    assert (seen.target, seen.distance) == (target, pytest.approx(1.0, abs=1e-6))


def test_a_level_ray_on_the_floor_sees_walls_and_not_the_floor():
    seen = bench(device("range_finder"), world=room(size=(2000, 2000))).robot.read("It")
    assert (seen.target, seen.distance) == ("wall", pytest.approx(1))


@pytest.mark.parametrize("cone", [0, 40])
def test_from_inside_something_the_distance_is_zero(cone):
    robot = bench(device("range_finder", position=[0, 0, 50], cone=cone), world=room(box(0, 0, 300, 300))).robot
    assert robot.read("It") == RangeReading(distance=0, target="obstacle")


@pytest.mark.parametrize(
    ("distance", "max_range", "centimetres", "metres"),
    [
        (0.004, 2000, 0, 0.004),
        (1.234, 2000, 123, 1.234),
        (1.236, 2000, 124, 1.236),
        (2.0, 2000, 200, 2.0),
        (2.0001, 2000, 200, -1),
        (3.0, 4000, 255, 3.0),
        (5.0, 4000, 255, -1),
        (5.0, None, 255, -1),
    ],
)
def test_ultrasonic(distance, max_range, centimetres, metres):
    sim = facing_wall(distance, "ultrasonic", port="D3", board=1, max_range=max_range)
    assert sim.board(1).get_ping("D3") == centimetres
    assert sim.board(0).get_ping("D3") == 0
    assert sim.robot.get_distance("It") == pytest.approx(metres)


@pytest.mark.parametrize(
    ("distance", "counts"), [(0.0, 3500), (0.05, 3500), (0.1, 3500), (0.2, 1500), (0.4, 500), (0.8, 0), (0.81, 0)]
)
def test_infrared_is_linear_in_the_inverse_distance(distance, counts):
    sim = facing_wall(distance, "infrared", port="ADC2", min_range=100, max_range=800, near_value=3500)
    assert sim.board().get_adc("ADC2") == sim.robot.get_analog("It") == counts
    assert sim.robot.get_distance("It") == pytest.approx(distance if distance <= 0.8 else -1)


def test_the_reading_for_no_target_can_be_set():
    robot = facing_wall(2.1, "range_finder", no_echo=8190).robot
    assert robot.read("It") == RangeReading(distance=8.19, target="nothing")
    assert robot.get_distance("It") == -1


@pytest.mark.parametrize("pull_up", [False, True])
@pytest.mark.parametrize(("distance", "pressed"), [(0.0, True), (0.03, True), (0.0301, False)])
def test_a_bumper_presses_itself(distance, pressed, pull_up):
    sim = facing_wall(distance, "button", port="D1", bumper_range=30, pull_up=pull_up)
    assert sim.robot.get_button("It") is pressed
    assert sim.board().get_digital("D1") is (pressed != pull_up)
    assert sim.robot.get_distance("It") == pytest.approx(distance if pressed else -1)


def test_the_distance_of_a_lidar_is_its_nearest_beam():
    lidar = device("lidar", position=[0, 0, 100])
    assert bench(lidar, world=room(drum(0, 900, 200))).robot.get_distance("It") == pytest.approx(0.8)
    assert bench(lidar, world=OPEN_FLOOR).robot.get_distance("It") == -1
