"""Obstacles that are added, moved and removed while it runs."""

import math

import pytest

from builders import FOOTPRINT, box, cart, drum, load, room
from vrobot_sim import CommandError, DesignError, UnknownNameError

LIDAR = {"name": "Lidar", "type": "lidar", "position": [0, 0, 100]}


@pytest.fixture
def sim():
    return load(cart(devices=[LIDAR]), room(drum(0, 2000, 200), box(-2000, 0, 200, 400) | {"name": "Crate"}))


def test_an_obstacle_is_seen_and_stops_the_robot_exactly_while_it_is_there(sim):
    sim.robot.drive(0.25)
    sim.run(1)
    assert sim.world.add_obstacle(box(1000, 0, 200, 400)) == "obstacle 3"
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(0.65)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(0.9 - FOOTPRINT)
    sim.world.move_obstacle("obstacle 3", 1.5, 0, math.pi / 2)
    sim.run(3)
    assert sim.robot.get_x() == pytest.approx(1.3 - FOOTPRINT)
    sim.world.remove_obstacle("obstacle 3")
    sim.run(1)
    assert sim.robot.get_odometry() == pytest.approx((1.55 - FOOTPRINT, 0, 0))
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(3 - sim.robot.get_x())


def test_an_obstacle_beyond_an_open_floor_is_seen():
    sim = load(cart(devices=[LIDAR]))
    sim.world.add_obstacle("{type: cylinder, diameter: 1 m, height: 1 m}", (10, 0))
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(9.5)


def test_a_reset_restores_the_obstacles(sim):
    before = sim.world.obstacles
    sim.world.move_obstacle("Crate", 1, 1)
    sim.world.remove_obstacle("obstacle 1")
    sim.world.add_obstacle(drum(0, -1000, 100))
    assert {name: each.pose[:2] for name, each in sim.world.obstacles.items()} == {
        "Crate": (1, 1),
        "obstacle 2": (0, -1),
    }
    sim.reset()
    assert sim.world.obstacles == before


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        (lambda world: world.add_obstacle(drum(100, 0, 100)), CommandError, "would stand on the robot"),
        (lambda world: world.move_obstacle("Crate", 0.1, 0), CommandError, "would stand on the robot"),
        (lambda world: world.move_obstacle("Crate", math.nan, 0), CommandError, "x must be a finite number"),
        (lambda world: world.move_obstacle("Crate", 1e300, 0), CommandError, "too far away"),
        (lambda world: world.add_obstacle(drum(900, 0, 9), 5), CommandError, "A pose is x, y and yaw"),
        (lambda world: world.add_obstacle(drum(900, 0, 9) | {"name": "Crate"}), CommandError, "'Crate' already"),
        (lambda world: world.remove_obstacle("crate"), UnknownNameError, "Did you mean 'Crate'"),
        (lambda world: world.add_obstacle("{type: box, sise: [1, 1, 1]}"), DesignError, "Did you mean 'size'"),
        (lambda world: world.add_obstacle("{type: box"), DesignError, "the obstacle:1"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(sim, change, error, cause):
    before = sim.world.obstacles, sim.robot.get_lidar_scan().tolist()
    with pytest.raises(error, match=cause):
        change(sim.world)
    assert (sim.world.obstacles, sim.robot.get_lidar_scan().tolist()) == before


def test_a_pose_in_millimetres_gets_one_warning(sim, caplog):
    sim.robot.set_pose(1500, 0)
    sim.robot.set_pose(1600, 0)
    assert ["beyond the walls" in record.message for record in caplog.records] == [True]
