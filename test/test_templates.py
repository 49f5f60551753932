"""The shipped robots and worlds are what the manual says."""

import math
from pathlib import Path

import numpy as np
import pytest

from vrobot_sim import CommandError, DesignError, Simulation

CONFIG = Path(__file__).parents[1] / "config"


@pytest.mark.parametrize("robot", sorted(path.stem for path in CONFIG.glob("robots/*.yaml")))
@pytest.mark.parametrize("world", sorted(path.stem for path in CONFIG.glob("worlds/*.yaml")))
def test_every_robot_stands_still_in_every_world_without_a_warning(robot, world, caplog):
    sim = Simulation.load(robot, world=world)
    start = sim.robot.get_pose()
    sim.run(1)
    assert sim.robot.get_pose() == start
    assert list(sim.robots) == [robot]
    assert not caplog.records


def test_the_default_is_the_rover_in_the_room():
    by_path = Simulation.load(CONFIG / "robots/rover.yaml", world=str(CONFIG / "worlds/room.yaml"))
    assert (Simulation.load().robot.get_lidar_scan() == by_path.robot.get_lidar_scan()).all()


def test_a_world_beside_the_robot_is_used_unless_another_is_given():
    design = {"robot": {}, "world": {"start": {"position": [500, 0]}}}
    assert (Simulation.load(design).robot.get_x(), Simulation.load(design, world="room").robot.get_x()) == (0.5, 0)


def test_the_rover_goes_forward_at_half_a_metre_a_second_with_d0_at_180_and_d1_at_1():
    sim = Simulation.load("rover")
    sim.board(0).set_servo("D0", 180)
    sim.board(0).set_servo("D1", 1)
    sim.run(2)
    assert sim.robot.get_pose() == (pytest.approx(1, rel=0.01), 0, 0)


def test_d0_is_the_rovers_left_wheel():
    sim = Simulation.load("rover")
    sim.board(0).set_servo("D0", 180)
    sim.run(0.2)
    assert sim.robot.get_yaw() < 0 < sim.robot.get_x()
    assert sim.robot.get_joint("Left Wheel") == pytest.approx(144)


@pytest.mark.parametrize(("port", "looks"), [("D2", (0, 1, 0)), ("D3", (0, 0, 1))])
def test_the_rovers_camera_pans_left_on_d2_and_tilts_up_on_d3(port, looks):
    sim = Simulation.load("rover")
    assert sim.robot.get_frame("Camera")[:3, 0] == pytest.approx((1, 0, 0))
    sim.board(0).set_servo(port, 180)
    sim.run(1)
    assert sim.robot.get_frame("Camera")[:3, 0] == pytest.approx(looks)


def test_the_rovers_wheels_and_caster_touch_the_floor_and_its_lidar_is_on_top():
    robot = Simulation.load("rover").robot
    heights = {name: robot.get_frame(name)[2, 3] for name in ("Left Wheel", "Right Wheel", "Caster", "Camera", "Lidar")}
    assert (heights["Left Wheel"], heights["Right Wheel"], heights["Caster"]) == pytest.approx((0.04, 0.04, 0.015))
    assert max(heights, key=heights.get) == "Lidar"


def test_every_beam_has_an_echo_in_the_room_and_no_quarter_turn_looks_alike():
    ranges = Simulation.load("rover", world="room").robot.get_lidar_scan()
    assert ranges.shape == (360,)
    assert ranges.min() > 1
    assert ranges.max() <= 3 * math.sqrt(2) + 1e-9
    assert all(np.abs(ranges - np.roll(ranges, turn)).max() > 1 for turn in (90, 180, 270))


def test_the_rover_still_sees_a_wall_that_has_stopped_it():
    sim = Simulation.load("rover", world="room")
    sim.robot.drive(0.5)
    sim.run(10)
    assert sim.robot.get_lidar_scan()[180] == pytest.approx(0.12)


def test_the_empty_robot_is_a_plate_with_nothing_to_drive():
    robot = Simulation.load("empty").robot
    assert robot.get_frame("Base Plate")[2, 3] > 0
    assert len(robot.joint_states) == 0
    with pytest.raises(CommandError, match="no wheels"):
        robot.drive(0.1)


def test_a_misspelt_template_is_refused_with_the_nearest():
    with pytest.raises(DesignError, match="Did you mean 'rover'"):
        Simulation.load("rovr")
